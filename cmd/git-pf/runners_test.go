//go:build runners

package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRunners takes each real test runner through a story. A row of testdata/runners is a script that calls cmdStory.
func TestRunners(t *testing.T) {
	t.Parallel()
	params := scriptsIn("runners")
	params.Cmds["story"] = command("story -detects TEXT -test NAME [-narrowed] [-lines]", 4, cmdStory)
	isolated := params.Setup
	params.Setup = func(env *testscript.Env) error {
		// A script has a home of its own, and the toolchains are in the user's.
		home, _ := os.UserHomeDir()
		env.Setenv("TOOLS", filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "git-pf-ci"))
		env.Setenv("LANG", "C.UTF-8")
		return isolated(env)
	}
	testscript.Run(t, params)
}

// cmdStory makes a repository of repo/, which has one passing test, and lays three folders over it in turn:
// idle/ has a test that passes already, red/ has one that fails, in a file of its own, and green/ has the code.
func cmdStory(ts *testscript.TestScript, args []string) {
	flags := flag.NewFlagSet("story", flag.ContinueOnError)
	detects := flags.String("detects", "", "a part of the command that init chooses")
	name := flags.String("test", "", "a part of the red test's name")
	narrowed := flags.Bool("narrowed", false, "red runs without the base's test")
	lines := flags.Bool("lines", false, "the changed lines are measured")
	ts.Check(flags.Parse(args))
	if *detects == "" || *name == "" || flags.NArg() > 0 {
		ts.Fatalf("story takes -detects and -test, and flags only")
	}

	cmdRepo(ts, nil)
	pf(ts, "init")
	requireText(ts, ".pf/config.yaml", *detects)
	pf(ts, "start", "5-2", "Double a number", "--points", "3")

	commitFolder(ts, "idle", "test")
	cmdExits(ts, []string{"1", "git", "pf", "next", "-m", "Red, supposedly"})
	requireText(ts, "stderr", "the tests pass, and red needs one that is failing")
	cmdGit(ts, []string{"reset", "--hard", "HEAD^"})

	commitFolder(ts, "red", "test")
	pf(ts, "next", "-m", "One test fails")
	if *narrowed {
		requireText(ts, "stdout", "on to green (tests: 1 failed)")
	} else {
		requireText(ts, "stdout", "on to green (tests: 1 failed")
	}

	code := commitFolder(ts, "green", "feat")
	pf(ts, "next", "-m", "It passes")
	requireText(ts, "stdout", "on to review (tests: 2 passed")
	requireProof(ts, *name, *lines)

	pf(ts, "review", "approve", "-m", "The test covers "+strings.Join(code, ":1-99 and ")+":1-99")
	pf(ts, "finish")
	pf(ts, "status", "5-2", "--json")
	cmdJSON(ts, []string{"status", "done"})
	cmdGit(ts, []string{"status", "--porcelain", "--branch"})
	if status := ts.ReadFile("stdout"); status != "## main\n" {
		ts.Fatalf("the story did not end on a clean main")
	}
	cmdGit(ts, []string{"log", "--format=%s"})
	requireText(ts, "stdout", "add green")
}

func requireProof(ts *testscript.TestScript, name string, lines bool) {
	pf(ts, "check", "--json")
	var proof struct {
		Tests []struct {
			Name    string
			Without string `json:"without_change"`
		}
		Lines struct{ Changed, Run int }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &proof))
	if len(proof.Tests) != 1 || !strings.Contains(proof.Tests[0].Name, name) || proof.Tests[0].Without != "failed" {
		ts.Fatalf("the change's tests are %+v, want only %q, failed without the change", proof.Tests, name)
	}
	if lines && (proof.Lines.Run == 0 || proof.Lines.Run != proof.Lines.Changed) {
		ts.Fatalf("%d of %d changed lines ran, want all", proof.Lines.Run, proof.Lines.Changed)
	}
}

func pf(ts *testscript.TestScript, args ...string) { cmdGit(ts, append([]string{"pf"}, args...)) }

func requireText(ts *testscript.TestScript, file, text string) {
	if content := ts.ReadFile(file); !strings.Contains(content, text) {
		ts.Fatalf("%s does not hold %q:\n%s", file, text, content)
	}
}

func commitFolder(ts *testscript.TestScript, folder, kind string) (names []string) {
	files := os.DirFS(filepath.Join(ts.Getenv("WORK"), folder))
	ts.Check(fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(ts.MkAbs(name), 0o777)
		}
		content, err := fs.ReadFile(files, name)
		names = append(names, name)
		return cmp.Or(err, os.WriteFile(ts.MkAbs(name), content, 0o666))
	}))
	pf(ts, append([]string{"commit", "-t", kind, "-m", "add " + folder}, names...)...)
	return names
}
