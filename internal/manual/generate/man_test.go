package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/cli"
	"gitpf/internal/testkit"
)

// read runs a command that shows a page, and fails on any warning.
func read(t *testing.T, path string, args ...string) string {
	t.Helper()
	var warnings strings.Builder
	command := exec.Command(args[0], args[1:]...)
	command.Env = []string{"PATH=" + path, "LC_ALL=C.UTF-8", "MANWIDTH=80", "MANROFFOPT=-ww", "GIT_CONFIG_NOSYSTEM=1"}
	command.Stderr = &warnings
	text, err := command.Output()
	if err != nil || warnings.Len() > 0 {
		t.Errorf("%v: %v\n%s", args, err, &warnings)
	}
	return strings.Join(strings.Fields(string(text)), " ")
}

func TestPagesRenderWithExamplesFitToPaste(t *testing.T) {
	t.Parallel()
	testkit.Needs(t, "mandb")
	// One file of all the pages needs one run of man.
	program := cli.Manual()
	source := programMan(program)
	for _, page := range program.Commands {
		source += commandMan(program, page)
	}
	book := filepath.Join(t.TempDir(), "all.1")
	if err := os.WriteFile(book, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	text := read(t, os.Getenv("PATH"), "man", "--warnings", "-l", book)
	for _, page := range program.All() {
		for _, example := range page.Examples {
			if !strings.Contains(text, example) {
				t.Errorf("no page shows %s", example)
			}
		}
	}
}

func TestGitFindsThePageBesideTheProgram(t *testing.T) {
	t.Parallel()
	testkit.Needs(t, "mandb")
	prefix := t.TempDir()
	if err := os.CopyFS(filepath.Join(prefix, "share/man/man1"), os.DirFS(filepath.Join(root, manDir))); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(prefix, "bin"), 0o755); err != nil {
		t.Fatal(err)
	}
	// Git only looks whether the program is there.
	if err := os.Symlink(os.Args[0], filepath.Join(prefix, "bin/git-pf")); err != nil {
		t.Fatal(err)
	}
	text := read(t, filepath.Join(prefix, "bin")+":"+os.Getenv("PATH"), "git", "pf", "--help")
	if !strings.Contains(text, "Every day git-pf-check(1)") {
		t.Errorf("git pf --help shows\n%s", text)
	}
}
