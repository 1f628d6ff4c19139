package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/testrun"
)

// Detect chooses a project's test command. That is auto where one of the trees has a workspace, or tests in a project other than the root's.
func Detect(repo *gitstate.Repo, trees ...gitstate.OID) (testrun.Detection, error) {
	// A Makefile at the top is the project's own word on how all of it is tested.
	found, _ := testrun.Detect(repo.Root)
	if strings.HasPrefix(found.Command, "make ") {
		return found, nil
	}
	source := newSource(repo)
	for _, id := range trees {
		t, err := source.tree(id)
		if err != nil {
			return found, err
		}
		if c := t.candidates(); len(c) == 0 || len(c) == 1 && c[0].Dir == "." && c[0].members(t) == nil {
			continue
		}
		all := t.packages()
		if t.err != nil {
			return found, t.err
		}
		tested := slices.DeleteFunc(slices.Clone(all), func(p Package) bool { return p.Command == "" })
		isWorkspace := slices.ContainsFunc(all, func(p Package) bool { return p.member && !p.heads })
		if len(tested) > 1 || len(tested) == 1 && (isWorkspace || tested[0].Dir != ".") {
			return testrun.Detection{Command: policy.AutoCommand, Because: "found tests in " + folders(tested)}, nil
		}
	}
	return found, nil
}

// DetectChecks is testrun's, for the root and, where the command is auto, for each of the tree's projects that stands by itself.
func DetectChecks(repo *gitstate.Repo, tests policy.Test, id gitstate.OID, covering ...string) (checks []policy.Check, err error) {
	for _, found := range testrun.DetectChecks(repo.Root, covering...) {
		checks = append(checks, policy.Check{Name: found.Name, Command: found.Command, Paths: found.Paths})
	}
	if !tests.IsAuto() {
		return checks, nil
	}
	t, err := newSource(repo).tree(id)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{".": true}
	for _, p := range t.packages() {
		if seen[p.Dir] || !p.heads && (p.member || p.Command == "") {
			continue
		}
		seen[p.Dir] = true
		for _, found := range testrun.DetectChecks(filepath.Join(repo.Root, p.Dir)) {
			checks = append(checks, policy.Check{Name: found.Name, Command: "cd " + refusal.ShellWord(p.Dir) + " && " + found.Command, Paths: []string{p.Dir}})
		}
	}
	return checks, t.err
}
