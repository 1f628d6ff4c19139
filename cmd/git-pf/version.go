package main

import (
	"cmp"
	_ "embed"
	"runtime/debug"
	"strings"
)

// version is stamped in by a release's build.
var version string

// The source states its own version, since Go knows none under go run or -buildvcs=false, or in a clone without tags.
//
//go:embed VERSION
var sourceVersion string

func builtVersion() string {
	if version != "" {
		return version
	}
	var settings []debug.BuildSetting
	if build, ok := debug.ReadBuildInfo(); ok {
		settings = build.Settings
	}
	return versionFrom(sourceVersion, settings)
}

// versionFrom adds the commit as build metadata, which a comparison of versions ignores.
func versionFrom(stated string, settings []debug.BuildSetting) string {
	var commit, dirty string
	for _, setting := range settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value[:min(len(setting.Value), 12)]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = ".dirty"
		}
	}
	return strings.TrimSpace(stated) + "+" + cmp.Or(commit, "source") + dirty
}
