package proof

import (
	"context"
	"slices"
	"strings"

	"gitpf/internal/secret"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
)

// LostRed is a test that failed in red, and that the head's run skips, or lacks with nothing in its place.
type LostRed struct {
	story.Test
	Skipped bool
}

// findLostReds holds red's run against the head's.
func (p *prover) findLostReds(ctx context.Context) error {
	if p.Red == nil || len(p.Red.Failing) == 0 {
		return nil
	}
	if _, err := p.baseRun(ctx); err != nil {
		return err
	}
	for i, head := range p.result.Head {
		base, without := p.base.suite(i), p.without.suite(i)
		now, then := head.identified(), without.identified()
		var heirs []heir
		for _, red := range p.Red.Failing {
			if red.Suite != head.Suite {
				continue
			}
			if outcome := recordedOutcome(red, now); outcome != "" {
				if outcome == testrun.Skipped {
					p.result.LostReds = append(p.result.LostReds, LostRed{red, true})
				}
				continue
			}
			stillWritten := recordedOutcome(red, then) != ""
			switch {
			case p.Red.Amended && !stillWritten:
				continue
			// Some wrappers name a test only when it fails.
			case !head.Named:
				if !base.Named && (stillWritten || without.BuildFailed) {
					continue
				}
			case heirs == nil:
				heirs = p.heirsIn(head, base, without)
			}
			if outcome := inherited(red, p.heirsOf(red, heirs), stillWritten); outcome != testrun.Passed {
				p.result.LostReds = append(p.result.LostReds, LostRed{red, outcome == testrun.Skipped})
			}
		}
	}
	return nil
}

// heir is a test of the head's run, with what tells whether it took the place of one of red's.
type heir struct {
	testrun.Test
	// isRed means that red has it under this very name, and wasTried that the run without the change was to have it.
	isRed, isNew, wasTried bool
	without                testrun.Outcome
}

func (p *prover) heirsIn(head, base, without SuiteResult) []heir {
	before, then := base.outcomes(), without.outcomes()
	files, _ := p.ownFiles(p.result.Head)
	heirs := make([]heir, 0, len(head.Tests))
	for _, test := range head.Tests {
		tried := without.Named && (!without.Narrowed || slices.Contains(files, test.File))
		heirs = append(heirs, heir{test, p.mustPass(head.Identify(test)), before[test.ID()] == "", tried, then[test.ID()]})
	}
	return heirs
}

// heirsOf keeps only its namesakes for a red test that was reported by the name in its source: that was no hook or computed name.
func (p *prover) heirsOf(red story.Test, heirs []heir) []heir {
	own := ""
	consider := func(name string) {
		if len(name) > len(own) && endsInName(red.Name, name) {
			own = name
		}
	}
	for _, locked := range p.Locked {
		if len(locked.Path) > 0 {
			consider(locked.Path[len(locked.Path)-1])
		}
	}
	// RSpec's one-liners are named by their line.
	for _, f := range p.tests {
		for line := range strings.Lines(string(f.newText)) {
			if line = strings.TrimSpace(line); strings.Contains(line, " ") {
				consider(line)
			}
		}
	}
	if own == "" {
		return heirs
	}
	return slices.DeleteFunc(slices.Clone(heirs), func(h heir) bool {
		return !slices.ContainsFunc(append(namesIn(h.Test), h.Name()), func(name string) bool { return endsInName(name, own) })
	})
}

// endsInName takes a space for an underscore, as Rails and Go write it.
func endsInName(reported, own string) bool {
	lead, found := strings.CutSuffix(strings.ReplaceAll(reported, " ", "_"), strings.ReplaceAll(own, " ", "_"))
	return found && (lead == "" || strings.ContainsAny(lead[len(lead)-1:], "/_.:"))
}

// inherited gives the outcome of what runs in the place of a red test: itself in another file, or a test that needs the change
// where red had a hook, a load error or a computed name. If the old code still gives red's name, it cannot give the heir's too.
func inherited(red story.Test, heirs []heir, stillWritten bool) (outcome testrun.Outcome) {
	groupStands := slices.ContainsFunc(heirs, func(h heir) bool { return secret.Fits(red.Group, h.Group) })
	for _, h := range heirs {
		if h.isNew && !h.isRed && !stillWritten && secret.Fits(red.Name, h.Name()) {
			return h.Outcome
		}
	}
	for _, h := range heirs {
		near := !groupStands || secret.Fits(red.Group, h.Group)
		needsChange := h.without == "" && (h.wasTried || h.isNew) || h.without == testrun.Failed && !stillWritten
		if near && needsChange && !h.isRed && (h.isNew || groupStands) && h.Outcome == testrun.Passed {
			return testrun.Passed
		}
	}
	return ""
}

func (s SuiteResult) identified() map[story.Test]testrun.Outcome {
	outcomes := make(map[story.Test]testrun.Outcome, len(s.Tests))
	for _, test := range s.Tests {
		outcomes[s.Identify(test)] = test.Outcome
	}
	return outcomes
}

// recordedOutcome finds a recorded test in a run. A name with a masked secret may fit several, and a skip among them counts.
func recordedOutcome(recorded story.Test, outcomes map[story.Test]testrun.Outcome) testrun.Outcome {
	outcome := outcomes[recorded]
	if outcome != "" || !strings.Contains(recorded.Group+recorded.Name, secret.Masked) {
		return outcome
	}
	for test, ended := range outcomes {
		if fits(recorded, test) && outcome != testrun.Skipped {
			outcome = ended
		}
	}
	return outcome
}
