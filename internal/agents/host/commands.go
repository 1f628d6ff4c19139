package host

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/text"
)

// commands is how a host keeps what a user calls by name, such as /pf-dev.
type commands struct {
	// path has a * for the role.
	path string
	// template takes the role, the description and the prompt.
	template string
	comment  string
	// call is how a user runs the one for dev.
	call string
}

func markdownCommands(dir string) commands {
	return commands{dir + "/pf-*.md", "---\ndescription: %[2]s\n---\n\n%[3]s\n\n$ARGUMENTS\n\n", "<!-- %s -->\n", "/pf-dev"}
}

func skills(dir, call string) commands {
	return commands{dir + "/pf-*/SKILL.md", "---\nname: pf-%[1]s\ndescription: %[2]s. Use only when asked for pf-%[1]s.\n---\n\n%[3]s\n\n", "<!-- %s -->\n", call}
}

func tomlCommands(dir string) commands {
	return commands{dir + "/pf-*.toml", "description = \"%[2]s\"\nprompt = \"%[3]s\\n\\n{{args}}\"\n", "# %s\n", "/pf-dev"}
}

// commandName is what every host takes as a name, and what needs no quotes in any of their formats.
var commandName = lazy.Regexp(`^[a-z0-9]+(-[a-z0-9]+)*$`)

const maxCommandName = 64 - len("pf-")

func (c commands) text(role string) string {
	return c.sealed(fmt.Sprintf(c.template, role, "Work as the "+role+" role of git pf",
		"Run `git pf prime "+role+"` now, and do as it says. It prints your role, the story, and how to hand off."))
}

// sealed ends a text with its checksum, by which an edited file is told from ours.
func (c commands) sealed(body string) string {
	return body + fmt.Sprintf(c.comment, fmt.Sprintf("Written by git pf agent install. %08x", crc32.ChecksumIEEE([]byte(body))))
}

// ours returns the text of a file that is as we wrote it.
func (c commands) ours(tree fs.FS, name string) (string, bool) {
	if info, err := fs.Lstat(tree, name); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	data, err := text.Read(tree, name, maxFile)
	written := text.Decode(data)
	body := written[:strings.LastIndex(strings.TrimSuffix(written, "\n"), "\n")+1]
	return written, err == nil && c.sealed(body) == written
}

// CommandsDir is the folder of the host's commands.
func (h Host) CommandsDir() string {
	dir, _, _ := strings.Cut(h.commands.path, "/pf-*")
	return dir
}

// Call is how a user of the host starts the role dev.
func (h Host) Call() string { return h.commands.call }

// SetCommands leaves the host with a command of ours for each role, and for no other.
// A file that the user wrote or edited stays as it is.
func (h Host) SetCommands(root string, roles []string) (Change, error) {
	change, tree := Change{Files: []string{}}, os.DirFS(root)
	wanted := map[string]string{}
	present, _ := fs.Glob(tree, h.commands.path) // It fails only on a bad pattern.
	for _, name := range present {
		wanted[name] = ""
	}
	for _, role := range roles {
		if len(role) > maxCommandName || !commandName.MatchString(role) {
			change.Notes = append(change.Notes, fmt.Sprintf("the role %.70q gets no command: name it with up to %d of a-z, 0-9 and '-'", role, maxCommandName))
			continue
		}
		wanted[strings.Replace(h.commands.path, "*", role, 1)] = h.commands.text(role)
	}
	return h.commands.set(root, wanted, change)
}

// set gives each file its wanted text, and removes those that have none.
func (c commands) set(root string, wanted map[string]string, change Change) (Change, error) {
	tree := os.DirFS(root)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		text, ours := c.ours(tree, name)
		if _, err := fs.Lstat(tree, name); err == nil && !ours {
			if wanted[name] != "" {
				change.Notes = append(change.Notes, name+" is your own and stays; remove it and install again to get git pf's")
			}
			continue
		}
		if text == wanted[name] {
			continue
		}
		if _, err := rewrite(root, name, func([]byte) ([]byte, error) { return []byte(wanted[name]), nil }); err != nil {
			return change, err
		}
		change.Files = append(change.Files, name)
	}
	return change, nil
}
