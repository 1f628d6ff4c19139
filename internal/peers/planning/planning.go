// Package planning reads the .planning folder of PAN and GSD.
package planning

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/refusal"
)

// Read finds the .planning folder in fsys, which may be that folder itself, and
// reads it. A file that cannot be read is a leftover, and no error.
func Read(fsys fs.FS) (peers.Find, error) {
	r := reader{fsys: fsys, used: map[string]bool{}}
	root, err := r.locate()
	if err != nil || root == "" {
		return r.find, err
	}
	found := r.survey(root)
	r.readConfig(found.config)
	phases := r.readPhases(found)
	r.readStories(found, phases)
	for _, p := range phases.all {
		r.find.Epics = append(r.find.Epics, p.Epic)
	}
	r.listUnused(root, found.files)
	return r.find, nil
}

// Epics reads the epics that one roadmap's text names.
func Epics(roadmap peers.File) []peers.Epic {
	var phases phaseIndex
	phases.addRoadmap(roadmap, "")
	phases.name()
	var epics []peers.Epic
	for _, p := range phases.all {
		p.settle(false)
		epics = append(epics, p.Epic)
	}
	return epics
}

type reader struct {
	fsys fs.FS
	find peers.Find
	// used holds the files that were carried over, or have a leftover of their own.
	used map[string]bool
}

// open reads a file, or says why it cannot.
func (r *reader) open(name string) (peers.File, bool) {
	file, ok := r.find.Load(r.fsys, name)
	if !ok {
		r.used[name] = true
	}
	return file, ok
}

// keep notes a file as carried over.
func (r *reader) keep(file peers.File) {
	if !r.used[file.Path] {
		r.used[file.Path] = true
		r.find.Originals = append(r.find.Originals, file)
	}
}

func (r *reader) refuse(name string, err error) {
	r.used[name] = true
	line, reason := peers.CutPlace(name, err.Error())
	if refused := refusal.From(err); refused != nil && refused.Fix != "" {
		reason += "; " + refused.Fix
	}
	r.find.Refuse(name, line, reason, refusal.HasCode(err, peers.CodeTooLarge))
}

// listUnused gives one leftover to each entry of the root that holds files which were not read.
func (r *reader) listUnused(root string, files []string) {
	counts, kinds := map[string]int{}, map[string]map[string]bool{}
	for _, name := range files {
		if r.used[name] {
			continue
		}
		top, _, nested := strings.Cut(strings.TrimPrefix(name, root+"/"), "/")
		if !nested {
			top = ""
		}
		if counts[top]++; kinds[top] == nil {
			kinds[top] = map[string]bool{}
		}
		kinds[top][kindOf(name)] = true
	}
	const maxKinds = 8
	for _, top := range slices.Sorted(maps.Keys(counts)) {
		names := slices.Sorted(maps.Keys(kinds[top]))
		if len(names) > maxKinds {
			names = append(names[:maxKinds], "…")
		}
		count := fmt.Sprintf("%d files have no counterpart and stay", counts[top])
		if counts[top] == 1 {
			count = "1 file has no counterpart and stays"
		}
		r.find.Leave(path.Join(root, top), 0, "%s here: %s", count, strings.Join(names, ", "))
	}
}

// kindOf is a file's name without the id in front: RESEARCH.md for 02-RESEARCH.md.
func kindOf(name string) string {
	base := path.Base(name)
	for {
		first, rest, found := strings.Cut(base, "-")
		if !found || !strings.ContainsAny(first, "0123456789") {
			return base
		}
		base = rest
	}
}
