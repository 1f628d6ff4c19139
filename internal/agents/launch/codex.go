package launch

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/checkout"
	"gitpf/internal/process"
	"gitpf/internal/refusal"
)

const profileName = "git-pf"

// sandbox is a permission profile of Codex's: a built-in one, and the paths that differ from it.
type sandbox struct {
	base        string
	write, read []string
	env         []string
}

// sandboxFor opens what a commit writes, and keeps shut what makes git run a program.
func sandboxFor(repo *gitstate.Repo, duty Duty) (sandbox, error) {
	box := sandbox{base: ":read-only", write: []string{repo.LocalPath(), repo.WorktreePath()}}
	if duty == Advise {
		return box, makeAll(box.write)
	}
	// The user's own caches stay shut, since builds outside the sandbox trust what is in them.
	cache, err := checkout.SandboxDir(repo)
	if err != nil {
		return box, err
	}
	for _, name := range []string{"GOCACHE", "GOLANGCI_LINT_CACHE", "STATICCHECK_CACHE", "CCACHE_DIR"} {
		box.env = append(box.env, name+"="+filepath.Join(cache, strings.ToLower(name)))
	}
	// Ours is pruned file by file, which uv's cache does not survive.
	box.env = append(box.env, "UV_NO_CACHE=1")
	box.base, box.write = ":workspace", []string{repo.GitDir, cache}
	if repo.GitDir != repo.CommonDir {
		box.write = append(box.write, existing(repo.CommonDir, "objects", "refs", "logs", "reftable", "lfs", "rr-cache", "pf")...)
	}
	// For a path that is missing Codex puts down an empty file, which git takes well only for config.worktree.
	box.read = slices.Concat([]string{filepath.Join(repo.GitDir, "config.worktree")},
		existing(repo.GitDir, "config", "hooks", "info", "modules", "worktrees", "commondir", "gitdir"),
		existing(repo.LocalPath(), "trusted"))
	// A manager of hooks may keep them in the work tree, where git ignores them and no review sees them.
	if _, inTree := gitstate.Within(repo.Root, repo.HooksDir()); inTree && repo.HooksDir() != repo.Root {
		box.read = append(box.read, existing(repo.HooksDir(), ".")...)
	}
	return box, nil
}

func makeAll(dirs []string) error {
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	return nil
}

func existing(dir string, names ...string) (paths []string) {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// definition is the profile as a setting in TOML.
func (s sandbox) definition() string {
	access := map[string]string{}
	for _, path := range s.write {
		access[path] = "write"
	}
	for _, path := range s.read {
		access[path] = "read"
	}
	var entries []string
	for _, path := range slices.Sorted(maps.Keys(access)) {
		key, _ := json.Marshal(path) // A string of JSON's is one of TOML's too.
		entries = append(entries, string(key)+`="`+access[path]+`"`)
	}
	return "permissions." + profileName + `={extends="` + s.base + `",filesystem={` + strings.Join(entries, ",") + "}}"
}

// setting returns the last value of the user's -c for a key, or for one below it.
func (p Program) setting(key string) (value string) {
	settings, _ := p.values("-c", "--config")
	for _, setting := range settings {
		if name, text, _ := strings.Cut(setting, "="); strings.HasPrefix(strings.TrimSpace(name)+".", key+".") {
			value = strings.Trim(text, `"' `)
		}
	}
	return value
}

const (
	readOnly       = "read-only"
	workspaceWrite = "workspace-write"
	fullAccess     = "danger-full-access"
)

// chosenSandbox is the mode or profile that the user's own flags name, or "".
func (p Program) chosenSandbox() string {
	switch modes, _ := p.values("--sandbox", "-s"); {
	case p.has("--dangerously-bypass-approvals-and-sandbox", "--yolo"):
		return fullAccess
	case len(modes) > 0:
		return modes[len(modes)-1]
	case p.has("--approve-for-me", "--full-auto"):
		return workspaceWrite
	case p.setting("sandbox_mode") != "":
		return p.setting("sandbox_mode")
	}
	return strings.TrimPrefix(p.setting("default_permissions"), ":")
}

// Sandboxes reports whether a headless agent's commands run in a sandbox.
func (p Program) Sandboxes() bool { return p.Host == "codex" && p.chosenSandbox() != fullAccess }

const sandboxLimits = "Your shell is in a sandbox, which may bar the network, loopback too, and writing outside the project. " +
	"Run tests with `git pf test run`. If a test or check fails only for that, do not work round it and do not run `git pf next`: " +
	"commit, assess or give your verdict, and end your turn. The gate is then run outside the sandbox."

func (p Program) codexPermit(repo *gitstate.Repo, needs Needs) (permit, error) {
	// A login shell may set PATH anew, and so lose git pf and the project's tools.
	allowed := permit{args: []string{"-c", "allow_login_shell=false"}}
	chosen := p.chosenSandbox()
	if chosen == fullAccess || chosen == readOnly {
		return allowed, nil
	}
	box, err := sandboxFor(repo, needs.Duty)
	if allowed.env = box.env; needs.Duty != Advise {
		allowed.limits = sandboxLimits
	}
	if chosen == "" {
		allowed.args = append(allowed.args, "-c", box.definition(), "-c", `default_permissions="`+profileName+`"`)
		return allowed, err
	}
	// A profile does not combine with the user's choice, to which folders can only be added.
	for _, dir := range box.write {
		allowed.args = append(allowed.args, "--add-dir="+dir)
	}
	return allowed, err
}

// commitProbe does what a commit needs, and moves no ref: it writes the file $0 and, where commits are signed, signs one.
const commitProbe = `: >"$0" && rm "$0" && if [ "$(git config --bool commit.gpgSign)" = true ]; then git commit-tree -S -m probe 'HEAD^{tree}'; fi`

// checkCodex tries the sandbox once.
func (p Program) checkCodex(ctx context.Context, repo *gitstate.Repo) error {
	switch p.chosenSandbox() {
	case fullAccess:
		return nil
	case readOnly:
		return p.forbiddenBy("a read-only sandbox")
	}
	box, err := sandboxFor(repo, Write)
	if err != nil {
		return err
	}
	var said process.Tail
	args := slices.Concat([]string{p.String(), "sandbox", "-c", box.definition(), "-P", profileName, "--"},
		process.Shell(commitProbe), []string{filepath.Join(repo.GitDir, "pf-probe")})
	status, err := process.Command{Args: args, Dir: repo.Root, Env: inherited(), Stdout: &said, Stderr: &said, Timeout: time.Minute}.Run(ctx)
	if err != nil || status == 0 {
		return err
	}
	return refusal.CannotCheck(CodeNotPermitted, "Codex's sandbox does not start here, or no commit can be made in it").
		WithDetails(lastLines(said)...).
		WithFix("mend what it reports, or update Codex. Where this machine is itself a sandbox, pass --agent-arg=--sandbox=%s", fullAccess)
}
