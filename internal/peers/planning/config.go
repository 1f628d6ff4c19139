package planning

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

var plainWord = lazy.Regexp(`^[a-z][a-z-]*$`)

// counterpart is a key of our config, and those of config.json that set it. The first that is there counts.
type counterpart struct {
	ours   string
	theirs []string
}

func counterparts(values map[string]json.RawMessage) []counterpart {
	// step is GSD's name for the kind of work, whose model counts where the agent has none.
	role := func(name, step string, agents ...string) counterpart {
		c := counterpart{ours: "models.overrides." + name}
		for _, agent := range agents {
			c.theirs = append(c.theirs, "model_overrides.pan-"+agent, "model_overrides.gsd-"+agent, "model_overrides."+agent)
		}
		if step != "" {
			c.theirs = append(c.theirs, "models."+step)
		}
		return c
	}
	same := func(key string, others ...string) counterpart {
		return counterpart{key, append([]string{key}, others...)}
	}
	all := []counterpart{
		{"test.command", []string{"workflow.test_command"}},
		{"test.timeout", []string{"workflow.test_gate_timeout"}},
		{"checks.build", []string{"workflow.build_command"}},
		{"branching.strategy", []string{"branching_strategy", "git.branching_strategy"}},
		{"branching.target", []string{"base_branch", "git.base_branch"}},
		{"branching.phase_template", []string{"phase_branch_template", "git.phase_branch_template"}},
		{"branching.milestone_template", []string{"milestone_branch_template", "git.milestone_branch_template"}},
		{"workflow.auto_advance", []string{"auto_advance", "workflow.auto_advance"}},
		{"context.window", []string{"context_window"}},
		{"context.warn", []string{"hooks.context_warnings"}},
		{"models.profile", []string{"model_profile"}},
		role("planner", "planning", "planner"),
		role("dev", "execution", "executor"),
		role("researcher", "research", "phase-researcher", "project-researcher"),
		role("plan-checker", "", "plan-checker"),
		role("reviewer", "verification", "reviewer", "code-reviewer", "verifier"),
		role("scout", "", "codebase-mapper", "document_code"),
		role("tech-writer", "", "doc-writer"),
		same("routing.strategy"),
		same("routing.provider", "model_policy.provider"),
		same("routing.max_escalations", "dynamic_routing.max_escalations"),
	}
	// The thresholds may not overlap while only one is set, and the other has its default.
	thresholds := []counterpart{same(downgradeMax), same("routing.complexity_thresholds.upgrade_min")}
	defaults, _, _ := policy.ParseConfig(nil)
	if lower, _ := strconv.Atoi(string(values[downgradeMax])); lower >= defaults.Routing.UpgradeMin {
		slices.Reverse(thresholds)
	}
	all = append(all, thresholds...)
	for _, host := range [][2]string{{"claude", "anthropic"}, {"codex", "openai"}, {"gemini", "google"}} {
		for _, alias := range []string{"opus", "sonnet", "haiku"} {
			c := counterpart{ours: "models.providers." + host[1] + "." + peers.TierOf(alias)}
			for _, table := range []string{"model_policy.runtime_tiers.", "model_profile_overrides."} {
				c.theirs = append(c.theirs, table+host[0]+"."+alias, table+host[0]+"."+alias+".model")
			}
			all = append(all, c)
		}
	}
	return all
}

const downgradeMax = "routing.complexity_thresholds.downgrade_max"

func (r *reader) readConfig(name string) {
	if name == "" {
		return
	}
	file, ok := r.open(name)
	if !ok {
		return
	}
	source := peers.Text(file.Data)
	values, err := flatten(source)
	if err != nil {
		line, reason := text.JSONFault(source, err, "it is no JSON object")
		r.used[name] = true
		r.find.Leave(name, line, "%s", reason)
		return
	}
	r.keep(file)
	resolveSwitches(values)
	for _, c := range counterparts(values) {
		for _, key := range c.theirs {
			raw, set := values[key]
			if !set {
				continue
			}
			delete(values, key)
			value, taken := yamlOf(c.ours, raw, path.Dir(path.Dir(name))), r.find.ValueOf(c.ours)
			if taken != "" && taken != value {
				r.find.Leave(name, 0, "%s: another key has set %s to %s", key, c.ours, taken)
			} else if taken == "" && !r.find.Set(peers.Setting{Key: c.ours, Value: value, Source: name}) {
				r.find.Leave(name, 0, "%s: %s cannot be %.60s", key, c.ours, strings.Join(strings.Fields(string(raw)), " "))
			}
		}
	}
	if len(values) > 0 {
		r.find.Leave(name, 0, "these settings have no counterpart: %s", strings.Join(slices.Sorted(maps.Keys(values)), ", "))
	}
}

// resolveSwitches rewrites the switches that stand for a value of ours.
func resolveSwitches(values map[string]json.RawMessage) {
	take := func(key string) string {
		defer delete(values, key)
		return string(values[key])
	}
	if take("hooks.context_warnings") == "false" {
		values["hooks.context_warnings"] = json.RawMessage(`"off"`)
	}
	if enabled, escalates := take("dynamic_routing.enabled"), take("dynamic_routing.escalate_on_failure"); enabled != "true" {
		delete(values, "dynamic_routing.max_escalations")
	} else if escalates == "false" {
		values["dynamic_routing.max_escalations"] = json.RawMessage("0")
	}
}

// flatten names values by their place, as git.branching_strategy. A null is no value.
func flatten(text string) (map[string]json.RawMessage, error) {
	// That is as deep as a counterpart lies.
	const deepest = 5
	var top map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &top); err != nil {
		return nil, err
	}
	values := map[string]json.RawMessage{}
	var add func(prefix string, section map[string]json.RawMessage, depth int)
	add = func(prefix string, section map[string]json.RawMessage, depth int) {
		for key, raw := range section {
			if nested := map[string]json.RawMessage(nil); depth < deepest && json.Unmarshal(raw, &nested) == nil {
				add(prefix+key+".", nested, depth+1)
			} else if string(raw) != "null" {
				values[prefix+key] = raw
			}
		}
	}
	add("", top, 1)
	return values, nil
}

// yamlOf writes a value for one of our keys. project is the folder in which their commands run.
func yamlOf(key string, raw json.RawMessage, project string) string {
	var word string
	switch {
	case json.Unmarshal(raw, &word) != nil:
		return string(raw)
	case strings.HasPrefix(key, "models.overrides."):
		word = cmp.Or(peers.TierOf(word), word)
	case (key == "test.command" || key == "checks.build") && project != "." && word != "":
		word = "cd " + refusal.ShellWord(project) + " && " + word
	}
	if plainWord.MatchString(word) {
		return word
	}
	return strconv.Quote(word)
}
