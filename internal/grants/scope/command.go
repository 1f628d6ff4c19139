package scope

import (
	"slices"
	"strings"

	"gitpf/internal/shell"
	"gitpf/internal/text"
)

// parseCommand returns a scope's pattern, followed by those of the commands that it wraps.
func parseCommand(scope string) ([]shell.Command, error) {
	if prefix, found := strings.CutSuffix(scope, ":*"); found {
		scope = prefix + " *"
	}
	return shell.ReadPattern(scope)
}

// covers matches word by word. Only a last * stands for several words, or for one that the shell computes.
func covers(pattern, command shell.Command) bool {
	if len(command.Args) == 0 || command.Args[0].Dynamic {
		return false
	}
	for _, variable := range command.Env {
		if !isHarmless(variable) && (variable.Value.Dynamic || !slices.Contains(pattern.Env, variable)) {
			return false
		}
	}
	for _, variable := range pattern.Env {
		if !slices.Contains(command.Env, variable) {
			return false
		}
	}
	for i, want := range pattern.Args {
		if want.Text == shell.Wildcard && i == len(pattern.Args)-1 {
			return true
		}
		if i == len(command.Args) || want.Dynamic || command.Args[i].Dynamic || !coversWord(want.Text, command.Args[i].Text) {
			return false
		}
	}
	return len(pattern.Args) == len(command.Args)
}

// coversWord keeps scripts/* from covering scripts/../x.
func coversWord(pattern, word string) bool {
	return pattern == word || matchesWord(pattern, word) && !slices.Contains(strings.Split(word, "/"), "..")
}

func matchesWord(pattern, word string) bool { return text.Matches(pattern, shell.Wildcard, word) }

// denies ignores variables, the program's folder and git's own options.
func denies(pattern, command shell.Command) likelihood {
	if len(command.Args) == 0 {
		return no
	}
	want := withProgram(pattern)
	named := mayMatch(want, withProgram(command))
	if git, ok := command.Git(); ok {
		named = max(named, mayMatch(want, append([]shell.Word{{Text: "git"}, {Text: git.Name, Dynamic: git.Dynamic}}, git.Args...)))
		if slices.ContainsFunc(slices.Concat(git.Dirs, git.Settings), func(word shell.Word) bool { return word.Dynamic }) && want[0].Text == "git" {
			// The expansion may split, and bring a subcommand of its own.
			named = max(named, maybe)
		}
	}
	return named
}

func withProgram(command shell.Command) []shell.Word {
	program := command.Program()
	if program == shell.Wildcard {
		// scripts/* names a folder, and not every program.
		return command.Args
	}
	if subcommand, dashed := strings.CutPrefix(program, "git-"); dashed {
		return append([]shell.Word{{Text: "git"}, {Text: subcommand}}, command.Args[1:]...)
	}
	return append([]shell.Word{{Text: program, Dynamic: command.Args[0].Dynamic}}, command.Args[1:]...)
}

// mayMatch lets any * stand for several words. In a pattern that ends in *, an option may also come later than written.
func mayMatch(pattern, args []shell.Word) likelihood {
	open := strings.HasSuffix(pattern[len(pattern)-1].Text, shell.Wildcard)
	// reached[i] says whether the pattern so far matches args[:i].
	reached := make([]likelihood, len(args)+1)
	reached[0] = yes
	floor := no
	skipAny := func() {
		for i := range args {
			reached[i+1] = max(reached[i+1], reached[i])
		}
	}
	for _, want := range pattern {
		if want.Text == shell.Wildcard || open && strings.HasPrefix(want.Text, "-") {
			skipAny()
		}
		if want.Text == shell.Wildcard {
			continue
		}
		next := make([]likelihood, len(args)+1)
		for i, arg := range args {
			switch start, _, _ := strings.Cut(want.Text, shell.Wildcard); {
			case reached[i] == no:
			case !arg.Dynamic:
				next[i+1] = min(reached[i], likelihoodOf(matchesWord(want.Text, arg.Text)))
			case strings.HasPrefix(start, arg.Text) || strings.HasPrefix(arg.Text, start):
				// It may expand to all the rest of the pattern.
				floor = maybe
			}
		}
		reached = next
	}
	if open {
		skipAny()
	}
	for i, arg := range args {
		// It may expand to nothing.
		if arg.Dynamic && arg.Text == "" {
			reached[i+1] = max(reached[i+1], min(reached[i], maybe))
		}
	}
	return max(floor, reached[len(args)])
}
