package policy

import (
	"errors"
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gitpf/internal/refusal"
)

func wantBadPolicy(t *testing.T, err error, want string) {
	t.Helper()
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok || refused.Code != "BAD_POLICY" || refused.Kind != refusal.Unchecked || refused.Fix == "" ||
		!strings.Contains(refused.Message, want) || strings.Contains(refused.Message, "\n") {
		t.Errorf("got %#v, want a one-line BAD_POLICY with a fix and %q", err, want)
	}
}

func TestConfigAsPeopleSaveIt(t *testing.T) {
	const clean = "test:\n  command: true\n  timeout: 90\n  quarantine: [08, 2.10]\ncommits:\n  handoff: false\n"
	want := Config{
		Test:      Test{Command: "true", Timeout: 90 * time.Second, Quarantine: []string{"08", "2.10"}},
		Proof:     Proof{Lines: 50},
		Branching: Branching{Strategy: "story"},
		Commits:   Commits{Scope: "story", Prefix: "chore"},
		Verify:    Verify{Scope: "warn"},
		Workflow:  Workflow{MaxReturns: 3},
		Server:    Server{Timeout: time.Minute},
		Plan:      Plan{Dir: PlansDir},
		Models:    Models{Profile: "balanced"},
		Routing:   Routing{Strategy: "static", MaxEscalations: 1, DowngradeMax: 2, UpgradeMin: 6},
		Context:   Context{Warn: 60, Breaker: 80, Critical: 85, Clear: 60},
	}
	for _, text := range []string{
		clean, "\ufeff" + clean, "# note\n---\n" + clean + "...\n",
		strings.ReplaceAll(clean, "\n", "\r\n\r\n"), strings.ReplaceAll(clean, "test:", "Test:"),
	} {
		got, warnings, err := ParseConfig([]byte(text))
		if err != nil || len(warnings) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v, %v", text, got, warnings, err)
		}
	}
}

func TestConfigRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for _, c := range [][2]string{
		{"test:\n  command: \"open\n", ":2: not valid YAML"},
		{"test: go test", ":1: test must hold keys"},
		{"test:\n\tretries: 1", "character tab"},
		{"test:\n  timeout: soon", ":2: test.timeout"},
		{"test:\n  retries: -1", ":2: test.retries"},
		{"test:\n  command: [a]", ":2: test.command must be text"},
		{"test:\n  suites:\n    - name: a", ":3: test.suites.command is missing"},
		{"test: {suites: [{name: a, command: b, dir: ../c}]}", "outside the repository"},
		{"test: {command: none, suites: [{name: a, command: b}]}", "there are suites"},
		{"branching: {target: --force}", "branching.target"},
		{"commits: {prefix: 'a(b'}", "commits.prefix"},
		{"requires: new", ":1: requires"},
		{"test: {retries: 1}\n---\ntest: {retries: 2}", "second YAML document"},
		{strings.Repeat("#", MaxFile+1), "over 1 MB"},
		{strings.Repeat("[", 5000), "levels deep"},
		{strings.Repeat("- ", 5000) + "a", "levels deep"},
		{bomb, "aliases expand"},
	} {
		_, _, err := ParseConfig([]byte(c[0]))
		wantBadPolicy(t, err, c[1])
	}
}

func TestUnknownKeyWarns(t *testing.T) {
	_, got, err := ParseConfig([]byte("test:\n  comand: x\n"))
	want := []string{".pf/config.yaml:2: unknown key test.comand is ignored; the nearest is test.command"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAllows(t *testing.T) {
	for version, want := range map[string]bool{"v1.2.0": true, "1.1.9": false, "(devel)": true, "v0.0.0-20260101000000-abcdef123456": true} {
		if err := (Config{Requires: ">=1.2"}).Allows(version); (err == nil) != want {
			t.Errorf("%s: got %v", version, err)
		}
	}
}

func TestUpdateConfigKeepsTheRest(t *testing.T) {
	for old, want := range map[string]string{
		"":      "test:\n  command: make\n",
		"test:": "test:\n  command: make\n",
		"# a\ntest:\n  command: x # b\n\n  retries: 1\n": "# a\ntest:\n  command: make # b\n\n  retries: 1\n",
		"test:\n  command: |\n    x\n    y\n# c\n":       "test:\n  command: make\n# c\n",
		"test:\r\n    retries: 1\r\n":                    "test:\r\n    command: make\r\n    retries: 1\r\n",
		"test: {command: 'x', retries: 1}\n":             "test: {command: \"make\", retries: 1}\n",
	} {
		got, err := UpdateConfig([]byte(old), Settings{TestCommand: "make"})
		if err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", old, got, err)
		}
	}
}

func checkProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func yamlLikeText(t *rapid.T) string {
	pieces := []string{
		"test:", "a", " ", "\n", "  ", "\t", ": ", "- ", "? ", "#", "'", `"`, `\`, "&a ", "*a", "<<: ", "!!str ",
		"[", "]", "{", "}", ",", "|", ">", "null", "é", "---", "%", "\x1b",
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
}

func TestAnyCommandSurvivesWriting(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		s := Settings{TestCommand: strings.TrimSpace(yamlLikeText(t))}
		updated, err := UpdateConfig(NewConfig(Settings{}), s)
		if err != nil {
			t.Fatal(err)
		}
		for _, data := range [][]byte{NewConfig(s), updated} {
			got, warnings, err := ParseConfig(data)
			if err != nil || len(warnings) > 0 || got.Test.Command != s.TestCommand {
				t.Fatalf("%s: got %q, %v, %v", data, got.Test.Command, warnings, err)
			}
		}
	})
}

func TestAnyTextIsReadOrRefused(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		_, err := UpdateConfig([]byte(yamlLikeText(t)), Settings{TestCommand: "make"})
		if err != nil && (!refusal.HasCode(err, "BAD_POLICY") || strings.ContainsAny(err.Error(), "\n\x1b")) {
			t.Fatalf("got %#v", err)
		}
	})
}

func TestUpdateConfigKeepsHowTheFileWasSaved(t *testing.T) {
	const old = "\ufeff# caf\xe9\u00a0one\r\ntest:\r\n  command: make\r\n"
	got, err := UpdateConfig([]byte(old), Settings{TestCommand: "go test"})
	if want := strings.Replace(old, "make", "go test", 1); err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}
