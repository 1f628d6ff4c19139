package proof

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/checkout"
	"gitpf/internal/policy"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// Answer says whether the proof can do something in a project.
type Answer string

// Unknown means that no run has shown it yet.
const (
	Yes     Answer = "yes"
	No      Answer = "no"
	Unknown Answer = "unknown"
)

// Seen is what the latest runs of a suite showed of its runner. A command can hide any runner, so only a run tells.
type Seen struct {
	Names   Answer `json:"names"`
	Narrows Answer `json:"narrows"`
	// Lines lists the languages in which a line was seen to run, and KnockOuts those in which a wrong answer was given.
	Lines     []string `json:"lines"`
	KnockOuts []string `json:"knock_outs"`
}

func seenPath(repo *gitstate.Repo, suite policy.Suite) (string, error) {
	dir, err := checkout.KeptDir(repo)
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", filepath.Clean(suite.Dir), suite.Command, suite.Report))
	return filepath.Join(dir, fmt.Sprintf("%x.seen", key)), err
}

// SeenOf knows nothing where nothing is kept.
func SeenOf(repo *gitstate.Repo, suite policy.Suite) Seen {
	seen := Seen{Names: Unknown, Narrows: Unknown}
	if path, err := seenPath(repo, suite); err == nil {
		data, _ := os.ReadFile(path)
		_ = json.Unmarshal(data, &seen)
	}
	return seen
}

// remember serves only the doctor, so it may fail.
func (b *Bench) remember(j job, suite policy.Suite, result SuiteResult) {
	seen := SeenOf(b.Repo, suite)
	seen.add(j, result)
	path, err := seenPath(b.Repo, suite)
	if data, unwritten := json.Marshal(seen); err == nil && unwritten == nil {
		_ = gitstate.WriteLocal(path, data)
	}
}

func (s *Seen) add(j job, result SuiteResult) {
	// What fails without names may have stopped before its tests.
	nameless := !result.Named && !result.Hung && result.Passed()
	if nameless {
		s.Names = No
	} else if len(result.Tests) > 0 {
		s.Names = Yes
	}
	asked := func(test testrun.Test) bool { return slices.Contains(j.only, test.File) }
	switch {
	case len(j.only) == 0:
	case result.Narrowed:
		s.Narrows = Yes
	case nameless, slices.ContainsFunc(result.Tests, func(test testrun.Test) bool { return !asked(test) }):
		s.Narrows = No
	}
	note := func(languages *[]string, path string) {
		if language := verify.AbilitiesFor(path).Language; !slices.Contains(*languages, language) {
			*languages = append(*languages, language)
		}
	}
	for path := range result.Coverage.Files {
		note(&s.Lines, path)
	}
	if j.probes == nil {
		return
	}
	for _, probe := range result.Trace.Ran {
		note(&s.Lines, j.probes.Probes[probe].Path)
	}
	if result.Trace.KnockedOut && j.armed != none {
		note(&s.KnockOuts, j.probes.Functions[j.armed].Path)
	}
}
