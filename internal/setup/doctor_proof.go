package setup

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/checkout"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
	"gitpf/internal/workspace"
	"gitpf/verify"
)

// Ability is whether the proof can answer one of its questions for some suites.
type Ability struct {
	Answer   proof.Answer `json:"answer"`
	Suites   []string     `json:"suites"`
	Language string       `json:"language,omitempty"`
}

// examineProof runs nothing. What the proof cannot answer is no fault of the set-up, so those checks are OK too.
func examineProof(p *project.Project, _ bool) ([]Check, error) {
	suites, paths, err := suitesOnDisk(p.Repo)
	if err != nil {
		return []Check{failedCheck("suites", err)}, nil
	}
	var byQuestion [4][]Check
	add := func(question int, suite string, check Check) {
		checks := &byQuestion[question]
		at := slices.IndexFunc(*checks, func(other Check) bool { return other.Detail == check.Detail && other.Language == check.Language })
		if at < 0 {
			at, *checks = len(*checks), append(*checks, check)
		}
		(*checks)[at].Suites = append((*checks)[at].Suites, suite)
	}
	for _, suite := range suites {
		seen := proof.SeenOf(p.Repo, suite)
		add(0, suite.Name, namesOf(seen))
		add(1, suite.Name, narrowingOf(seen))
		for _, can := range languagesOf(suite, paths) {
			add(2, suite.Name, linesOf(can, seen))
			add(3, suite.Name, knockOutsOf(can, seen))
		}
	}
	checks := slices.Concat(byQuestion[:]...)
	for i, check := range checks {
		subject := []string{check.Language}
		if len(suites) > 1 {
			subject = append(subject, "in "+text.FirstFew(check.Suites, 3))
		}
		if lead := strings.TrimSpace(strings.Join(subject, " ")); lead != "" {
			checks[i].Detail = lead + ": " + check.Detail
		}
	}
	return checks, nil
}

// suitesOnDisk lists the suites that check would run, and the work tree's files. A broken policy has none: another check reports it.
func suitesOnDisk(repo *gitstate.Repo) (suites []policy.Suite, paths []string, err error) {
	if repo.Root == "" {
		return nil, nil, nil
	}
	config, _, err := policy.OnDisk(repo)
	unruled := refusal.HasCode(err, policy.CodeNotInitialized)
	if !unruled && len(config.Test.AllSuites()) == 0 {
		return nil, nil, nil
	}
	tree := gitstate.Index
	if unruled || config.Test.IsAuto() {
		if tree, err = checkout.Snapshot(repo); err != nil {
			return nil, nil, err
		}
	}
	if unruled {
		found, err := workspace.Detect(repo, tree)
		if err != nil {
			return nil, nil, err
		}
		config.Test = policy.Test{Command: found.Command, Report: found.Report}
	}
	tests, err := workspace.Expand(repo, config.Test, tree)
	if err != nil {
		return nil, nil, err
	}
	paths, err = repo.Paths(tree)
	return tests.AllSuites(), paths, err
}

// languagesOf lists the languages in which a suite's folder has both code and tests, or else the one with the most code.
func languagesOf(suite policy.Suite, paths []string) (languages []verify.Abilities) {
	code, tested := map[verify.Abilities]int{}, map[string]bool{}
	for _, name := range paths {
		switch can := verify.AbilitiesFor(name); {
		case can.Language == "" || !verify.InScope([]string{path.Clean(suite.Dir)}, name) || len(suite.Paths) > 0 && !verify.InScope(suite.Paths, name):
		case verify.IsTestPath(name):
			tested[can.Language] = true
		default:
			code[can]++
		}
	}
	all := slices.SortedFunc(maps.Keys(code), func(a, b verify.Abilities) int {
		return cmp.Or(code[b]-code[a], strings.Compare(a.Language, b.Language))
	})
	for _, can := range all {
		if tested[can.Language] && !slices.ContainsFunc(languages, func(other verify.Abilities) bool { return other.Language == can.Language }) {
			languages = append(languages, can)
		}
	}
	if len(languages) == 0 {
		return all[:min(len(all), 1)]
	}
	return languages
}

func ability(name string, answer proof.Answer, language, detail, step string) Check {
	return Check{Name: name, OK: true, Detail: detail, Fix: step, Ability: &Ability{Answer: answer, Language: language}}
}

const tryAChange = "git pf check, on a change to a function and its test"

func namesOf(seen proof.Seen) Check {
	const name = "test names"
	switch seen.Names {
	case proof.Yes:
		return ability(name, proof.Yes, "", "the last run named its tests", "")
	case proof.No:
		return ability(name, proof.No, "", "the last run gave only an exit status", "have the command print TAP, or write JUnit XML and name that file as its report")
	}
	return ability(name, proof.Unknown, "", "no run has shown them yet", "git pf check")
}

func narrowingOf(seen proof.Seen) Check {
	const name = "narrowed runs"
	switch seen.Narrows {
	case proof.Yes:
		return ability(name, proof.Yes, "", "the last run for some test files left the others out", "")
	case proof.No:
		return ability(name, proof.No, "", "the last run for some test files ran them all, which costs only time",
			"split the command into test.suites with paths, so that each keeps its result while its files stay the same")
	}
	return ability(name, proof.Unknown, "", "no run has shown them yet", tryAChange)
}

func linesOf(can verify.Abilities, seen proof.Seen) Check {
	const name = "lines"
	switch {
	case slices.Contains(seen.Lines, can.Language):
		return ability(name, proof.Yes, can.Language, "a run told which changed lines ran", "")
	case can.Probes:
		return ability(name, proof.Unknown, can.Language, "it has probes, and no run has reached one yet", tryAChange)
	}
	return ability(name, proof.No, can.Language, "it has no probes", "have the test command write an LCOV or Cobertura report")
}

func knockOutsOf(can verify.Abilities, seen proof.Seen) Check {
	const name = "knock-outs"
	switch {
	case slices.Contains(seen.KnockOuts, can.Language):
		return ability(name, proof.Yes, can.Language, "a run had a changed function give a wrong answer", "")
	case can.KnockOuts:
		return ability(name, proof.Unknown, can.Language, "it has them, and no run has tried one yet", tryAChange)
	}
	return ability(name, proof.No, can.Language, "it has none", "add a mutation tester for it to checks")
}
