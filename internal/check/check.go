// Package check gathers evidence: it reads a change and runs what there is to run. It leaves the judging to gate, and records nothing.
package check

import (
	"context"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/proof"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// Subject is a change to gather evidence on. Its story may be empty.
type Subject struct {
	Repo     *gitstate.Repo
	Config   policy.Config
	Observer Observer
	Story    story.State
	Content  story.Content
	// Files is the change.
	Files []gitstate.FileChange
	// Fresh reuses no result of an earlier command.
	Fresh bool
	// InFolder means that the change is being made in the user's folder, so that local checks can ask about it.
	InFolder bool
	// Said and Met are what a reviewer wrote, and Merged is the commit that would land.
	Said   string
	Met    []story.Reply
	Merged gitstate.OID
}

// Observer is told what happens while a gate runs.
type Observer interface {
	proof.Observer
	Done(format string, args ...any)
	Warn(format string, args ...any)
	// Relay passes on what another program printed.
	Relay(lines []string)
}

// Check is one way to gather evidence. An error means that it could not.
type Check struct {
	Name string
	Run  func(Subject, context.Context, *gate.Evidence) error
}

func all() []Check {
	return []Check{
		{gate.CheckRed, Subject.red}, {gate.CheckTests, Subject.tests}, {gate.CheckMerged, Subject.merged},
		{gate.CheckCommand, Subject.command}, {gate.CheckCitation, Subject.citation}, {gate.CheckFolder, Subject.folder},
		{gate.CheckRoadmap, Subject.roadmap},
	}
}

// Try gathers evidence for e.Guard until its gate has a verdict. On a refusal too, e holds what was found.
func (c Subject) Try(ctx context.Context, e *gate.Evidence) gate.Verdict {
	judge, checks := gate.Of(e.Guard.Kind), all()
	e.Gate, e.Content, e.Pending, e.NoTestCommand = e.Guard.Type, c.Content, judge.Needs, c.Config.Test.Waived()
	e.Format = story.Format
	if err := RequireLinksFetchable(c.Repo, c.Files); err != nil {
		return gate.Verdict{Refusal: err}
	}
	verdict := judge.Judge(c.Story, *e)
	for verdict.Waits {
		next := checks[slices.IndexFunc(checks, func(check Check) bool { return check.Name == e.Pending[0] })]
		if err := next.Run(c, ctx, e); err != nil {
			return gate.Verdict{Refusal: err}
		}
		e.Pending = e.Pending[1:]
		verdict = judge.Judge(c.Story, *e)
	}
	if verdict.Warning != "" {
		c.Observer.Warn("%s", verdict.Warning)
	}
	e.Asserted, e.Checklist = verdict.Asserted, verdict.Checklist
	return verdict
}

// listed names the first few items and counts the rest.
func listed(items []string) string { return text.FirstFew(items, 3) }
