package wiring

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/verify/internal/review"
)

var missingArtifact = rule{
	Rule: review.Rule{ID: "missing-artifact", Check: checkName, Summary: "A file that the must-haves name does not exist", Fix: "create the file and commit it"},
	plan: findMissingArtifacts,
}

func findMissingArtifacts(repo *review.Repository, m *MustHaves) (verdicts []verdict) {
	for _, a := range m.Artifacts {
		if len(a.files(repo)) > 0 {
			continue
		}
		var v verdict
		if wanted := cleanPath(a.Path); isOutside(wanted) {
			v.doubt("", "the artifact %q lies outside the repository", a.Path)
		} else if elsewhere := endingIn(repo.Paths(review.After), wanted); len(elsewhere) > 0 && !strings.Contains(wanted, "/") {
			v.doubt(wanted, "the artifact is not at the root, and may mean %s", elsewhere[0])
		} else {
			v.block(wanted, "the must-haves name it, and it does not exist")
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func isOutside(name string) bool { return !fs.ValidPath(name) || strings.HasPrefix(name, "~") }

// files lists what the artifact's path, folder or glob stands for.
func (a Artifact) files(repo *review.Repository) []string {
	wanted := cleanPath(a.Path)
	if isOutside(wanted) {
		return nil
	} else if slices.Contains(repo.Paths(review.After), wanted) {
		return []string{wanted}
	}
	return filter(repo.Paths(review.After), func(name string) bool {
		// Brackets are part of many a route's file name.
		return strings.HasPrefix(name, wanted+"/") || strings.ContainsAny(wanted, "*{") && doublestar.MatchUnvalidated(wanted, name)
	})
}
