package githooks

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// commitlintTimeout bounds the project's own commitlint, which runs its config as code.
const commitlintTimeout = 20 * time.Second

// commitlintConfig holds rules, each of the form [level, "always" or "never", value].
type commitlintConfig struct {
	Rules map[string][]any `json:"rules"`
}

// Commitlint reports whether commitlint is set up in root, and gives a "type" or
// "type(scope)" that its rules accept, "chore" where possible.
func Commitlint(root string) (prefix string, found bool) {
	config, found := commitlintRules(root)
	if !found {
		return "", false
	}
	prefix = config.choose("type-enum", "chore", "build", "ci", "docs")
	if when, _ := config.rule("scope-empty"); when == "never" {
		prefix += "(" + config.choose("scope-enum", "pf", "repo", "meta", "tooling", "misc", "root", "config", "ci") + ")"
	}
	return prefix, true
}

func commitlintRules(root string) (config commitlintConfig, found bool) {
	if config, found = declaredCommitlintConfig(root); !found {
		return config, false
	}
	if resolved, ok := resolvedCommitlintConfig(root); ok {
		return resolved, true
	}
	return config, true
}

// declaredCommitlintConfig finds the configuration. One written as code gives no rules.
func declaredCommitlintConfig(root string) (config commitlintConfig, found bool) {
	for _, name := range []string{"package.json", "package.yaml"} {
		var manifest struct{ Commitlint *commitlintConfig }
		if decodeYAML(peek(filepath.Join(root, name)), &manifest) == nil && manifest.Commitlint != nil {
			return *manifest.Commitlint, true
		}
	}
	if path, ok := firstExisting(root, ".commitlintrc", ".commitlintrc.json", ".commitlintrc.yaml", ".commitlintrc.yml"); ok {
		_ = decodeYAML(peek(path), &config) // commitlint itself reports a broken file
		return config, true
	}
	for _, extension := range []string{".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"} {
		if _, ok := firstExisting(root, ".commitlintrc"+extension, "commitlint.config"+extension); ok {
			return config, true
		}
	}
	return config, false
}

// resolvedCommitlintConfig asks the project's own commitlint, which follows "extends".
func resolvedCommitlintConfig(root string) (config commitlintConfig, ok bool) {
	ctx, cancel := context.WithTimeout(context.Background(), commitlintTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, filepath.Join(root, "node_modules", ".bin", "commitlint"), "--print-config", "json")
	command.Dir, command.WaitDelay = root, time.Second
	output, err := command.Output()
	return config, err == nil && json.Unmarshal(output, &config) == nil
}

// rule returns a rule's condition and list. Rules that are off or only warn are empty.
func (c commitlintConfig) rule(name string) (when string, values []string) {
	rule := c.Rules[name]
	// JSON and YAML decode a number to different types.
	if len(rule) == 0 || rule[0] != float64(2) && rule[0] != uint64(2) {
		return "", nil
	}
	when = "always"
	if len(rule) > 1 && rule[1] == "never" {
		when = "never"
	}
	if len(rule) < 3 {
		return when, nil
	}
	list, isList := rule[2].([]any)
	if !isList {
		list = rule[2:3]
	}
	if options, ok := rule[2].(map[string]any); ok {
		list, _ = options["scopes"].([]any)
	}
	for _, item := range list {
		if value, ok := item.(string); ok && value != "" {
			values = append(values, value)
		}
	}
	return when, values
}

// choose returns the first preferred word that the rule allows, or else the first it lists.
func (c commitlintConfig) choose(name string, preferred ...string) string {
	when, values := c.rule(name)
	for _, word := range preferred {
		if len(values) == 0 || slices.Contains(values, word) == (when == "always") {
			return word
		}
	}
	if when == "always" {
		return values[0]
	}
	return preferred[0]
}
