package main

import (
	"runtime/debug"
	"testing"

	"github.com/Masterminds/semver/v3"

	"gitpf/internal/testkit"
)

func TestVersionOfABuildFromSource(t *testing.T) {
	commit := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef0123"}
	for want, settings := range map[string][]debug.BuildSetting{
		"1.2.0+source":             nil,
		"1.2.0+0123456789ab":       {commit, {Key: "vcs.modified", Value: "false"}},
		"1.2.0+0123456789ab.dirty": {commit, {Key: "vcs.modified", Value: "true"}},
	} {
		testkit.Equal(t, "version", versionFrom("1.2.0\r\n", settings), want)
	}
	_, err := semver.StrictNewVersion(builtVersion())
	testkit.NoError(t, err)
}
