package githooks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
)

// editor changes files and keeps the account of it.
type editor struct {
	site    Site
	outcome Outcome
}

// write gives a new file mode; a file that exists keeps its own.
func (e *editor) write(path, content string, mode os.FileMode) error {
	if exists(path) && peek(path) == content {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := gitstate.ReplaceFile(path, []byte(content), mode); err != nil {
		return err
	}
	e.changed(realPath(path))
	return nil
}

func (e *editor) remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	e.changed(path)
	return nil
}

func (e *editor) move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	e.changed(from, to)
	return nil
}

func (e *editor) changed(paths ...string) {
	for _, path := range paths {
		if relative, ok := e.site.workTreePath(path); ok {
			e.outcome.Changed = appendOnce(e.outcome.Changed, relative)
		}
	}
}

func (e *editor) note(format string, args ...any) {
	e.outcome.Notes = appendOnce(e.outcome.Notes, fmt.Sprintf(format, args...))
}

func (e *editor) warn(format string, args ...any) {
	e.outcome.Warnings = appendOnce(e.outcome.Warnings, fmt.Sprintf(format, args...))
}

func appendOnce(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
