package role

import (
	"embed"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/peers/pennyfarthing"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
)

//go:embed roles guides styles themes
var embedded embed.FS

// BuiltIn is the Source of what comes with git pf.
const BuiltIn = "built-in"

// shelf is one kind of file: those that come with git pf, and a project's own.
type shelf struct {
	kind       string
	extensions []string
	// dirs are the project's folders, in the order in which they win.
	dirs []string
	// lister is the command that lists the shelf.
	lister string
}

var (
	roles  = shelf{"role", []string{".md"}, []string{".pf/roles"}, "git pf role list"}
	guides = shelf{"guide", []string{".md"}, []string{".pf/guides"}, "git pf guide"}
	styles = shelf{"style", []string{".md"}, []string{".pf/styles"}, "git pf style list"}
	themes = shelf{"theme", []string{".yaml", ".yml"}, append([]string{policy.ThemesDir}, pennyfarthing.ThemeDirs()...), "git pf theme list"}
)

// Entry is a role, guide, style or theme in a list.
type Entry struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Source is "built-in", or the file's path in the project.
	Source string `json:"source"`
	// Problem says why the file cannot be used.
	Problem string `json:"problem,omitempty"`
}

type file struct {
	Entry
	tree fs.FS
	path string
}

// Canonical makes plan-checker, plan_checker, "Plan Checker" and /pf-plan-checker one name.
func Canonical(name string) string {
	words := strings.Fields(strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(name)))
	return strings.TrimPrefix(strings.TrimPrefix(strings.Join(words, "-"), "/"), "pf-")
}

// nameOf is empty for a file that is not of this shelf's kind.
func (s shelf) nameOf(base string) string {
	extension := path.Ext(base)
	if !slices.Contains(s.extensions, strings.ToLower(extension)) || strings.HasPrefix(base, ".") || strings.EqualFold(base, "README.md") {
		return ""
	}
	return Canonical(strings.TrimSuffix(base, extension))
}

// files lists the shelf by name. A nil project has none of its own.
func (s shelf) files(p fs.FS) []file {
	var found []file
	add := func(tree fs.FS, dir, source string) {
		// A folder that is absent, or is no folder, holds nothing.
		entries, _ := fs.ReadDir(tree, dir)
		for _, entry := range entries {
			f := file{Entry{Name: s.nameOf(entry.Name()), Source: source}, tree, path.Join(dir, entry.Name())}
			if source == "" {
				f.Source = f.path
			}
			if f.Name != "" {
				found = append(found, f)
			}
		}
	}
	if p != nil {
		for _, dir := range s.dirs {
			add(p, dir, "")
		}
	}
	add(embedded, s.kind+"s", BuiltIn)
	slices.SortStableFunc(found, func(a, b file) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(found, func(a, b file) bool { return a.Name == b.Name })
}

func (s shelf) names(p fs.FS) []string {
	var names []string
	for _, f := range s.files(p) {
		names = append(names, f.Name)
	}
	return names
}

func (s shelf) find(p fs.FS, name string) (file, error) {
	wanted := Canonical(name)
	for _, f := range s.files(p) {
		if f.Name == wanted {
			return f, nil
		}
	}
	return file{}, refusal.New("UNKNOWN_"+strings.ToUpper(s.kind), "there is no %s %.70q; the nearest is %s",
		s.kind, name, policy.Nearest(wanted, s.names(p))).WithFix("%s", s.lister)
}

func (s shelf) read(f file) ([]byte, error) {
	read, err := peers.ReadFile(f.tree, f.path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, s.bad(f.path, cause.Err.Error()).WithFix("make %s a plain file that you can read", f.path)
	}
	return read.Data, err
}

func (s shelf) bad(name, cause string) *refusal.Error {
	return refusal.New("BAD_"+strings.ToUpper(s.kind), "%s: %s", name, cause)
}

// list shows a broken file with its problem, so that it hides no other.
func (s shelf) list(p fs.FS, summary func(file) (string, error)) []Entry {
	var entries []Entry
	for _, f := range s.files(p) {
		var err error
		if f.Summary, err = summary(f); err != nil {
			f.Problem = err.Error()
		}
		entries = append(entries, f.Entry)
	}
	return entries
}
