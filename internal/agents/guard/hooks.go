package guard

import (
	"maps"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/shell"
)

const (
	hooksPath   = "core.hookspath"
	letHooksRun = "Leave it out, and mend what the hooks report. If a story's finding is wrong, `git pf waive RULE PATH --reason TEXT` records why."
)

// skipsHooks denies a git command that would run without the hooks, or turn them off.
func skipsHooks(git shell.Git, env environment) *Objection {
	if flag := noVerify(git); flag != "" {
		return deny("`git %s %s` skips the hooks. %s", git.Name, flag, letHooksRun)
	}
	if slices.ContainsFunc(git.Settings, func(setting shell.Word) bool { return setsKey(setting.Text, hooksPath) }) {
		return deny("Setting core.hooksPath turns the hooks off. %s", letHooksRun)
	}
	if git.Name == "config" && writesHooksPath(parse(git)) {
		return deny("Changing core.hooksPath turns the hooks off. If they are broken, run `git pf doctor --fix`, or tell the person.")
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if turnsHooksOff(name, env[name]) {
			return deny("%.70s turns the hooks off here. %s", name, letHooksRun)
		}
	}
	return nil
}

// noVerify returns the flag that skips the hooks, or "". Of it and --verify, the last wins.
func noVerify(git shell.Git) (flag string) {
	if !listed("commit push merge pull rebase am", git.Name) {
		return ""
	}
	for _, o := range parse(git).options {
		switch {
		case o.abbreviates("--no-verify") && len(o.name) >= len("--no-v"), o.name == "-n" && git.Name == "commit":
			flag = o.name
		case o.name == "--verify":
			flag = ""
		}
	}
	return flag
}

func setsKey(setting, key string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return strings.EqualFold(name, key)
}

// writesHooksPath reads both forms of git config: with options, and with subcommands.
func writesHooksPath(args arguments) bool {
	first := args.operand(0)
	switch {
	case first == "set", first == "unset":
		return strings.EqualFold(args.operand(1), hooksPath)
	case first == "remove-section", first == "rename-section":
		return strings.EqualFold(args.operand(1), "core")
	case args.has("--remove-section"), args.has("--rename-section"):
		return strings.EqualFold(first, "core")
	}
	reads := slices.ContainsFunc(args.options, func(o option) bool { return strings.HasPrefix(o.name, "--get") })
	return strings.EqualFold(first, hooksPath) && !reads && (len(args.operands) > 1 || args.has("--unset-all"))
}

func turnsHooksOff(name string, value shell.Word) bool {
	text := strings.ToLower(value.Text)
	switch name {
	case gitstate.NestedVariable:
		return text != "" || value.Dynamic
	case "HUSKY", "LEFTHOOK":
		return text == "0" || text == "false"
	case "HUSKY_SKIP_HOOKS":
		return text == "1" || text == "true"
	case "SKIP", "LEFTHOOK_EXCLUDE":
		// These name single hooks, and only ours are our concern.
		return strings.Contains(text, "git-pf")
	case "GIT_CONFIG_PARAMETERS":
		return strings.Contains(text, hooksPath)
	}
	return strings.HasPrefix(name, "GIT_CONFIG_KEY_") && text == hooksPath
}
