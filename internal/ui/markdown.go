package ui

import (
	"fmt"
	"strings"
	"time"

	"gitpf/commits"
	"gitpf/internal/story"
)

const timeLayout = "2006-01-02 15:04:05Z"

// StoryPage writes a story as a Markdown page: facts, phases, history and what was said.
func StoryPage(state story.State, summary story.Summary, now time.Time) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Story %s: %s\n\n", state.ID, Inline(state.Title))
	facts := [][2]string{
		{"Status", string(summary.Status)}, {"Workflow", summary.Workflow}, {"Phase", summary.Phase}, {"Owner", summary.Owner},
		{"Branch", summary.Branch}, {"Target", summary.Target}, {"Epic", summary.Epic}, {"Rejections", fmt.Sprint(summary.Rejections)},
		{"Imported from", summary.Imported}, {"Pull request", summary.Pull},
	}
	if summary.Points > 0 {
		facts = append(facts, [2]string{"Points", fmt.Sprint(summary.Points)})
	}
	for _, fact := range facts {
		if fact[1] != "" {
			fmt.Fprintf(&page, "- **%s:** %s\n", fact[0], Inline(fact[1]))
		}
	}

	if !state.HasBegun() {
		return page.String() + "\nIt has not begun here, so no gate has run.\n"
	}

	page.WriteString("\n## Phases\n\n")
	for i, item := range PhaseChecklist(summary) {
		box := " "
		if item.Symbol == Done {
			box = "x"
		}
		fmt.Fprintf(&page, "- [%s] %s (%s)\n", box, Inline(item.Cells[0]), Inline(state.Workflow.Phases[i].Agent))
	}

	page.WriteString("\n## History\n\n| Phase | Started | Duration | Outcome |\n|---|---|---|---|\n")
	for _, stay := range state.Stays() {
		outcome := "in progress"
		if stay.Left != nil {
			outcome = Outcome(*stay.Left)
		}
		fmt.Fprintf(&page, "| %s | %s | %s | %s |\n", Inline(stay.Phase), stay.Entered.UTC().Format(timeLayout), stay.Duration(now), Inline(outcome))
	}
	page.WriteString(Statements(state))
	return page.String()
}

// Statements writes a story's assessments, verdicts and waivers as Markdown sections.
func Statements(state story.State) string {
	var said, waived strings.Builder
	dossier, quoted := state.Dossier(), strings.NewReplacer("<", "&lt;", "](", `]\(`, "]:", `]\:`)
	for _, statement := range dossier.Statements {
		if statement.Kind == story.Paused {
			continue
		}
		fmt.Fprintf(&said, "\n### %s (%s)\n\n", Inline(statement.Headline), Inline(statement.Agent))
		for line := range strings.Lines(strings.TrimSpace(Clean(statement.Text))) {
			said.WriteString(strings.TrimSpace("> "+commits.Unlinked(quoted.Replace(line))) + "\n")
		}
		for i, finding := range story.Noted(statement.Findings) {
			if i == 0 {
				said.WriteString("\n")
			}
			fmt.Fprintf(&said, "- %s\n", Inline(finding.String()))
		}
	}
	for _, waiver := range dossier.Waivers {
		fmt.Fprintf(&waived, "- %s\n", Inline(waiver.String()))
	}
	sections := ""
	if said.Len() > 0 {
		sections += "\n## Assessments\n" + said.String()
	}
	if waived.Len() > 0 {
		sections += "\n## Waivers\n\n" + waived.String()
	}
	return sections
}

// Inline keeps text on its line and in its table cell, and from being markup, a link or a mention.
func Inline(words string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", "&lt;", "[", `\[`, "`", "\\`", "*", `\*`).Replace(commits.Unlinked(oneLine(words)))
}
