package workspace

import (
	"cmp"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
)

// Suite is a package's tests, as a change's base and head have them.
type Suite struct {
	Name string
	// Base or Head has no Command where that side does not run them.
	Base, Head Package
	Reached    bool
	// Opener is the head's manifest, with which the head's tests can run on a base that does not run them. It is empty if they cannot.
	Opener gitstate.File
	// Deleted means that the package is gone, and none of its files has moved elsewhere.
	Deleted bool
}

// Package is the head's, or else the base's.
func (s Suite) Package() Package {
	if s.Head.Command != "" {
		return s.Head
	}
	return s.Base
}

// Policy is the suite as if the policy had it.
func (s Suite) Policy() policy.Suite {
	p := s.Package()
	return policy.Suite{Name: s.Name, Dir: p.Dir, Command: p.Command, Report: p.Report}
}

// Suites lists the packages that have tests at the base or the head. One is left out if the policy has a suite of its name.
func Suites(repo *gitstate.Repo, tests policy.Test, baseTree, headTree gitstate.OID) ([]Suite, error) {
	source := newSource(repo)
	base, baseErr := source.tree(baseTree)
	head, headErr := source.tree(headTree)
	changes, err := repo.Diff(baseTree, headTree)
	if err := cmp.Or(baseErr, headErr, err); err != nil {
		return nil, err
	}
	before, after := base.packages(), head.packages()
	reached, err := reachOf([]*tree{base, head}, slices.Concat(before, after), pathsOf(changes))
	if err := cmp.Or(err, base.err, head.err); err != nil {
		return nil, err
	}
	suites := paired(before, after)
	for i := range suites {
		s, p := &suites[i], suites[i].Package()
		s.Reached = reached(p) || s.Base.Command != s.Head.Command
		if !p.member || !p.kind.listed {
			s.Opener = head.index[p.Manifest]
		}
		s.Deleted = !head.hasUnder(p.Dir, func(string) bool { return true }) &&
			!slices.ContainsFunc(changes, func(c gitstate.FileChange) bool { return p.Holds(c.Old.Path) && c.New.Path != "" })
	}
	if len(suites)+len(tests.Suites) == 0 {
		return nil, refusal.CannotCheck("NO_TEST_COMMAND", "test.command is %s, and no package has tests", policy.AutoCommand).WithFix(`git pf init --test "COMMAND"`)
	}
	return slices.DeleteFunc(suites, func(s Suite) bool {
		return slices.ContainsFunc(tests.Suites, func(own policy.Suite) bool { return own.Name == s.Name })
	}), nil
}

func paired(before, after []Package) (suites []Suite) {
	for _, p := range after {
		if p.Command != "" {
			suites = append(suites, Suite{Head: p})
		}
	}
	for _, p := range before {
		if at := slices.IndexFunc(suites, func(s Suite) bool { return s.Head.is(p) }); at >= 0 {
			suites[at].Base = p
		} else if p.Command != "" {
			suites = append(suites, Suite{Base: p})
		}
	}
	for i, s := range suites {
		p := s.Package()
		if suites[i].Name = p.Dir; p.Dir == "." {
			suites[i].Name = policy.DefaultSuite
		}
		if slices.ContainsFunc(suites, func(other Suite) bool { return other.Package().Dir == p.Dir && !other.Package().is(p) }) {
			suites[i].Name += ":" + p.kind.name
		}
	}
	return suites
}

// Expand gives a policy whose command is auto the suites of every package in a tree.
func Expand(repo *gitstate.Repo, tests policy.Test, tree gitstate.OID) (policy.Test, error) {
	if !tests.IsAuto() {
		return tests, nil
	}
	suites, err := Suites(repo, tests, tree, tree)
	return With(tests, suites), err
}

// With puts packages' suites in the place of the command auto.
func With(tests policy.Test, suites []Suite) policy.Test {
	var all []policy.Suite
	for _, s := range suites {
		all = append(all, s.Policy())
	}
	tests.Command, tests.Report, tests.Suites = "", "", append(all, tests.Suites...)
	return tests
}
