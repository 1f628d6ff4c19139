package own

import (
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/shell"
	"gitpf/internal/tool"
)

// MayWrite is false of a call that is known to leave a work tree alone. Codex does all its reading in a shell.
func MayWrite(root string, call tool.Call) bool {
	inside := func(edit tool.Edit) bool {
		_, within := gitstate.Within(shell.Resolve(root, "."), shell.Resolve(call.Dir, edit.Path))
		return within
	}
	switch {
	case call.Unread || slices.ContainsFunc(call.Edits, inside):
		return true
	case call.Tool == tool.Write:
		return len(call.Edits) == 0
	case call.Tool != tool.Bash:
		return !among("Read WebFetch Grep Glob WebSearch ToolSearch TodoWrite AskUserQuestion update_plan request_user_input", string(call.Tool))
	}
	script := shell.Read(call.Command, call.Dir)
	return script.Unread || script.UnknownWrites || slices.ContainsFunc(script.Edits(call), inside) ||
		slices.ContainsFunc(script.Commands, func(command shell.Command) bool { return !reads(command) })
}

func reads(command shell.Command) bool {
	if command.Wrapper || len(command.Args) == 0 {
		return true
	}
	if slices.ContainsFunc(command.Args, func(arg shell.Word) bool {
		option, _, _ := strings.Cut(arg.Text, "=")
		return among("--output --pre -delete -exec -execdir -fprint -fprintf", option)
	}) {
		return false
	}
	if git, isGit := command.Git(); isGit {
		return among("status log diff show blame grep ls-files rev-parse", git.Name)
	}
	// The files that sed edits in place are among a script's writes.
	return among("cat cd echo find grep head ls nl pwd rg sed tail true wc", command.Program())
}

func among(words, word string) bool { return slices.Contains(strings.Fields(words), word) }
