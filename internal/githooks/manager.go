package githooks

import (
	"errors"
	"path/filepath"
)

// A manager is another tool that owns the repository's hooks.
type manager interface {
	name() string
	// caller is the file in which join makes the manager call us.
	caller(hook string) string
	// join adds our hook to the manager's configuration.
	join(edit *editor, hook string) error
	leave(edit *editor, hook string) error
	joined(hook string) bool
	// reached reports whether git starts the manager for the hook.
	reached(hook string) bool
	// activation is the command that makes git start the manager for the hook.
	activation(hook string) string
}

var (
	// errLayout means that a manager's file cannot be edited safely.
	errLayout = errors.New("its layout cannot be edited safely")
	// errNeedsStub means that the manager cannot give the hook what git gave it.
	errNeedsStub = errors.New("the manager cannot run this hook")
)

// supportedHooks are the hooks that work through every manager.
var supportedHooks = []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-merge", "pre-push", "pre-receive"}

// managers lists those that the work tree is configured for.
func managers(site Site) []manager {
	if site.Root == "" {
		return nil
	}
	var found []manager
	for _, find := range []func(Site) (manager, bool){findHusky, findLefthook, findPreCommit} {
		if candidate, ok := find(site); ok {
			found = append(found, candidate)
		}
	}
	return found
}

// Folders lists the work tree's folders that Install and Uninstall may write to, with slashes.
func Folders(site Site) []string {
	site = site.resolved()
	dirs := []string{site.HooksDir, keptDir(site.HooksDir)}
	for _, tool := range managers(site) {
		switch tool := tool.(type) {
		case husky:
			dirs = []string{tool.dir}
		case lefthook:
			dirs = append(dirs, filepath.Dir(filepath.Dir(tool.script("pre-commit"))))
		}
	}
	var folders []string
	for _, dir := range dirs {
		if folder, ok := site.workTreePath(dir); ok {
			folders = append(folders, folder)
		}
	}
	return folders
}

// managerInUse prefers a manager that git starts to one that is only configured.
// It returns nil if there is none.
func managerInUse(site Site) manager {
	found := managers(site)
	for _, candidate := range found {
		for _, hook := range supportedHooks {
			if candidate.reached(hook) {
				return candidate
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// firstExisting returns the first of names that exists under dir.
func firstExisting(dir string, names ...string) (string, bool) {
	for _, name := range names {
		if path := filepath.Join(dir, name); exists(path) {
			return path, true
		}
	}
	return "", false
}
