package ui

import (
	"fmt"
	"strings"

	"gitpf/commits"
	"gitpf/internal/lazy"
	"gitpf/internal/story"
)

// PullRequest writes the body of a story's pull request: its proof, what was run, what was said, and what was waived.
func PullRequest(state story.State) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Story %s: %s\n\n", state.ID, Inline(state.Title))
	last, reported := state.LastReport()
	if reported {
		page.WriteString(commits.Unclosing(proofSection(last.Evidence.Tests, last.Evidence.Report.Proof)))
	}
	page.WriteString(askedSection(state.Card))
	page.WriteString("## Evidence\n\n| Step | By | Verify |\n|---|---|---|\n")
	for _, event := range state.Events {
		if event.Kind != story.Moved && event.Kind != story.Judged {
			continue
		}
		by, verified := event.Agent, ""
		if event.SelfReviewed {
			by += ", self-reviewed"
		} else if subagent := state.Subagent(event); subagent != "" {
			by += ", " + subagent
		}
		if event.Evidence != nil && event.Evidence.Report != nil {
			verified = event.Evidence.Report.Tally()
		}
		fmt.Fprintf(&page, "| %s | %s | %s |\n", Inline(Outcome(event)), Inline(by), Inline(verified))
	}
	if reported {
		report := last.Evidence.Report
		page.WriteString(section("To look at", report.Findings) + section("For a person to verify", report.HumanVerification))
	}
	page.WriteString(Statements(state))
	page.WriteString("\nCheck all this with `git pf audit --fetch`.\n")
	return page.String()
}

// askedSection leaves the tracker's key a reference, since linking the two is what it is for.
func askedSection(card story.Card) string {
	var page strings.Builder
	if trackerKey.MatchString(card.Key) {
		page.WriteString("Tracker: " + card.Key + "\n\n")
	} else if card.Key != "" {
		page.WriteString("Tracker: " + Inline(card.Key) + "\n\n")
	}
	if len(card.Acceptance) > 0 {
		page.WriteString(strings.TrimPrefix(section("Acceptance", card.Acceptance), "\n") + "\n")
	}
	return page.String()
}

const trackerKey = lazy.Regexp(`^[\w#./-]+$`)

// GroupPage writes the body of an epic's or milestone's pull request.
func GroupPage(name, title, notes string) string {
	page := "# " + Inline(strings.TrimSuffix(name+": "+title, ": ")) + "\n\n"
	for line := range strings.Lines(notes) {
		page += Inline(strings.TrimSpace(line)) + "\n"
	}
	return page
}
