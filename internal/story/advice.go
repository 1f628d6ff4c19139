package story

import (
	"slices"

	"gitpf/commits"
)

// Advice is what to do next.
type Advice struct {
	// Step says it in words, and Command is the command for it.
	Step    string `json:"step"`
	Command string `json:"command"`
	// Also has other commands that may help.
	Also []string `json:"also"`
	// Choice means that the step is a decision, whose other answer is the first of Also.
	Choice bool `json:"-"`
}

// AdviseStart is for when no story is active.
func AdviseStart() Advice {
	return Advice{Step: "start a story", Command: `git pf start "what it should do"`, Also: []string{"git pf board", "git pf workflow list"}}
}

// Advise says what a story waits for. worked means that the phase's work was just committed or assessed.
func Advise(summary Summary, worked bool) Advice {
	by := func(step, command string, also ...string) Advice {
		return Advice{Step: summary.Owner + " " + step, Command: command, Also: also}
	}
	if summary.OwesReview {
		return summary.adviseOwed()
	}
	if summary.waitsForTasks() {
		return Advice{Step: "work through the open tasks, a commit each", Command: "git pf task list",
			Also: []string{"git pf commit -t feat -m TEXT --task ID PATH", "git pf task done ID"}}
	}
	switch summary.Step {
	case Begin:
		return Advice{Step: "start it when it is ready", Command: "git pf start " + summary.Story, Also: []string{"git pf ready", "git pf story edit " + summary.Story}}
	case Answer:
		return Advice{Step: "a person answers the checkpoint", Command: "git pf checkpoint resolve", Also: []string{"git pf checkpoint list"}}
	case WriteTests:
		if worked {
			return by("has the failing test checked", NextCommand, "git pf test run")
		}
		return by("commits a failing test, then runs", NextCommand, `git pf commit -t test -m TEXT PATH`, `git pf next --bypass REASON`)
	case PassTests:
		if worked {
			return by("has the tests checked", NextCommand, "git pf test run")
		}
		return by("makes the tests pass and commits, then runs", NextCommand, `git pf commit -t feat -m TEXT PATH`, "git pf test run")
	case Review:
		if summary.Pull != "" && !summary.PullUnheeded {
			return by("gives a verdict in the pull request, which "+RequestCommand+" updates; then", "git pf sync", RequestCommand, preflightCommand, ApproveCommand)
		}
		return by("reads the change and gives a verdict", preflightCommand, ApproveCommand, rejectCommand)
	case Assert:
		advice := by("says whether the gate of "+summary.Phase+" holds", AssertCommand, "git pf gate fail -m TEXT")
		advice.Choice = true
		return advice
	case PickRoute:
		return by("says what happened", "git pf next --on EVENT", "git pf workflow show "+summary.Workflow)
	case Advance:
		return by("completes "+summary.Phase, NextCommand, "git pf status")
	case Finish:
		if summary.Shared {
			return by("closes the story", "git pf finish", "git pf status")
		}
		if summary.Pull != "" {
			return by("merges the pull request; then", "git pf sync", "git pf finish --pr", "git pf finish")
		}
		return by("lands the story on "+summary.Target, "git pf finish", "git pf finish --squash", "git pf finish --pr")
	case Resume:
		return by("takes the story up again", "git pf resume "+summary.Story, "git pf board")
	case AskPerson:
		return Advice{Step: "stop and ask a person: the gate keeps failing", Command: "git pf resume " + summary.Story, Also: []string{"git pf log"}}
	}
	return AdviseStart()
}

// Advise is the function of that name, and can also name the next task.
func (s State) Advise(worked bool) Advice {
	summary := s.Summary()
	if !summary.waitsForTasks() {
		return Advise(summary, worked)
	}
	task := s.OpenTasks()[0]
	return Advice{
		Step: "do task " + task.ID + " (" + commits.Shorten(task.Text, 60) + ")", Command: "git pf commit -t TYPE -m TEXT --task " + task.ID + " PATH",
		Also: []string{"git pf task done " + task.ID, "git pf task list"},
	}
}

func (s Summary) waitsForTasks() bool {
	return s.OpenTasks > 0 && slices.Contains([]Step{PassTests, Review, Finish}, s.Step)
}
