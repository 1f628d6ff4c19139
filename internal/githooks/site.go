// Package githooks installs, inspects and dispatches git hooks. It runs no git:
// the caller supplies the facts in a Site.
package githooks

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// Site says where a repository keeps its hooks.
type Site struct {
	Root           string // the work tree; empty if bare
	CommonDir      string
	HooksDir       string // where git looks, absolute
	HooksPath      string // the value of core.hooksPath, if any
	HooksPathScope string // local, worktree, global, system or command
}

// Outcome says what Install or Uninstall did.
type Outcome struct {
	Manager  string   // git, husky, lefthook or pre-commit
	Changed  []string // work-tree files written or removed, relative to Root, with slashes
	Notes    []string
	Warnings []string
}

// Report says what git will run for one hook.
type Report struct {
	Hook    string   `json:"hook"`
	Runs    []string `json:"runs"`
	Active  bool     `json:"active"` // our hook is reached
	Problem string   `json:"problem,omitempty"`
	Fix     string   `json:"fix,omitempty"`
}

// resolved follows symbolic links, so that a .git/hooks that links to a tracked
// folder is treated as that folder.
func (s Site) resolved() Site {
	s.Root, s.CommonDir, s.HooksDir = realPath(s.Root), realPath(s.CommonDir), realPath(s.HooksDir)
	return s
}

// realPath resolves as much of path as exists.
func realPath(path string) string {
	if path == "" || path == filepath.Dir(path) {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// ownsHooksDir reports whether the hooks folder serves this repository alone.
func (s Site) ownsHooksDir() bool {
	if s.HooksPath != "" && !slices.Contains([]string{"local", "worktree"}, s.HooksPathScope) {
		return false
	}
	return inside(s.CommonDir, s.HooksDir) || inside(s.Root, s.HooksDir)
}

// workTreePath gives path relative to Root, if it is a work-tree file.
func (s Site) workTreePath(path string) (string, bool) {
	if !inside(s.Root, path) || inside(s.CommonDir, path) {
		return "", false
	}
	return s.show(path), true
}

// show shortens path for a message.
func (s Site) show(path string) string {
	if relative, inside := gitstate.Within(s.Root, path); inside {
		return relative
	}
	return path
}

func inside(dir, path string) bool {
	relative, within := gitstate.Within(dir, path)
	return dir != "" && within && relative != "."
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// executable reports whether git would run path as a hook. Windows has no mode bit for it.
func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

// peek returns a file's text for recognising it, and "" if it cannot be read.
func peek(path string) string {
	content, _ := text.ReadFile(path, maxHookFile)
	return string(content)
}

func cannotChange(err error) error {
	return refusal.CannotCheck("HOOK_FILES", "cannot change the hooks: %v", err).
		WithFix("make that path writable and run the command again")
}
