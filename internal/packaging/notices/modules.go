package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

type goPackage struct {
	ImportPath, Dir string
	CFiles          []string
	Module          *struct {
		Path, Version, Dir string
		Main               bool
	}
}

var licenceFile = regexp.MustCompile(`(?i)^(\w+-)?(licen[cs]e|copying|notice|patents)([-.]|$)`)

// ofModules gives the notices of each module that the program imports from, on any of the systems.
func ofModules(systems ...string) (notices []notice, err error) {
	paths := map[string][]string{}
	for _, system := range systems {
		listing, err := output([]string{"GOOS=" + system, "CGO_ENABLED=1"},
			"go", "list", "-deps", "-tags=urfave_cli_no_docs", "-json=ImportPath,Dir,CFiles,Module", "gitpf/cmd/git-pf")
		if err != nil {
			return nil, err
		}
		for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
			var p goPackage
			if err := decoder.Decode(&p); err != nil {
				return nil, err
			}
			if p.Module == nil || p.Module.Main {
				continue
			}
			found, err := licencesOf(p)
			if err != nil {
				return nil, err
			}
			work := p.Module.Path + "@" + p.Module.Version
			paths[work] = append(paths[work], found...)
		}
	}
	for _, work := range slices.Sorted(maps.Keys(paths)) {
		slices.Sort(paths[work])
		n, err := read(work, slices.Compact(paths[work])...)
		if err != nil {
			return nil, err
		}
		notices = append(notices, n)
	}
	return notices, nil
}

// licencesOf looks in a package's folder and those above it, since a part of a module may have terms of its own.
func licencesOf(p goPackage) (paths []string, err error) {
	if len(p.CFiles) > 0 && !slices.ContainsFunc(copiedIn(), func(c copied) bool { return c.into == p.ImportPath }) {
		return nil, fmt.Errorf("%s has C files, which may be another's work: list it in copiedIn", p.ImportPath)
	}
	for dir := p.Dir; len(dir) >= len(p.Module.Dir); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && licenceFile.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths, nil
}
