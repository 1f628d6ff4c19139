package guard

import (
	"slices"

	"gitpf/internal/sessions"
	"gitpf/internal/shell"
	"gitpf/internal/tool"
)

// CheckAdviser is Check for a tandem partner or a consultant, which shares another agent's work tree.
func CheckAdviser(setting Setting, call tool.Call) *Objection {
	script := shell.Read(call.Command, call.Dir)
	p := openProject(setting)
	inProject := func(edit tool.Edit) bool {
		at := p.locate(call.Dir, edit).resolved.absolute
		return holds(p.root, at) || holds(at, p.root)
	}
	if call.Tool == tool.Write || script.UnknownWrites || slices.ContainsFunc(script.Edits(call), inProject) || slices.ContainsFunc(script.Commands, changesRepository) {
		return deny("You advise, and may not edit, commit or move the story. Say what should change, and leave the change to the phase's owner.")
	}
	return Check(setting, call)
}

func changesRepository(command shell.Command) bool {
	if pf, isPf := readPf(command); isPf {
		return !pf.help && !sessions.AdviserMay(pf.word(0), pf.word(1))
	}
	git, isGit := command.Git()
	if !isGit {
		return false
	}
	reads := listed("status diff log show blame grep shortlog describe rev-parse rev-list merge-base ls-files ls-tree cat-file diff-tree for-each-ref", git.Name)
	return !reads || slices.ContainsFunc(parse(git).options, func(o option) bool { return o.name == "--output" })
}
