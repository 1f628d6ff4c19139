package cli

import (
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/internal/agents/role"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
	"gitpf/verify"
)

const excerptLength = 100

// resultJSON is the story after a command, with the event that it recorded.
type resultJSON struct {
	story.Summary
	Event story.Event  `json:"event"`
	Next  story.Advice `json:"next"`
	// Worktree is the folder that start made.
	Worktree string `json:"worktree,omitempty"`
}

// showResult prints what a command recorded, the new stage if there is one, and what comes next.
func (s *session) showResult(result project.Result, headline string) error {
	return s.showResultIn("", result, headline)
}

// showResultIn is showResult for a story that goes on in another work tree.
func (s *session) showResultIn(worktree string, result project.Result, headline string) error {
	state, event := result.State, result.Event
	summary := state.Summary()
	advice := state.Advise(event.To == "" && event.Kind != story.Paused)
	if advice.Command == story.NextCommand && (state.Assessment != "" || event.Kind == story.Vouched) {
		advice.Command = "git pf next"
	}
	switch {
	case worktree != "":
		advice = story.Advice{Step: "go to its work tree", Command: "cd " + refusal.ShellWord(worktree), Also: []string{"git pf status", "git pf env"}}
	case state.Interrupts != "" && state.Status != story.Open:
		advice = story.Advice{Step: "go on with story " + state.Interrupts, Command: "git pf status " + state.Interrupts, Also: []string{"git pf board"}}
	}
	return show(s, resultJSON{summary, event, advice, worktree}, func() {
		s.Mark(ui.EventSymbol(event), "%s", headline)
		if event.Verdict == story.Approved && event.SelfReviewed {
			s.Mark(ui.Warning, "self-reviewed: this identity and session wrote the change")
		}
		if event.Evidence != nil {
			s.showEvidence(*event.Evidence, state.ReportBefore(event))
		}
		if event.Lock != nil && event.Lock.Lifted {
			s.Mark(ui.Pending, "no locked test differs yet, so they may change until a gate next sees them pass")
		}
		if event.To == "" {
			s.showWaivers(event.Waivers)
			s.Next(advice)
			return
		}
		s.Banner(event.To)
		s.showPhaseBrief(state)
		// The phase's instructions have just said what its owner does.
		if state.Current().Instructions != "" && summary.Pull == "" && strings.HasPrefix(advice.Step, summary.Owner+" ") && !advice.Choice {
			advice.Step = summary.Owner + " runs"
		}
		s.NextUp(advice)
	})
}

// showEvidence leaves out what an earlier gate has told of the same change.
func (s *session) showEvidence(evidence story.Evidence, told story.Report) {
	if evidence.Report != nil {
		s.ProofInBrief(evidence.Report.Proof, told.Proof)
	}
	if tests := evidence.Tests; tests != nil {
		if tests.Reused {
			s.Mark(ui.Automatic, "reused the tests' pass on these same files")
		}
		if len(tests.Flaky) > 0 {
			s.Mark(ui.Warning, "flaky, passed on a retry: %s", commits.Shorten(strings.Join(tests.Flaky, ", "), excerptLength))
		}
		if len(tests.Quarantined) > 0 {
			s.Mark(ui.Warning, "failed, but in quarantine: %s", commits.Shorten(strings.Join(tests.Quarantined, ", "), excerptLength))
		}
	}
	if len(evidence.Unscouted) > 0 {
		s.Mark(ui.Warning, "the scout's context never mentions %s", commits.Shorten(strings.Join(evidence.Unscouted, ", "), 2*excerptLength))
	}
	for _, check := range evidence.Checklist {
		s.Mark(ui.CheckSymbol(check), "%s", check)
	}
	for _, gap := range evidence.NotChecked {
		s.Mark(ui.Warning, "not checked: %s", gap)
	}
	if report := evidence.Report; report != nil {
		s.Findings(slices.DeleteFunc(slices.Clone(report.Findings), func(finding verify.Finding) bool {
			return slices.ContainsFunc(told.Findings, func(old verify.Finding) bool { return old.String() == finding.String() })
		}))
		s.Unchecked(report.Report)
	}
}

// showPhaseBrief tells the phase's owner what they must know.
func (s *session) showPhaseBrief(state story.State) {
	phase := state.Current()
	if phase.Instructions != "" {
		s.Text(strings.TrimSpace(role.ForCompany(phase.Instructions, false)) + "\n")
	}
	if entry, pending := state.PendingEntryGate(); pending && entry.Condition != "" {
		s.Mark(ui.Pending, "to assert: %s", strings.TrimSpace(entry.Condition))
	} else if state.Summary().Step == story.Assert && phase.Gate != nil && phase.Gate.Condition != "" {
		s.Mark(ui.Pending, "to assert: %s", strings.TrimSpace(phase.Gate.Condition))
	}
	if state.Approval == nil {
		for _, finding := range story.Noted(state.Findings) {
			s.Mark(ui.Pending, "%s", finding)
		}
	}
	if phase.Checks(story.Approval) {
		s.showWaivers(state.Waivers)
	} else {
		s.showWaivers(state.Entered.Waivers)
	}
}

func (s *session) showWaivers(waivers []story.Waiver) {
	for _, waiver := range waivers {
		s.Mark(ui.Warning, "waiver %s", commits.Shorten(waiver.String(), 2*excerptLength))
	}
}
