package launch

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/lazy"
	"gitpf/internal/peers"
	"gitpf/internal/refusal"
	"gitpf/internal/shell"
	"gitpf/internal/text"
)

// The commands of git pf's for those who change no code.
const (
	adviserCommands  = "status,log,prime,guide,verify,task list,workflow show,epic show"
	reviewerCommands = adviserCommands + ",review,check,test run,assess,next,gate,checkpoint,consult,pause,resume,handoff"
)

// claudePermit adds to the user's own rules. Claude Code allows reading, and commands such as git diff, by itself.
func (p Program) claudePermit(needs Needs) permit {
	mode, rules := "dontAsk", commandRules(needs.Commands)
	switch needs.Duty {
	case Advise:
		rules = ownRules(adviserCommands + ",tandem")
	case Review:
		rules = append(rules, ownRules(reviewerCommands)...)
		if needs.Folder != "" && !strings.ContainsAny(needs.Folder, ruleSyntax) {
			rules = append(rules, "Edit(./"+needs.Folder+"/**)", "Bash(git pf commit *)")
		}
	case Write:
		// The rule is for a mode of the user's own; this mode also allows mkdir, mv and rm in the work tree.
		mode, rules = "acceptEdits", append(rules, "Edit(./**)", "Bash(git pf *)")
	}
	allowed := permit{args: []string{"--allowedTools=" + strings.Join(rules, ",")}}
	if !p.has("--permission-mode", "--dangerously-skip-permissions") {
		allowed.args = append(allowed.args, "--permission-mode="+mode)
		allowed.limits = "You may read, and use: " + strings.Join(rules, ", ") + ". Anything else, such as `git add` or `git commit`, " +
			"is denied unless the user's own rules allow it. Give each command plain arguments, with no `$(...)`."
	}
	return allowed
}

func ownRules(commands string) (rules []string) {
	for name := range strings.SplitSeq(commands, ",") {
		rules = append(rules, "Bash(git pf "+name+" *)")
	}
	return rules
}

// ruleSyntax would end a rule, or widen it.
const ruleSyntax = "(),*\n"

// commandRules allows the commands of the lines. One that no rule can spell
// exactly is left out, and git pf test run or git pf check still runs it.
func commandRules(lines []string) (rules []string) {
	for _, line := range lines {
		commands := slices.DeleteFunc(shell.Read(line, "").Commands, func(c shell.Command) bool { return c.Wrapper })
		for _, command := range commands {
			words := plainWords(command)
			if len(words) == 0 {
				continue
			}
			// A runner takes further arguments. A step beside it, such as rm -r build, does not.
			if len(commands) == 1 {
				// From go test ./... an agent goes on to go test ./one.
				if last := len(words) - 1; last > 1 && (words[last] == "." || words[last] == "./...") {
					words = words[:last]
				}
				words = append(words, "*")
			}
			if rule := "Bash(" + strings.Join(words, " ") + ")"; !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

func plainWords(command shell.Command) (words []string) {
	for _, word := range command.Args {
		if word.Dynamic || word.Text == "" || strings.ContainsAny(word.Text, ruleSyntax+" \t") {
			return nil
		}
		words = append(words, word.Text)
	}
	return words
}

const rulePattern lazy.Regexp = `[^\s,()]+(\([^)]*\))?`

func rulesIn(values []string) []string {
	return rulePattern.FindAllString(strings.Join(values, ","), -1)
}

func (p Program) checkClaude(repo *gitstate.Repo) error {
	modes, _ := p.values("--permission-mode")
	tools, limited := p.values("--tools")
	hasShell := slices.Contains(rulesIn(tools), "Bash")
	denied, _ := p.values("--disallowedTools", "--disallowed-tools")
	switch {
	case len(modes) > 0 && modes[len(modes)-1] == "plan":
		return p.forbiddenBy("--permission-mode=plan")
	case limited && !hasShell && !slices.Contains(tools, "default"):
		return p.forbiddenBy("--tools that leave out Bash")
	case p.has("--restricted") && !hasShell:
		return p.forbiddenBy("--restricted")
	case slices.ContainsFunc(rulesIn(denied), coversCommit):
		return p.forbiddenBy("those --disallowedTools")
	case p.has("--setting-sources", "--restricted"):
		return nil
	}
	home, _ := os.UserHomeDir()
	return cmp.Or(
		checkClaudeSettings(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json"),
		checkClaudeSettings(repo.Root, ".claude/settings.json"),
		checkClaudeSettings(repo.Root, ".claude/settings.local.json"))
}

// checkClaudeSettings looks for a rule that denies or asks, either of which beats any that allows.
func checkClaudeSettings(dir, name string) error {
	var settings struct{ Permissions struct{ Deny, Ask []string } }
	if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
		_ = json.Unmarshal([]byte(peers.Text(data)), &settings) // Headless, Claude Code ignores a broken file too.
	}
	for _, rule := range slices.Concat(settings.Permissions.Deny, settings.Permissions.Ask) {
		if coversCommit(rule) {
			return refusal.CannotCheck(CodeNotPermitted, "the rule %s in %s keeps a headless agent from committing its work", rule, filepath.Join(dir, name)).
				WithFix("narrow that rule, so that it does not cover git pf")
		}
	}
	return nil
}

func coversCommit(rule string) bool {
	pattern, found := strings.CutPrefix(strings.TrimSuffix(rule, ")"), "Bash(")
	if prefix, old := strings.CutSuffix(pattern, ":*"); old {
		pattern = prefix + " *"
	}
	return rule == "Bash" || found && text.Matches(pattern, "*", "git pf commit -t feat -m TEXT PATH")
}
