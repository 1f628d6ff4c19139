//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// repo is a repository in the lab.
type repo struct {
	*lab
	path string
}

// call is a process to run in a repository.
type call struct {
	in    repo
	args  []string
	stdin string
	exit  int
	// says is text that the output must have, so that an early failure is not timed as the job.
	says string
	// before runs ahead of each run, and is not timed.
	before func()
}

func (l *lab) folder(name string) repo {
	path, err := os.MkdirTemp(l.dir, name+"-")
	must(err)
	return repo{l, path}
}

func (l *lab) newRepo(name string) repo {
	r := l.folder(name)
	r.git("init", "-q", "-b", "main").run()
	r.git("config", "gc.auto", "0").run()
	r.git("commit", "-q", "--allow-empty", "-m", "first").run()
	return r
}

func (r repo) clone(name string, flags ...string) repo {
	clone := r.folder(name)
	clone.git(slices.Concat([]string{"clone", "-q", "-c", "gc.auto=0"}, flags, []string{r.path, "."})...).run()
	return clone
}

func (r repo) git(args ...string) call { return call{in: r, args: append([]string{"git"}, args...)} }

func (r repo) pf(args ...string) call { return call{in: r, args: append([]string{r.binary}, args...)} }

func (r repo) resolve(name string) string { return strings.TrimSpace(r.git("rev-parse", name).run()) }

func (r repo) write(name, content string) {
	path := filepath.Join(r.path, name)
	must(os.MkdirAll(filepath.Dir(path), 0o777))
	must(os.WriteFile(path, []byte(content), 0o666))
}

func (r repo) commitAll(message string) {
	r.git("add", "--all").run()
	r.git("commit", "-q", "-m", message).run()
}

func (r repo) fastImport(stream string) string {
	return r.git("fast-import", "--quiet", "--force").given(stream).run()
}

func (c call) given(stdin string) call {
	c.stdin = stdin
	return c
}

func (c call) saying(text string) call {
	c.says = text
	return c
}

func (c call) refusing() call {
	c.exit = 1
	return c
}

func (c call) after(step func()) call {
	c.before = step
	return c
}

func (c call) command() *exec.Cmd {
	if c.before != nil {
		c.before()
	}
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Env = c.in.path, slices.Clip(c.in.env)
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	return cmd
}

// run returns what the process printed on stdout.
func (c call) run() string { return c.finish(c.command()) }

func (c call) finish(cmd *exec.Cmd) string {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		must(err)
	}
	said := stdout.String() + stderr.String()
	if status := cmd.ProcessState.ExitCode(); status != c.exit || !strings.Contains(said, c.says) {
		must(fmt.Errorf("%q should exit %d and say %q, but exits %d:\n%s", c.args, c.exit, c.says, status, said))
	}
	return stdout.String()
}
