package guard

import (
	"maps"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/sessions"
	"gitpf/internal/shell"
)

// environment holds the variables of a command line that bear on git's hooks or notes, or name the session.
type environment map[string]shell.Word

const maxVariables = 256

func (e environment) set(name string, value shell.Word) {
	bears := name == gitstate.NestedVariable || strings.HasPrefix(name, "GIT_CONFIG_") || slices.Contains(sessions.Variables(), name) ||
		listed("GIT_NOTES_REF HUSKY HUSKY_SKIP_HOOKS LEFTHOOK LEFTHOOK_EXCLUDE SKIP", name)
	if bears && len(e) < maxVariables {
		e[name] = value
	}
}

// takeExports keeps what a command sets for the commands after it.
func (e environment) takeExports(command shell.Command) {
	if len(command.Args) > 0 && !listed("export declare typeset unset", command.Program()) {
		return
	}
	for _, variable := range command.Env {
		e.set(variable.Name, variable.Value)
	}
	for _, arg := range command.Args {
		if name, value, assigns := strings.Cut(arg.Text, "="); assigns {
			e.set(name, shell.Word{Text: value, Dynamic: arg.Dynamic})
		} else if command.Program() == "unset" {
			delete(e, name)
		}
	}
}

func (e environment) with(variables []shell.Variable) environment {
	joined := maps.Clone(e)
	for _, variable := range variables {
		joined.set(variable.Name, variable.Value)
	}
	return joined
}
