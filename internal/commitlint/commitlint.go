// Package commitlint reads a project's rules for commit subjects, so that our own commits keep them.
package commitlint

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/goccy/go-yaml"

	"gitpf/internal/secret"
	"gitpf/internal/text"
)

// timeout bounds the project's own commitlint, which runs its config as code.
const timeout = 20 * time.Second

// commitlintConfig holds rules, each of the form [level, "always" or "never", value].
type commitlintConfig struct {
	Rules map[string][]any `json:"rules"`
}

// Prefix reports whether commitlint is set up in root, and gives a "type" or
// "type(scope)" that its rules accept, "chore" where possible.
func Prefix(root string) (prefix string, found bool) {
	config, found := rulesOf(root)
	if !found {
		return "", false
	}
	prefix = config.choose("type-enum", "chore", "build", "ci", "docs")
	if when, _ := config.rule("scope-empty"); when == "never" {
		prefix += "(" + config.choose("scope-enum", "pf", "repo", "meta", "tooling", "misc", "root", "config", "ci") + ")"
	}
	return prefix, true
}

func rulesOf(root string) (config commitlintConfig, found bool) {
	if config, found = declared(root); !found {
		return config, false
	}
	if whole, ok := resolved(root); ok {
		return whole, true
	}
	return config, true
}

// declared finds the configuration. One written as code gives no rules.
func declared(root string) (config commitlintConfig, found bool) {
	for _, name := range []string{"package.json", "package.yaml"} {
		var manifest struct{ Commitlint *commitlintConfig }
		if data, found := read(root, name); found && yaml.Unmarshal(data, &manifest) == nil && manifest.Commitlint != nil {
			return *manifest.Commitlint, true
		}
	}
	if data, ok := read(root, ".commitlintrc", ".commitlintrc.json", ".commitlintrc.yaml", ".commitlintrc.yml"); ok {
		_ = yaml.Unmarshal(data, &config) // commitlint itself reports a broken file
		return config, true
	}
	for _, extension := range []string{".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"} {
		if _, ok := read(root, ".commitlintrc"+extension, "commitlint.config"+extension); ok {
			return config, true
		}
	}
	return config, false
}

// resolved asks the project's own commitlint, which follows "extends".
func resolved(root string) (config commitlintConfig, ok bool) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	command := exec.CommandContext(ctx, filepath.Join(root, "node_modules", ".bin", "commitlint"), "--print-config", "json")
	command.Dir, command.WaitDelay = root, time.Second
	command.Env = secret.WithoutHostTokens(command.Environ())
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

// read returns the text of the first of the files that can be read.
func read(root string, names ...string) ([]byte, bool) {
	for _, name := range names {
		if data, err := text.ReadFile(filepath.Join(root, name), 10<<20); err == nil {
			return []byte(text.Decode(data)), true
		}
	}
	return nil, false
}
