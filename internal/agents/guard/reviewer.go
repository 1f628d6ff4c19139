package guard

import (
	"path/filepath"
	"slices"

	"gitpf/internal/sessions"
	"gitpf/internal/shell"
	"gitpf/internal/story"
	"gitpf/internal/tool"
)

// CheckReviewer is Check for the reviewer subagent, which may give a verdict and write a plan's review, and no more.
func CheckReviewer(setting Setting, call tool.Call) *Objection {
	script := shell.Read(call.Command, call.Dir)
	p := openProject(setting)
	writes := slices.ContainsFunc(script.Edits(call), func(edit tool.Edit) bool {
		at := p.locate(call.Dir, edit).resolved.absolute
		return filepath.Base(at) != story.ReviewFile && (holds(p.root, at) || holds(at, p.root) || workTreeOf(at) != "")
	})
	if writes || script.UnknownWrites || call.Tool == tool.Write && call.Unread || slices.ContainsFunc(script.Commands, exceedsReview) {
		return deny("You review, and may not edit, commit or move the story. Give your verdict, and report what should change.")
	}
	for _, command := range script.Commands {
		if args, isVerdict := verdictOf(command); isVerdict && slices.ContainsFunc(args, func(arg shell.Word) bool { return arg.Dynamic }) {
			return deny("Your verdict is known by its words, and the shell would compute some. Put each in single quotes, with no variable and no $(...).")
		}
	}
	return Check(setting, call)
}

func exceedsReview(command shell.Command) bool {
	pf, isPf := readPf(command)
	switch _, isVerdict := verdictOf(command); {
	case !isPf:
	case isVerdict, pf.word(0) == "check", pf.word(0) == "test" && pf.word(1) == "run", pf.word(0) == "review" && pf.word(1) != "request",
		pf.word(0) == "handoff" && pf.word(1) == "marker":
		return false
	case pf.word(0) == "commit" && len(pf.words) > 1:
		return slices.ContainsFunc(pf.words[1:], func(path shell.Word) bool { return path.Dynamic || filepath.Base(path.Text) != story.ReviewFile })
	}
	return changesRepository(command)
}

func verdictOf(command shell.Command) (args []shell.Word, isVerdict bool) {
	pf, _ := readPf(command)
	git, _ := command.Git()
	return git.Args, pf.word(0) == "review" && listed("approve reject", pf.word(1)) || pf.word(0) == "gate" && listed("pass fail", pf.word(1))
}

// Verdicts lists the arguments of each command of git pf with which the call would judge a story or a gate.
func Verdicts(call tool.Call) (all [][]string) {
	for _, command := range shell.Read(call.Command, call.Dir).Commands {
		if args, isVerdict := verdictOf(command); isVerdict {
			var words []string
			for _, arg := range args {
				words = append(words, arg.Text)
			}
			all = append(all, words)
		}
	}
	return all
}

func posesAsAnother(env environment) *Objection {
	for _, name := range sessions.Variables() {
		if _, set := env[name]; set {
			return deny("%s says who runs git pf, and is your host's to set. Leave it out. A review is for the reviewer subagent, a new session or a person.", name)
		}
	}
	return nil
}
