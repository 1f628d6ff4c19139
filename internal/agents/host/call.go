package host

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/internal/tool"
)

// dialect names the arguments of one host's tools. Of several names, the first present counts.
type dialect struct {
	path, content         []string
	old, new, all, folder string
	patch                 string
}

// arguments is a tool's input. It is no struct because encoding/json would take
// "Command" for "command", and so could read another call than the host runs.
type arguments struct {
	values map[string]json.RawMessage
	wrong  bool
}

func readArguments(input json.RawMessage) *arguments {
	args := &arguments{}
	args.wrong = json.Unmarshal(input, &args.values) != nil
	return args
}

// optional is nil for an argument that is absent, null or of the wrong type.
func optional[T any](args *arguments, names ...string) *T {
	for _, name := range names {
		var value *T
		if raw, present := args.values[name]; present && json.Unmarshal(raw, &value) != nil {
			args.wrong = true
			return nil
		}
		if value != nil {
			return value
		}
	}
	return nil
}

func (args *arguments) required(names ...string) string {
	if text := optional[string](args, names...); text != nil && *text != "" {
		return *text
	}
	args.wrong = true
	return ""
}

// call keeps whatever it could read of an input of the wrong shape, for the guards.
func (d dialect) call(name, id, dir string, input json.RawMessage) tool.Call {
	call := tool.Call{Tool: tool.Named(name), ID: id, Dir: dir}
	args := readArguments(input)
	switch strings.ToLower(name) {
	case "bash", "shell", "run_shell_command", "powershell":
		call.Command = args.required("command")
		if d.folder != "" {
			call.Dir = within(dir, optional[string](args, d.folder))
		}
		if lifts := optional[bool](args, "dangerouslyDisableSandbox"); lifts != nil {
			call.Unsandboxed = *lifts
		}
	case "write", "write_file", "edit", "multiedit", "replace", "strreplace":
		call.Tool, call.Edits = tool.Write, named(d.edit(strings.ToLower(name), args))
	case "notebookedit":
		call.Edits = named(tool.Edit{Path: args.required("notebook_path")})
	case "delete":
		call.Edits = named(tool.Edit{Path: args.required(d.path...), Removes: true})
	case "apply_patch", "patch":
		edits, whole := readPatch(args.required(d.patch))
		call.Tool, call.Edits, args.wrong = tool.Write, edits, args.wrong || !whole
	case "read", "read_file":
		if path := args.required(d.path...); path != "" {
			call.Paths = []string{path}
		}
	case "webfetch":
		if url := args.required("url"); url != "" {
			call.URLs = []string{url}
		}
	case "web_fetch":
		call.URLs = promptedURLs(args)
	default:
		if call.Command = commandIn(args); call.Command != "" {
			call.Dir = within(dir, optional[string](args, "workdir", "cwd"))
		}
		// Claude Code holds a monitor's command to the rules for Bash.
		if name == "Monitor" && call.Command != "" {
			call.Tool = tool.Bash
		}
		args.wrong = name == ""
	}
	absolute, err := filepath.Abs(call.Dir)
	call.Dir, call.Unread = absolute, args.wrong || err != nil
	return call
}

// commandIn knows a tool that runs a shell by its input, whatever its name: a command line,
// the words of one, or what is typed into a running shell.
func commandIn(args *arguments) string {
	for _, name := range []string{"command", "cmd", "chars"} {
		if line := optional[string](args, name); line != nil {
			return *line
		}
		if words := optional[[]string](args, name); words != nil {
			for i, word := range *words {
				(*words)[i] = cmp.Or(refusal.ShellWord(word), "''")
			}
			return strings.Join(*words, " ")
		}
	}
	return ""
}

func within(dir string, folder *string) string {
	switch {
	case folder == nil:
		return dir
	case filepath.IsAbs(*folder):
		return *folder
	}
	return filepath.Join(dir, *folder)
}

func named(edit tool.Edit) []tool.Edit {
	if edit.Path == "" {
		return nil
	}
	return []tool.Edit{edit}
}

func (d dialect) edit(name string, args *arguments) tool.Edit {
	edit := tool.Edit{Path: args.required(d.path...)}
	if strings.HasPrefix(name, "write") {
		edit.Content = optional[string](args, d.content...)
	}
	// Cursor calls its edits Write too.
	if edit.Content == nil {
		edit.Replacements = d.replacements(args)
		args.wrong = args.wrong || len(edit.Replacements) == 0
	}
	return edit
}

// replacements is nil unless all can be read, since some of them would give a wrong result.
func (d dialect) replacements(args *arguments) []tool.Replacement {
	var sources []*arguments
	if edits := optional[[]json.RawMessage](args, "edits"); edits != nil {
		for _, edit := range *edits {
			sources = append(sources, readArguments(edit))
		}
	}
	if _, present := args.values[d.old]; present {
		sources = append(sources, args)
	}
	var replacements []tool.Replacement
	for _, source := range sources {
		before, after, all := optional[string](source, d.old), optional[string](source, d.new), optional[bool](source, d.all)
		if before == nil || after == nil || source.wrong {
			return nil
		}
		replacements = append(replacements, tool.Replacement{Old: *before, New: *after, All: all != nil && *all})
	}
	return replacements
}
