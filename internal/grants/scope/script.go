package scope

import (
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/shell"
	"gitpf/internal/tool"
)

func (j *judge) script(text string) {
	script := shell.Read(text, j.dir)
	j.doubted = j.doubted || script.Unread
	for i, rule := range j.deny {
		switch rule.Tool {
		case tool.Write:
			j.doubted = j.doubted || script.UnknownWrites
		case tool.Bash:
			if patterns, err := parseCommand(rule.Scope); err == nil {
				for _, command := range script.Commands {
					j.refuse(i, denies(patterns[0], command))
				}
			}
		}
	}
	j.needCommands(script.Commands)
	for _, write := range script.Writes {
		j.refusePath(tool.Write, write.Path, write.Removes)
		if write.Redirect {
			j.needPath(tool.Write, write.Path)
			j.doubted = j.doubted || slices.ContainsFunc(script.Writes, func(other shell.Write) bool { return mayRelink(other, write) })
		}
	}
	j.doubted = j.doubted || script.UnknownWrites && slices.ContainsFunc(script.Writes, func(write shell.Write) bool { return write.Redirect })
}

// mayRelink reports whether a program, such as ln, may put a link in a redirect's way after its path was resolved.
func mayRelink(program, redirect shell.Write) bool {
	_, inside := gitstate.Within(program.Path, redirect.Path)
	return !program.Redirect && !program.Removes && inside
}

func (j *judge) needCommands(commands []shell.Command) {
	rules := make([][]shell.Command, len(j.allow))
	for i, rule := range j.allow {
		if rule.Tool == tool.Bash {
			// A malformed scope covers nothing.
			rules[i], _ = parseCommand(rule.Scope)
		}
	}
	for len(commands) > 0 {
		index := slices.IndexFunc(rules, func(patterns []shell.Command) bool { return len(patterns) > 0 && covers(patterns[0], commands[0]) })
		j.use(index)
		commands = commands[1:]
		if index < 0 {
			continue
		}
		// "sudo make *" spells out what the wrapper starts. "sudo *" does not.
		for _, pattern := range rules[index][1:] {
			if len(commands) == 0 || len(pattern.Args) == 0 || strings.Contains(pattern.Args[0].Text, shell.Wildcard) || !covers(pattern, commands[0]) {
				break
			}
			commands = commands[1:]
		}
	}
}

// isHarmless knows the variables that cannot make a program load or run other code.
func isHarmless(variable shell.Variable) bool {
	switch variable.Name {
	case "CI", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS", "LINES", "TERM", "TZ",
		"LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_NUMERIC", "LC_TIME",
		"CGO_ENABLED", "GOOS", "GOARCH", "GOMAXPROCS", "GOTRACEBACK", "GO111MODULE",
		"NODE_ENV", "RUST_BACKTRACE", "RUST_LOG", "CARGO_TERM_COLOR",
		"PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "PYTHONHASHSEED":
		// A value that reads as code runs if a later word does arithmetic on it.
		return !variable.Value.Dynamic && !strings.ContainsAny(variable.Value.Text, "$`[(")
	}
	return false
}
