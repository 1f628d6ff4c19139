package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"gitpf/internal/testkit"
)

const (
	root = "../../.."
	mend = "run: go generate ./internal/manual"
)

var loaded = sync.OnceValues(func() (*source, error) { return load(root) })

func freshSource(t *testing.T) *source {
	program, err := loaded()
	if err != nil {
		t.Fatal(err)
	}
	return new(*program)
}

func TestCodeAndTextThatDisagreeAreFaults(t *testing.T) {
	program := freshSource(t)
	program.root = t.TempDir()
	codes := filepath.Join(program.root, codesFile)
	testkit.NoError(t, os.MkdirAll(filepath.Dir(codes), 0o777))
	testkit.NoError(t, os.WriteFile(codes, []byte("NO_GIT There is none.\r\nLONG_GONE It was.\n"), 0o666))
	program.packages = slices.Clone(program.packages)
	program.packages[slices.Index(program.packages, program.pkg("internal/proof"))] = &packages.Package{Dir: program.root}
	testkit.NoError(t, os.WriteFile(filepath.Join(program.root, "rules.md"), []byte("# proof\nText.\n## failing\nText.\n## gone\nText.\n"), 0o666))

	if row := "| `NO_GIT` | 3 | There is none. |"; !strings.Contains(program.errorsPage(), row) {
		t.Errorf("the page lacks %s", row)
	}
	program.rulesPage()
	faults := fmt.Sprint(program.faults)
	for _, want := range []string{
		"LONG_GONE, which nothing gives", "NO_RED_TEST needs a line", "TEST_LOCKED needs a line", "GIT_TOO_OLD needs a line",
		"proof/unproven needs its text", "failing must start with its severity", `"proof/gone", which is no rule`,
	} {
		if !strings.Contains(faults, want) {
			t.Errorf("no fault says %q", want)
		}
	}
}

func TestAnswersAreFoundThroughHelpers(t *testing.T) {
	answers := freshSource(t).answers()
	for command, want := range map[string]string{
		"git pf version":        "[gitpf/internal/cli.versionJSON]",
		"git pf verify":         "[gitpf/internal/cli.reportJSON]",
		"git pf review approve": "[gitpf/internal/cli.resultJSON]",
		"git pf finish":         "[gitpf/internal/cli.resultJSON gitpf/internal/cli.proposalJSON]",
		"git pf demo":           "[]",
	} {
		testkit.Equal(t, command, fmt.Sprint(answers[command]), want)
	}
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	program := freshSource(t)
	wanted := program.files()
	for _, fault := range program.faults {
		t.Error(fault)
	}
	for path, want := range wanted {
		got, _ := os.ReadFile(filepath.Join(root, path))
		if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is out of date; %s", path, mend)
		}
	}
	pages, err := os.ReadDir(filepath.Join(root, manDir))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		if path := manDir + "/" + page.Name(); wanted[path] == "" {
			t.Errorf("%s describes no command; %s", path, mend)
		}
	}
}
