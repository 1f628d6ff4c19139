package proof

import (
	"context"
	"fmt"
	"slices"

	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/internal/text"
	"gitpf/internal/workspace"
	"gitpf/verify"
)

// packages are the suites of a policy whose command is auto.
type packages struct {
	// written is the policy's own word, before the suites took its place.
	written policy.Test
	content story.Content
	suites  []workspace.Suite
}

// choose keeps the packages that a change can reach, and those whose tests failed in red.
func (b *Bench) choose(content story.Content, red *Red) error {
	if !b.Config.Test.IsAuto() {
		return nil
	}
	suites, err := workspace.Suites(b.Repo, b.Config.Test, content.BaseTree, content.Tree)
	if err != nil {
		return err
	}
	b.packages = packages{written: b.Config.Test, content: content, suites: suites}
	for i, s := range suites {
		suites[i].Reached = s.Reached || red != nil && slices.ContainsFunc(red.Failing, func(test story.Test) bool { return test.Suite == s.Name })
	}
	b.Config.Test = workspace.With(b.Config.Test, slices.DeleteFunc(slices.Clone(suites), func(s workspace.Suite) bool { return !s.Reached }))
	if len(b.Config.Test.Suites) == 0 {
		b.chooseAll()
	}
	return nil
}

func (b *Bench) chooseAll() {
	for i := range b.packages.suites {
		b.packages.suites[i].Reached = true
	}
	b.Config.Test = workspace.With(b.packages.written, b.packages.suites)
}

func (p packages) unreached() (names []string) {
	for _, s := range p.suites {
		if !s.Reached {
			names = append(names, s.Name)
		}
	}
	return names
}

func (p packages) of(suite policy.Suite) (workspace.Suite, bool) {
	at := slices.IndexFunc(p.suites, func(s workspace.Suite) bool { return s.Name == suite.Name && s.Package().Dir == suite.Dir })
	if at < 0 {
		return workspace.Suite{}, false
	}
	return p.suites[at], true
}

// fit gives a package the command that a job's side has for it. Where there is nothing to run, it gives the result instead.
func (p packages) fit(j *job, suite *policy.Suite) *SuiteResult {
	s, found := p.of(*suite)
	if !found {
		return nil
	}
	nothing := &SuiteResult{Suite: s.Name, Result: testrun.Result{Named: true}, Reused: true}
	side := s.Head
	if j.files.Tree != p.content.Tree {
		side = s.Base
	}
	switch getsTests := j.files.Tree != p.content.Tree && j.overlays(s.Head); {
	case side.Command != "":
		suite.Command, suite.Report = side.Command, side.Report
	case !getsTests:
		return nothing
	case s.Opener.Path == "":
		nothing.BuildFailed, nothing.ExitCode, nothing.Output = true, 1, s.Name+" is no part of the base's workspace"
		return nothing
	default:
		j.files.Overlay = append(slices.Clip(j.files.Overlay), s.Opener)
	}
	// A run of some test files needs only the packages that hold them.
	if nothing.Narrowed = len(j.only) > 0 && !slices.ContainsFunc(j.only, func(name string) bool {
		return s.Package().Holds(name) || !slices.ContainsFunc(p.suites, func(other workspace.Suite) bool { return other.Package().Holds(name) })
	}); nothing.Narrowed {
		return nothing
	}
	return nil
}

// overlays reports whether a job puts a file of the change's into a package.
func (j job) overlays(p workspace.Package) bool {
	for _, file := range j.files.Overlay {
		if p.Command != "" && file.ID != "" && p.Holds(file.Path) {
			return true
		}
	}
	return false
}

// label is a suite's command as the user sees it.
func (p packages) label(suite policy.Suite) string {
	if _, found := p.of(suite); found && suite.Dir != "." {
		return suite.Command + " in " + suite.Dir
	}
	return suite.Command
}

// runReached is runHead, and says what it left out. Where the reached packages have no test at all, the others' must pass.
func (p *prover) runReached(ctx context.Context) error {
	err := p.runHead(ctx)
	unreached := p.packages.unreached()
	if err != nil || len(unreached) == 0 {
		return err
	}
	if refusal.HasCode(p.result.Failure, "NO_TESTS_RAN") {
		p.chooseAll()
		p.base, p.baseErr, p.result.Findings, p.result.Failure = nil, nil, nil, nil
		clear(p.reported)
		return p.runHead(ctx)
	}
	const mostNamed = 20
	p.notChecked("", "the tests of the packages that the change cannot reach: %s", text.FirstFew(unreached, mostNamed))
	return nil
}

// findDropped reports a package whose tests the head no longer runs, unless they went with it or another suite has taken them over.
func (p *prover) findDropped(ctx context.Context) error {
	for i, suite := range p.Config.Test.AllSuites() {
		s, found := p.packages.of(suite)
		if !found || s.Head.Command != "" {
			continue
		}
		base, err := p.baseRun(ctx)
		if err != nil {
			return err
		}
		switch {
		case s.Deleted:
		case base != nil && base[i].Named && !base[i].BuildFailed && p.takesOver(base[i], s.Base):
			if len(base[i].Tests) > 0 {
				p.notChecked(s.Base.Manifest, "whether its old tests still hold as they were: another suite now runs them")
			}
		default:
			p.report(leftTheRun.At(verify.Block, s.Base.Manifest, 0,
				fmt.Sprintf("the tests of %s ran at the base (%s), and the change takes them out of the workspace or drops their command", s.Name, s.Base.Command)))
		}
		if base != nil {
			base[i] = SuiteResult{Suite: s.Name, Result: testrun.Result{Named: true}}
		}
	}
	return nil
}

// findDroppedSinceRed reports a package that the story gave tests and has since taken out of the run. The base knows nothing of it.
func (p *prover) findDroppedSinceRed(context.Context) error {
	if !p.packages.written.IsAuto() || p.Red == nil || p.Red.Tree == "" {
		return nil
	}
	var unrun []string
	for _, a := range p.censusOf(p.result.Head, nil, nil) {
		isLocked := slices.ContainsFunc(p.Locked, func(test story.LockedTest) bool { return test.File == a.New.Path })
		if isLocked && !a.reported && len(a.outcomes) == 0 {
			unrun = append(unrun, a.New.Path)
		}
	}
	if len(unrun) == 0 {
		return nil
	}
	inRed, err := workspace.Suites(p.Repo, p.packages.written, p.Red.Tree, p.Tree)
	for _, s := range inRed {
		known := slices.ContainsFunc(p.packages.suites, func(other workspace.Suite) bool { return other.Name == s.Name })
		if !known && s.Head.Command == "" && slices.ContainsFunc(unrun, s.Base.Holds) {
			p.report(leftTheRun.At(verify.Block, s.Base.Manifest, 0,
				fmt.Sprintf("the tests of %s ran in red (%s), and the change takes them out of the workspace or drops their command", s.Name, s.Base.Command)))
		}
	}
	return err
}

// takesOver reports whether the head runs every test that a suite passed. A namesake in a package that had it already is not that test.
func (p *prover) takesOver(old SuiteResult, home workspace.Package) bool {
	heirs := map[string]int{}
	for i, suite := range p.result.Head {
		before := p.base[i].outcomes()
		for _, test := range suite.Tests {
			if test.Outcome == testrun.Passed && (before[test.ID()] == "" || test.File != "" && home.Holds(test.File)) {
				heirs[test.Name()]++
			}
		}
	}
	return !slices.ContainsFunc(old.Tests, func(test testrun.Test) bool {
		if test.Outcome == testrun.Passed {
			heirs[test.Name()]--
		}
		return heirs[test.Name()] < 0
	})
}
