package cli

import (
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

const nextCommand = `git pf next -m "what you did and found"`

func adviseStart() ui.Advice {
	return ui.Advice{Step: "start a story", Command: `git pf start "what it should do"`, Also: []string{"git pf board", "git pf workflow list"}}
}

// advise says what a story waits for. worked means that the phase's work was just committed or assessed.
func advise(summary story.Summary, worked bool) ui.Advice {
	by := func(step, command string, also ...string) ui.Advice {
		return ui.Advice{Step: summary.Owner + " " + step, Command: command, Also: also}
	}
	switch summary.Step {
	case story.WriteTests:
		if worked {
			return by("has the failing test checked", nextCommand, "git pf test run")
		}
		return by("commits a failing test, then runs", nextCommand, `git pf commit -t test -m TEXT PATH`, `git pf next --bypass REASON`)
	case story.PassTests:
		if worked {
			return by("has the tests checked", nextCommand, "git pf test run")
		}
		return by("makes the tests pass and commits, then runs", nextCommand, `git pf commit -t feat -m TEXT PATH`, "git pf test run")
	case story.Review:
		return by("reads the change and gives a verdict", `git pf review approve -m "what you checked, at path:line"`,
			`git pf review reject -m TEXT --finding 'P1 path:line text'`)
	case story.Assert:
		return by("says whether the gate of "+summary.Phase+" holds", `git pf gate pass -m "why it holds"`, "git pf gate fail -m TEXT")
	case story.PickRoute:
		return by("says what happened", "git pf next --on EVENT", "git pf workflow show "+summary.Workflow)
	case story.Advance:
		return by("completes "+summary.Phase, nextCommand, "git pf status")
	case story.Finish:
		if summary.Shared {
			return by("closes the story", "git pf finish", "git pf status")
		}
		return by("lands the story on "+summary.Target, "git pf finish", "git pf finish --squash", "git pf finish --pr")
	case story.Resume:
		return by("takes the story up again", "git pf resume "+summary.Story, "git pf board")
	case story.AskPerson:
		return ui.Advice{Step: "stop and ask a person: the gate keeps failing", Command: "git pf resume " + summary.Story, Also: []string{"git pf log"}}
	}
	return adviseStart()
}
