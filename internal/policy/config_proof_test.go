package policy

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"gitpf/internal/refusal"
)

func TestProofSettings(t *testing.T) {
	config, warnings, err := ParseConfig([]byte("proof:\n  lines: 80%\n  budget: 90\n  exempt: gen/**\n  rules:\n    Never_Run: Warn\n    unproven: off\n    failing:\n"))
	want := Proof{Lines: 80, Budget: 90 * time.Second, Exempt: []string{"gen/**"}, Rules: map[string]string{"never-run": "warn", "unproven": "off"}}
	if err != nil || len(warnings) > 0 || !reflect.DeepEqual(config.Proof, want) {
		t.Errorf("got %+v, %q, %v", config.Proof, warnings, err)
	}
}

func TestProofAndCheckMistakes(t *testing.T) {
	for config, want := range map[string]string{
		"proof: {rules: {behavior-changed: warn}}":             "is no rule of the proof; the nearest is behaviour-changed",
		"proof: {rules: {never-run: warning}}":                 `proof.rules.never-run cannot be "warning"; write one of block, warn, off`,
		"proof: {rules: {never-run: warn, never_run: off}}":    "is set twice",
		"proof: {rules: [never-run]}":                          "must hold keys and values",
		"proof: {lines: 0.8}":                                  "write a percentage",
		"checks: [{name: lint}]":                               "checks.command is missing",
		"checks: [{name: lint, command: make, paths: ['a[']}]": "broken glob",
	} {
		_, _, err := ParseConfig([]byte(config))
		if refused := refusal.From(err); refused == nil || !strings.Contains(refused.Message+"; "+refused.Fix, want) {
			t.Errorf("%s: got %v, want %q", config, err, want)
		}
	}
}

func TestChecksAreAddedToAFileAsItIs(t *testing.T) {
	checks := []Check{{Name: "lint", Command: "npm run lint:check # all"}, {Name: "types", Command: "mypy .", Paths: []string{"**/*.py", "mypy.ini"}}}
	for old, fits := range map[string]bool{
		"": true, "test:\n  command: make # ours": true, "\ufefftest:\r\n  command: make\r\n": true, "  test:\n    command: make\n": true,
		"test:\n  command: |\n    make\n": true, "{test: {command: make}}\n": false, "test:\n  command: make\n...\n": false,
	} {
		data, added := WithChecks([]byte(old), checks)
		config, _, err := ParseConfig(data)
		if added != fits || err != nil || !strings.HasPrefix(string(data), old) || NamesChecks(data) != fits || fits && !reflect.DeepEqual(config.Checks, checks) {
			t.Errorf("%q became %q: %v", old, data, err)
		}
	}
	if !NamesChecks([]byte("Checks:\n")) {
		t.Error("an empty key counts too")
	}
}
