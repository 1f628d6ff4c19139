package pennyfarthing

import (
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/policy"
)

const (
	themeKey = "persona.theme"
	relayKey = "workflow.relay_mode"
)

// option is a value of one of Pennyfarthing's files, under its dotted name.
type option struct {
	file, name string
	value      policy.Value
}

// relays gives the relay_mode for which an older setting stands, or "".
func (o option) relays() string {
	switch o.name + "=" + strings.ToLower(o.value.Text()) {
	case "workflow.permission_mode=turbo", "workflow.handoff_mode=auto", "workflow.auto_handoff=true":
		return "true"
	case "workflow.handoff_mode=manual", "workflow.auto_handoff=false":
		return "false"
	}
	return ""
}

// readConfig keeps no original: the files may be personal and untracked, and a ledger gets pushed.
// The first file to set a key counts, so the personal and the newer ones come first.
func (r *reader) readConfig() {
	const preferences = ".claude/pennyfarthing"
	var options []option
	for _, name := range slices.Concat(
		r.list("config.local.y*ml", Home), r.list("config.y*ml", Home),
		r.list("persona-config.local.y*ml", Home, ".claude"), r.list("persona-config.y*ml", Home, ".claude"),
		r.list("preferences.local.y*ml", preferences), r.list("preferences.y*ml", preferences),
	) {
		options = append(options, optionsOf(name, "", r.loadYAML(name))...)
	}
	isVoice := func(o option) bool { return strings.TrimPrefix(o.name, "preferences.") == "character_voice" }
	if at := slices.IndexFunc(options, isVoice); at >= 0 && strings.EqualFold(options[at].value.Text(), "false") {
		r.Set(peers.Setting{Key: themeKey, Value: "plain", Source: options[at].file})
	}
	options = slices.DeleteFunc(options, isVoice)
	// The older names of relay_mode count only without it.
	slices.SortStableFunc(options, func(a, b option) int { return len(a.relays()) - len(b.relays()) })
	for _, o := range options {
		if relays := o.relays(); relays == "" {
			r.readSetting(o, settingKey(o.name))
		} else if r.ValueOf(relayKey) == "" {
			r.Set(peers.Setting{Key: relayKey, Value: relays, Source: o.file})
		}
	}
	for _, name := range r.list("repos.y*ml", Home, ".claude/project") {
		r.readRepos(name)
	}
}

func (r *reader) loadYAML(name string) (root policy.Value) {
	if file, ok := r.Load(r.fsys, name); ok {
		root, _ = r.parse(file)
	}
	return root
}

// optionsOf opens the sections that hold counterparts. Any other is one option.
func optionsOf(file, prefix string, section policy.Value) (options []option) {
	for key, value := range section.Pairs() {
		name := prefix + strings.ToLower(key)
		if value.IsMap() && slices.Contains([]string{"workflow", "context_budget", "attributes", "persona", "persona.attributes", "preferences"}, name) {
			options = append(options, optionsOf(file, name+".", value)...)
		} else {
			options = append(options, option{file, name, value})
		}
	}
	return options
}

// readRepos takes the commands of the repository at the top. The others have policies of their own.
func (r *reader) readRepos(file string) {
	for name, repo := range r.loadYAML(file).Get("repos").Pairs() {
		if where := repo.Get("path").Text(); where != "." && where != "./" {
			r.Leave(file, repo.Line(), "%.60s is a repository of its own: run git pf init there", name)
			continue
		}
		for _, pair := range [][2]string{
			{"test_command", "test.command"}, {"lint_command", "checks.lint"}, {"build_command", "checks.build"}, {"default_branch", "branching.target"},
		} {
			if value := repo.Get(pair[0]); value.Prose() != "" {
				r.readSetting(option{file, pair[0], value}, pair[1])
			}
		}
	}
}

func (r *reader) readSetting(o option, key string) {
	if !o.value.Given() || r.ValueOf(key) != "" {
		return
	}
	if key == "" {
		r.Leave(o.file, o.value.Line(), "the setting %.60s has no counterpart", o.name)
		return
	}
	text := o.value.Text()
	if _, err := strconv.Atoi(text); err != nil && text != "true" && text != "false" {
		text = strconv.Quote(text)
	}
	if !r.Set(peers.Setting{Key: key, Value: text, Source: o.file}) {
		r.Leave(o.file, o.value.Line(), "%s cannot be %.40q", o.name, o.value.Prose())
	}
}

func settingKey(theirs string) string {
	switch theirs = strings.TrimPrefix(theirs, "persona."); theirs {
	case "theme":
		return themeKey
	case "output_style":
		return "persona.style"
	case "attributes.verbosity", "attributes.formality", "attributes.humor", "attributes.emoji_use":
		return "persona." + strings.TrimPrefix(theirs, "attributes.")
	case relayKey:
		return relayKey
	case "context_budget.warning_threshold":
		return "context.warn"
	case "context_budget.tirepump_threshold":
		return "context.clear"
	case "context_budget.critical_threshold":
		return "context.critical"
	case "context_budget.max_tokens":
		return "context.window"
	}
	return ""
}
