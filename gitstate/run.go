package gitstate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// NestedVariable is set in the environment of the git processes that change a
// repository, so that a hook can tell that git pf itself set it off.
const NestedVariable = "GIT_PF_NESTED"

// call is one git process.
type call struct {
	args   []string
	config []string
	stdin  string
	// input stands in for stdin, where that is not ready when the process starts.
	input io.Reader
	// ctx, if set, ends the process when it is done.
	ctx context.Context
	// dir names another repository or worktree to run in.
	dir string
	env []string
	// asUser leaves the environment alone, since the user's hooks will run in it.
	asUser bool
	// said collects all that the process prints.
	said *strings.Builder
}

func (r *Repo) command(c call) *exec.Cmd {
	var args []string
	for _, setting := range c.config {
		args = append(args, "-c", setting)
	}
	cmd := exec.CommandContext(cmp.Or(c.ctx, context.Background()), r.git, append(args, c.args...)...)
	cmd.Dir, cmd.Env = r.dir, r.env
	if c.dir != "" {
		cmd.Dir, cmd.Env = c.dir, DetachedEnv()
	} else if r.snapshots != "" && onlyReads(c.args[0]) {
		cmd.Env = slices.Concat(cmd.Env, []string{alternate(r.snapshots)})
	}
	cmd.Env = slices.Concat(cmd.Env, c.env)
	if !c.asUser {
		cmd.Env = append(cmd.Env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1")
	}
	return cmd
}

// run returns stdout, also on failure.
func (r *Repo) run(c call) (string, error) {
	cmd := r.command(c)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.input, &stdout, &stderr
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	err := cmd.Run()
	if c.said != nil {
		c.said.WriteString(stderr.String() + stdout.String())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said := strings.TrimSpace(stderr.String())
		if said == "" {
			said = exit.Error()
		}
		err = classify(&CommandError{Command: c.args[0], ExitCode: exit.ExitCode(), Stderr: said})
	} else if err != nil {
		err = fmt.Errorf("git %s: %w", c.args[0], err)
	}
	return stdout.String(), err
}

func (r *Repo) read(args ...string) (string, error) {
	return r.run(call{args: args})
}

// change runs a command that may move HEAD.
func (r *Repo) change(c call) error {
	r.Refresh()
	if !c.asUser {
		c.env = append(c.env, NestedVariable+"=1")
	}
	done := r.markUnderway()
	_, err := r.run(c)
	failure, failed := errors.AsType[*CommandError](err)
	done(failed && failure.ExitCode < 0)
	return err
}

// oid runs a command that prints one object id.
func (r *Repo) oid(c call) (OID, error) {
	out, err := r.run(c)
	return OID(strings.TrimSpace(out)), err
}

// fields splits the output of a -z command.
func fields(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// DetachedEnv returns the environment without the variables that tie git to one
// repository, for programs that may run git elsewhere, as test suites do.
func DetachedEnv() []string {
	// From git rev-parse --local-env-vars, less those that only carry settings.
	local := []string{
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_CONFIG", "GIT_OBJECT_DIRECTORY", "GIT_DIR", "GIT_WORK_TREE",
		"GIT_IMPLICIT_WORK_TREE", "GIT_GRAFT_FILE", "GIT_INDEX_FILE", "GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE",
		"GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX", "GIT_SHALLOW_FILE", "GIT_COMMON_DIR", "GIT_QUARANTINE_PATH",
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(local, name)
	})
}
