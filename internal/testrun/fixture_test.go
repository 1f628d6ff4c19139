package testrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type tree map[string]string

// lay writes a project under a path that needs quoting.
func lay(t *testing.T, files tree) Options {
	t.Helper()
	root := filepath.Join(t.TempDir(), "it's a café")
	if err := os.MkdirAll(root, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return Options{Root: root, Env: os.Environ(), ScratchDir: filepath.Join(root, ".git", "pf")}
}

func mustRun(t *testing.T, command string, o Options) Result {
	t.Helper()
	result, err := Run(t.Context(), Suite{Command: command}, o)
	if err != nil {
		t.Fatalf("%s: %#v", command, err)
	}
	return result
}

// wantTests compares "outcome ID" lines, in any order.
func wantTests(t *testing.T, result Result, want ...string) {
	t.Helper()
	var got []string
	for _, test := range result.Tests {
		got = append(got, string(test.Outcome)+" "+test.ID())
	}
	slices.Sort(got)
	slices.Sort(want)
	if !result.Named || !slices.Equal(got, want) {
		t.Fatalf("named: %v, tests:\n%s\nwant:\n%s\noutput:\n%s", result.Named, strings.Join(got, "\n"), strings.Join(want, "\n"), result.Output)
	}
}

func wantUnbuilt(t *testing.T, result Result, mention string, want ...string) {
	t.Helper()
	if !result.BuildFailed || result.Passed() || !slices.Equal(result.Unbuilt, want) || !strings.Contains(result.Output, mention) {
		t.Fatalf("want %v unbuilt, with %q in the output; got %+v", want, mention, result)
	}
}

func wantFailure(t *testing.T, result Result, file, mention string) {
	t.Helper()
	if result.Passed() || !slices.ContainsFunc(result.Failures(), func(test Test) bool {
		return test.File == file && strings.Contains(test.Output, mention)
	}) {
		t.Fatalf("want a failure in %q that says %q; got %+v", file, mention, result.Failures())
	}
}
