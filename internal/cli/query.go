package cli

import (
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/report"
	"gitpf/internal/setup"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func queryCommands(s *session) []*cli.Command {
	return []*cli.Command{
		boardCommand(s),
		readyCommand(s),
		{
			Name: "log", Usage: "list a story's events; with no story active, all events", ArgsUsage: "[ID]",
			Flags: logFlags(), Action: s.inProject(0, 1, doLog),
		},
		reportCommand(s),
		statsCommand(s),
		workflowCommand(s),
	}
}

func doStatus(s *session, c *cli.Context, p *project.Project) error {
	status, err := report.StatusOf(p, storyID(c))
	if refusal.HasCode(err, journal.CodeNoStory) && !s.json && setup.BeforeInit(p) {
		s.Next(s.standingBeforeInit(p))
		return reported(refusal.Refused) // Scripts take 0 for an active story.
	} else if err != nil {
		return err
	}
	if c.Bool("markdown") && !s.json {
		state, err := p.Story(status.Story)
		if err == nil {
			s.Text(ui.StoryPage(state, status.Summary, time.Now()))
		}
		return err
	}
	return show(s, status, func() {
		s.showSummary(status.Summary)
		if tree := status.Worktree; tree != nil && (tree.Ports == nil || tree.Ports.Worktree > 0) {
			s.Line("  %s · %s", tree.Path, describePorts(tree.Ports))
		}
		if status.Unpublished && status.HasRemote {
			s.Mark(ui.Pending, "it has unpublished events: git pf sync")
		}
		if status.Stale {
			s.Mark(ui.Warning, "the approval is stale: the files changed after it")
		}
		s.Next(story.Advise(status.Summary, false))
	})
}

func (s *session) showSummary(summary story.Summary) {
	s.Mark(ui.StatusSymbol(summary.Status), "%s %s", summary.Story, summary.Title)
	facts := []string{describeStatus(summary.Status, summary.Imported != "")}
	if summary.Branch != "" {
		s.Checklist(ui.PhaseChecklist(summary))
		facts = append(facts, summary.Workflow, summary.Branch+" → "+summary.Target)
	}
	if summary.OpenTasks > 0 {
		facts = append(facts, ui.Counted(summary.OpenTasks, "open task"))
	}
	s.Line("  %s", strings.Join(append(facts, tallies(summary)...), " · "))
	if summary.Pull != "" {
		s.Line("  pull request %s", summary.Pull)
	}
}

func tallies(summary story.Summary) []string {
	var parts []string
	if summary.Rejections > 0 {
		parts = append(parts, ui.Counted(summary.Rejections, "rejection"))
	}
	if summary.Waivers > 0 {
		parts = append(parts, ui.Counted(summary.Waivers, "waiver"))
	}
	if summary.OwesReview {
		parts = append(parts, "owes a review")
	}
	if summary.SelfReviewed {
		parts = append(parts, "self-reviewed")
	}
	return parts
}
