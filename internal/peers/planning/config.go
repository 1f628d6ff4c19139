package planning

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
	"gitpf/internal/policy"
	"gitpf/internal/text"
)

var plainWord = lazy.Regexp(`^[a-z][a-z-]*$`)

// counterpart is a key of our config, and those of config.json that set it. The first that is there counts.
type counterpart struct {
	ours   string
	theirs []string
}

func counterparts() []counterpart {
	role := func(name string, agents ...string) counterpart {
		c := counterpart{ours: "models.overrides." + name}
		for _, agent := range agents {
			c.theirs = append(c.theirs, "model_overrides.pan-"+agent, "model_overrides.gsd-"+agent, "model_overrides."+agent)
		}
		return c
	}
	return []counterpart{
		{"branching.strategy", []string{"branching_strategy", "git.branching_strategy"}},
		{"branching.phase_template", []string{"phase_branch_template", "git.phase_branch_template"}},
		{"branching.milestone_template", []string{"milestone_branch_template", "git.milestone_branch_template"}},
		{"workflow.auto_advance", []string{"auto_advance", "workflow.auto_advance"}},
		{"models.profile", []string{"model_profile"}},
		role("planner", "planner"),
		role("dev", "executor"),
		role("researcher", "phase-researcher", "project-researcher"),
		role("plan-checker", "plan-checker"),
		role("reviewer", "reviewer", "code-reviewer", "verifier"),
		role("scout", "codebase-mapper", "document_code"),
		{"routing.strategy", []string{"routing.strategy"}},
		{"routing.provider", []string{"routing.provider"}},
	}
}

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
	for _, c := range counterparts() {
		taken := ""
		for _, key := range c.theirs {
			raw, set := values[key]
			if !set {
				continue
			}
			delete(values, key)
			switch value, valid := yamlOf(c.ours, raw); {
			case !valid:
				r.find.Leave(name, 0, "%s: %s cannot be %.60s", key, c.ours, strings.Join(strings.Fields(string(raw)), " "))
			case taken == "":
				taken = value
				r.find.Settings = append(r.find.Settings, peers.Setting{Key: c.ours, Value: value, Source: name})
			case taken != value:
				r.find.Leave(name, 0, "%s: another key has set %s to %s", key, c.ours, taken)
			}
		}
	}
	if len(values) > 0 {
		r.find.Leave(name, 0, "these settings have no counterpart: %s", strings.Join(slices.Sorted(maps.Keys(values)), ", "))
	}
}

// flatten names the values of the first two levels, as git.branching_strategy. A null is no value.
func flatten(text string) (map[string]json.RawMessage, error) {
	var top map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &top); err != nil {
		return nil, err
	}
	values := map[string]json.RawMessage{}
	for key, raw := range top {
		var nested map[string]json.RawMessage
		if json.Unmarshal(raw, &nested) != nil {
			values[key] = raw
			continue
		}
		for inner, value := range nested {
			if string(value) != "null" {
				values[key+"."+inner] = value
			}
		}
	}
	return values, nil
}

// yamlOf writes a value for one of our keys, and reports whether the config takes it.
func yamlOf(key string, raw json.RawMessage) (string, bool) {
	value := string(raw)
	var word string
	if json.Unmarshal(raw, &word) == nil && plainWord.MatchString(word) {
		value = word
		if strings.HasPrefix(key, "models.overrides.") {
			value = cmp.Or(peers.TierOf(word), word)
		}
	} else if word == "" && value != "true" && value != "false" {
		return "", false
	}
	var document strings.Builder
	for depth, part := range strings.Split(key, ".") {
		document.WriteString("\n" + strings.Repeat("  ", depth) + part + ":")
	}
	_, _, err := policy.ParseConfig([]byte(document.String() + " " + value + "\n"))
	return value, err == nil
}
