package checkout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
)

// Patterns for the names of variables.
const (
	withheld = "PF_*SESSION PF_AGENT* GIT_PF_* PWD OLDPWD CARGO_TARGET_DIR PYTHONPYCACHEPREFIX"
	// Tools and their downloads may live in the project's folder, as they often do in CI.
	toolPlaces = "HOME TMPDIR TMP TEMP *_HOME *CACHE* *_cache GOPATH GOROOT"
	// These tell one shell, terminal or agent from the next, or say how git was called.
	unseen = "_ PF_* SHLVL COLUMNS LINES TERM TERM_* COLORTERM TTY GPG_TTY WINDOWID STY TMUX TMUX_* SSH_* ITERM_* KITTY_* WEZTERM_* ALACRITTY_* WT_* VSCODE_* " +
		"*SESSION_ID *_PID XDG_SESSION_* DBUS_SESSION_BUS_ADDRESS INVOCATION_ID JOURNAL_STREAM SECURITYSESSIONID CLAUDECODE CLAUDE_* CODEX_THREAD_ID " +
		"GIT_EXEC_PATH GIT_EDITOR GIT_PAGER GIT_AUTHOR_DATE GIT_REFLOG_ACTION GIT_TRACE*"
)

// Env returns the whole environment for a command in the checkout.
func (c *Checkout) Env() []string {
	env := append(environment(c.move), "CARGO_TARGET_DIR="+filepath.Join(c.Root, cargoDir), "pnpm_config_verify_deps_before_run=false")
	// uv would install the project again for its new place: slowly, or into an environment that the user shares.
	if _, copied := c.dependencies[".venv/pyvenv.cfg"]; copied || filepath.IsAbs(os.Getenv("UV_PROJECT_ENVIRONMENT")) {
		env = append(env, "UV_NO_SYNC=1")
	}
	return append(env, c.sandboxEnv()...)
}

func environment(move mover) (env []string) {
	for _, entry := range gitstate.DetachedEnv() {
		switch name, value, _ := strings.Cut(entry, "="); {
		case isNamed(name, withheld):
		case isNamed(name, toolPlaces):
			env = append(env, entry)
		default:
			env = append(env, name+"="+move.all(value))
		}
	}
	return env
}

// Stamp changes when the dependencies, the given extras or the environment do. It reads no file's content.
func (f *Folder) Stamp(extras []string) (string, error) {
	ctx, repo := context.Background(), f.repo
	dependencies, err := f.surveyDependencies(ctx)
	if err != nil {
		return "", refuse(ctx, err, repo.Root)
	}
	files, err := survey(ctx, repo.Root, extras)
	if err != nil {
		return "", refuse(ctx, err, repo.Root)
	}
	maps.Copy(files, dependencies)
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		// Running the tests makes bytecode, and empty folders for tools' state.
		if file := files[name].Copy; !file.Mode.IsDir() && !isBytecode(name) && !strings.HasPrefix(path.Base(name), ".pnpm-workspace-state") {
			fmt.Fprintf(sum, "%s\x00%d %d %d %d\n", name, file.Mode, file.Size, file.Modified, file.Changed)
		}
	}
	for _, entry := range slices.Sorted(slices.Values(environment(newMover(repo.Root, "\x00")))) {
		switch name, value, _ := strings.Cut(entry, "="); {
		case name == "PATH":
			// Git puts its own folder in front, each time that it starts a program.
			fmt.Fprintf(sum, "%q\n", slices.DeleteFunc(filepath.SplitList(value), func(dir string) bool { return filepath.Base(dir) == "git-core" }))
		case name == "VIRTUAL_ENV" || name == "CONDA_PREFIX":
			fmt.Fprintf(sum, "%q %q\n", entry, installedIn(value))
		case !isNamed(name, unseen):
			fmt.Fprintf(sum, "%q\n", entry)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// installedIn lists the packages of a Python environment outside the project, with their versions.
func installedIn(prefix string) []string {
	found, _ := filepath.Glob(filepath.Join(prefix, "lib", "python*", "site-packages", "*.dist-info"))
	return found
}
