package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"gitpf/internal/refusal"
)

// outside runs a command line where there is no repository, so that it stops once it is parsed.
func outside(t *testing.T, args ...string) (int, string) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("GIT_DIR", filepath.Join(dir, "none"))
	var out strings.Builder
	status := Run(Env{Dir: dir, Stdin: strings.NewReader(""), Stdout: &out, Stderr: &out}, args)
	return status, out.String()
}

func shellWords(t *testing.T, line string) []string {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		t.Fatalf("%s: an example is one command", line)
	}
	words, err := expand.Fields(nil, call.Args...)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return words
}

func TestEveryCommandHasAGroupAndAnExample(t *testing.T) {
	program := Manual()
	for _, page := range program.Commands {
		if page.Group == "" {
			t.Errorf("%s is in no group: add \"## %s\" to a file in internal/manual/text", page.Name, page.Word())
		}
	}
	for _, page := range program.All()[1:] {
		if len(page.Examples) == 0 {
			t.Errorf("%s has no example: add one in internal/manual/text", page.Name)
			continue
		}
		if status, help := outside(t, append(strings.Fields(page.Name)[2:], "-h")...); status != 0 || !strings.Contains(help, page.Examples[0]) {
			t.Errorf("%s -h exits %d and prints\n%s", page.Name, status, help)
		}
	}
}

func TestTheDailyCommandsComeFirst(t *testing.T) {
	var got []string
	for _, page := range Manual().Groups()[0] {
		got = append(got, page.Word())
	}
	if want := []string{"check", "start", "commit", "next", "review", "finish", "status"}; !slices.Equal(got, want) {
		t.Errorf("the first group is %v, want %v", got, want)
	}
}

func TestEveryExampleParses(t *testing.T) {
	for _, page := range Manual().All()[1:] {
		for _, example := range page.Examples {
			if !strings.HasPrefix(example+" ", page.Name+" ") {
				t.Errorf("%s is no example of %s", example, page.Name)
			}
			if example == "git pf demo" {
				continue // It has nothing to parse, and would play a whole story.
			}
			if status, output := outside(t, shellWords(t, example)[2:]...); status == int(refusal.Usage) {
				t.Errorf("%s\n%s", example, output)
			}
		}
	}
}

// The examples' test rests on this: no command looks for a repository before it has judged its line.
func TestAWrongLineIsRefusedOutsideARepository(t *testing.T) {
	for _, page := range Manual().All()[1:] {
		words := strings.Fields(page.Name)[2:]
		if words[0] == "hook" {
			continue
		}
		if status, output := outside(t, append(words, "--no-such-flag")...); status != int(refusal.Usage) {
			t.Errorf("%s takes an unknown flag: exit %d, %s", page.Name, status, output)
		}
	}
	for _, line := range []string{"start", "start a b c", "task done", "rename a", "transcript leaf", "handoff marker a b", "version 1"} {
		if status, output := outside(t, strings.Fields(line)...); status != int(refusal.Usage) {
			t.Errorf("%s: exit %d, %s", line, status, output)
		}
	}
}
