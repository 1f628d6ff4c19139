package githooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
)

// Install makes git reach `git pf hook` for each hook. Doing it twice changes nothing.
func Install(site Site, hooks []string) (Outcome, error) {
	return eachHook(site, hooks, (*editor).install, (*editor).linkKeptHooks)
}

// Uninstall puts back what Install found.
func Uninstall(site Site, hooks []string) (Outcome, error) {
	return eachHook(site, hooks, (*editor).uninstall, (*editor).removeKeptDir)
}

func eachHook(site Site, hooks []string, step func(*editor, string) error, finish func(*editor) error) (Outcome, error) {
	edit := &editor{site: site.resolved(), outcome: Outcome{Manager: "git"}}
	if tool := managerInUse(edit.site); tool != nil {
		edit.outcome.Manager = tool.name()
	}
	for _, hook := range hooks {
		if err := step(edit, hook); err != nil {
			return edit.outcome, cannotChange(err)
		}
	}
	if err := finish(edit); err != nil {
		return edit.outcome, cannotChange(err)
	}
	slices.Sort(edit.outcome.Changed)
	return edit.outcome, nil
}

// takesStubs reports whether we may write into the hooks folder. husky writes
// its own anew on each install.
func takesStubs(site Site) bool {
	return site.ownsHooksDir() && filepath.Base(site.HooksDir) != huskyShims
}

func (e *editor) install(hook string) error {
	tool := managerInUse(e.site)
	if tool != nil && !tool.joined(hook) {
		switch err := tool.join(e, hook); {
		case errors.Is(err, errLayout):
			e.warn("%s was left alone, as %v; installing %s again may displace git pf's hooks, which `git pf doctor` shows",
				e.site.show(tool.caller(hook)), err, tool.name())
		case err != nil && !errors.Is(err, errNeedsStub):
			return err
		}
	}
	if tool != nil && tool.joined(hook) && tool.reached(hook) {
		return nil
	}
	// Until the manager has a shim for this hook, our stub stands in for one.
	scriptIsHook := tool != nil && tool.joined(hook) && tool.caller(hook) == filepath.Join(e.site.HooksDir, hook)
	if takesStubs(e.site) && !scriptIsHook {
		if err := e.placeStub(hook); err != nil {
			return err
		}
	}
	if report := inspect(e.site, hook); !report.Active {
		e.warn("%s; %s", report.Problem, report.Fix)
	}
	return nil
}

// stubPath is where the hook's stub belongs. pre-commit's shim runs
// <hook>.legacy first, with git's own arguments and input.
func stubPath(site Site, hook string) string {
	path := filepath.Join(site.HooksDir, hook)
	if isPreCommitShim(path) && executable(path) {
		return path + ".legacy"
	}
	return path
}

func (e *editor) placeStub(hook string) error {
	path := stubPath(e.site, hook)
	kept, occupied := keptHook(e.site.HooksDir, hook)
	text := stub(hook)
	file, ours := readStub(peek(path), hook)
	foreign := exists(path) && (gitstate.IsLink(path) || !ours)
	if ours && !foreign {
		text = joinLines(file.arranged())
	}
	switch {
	case foreign && !ours && callsUs(peek(path), hook) && (executable(path) || isStub(path)):
		return nil
	case foreign && occupied && peek(path) != peek(kept):
		return nil // neither may be lost; inspect says what to do
	case isNeighbourLink(e.site.HooksDir, hook):
		if err := e.remove(kept); err != nil {
			return err
		}
	}
	if foreign {
		if err := e.move(path, kept); err != nil {
			return err
		}
		if executable(kept) {
			e.note("your %s hook is now %s, and runs first", hook, e.site.show(kept))
		}
	}
	if err := e.write(path, text, 0o755); err != nil {
		return err
	}
	if executable(path) {
		return nil
	}
	e.changed(path)
	return os.Chmod(path, 0o755)
}

func (e *editor) linkKeptHooks() error {
	if !takesStubs(e.site) || !holdsKeptHooks(e.site.HooksDir) {
		return nil
	}
	made, err := linkNeighbours(e.site.HooksDir)
	e.changed(made...)
	if err != nil {
		e.warn("the hooks in %s may not find the files that were beside them: %v", e.site.show(keptDir(e.site.HooksDir)), err)
	}
	return nil
}

func (e *editor) uninstall(hook string) error {
	for _, tool := range managers(e.site) {
		if err := tool.leave(e, hook); err != nil {
			return err
		}
		if tool.joined(hook) {
			e.warn("%s still runs git pf; remove that entry by hand", e.site.show(tool.caller(hook)))
		}
	}
	for _, dir := range stubDirs(e.site) {
		if err := e.removeStub(dir, hook); err != nil {
			return fmt.Errorf("restoring %s: %w", hook, err)
		}
	}
	if path := filepath.Join(e.site.HooksDir, hook); callsUs(peek(path), hook) && (!isStub(path) || !gitstate.IsLink(path)) {
		e.warn("%s still runs git pf; remove that entry by hand", e.site.show(path))
	}
	return nil
}

// stubDirs includes git's default folder, since core.hooksPath may have been set after the install.
func stubDirs(site Site) []string {
	dirs := []string{filepath.Join(site.CommonDir, "hooks")}
	if gitstate.IsLink(dirs[0]) {
		dirs = nil
	}
	if site.ownsHooksDir() {
		dirs = appendOnce(dirs, site.HooksDir)
	}
	return dirs
}

func (e *editor) removeStub(dir, hook string) error {
	home := filepath.Join(dir, hook)
	kept, ok := keptHook(dir, hook)
	// pre-commit and lefthook rename a hook that they find in their way.
	for _, path := range []string{home + ".old", home + ".legacy", home} {
		file, ours := readStub(peek(path), hook)
		if !ours || gitstate.IsLink(path) {
			continue
		}
		if file.theirs() != nil {
			e.note("the lines that you added to %s stay there", e.site.show(path))
			if err := e.write(path, joinLines(file.withoutStub(ok)), 0o755); err != nil {
				return err
			}
			ok = false // those lines now end by running the kept hook
			continue
		}
		if err := e.remove(path); err != nil {
			return err
		}
		home = path
	}
	switch {
	case !ok:
		return nil
	case exists(home):
		e.warn("%s was not moved back, as another hook has taken its place", e.site.show(kept))
		return nil
	}
	return e.move(kept, home)
}

// removeKeptDir clears the links away once no kept hook needs them.
func (e *editor) removeKeptDir() error {
	for _, dir := range stubDirs(e.site) {
		if !exists(keptDir(dir)) || holdsKeptHooks(dir) {
			continue
		}
		for _, name := range entryNames(keptDir(dir)) {
			if err := e.remove(filepath.Join(keptDir(dir), name)); err != nil {
				return err
			}
		}
		if err := os.Remove(keptDir(dir)); err != nil {
			return err
		}
	}
	return nil
}
