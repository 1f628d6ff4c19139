package story

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/secret"
	"gitpf/verify"
)

// keepMasks gives a test the masked name that the story has for it already. The shell that
// writes this event may not know the secret, and so could not find it.
func (s State) keepMasks(event Event) Event {
	if event.Evidence == nil {
		return event
	}
	var masked []string
	known := map[string]bool{}
	for _, earlier := range s.Events {
		for _, name := range earlier.Evidence.testNames() {
			if !known[name] && strings.Contains(name, secret.Masked) {
				masked = append(masked, name)
			}
			known[name] = true
		}
	}
	if len(masked) == 0 {
		return event
	}
	names := event.Evidence.testNames()
	// One name may begin with another.
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, name := range names {
		if at := slices.IndexFunc(masked, func(stored string) bool { return secret.Hides(stored, name) }); at >= 0 && !known[name] {
			pairs = append(pairs, name, masked[at])
		}
	}
	if len(pairs) > 0 {
		event.Evidence = event.Evidence.reworded(strings.NewReplacer(pairs...).Replace)
	}
	return event
}

// testNames lists the names that came from a run.
func (e *Evidence) testNames() (names []string) {
	if e == nil {
		return nil
	}
	if tests := e.Tests; tests != nil {
		names = slices.Concat(tests.Flaky, tests.Quarantined, tests.Known)
		for _, test := range tests.Failing {
			names = append(names, test.Group, test.Name)
		}
	}
	if e.Report != nil && e.Report.Proof != nil {
		for _, test := range e.Report.Proof.Tests {
			names = append(names, test.Name)
		}
		for _, edit := range e.Report.Proof.Expectations {
			names = append(names, edit.Test)
		}
	}
	return names
}

// reworded returns a copy, with every text changed that can name a test.
func (e *Evidence) reworded(change func(string) string) *Evidence {
	text := func(s *string) { *s = change(*s) }
	evidence := *e
	evidence.NotChecked = edited(e.NotChecked, text)
	if e.Tests != nil {
		tests := *e.Tests
		tests.Failing = edited(tests.Failing, func(t *Test) { text(&t.Group); text(&t.Name) })
		tests.Flaky, tests.Quarantined, tests.Known = edited(tests.Flaky, text), edited(tests.Quarantined, text), edited(tests.Known, text)
		evidence.Tests = &tests
	}
	if e.Report == nil {
		return &evidence
	}
	report := *e.Report
	finding := func(f *verify.Finding) { text(&f.Message); text(&f.Fix) }
	report.Findings, report.Gaps, report.Waived = edited(report.Findings, finding), edited(report.Gaps, finding), edited(report.Waived, finding)
	report.NotChecked = edited(report.NotChecked, func(gap *verify.Gap) { text(&gap.Reason) })
	if report.Proof != nil {
		proof := *report.Proof
		proof.Tests = edited(proof.Tests, func(t *OwnTest) { text(&t.Name) })
		proof.Expectations = edited(proof.Expectations, func(x *Expectation) { text(&x.Test) })
		report.Proof = &proof
	}
	evidence.Report = &report
	return &evidence
}

func edited[T any](list []T, edit func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		edit(&list[i])
	}
	return list
}
