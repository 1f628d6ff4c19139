package githooks

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// lefthook is joined with a script, not a command: it skips commands when no
// file is staged or pushed, and pastes git's arguments into them as shell code.
type lefthook struct {
	site   Site
	config string
}

const lefthookScript = "git-pf.sh"

func findLefthook(site Site) (manager, bool) {
	var names []string
	for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
		names = append(names, "lefthook"+extension, ".lefthook"+extension, ".config/lefthook"+extension)
	}
	config, ok := firstExisting(site.Root, names...)
	return lefthook{site, config}, ok
}

func (lefthook) name() string             { return "lefthook" }
func (lefthook) activation(string) string { return "lefthook install" }
func (l lefthook) caller(string) string   { return l.config }

func (l lefthook) script(hook string) string {
	var settings struct {
		SourceDir string `yaml:"source_dir"`
	}
	_ = decodeYAML(peek(l.config), &settings) // join refuses a file that does not parse
	return filepath.Join(l.site.Root, cmp.Or(settings.SourceDir, ".lefthook"), hook, lefthookScript)
}

func (l lefthook) reached(hook string) bool {
	shim := filepath.Join(l.site.HooksDir, hook)
	return executable(shim) && strings.Contains(peek(shim), "call_lefthook")
}

func (l lefthook) joined(hook string) bool {
	return listsOurScript(peek(l.config), hook) && callsUs(peek(l.script(hook)), hook)
}

func listsOurScript(config, hook string) bool {
	// Top-level keys are hooks or settings of any type.
	var keys map[string]any
	if decodeYAML(config, &keys) != nil {
		return false
	}
	settings, _ := keys[hook].(map[string]any)
	scripts, _ := settings["scripts"].(map[string]any)
	return scripts[lefthookScript] != nil
}

func (l lefthook) join(edit *editor, hook string) error {
	if !slices.Contains([]string{".yml", ".yaml"}, filepath.Ext(l.config)) || !inside(l.site.Root, l.script(hook)) {
		return errLayout
	}
	config, err := readLines(l.config)
	if err != nil {
		return err
	}
	if !listsOurScript(config.String(), hook) {
		place := config.document()
		for _, key := range []string{hook, "scripts", lefthookScript} {
			if place, err = config.descend(place, key); err != nil {
				return err
			}
		}
		if readsStdin(hook) {
			config.insert(place.end, place.indent, "use_stdin: true")
		}
		config.insert(place.end, place.indent, "runner: sh")
		if !listsOurScript(config.String(), hook) {
			return errLayout
		}
	}
	if err := edit.write(l.script(hook), withOurLines(peek(l.script(hook)), hook), 0o755); err != nil {
		return err
	}
	return edit.write(l.config, config.String(), 0o644)
}

const lefthookHeader = "#!/bin/sh\n"

// withOurLines adds our call to the script, which may hold lines of the user's.
func withOurLines(content, hook string) string {
	script := splitLines(cmp.Or(withoutMarked(content), lefthookHeader))
	call := handOver(hook, `"$@"`)
	if script.String() != lefthookHeader {
		call = sharingInput(hook)
	}
	script.insert(min(1, len(script.text)), 0, call)
	if strings.HasSuffix(hook, "-msg") {
		// Some releases of lefthook split the message file's path at its spaces.
		script.insert(1, 0, `while [ $# -gt 1 ] && [ ! -f "$1" ]; do file="$1 $2"; shift 2; set -- "$file" "$@"; done`)
	}
	return script.String()
}

func withoutMarked(content string) string {
	script := splitLines(content)
	script.text = slices.DeleteFunc(script.text, isMarked)
	return script.String()
}

func (l lefthook) leave(edit *editor, hook string) error {
	script := l.script(hook)
	if rest := withoutMarked(peek(script)); !slices.Contains([]string{"", strings.TrimSpace(lefthookHeader)}, strings.TrimSpace(rest)) {
		edit.note("the lines that you added to %s stay there, and lefthook still runs them", edit.site.show(script))
		return edit.write(script, rest, 0o755)
	}
	config, err := readLines(l.config)
	if err != nil {
		return err
	}
	for i, line := range config.text {
		name, _, _ := strings.Cut(line, ":")
		if indentOf(line) == config.document().indent && strings.Trim(name, `"' `) == hook {
			config.removeMarked(block{start: i, end: config.under(i).end})
			break
		}
	}
	if err := edit.write(l.config, config.String(), 0o644); err != nil {
		return err
	}
	if !isMarked(peek(script)) || listsOurScript(config.String(), hook) {
		return nil
	}
	if err := edit.remove(script); err != nil {
		return err
	}
	// These two go only if they are empty.
	_ = os.Remove(filepath.Dir(script))
	_ = os.Remove(filepath.Dir(filepath.Dir(script)))
	return nil
}
