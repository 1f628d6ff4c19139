package githooks

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var commitHooks = []string{"prepare-commit-msg", "commit-msg"}

// TestMain makes the test binary serve as git-pf: it dispatches for real, and its
// own check logs what it was given.
func TestMain(m *testing.M) {
	if !slices.Contains([]string{"git-pf", "pf"}, filepath.Base(os.Args[0])) {
		os.Exit(m.Run())
	}
	if os.Args[1] == "--version" {
		fmt.Println("git pf 1.0.0")
		return
	}
	call := Call{Name: os.Args[2], Args: os.Args[3:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	err := Dispatch(siteAt("."), call, func(stdin []byte) error {
		if os.Getenv("REFUSE") == call.Name {
			return fmt.Errorf("refused %s", call.Name)
		}
		log, err := os.OpenFile(os.Getenv("LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
		if err != nil {
			return err
		}
		defer log.Close()
		_, err = fmt.Fprintf(log, "own %s args=%d lines=%d\n", call.Name, len(call.Args), strings.Count(string(stdin), "\n"))
		return err
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func siteAt(dir string) Site {
	ask := func(args ...string) string {
		output, _ := exec.Command("git", append([]string{"-C", dir}, args...)...).Output()
		return strings.TrimSpace(string(output))
	}
	scope, value, _ := strings.Cut(ask("config", "--show-scope", "core.hooksPath"), "\t")
	return Site{
		Root:      ask("rev-parse", "--show-toplevel"),
		CommonDir: ask("rev-parse", "--path-format=absolute", "--git-common-dir"),
		HooksDir:  ask("rev-parse", "--path-format=absolute", "--git-path", "hooks"),
		HooksPath: value, HooksPathScope: scope,
	}
}

type sandbox struct {
	*testing.T
	root, bin string
}

func newProject(t *testing.T) sandbox {
	home := t.TempDir()
	p := sandbox{t, filepath.Join(home, "my projé"), filepath.Join(home, "bin")}
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("LOG", filepath.Join(home, "log"))
	// An installed git-pf must not answer for the one that a test removes.
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return exists(filepath.Join(dir, "git-pf")) && !exists(filepath.Join(dir, "git"))
	})
	t.Setenv("PATH", strings.Join(append([]string{p.bin}, path...), string(os.PathListSeparator)))
	self, err := os.Executable()
	p.check(err)
	p.check(os.Mkdir(p.root, 0o755))
	p.check(os.Mkdir(p.bin, 0o755))
	p.check(os.Symlink(self, filepath.Join(p.bin, "git-pf")))
	p.sh(`git config --global user.name Test && git config --global user.email test@example.com && git init -q -b main`)
	return p
}

func (p sandbox) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p sandbox) try(script string) (string, error) {
	command := exec.Command("sh", "-ec", script)
	command.Dir = p.root
	output, err := command.CombinedOutput()
	return string(output), err
}

func (p sandbox) sh(script string) string {
	p.Helper()
	output, err := p.try(script)
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, output)
	}
	return output
}

const commit = "git commit -q --allow-empty -m work"

func (p sandbox) refused(script, cause string) {
	p.Helper()
	if output, err := p.try(script); err == nil || !strings.Contains(output, cause) {
		p.Fatalf("%s: want a failure with %q, got %v\n%s", script, cause, err, output)
	}
}

func (p sandbox) write(name, content string) {
	p.Helper()
	path := filepath.Join(p.root, name)
	p.check(os.MkdirAll(filepath.Dir(path), 0o755))
	p.check(os.WriteFile(path, []byte(content), 0o755))
}

func (p sandbox) read(name string) string { return peek(filepath.Join(p.root, name)) }

// install also checks that a second install changes nothing.
func (p sandbox) install(hooks ...string) Outcome {
	p.Helper()
	outcome, err := Install(siteAt(p.root), hooks)
	p.check(err)
	once := p.snapshot()
	again, err := Install(siteAt(p.root), hooks)
	p.check(err)
	if len(again.Changed) > 0 || !maps.Equal(once, p.snapshot()) {
		p.Fatalf("a second install changed files: %v", again.Changed)
	}
	return outcome
}

func (p sandbox) uninstallRestores(before map[string]string, hooks ...string) {
	p.Helper()
	_, err := Uninstall(siteAt(p.root), hooks)
	p.check(err)
	after := p.snapshot()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[name] != after[name] {
			p.Fatalf("%s was %q, and is %q after uninstall", name, before[name], after[name])
		}
	}
}

// snapshot records the work tree and the hooks: content, modes and links.
func (p sandbox) snapshot() map[string]string {
	files := map[string]string{}
	p.check(fs.WalkDir(os.DirFS(p.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || strings.HasPrefix(name, ".git/") && !strings.HasPrefix(name, ".git/hooks") {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			target, _ := os.Readlink(filepath.Join(p.root, name))
			files[name] = info.Mode().String() + target + p.read(name)
		}
		return err
	}))
	return files
}

// ran checks and clears the log of what the hooks did.
func (p sandbox) ran(want ...string) {
	p.Helper()
	got := strings.TrimSpace(peek(os.Getenv("LOG")))
	if got != strings.Join(want, "\n") {
		p.Fatalf("the hooks ran:\n%s\nwant:\n%s", got, strings.Join(want, "\n"))
	}
	os.Remove(os.Getenv("LOG"))
}

func (p sandbox) report(hook string) Report { return Inspect(siteAt(p.root), []string{hook})[0] }

const (
	ownPrepare = "own prepare-commit-msg args=2 lines=0"
	ownMessage = "own commit-msg args=1 lines=0"
	ownPush    = "own pre-push args=2 lines=1"
)

func logs(text string) string { return "#!/bin/sh\necho \"" + text + "\" >>\"$LOG\"\n" }
