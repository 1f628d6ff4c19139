package githooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
)

// husky runs the scripts in a tracked folder. Version 9 points git at generated
// shims in its "_" subfolder; versions 5 to 8 point git at the scripts.
type husky struct {
	site Site
	dir  string
}

const (
	huskyShims    = "_"
	huskyHeader   = "#!/usr/bin/env sh\n# Created by git pf.\n"
	huskyPreamble = `. "$(dirname -- "$0")/_/husky.sh"` + "\n"
)

func findHusky(site Site) (manager, bool) {
	dir := filepath.Join(site.Root, ".husky")
	parent := filepath.Dir(site.HooksDir)
	switch {
	case !inside(site.Root, site.HooksDir):
	case filepath.Base(site.HooksDir) == huskyShims && (filepath.Base(parent) == ".husky" || exists(filepath.Join(site.HooksDir, "husky.sh"))):
		return husky{site, parent}, true
	case filepath.Base(site.HooksDir) == ".husky" || exists(filepath.Join(site.HooksDir, huskyShims, "husky.sh")):
		return husky{site, site.HooksDir}, true
	}
	info, err := os.Stat(dir)
	return husky{site, dir}, err == nil && info.IsDir()
}

// IsGenerated reports whether dir holds husky's shims, which are ignored, and alike in every work tree.
func IsGenerated(dir string) bool {
	return filepath.Base(dir) == huskyShims && (exists(filepath.Join(dir, "h")) || exists(filepath.Join(dir, "husky.sh")))
}

func (husky) name() string                { return "husky" }
func (h husky) script(hook string) string { return filepath.Join(h.dir, hook) }
func (h husky) caller(hook string) string { return h.script(hook) }
func (h husky) runsScriptsDirectly() bool { return h.site.HooksDir == h.dir }

func (h husky) reached(hook string) bool {
	return (h.runsScriptsDirectly() || h.site.HooksDir == filepath.Join(h.dir, huskyShims)) &&
		executable(filepath.Join(h.site.HooksDir, hook))
}

func (h husky) activation(hook string) string {
	if h.runsScriptsDirectly() {
		return "chmod +x " + quote(h.site.show(h.script(hook)))
	}
	if dir := h.site.show(h.dir); dir != ".husky" {
		return "npx husky " + quote(dir)
	}
	return "npx husky"
}

func (h husky) joined(hook string) bool {
	return callsUs(peek(h.script(hook)), hook) && !isStub(h.script(hook))
}

// join puts our line before the user's commands. There no exit or exec can skip
// it, and the script's status stays that of the user's last command.
func (h husky) join(edit *editor, hook string) error {
	path := h.script(hook)
	script, err := readLines(path)
	switch {
	case os.IsNotExist(err) && h.runsScriptsDirectly() && exists(filepath.Join(h.dir, huskyShims, "husky.sh")):
		script = splitLines(huskyHeader + huskyPreamble)
	case os.IsNotExist(err):
		script = splitLines(huskyHeader)
	case err != nil:
		return err
	case isStub(path) || h.runsScriptsDirectly() && !isShellScript(peek(path)):
		return errNeedsStub
	case gitstate.IsLink(path):
		return errLayout // other hooks may share the target
	}
	at := 0
	if script.bom != "" {
		at = min(1, len(script.text)) // the shell would read the mark as part of our command
	}
	for i, line := range script.text {
		// husky.sh runs the script again, so a line above it would run twice.
		if i == 0 && strings.HasPrefix(line, "#!") || holdsData(line) && strings.Contains(line, "/husky.sh") {
			at = i + 1
		}
	}
	script.insert(at, 0, sharingInput(hook))
	return edit.write(path, script.String(), 0o755)
}

func (h husky) leave(edit *editor, hook string) error {
	path := h.script(hook)
	script := splitLines(peek(path))
	if gitstate.IsLink(path) || !slices.ContainsFunc(script.text, isMarked) {
		return nil
	}
	script.text = slices.DeleteFunc(script.text, isMarked)
	if rest := strings.ReplaceAll(script.String(), "\r", ""); rest == huskyHeader || rest == huskyHeader+huskyPreamble {
		return edit.remove(path)
	}
	return edit.write(path, script.String(), 0o755)
}

func isShellScript(content string) bool {
	first, _, _ := strings.Cut(content, "\n")
	return !strings.HasPrefix(first, "#!") || slices.ContainsFunc(strings.Fields(first), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, filepath.Base(word))
	})
}
