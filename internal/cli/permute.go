package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/urfave/cli/v2"

	"gitpf/internal/refusal"
)

// commandLine is a command line in the order that urfave/cli wants.
type commandLine struct {
	args []string
	// words name the command.
	words      []string
	json, help bool
}

// permute lets flags stand anywhere, as in git: it gives the command's words,
// then its flags, then "--" and its arguments. It takes --json and -h out for all commands.
func permute(commands []*cli.Command, args []string) (commandLine, error) {
	var line commandLine
	var command *cli.Command
	var flags, operands []string
	var failure error
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "-h" || arg == "--help" || arg == "-help":
			line.help = true
		case command != nil && command.SkipFlagParsing:
			line.args = slices.Concat(line.words, args[i:])
			return line, nil
		case command == nil && slices.Contains([]string{"--version", "-version", "-v"}, arg):
			return permute(commands, slices.Concat(args[:i], []string{"version"}, args[i+1:]))
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case arg == "--json":
			line.json = true
		case len(arg) > 1 && arg[0] == '-':
			arg = respell(command, arg)
			flags = append(flags, arg)
			if takesValue(command, arg) {
				if i++; i < len(args) {
					flags = append(flags, args[i])
				} else if failure == nil {
					failure = refusal.BadUsage("%s needs a value", arg).WithFix("git pf %s -h", strings.Join(line.words, " "))
				}
			}
		case len(commands) > 0 && len(operands) == 0 && failure == nil:
			at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
			if at < 0 && command != nil && command.ArgsUsage != "" && command.Action != nil {
				operands = append(operands, arg) // It takes arguments of its own beside its subcommands.
				continue
			} else if at < 0 {
				failure = unknownCommand(line.words, arg, commands)
				continue
			}
			command = commands[at]
			line.words, commands = append(line.words, arg), command.Subcommands
		case command != nil && command.Name == execName:
			operands, i = append(operands, args[i:]...), len(args)
		default:
			operands = append(operands, arg)
		}
	}
	line.args = slices.Concat(line.words, flags)
	if len(operands) > 0 {
		line.args = slices.Concat(line.args, []string{"--"}, operands)
	}
	return line, failure
}

// respell takes git's other ways of writing a flag: --message for -m, and a value
// stuck to a one-letter flag.
func respell(command *cli.Command, arg string) string {
	name, _, _ := strings.Cut(arg, "=")
	switch {
	case name == "--message" && takesValue(command, "-m"):
		return "-m" + arg[len(name):]
	case len(name) > 2 && takesValue(command, arg[:2]) && findFlag(command, name) == nil:
		return arg[:2] + "=" + arg[2:]
	}
	return arg
}

func takesValue(command *cli.Command, arg string) bool {
	valued, ok := findFlag(command, arg).(cli.DocGenerationFlag)
	return ok && valued.TakesValue()
}

// findFlag also looks at subcommands, since a flag may stand before one, or before any command.
func findFlag(command *cli.Command, arg string) cli.Flag {
	if command == nil {
		command = &cli.Command{Flags: []cli.Flag{storyFlag()}}
	}
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) {
			return flag
		}
	}
	for _, sub := range command.Subcommands {
		if flag := findFlag(sub, arg); flag != nil {
			return flag
		}
	}
	return nil
}

func unknownCommand(words []string, typed string, commands []*cli.Command) error {
	prefix := strings.Join(append([]string{"git pf"}, words...), " ")
	list := "-h"
	if len(words) == 0 {
		list = "help --all"
	}
	return refusal.BadUsage("%s has no command %.40q", prefix, typed).WithFix("%s %s", prefix, cmp.Or(nearestCommand(typed, commands), list))
}

// nearestCommand gives "" where none is near.
func nearestCommand(typed string, commands []*cli.Command) (name string) {
	nearest := 3
	for _, command := range commands {
		if distance := levenshtein.ComputeDistance(typed[:min(len(typed), 40)], command.Name); distance < nearest && !command.Hidden {
			name, nearest = command.Name, distance
		}
	}
	return name
}

func needsSubcommand(name string, subcommands []*cli.Command) error {
	var names []string
	for _, sub := range subcommands {
		names = append(names, sub.Name)
	}
	return refusal.BadUsage("%s needs a command", name).WithFix("%s %s", name, strings.Join(names, "|"))
}
