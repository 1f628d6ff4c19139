// Package role holds what agents are told: their roles, the guides that those
// point to, and the themes and styles that give them a voice. No gate reads any of it.
//
// A files argument is the project's tree from its root, or nil for no project.
package role

import (
	"io/fs"
	"strings"
	"unicode/utf8"

	"gitpf/internal/peers"
)

// Page is one Markdown file.
type Page struct {
	Name string `json:"name"`
	// Summary is the first line of prose.
	Summary string `json:"summary"`
	// Source is "built-in", or the file's path in the project.
	Source string `json:"source"`
	// Text is the page without frontmatter or a final newline.
	Text string `json:"text"`
}

// Role says what an agent does, and how.
type Role = Page

// maxPage bounds what goes into every brief.
const maxPage = 64 << 10

// Names lists the built-in roles.
func Names() []string { return roles.names(nil) }

// Load finds a role. A project's .pf/roles/NAME.md overrides or adds one.
func Load(files fs.FS, name string) (Role, error) { return roles.load(files, name) }

// List lists the roles, a project's own included.
func List(files fs.FS) []Entry { return roles.pages(files) }

// Guide finds a reference that roles point to.
func Guide(files fs.FS, topic string) (Page, error) { return guides.load(files, topic) }

// Guides lists the references.
func Guides(files fs.FS) []Entry { return guides.pages(files) }

// Styles lists the output styles, the plain one first.
func Styles(files fs.FS) []Entry { return plainFirst(styles.pages(files), "The agent's own way.") }

func (s shelf) load(p fs.FS, name string) (Page, error) {
	f, err := s.find(p, name)
	if err != nil {
		return Page{}, err
	}
	return s.page(f)
}

func (s shelf) pages(p fs.FS) []Entry {
	return s.list(p, func(f file) (string, error) {
		page, err := s.page(f)
		return page.Summary, err
	})
}

func (s shelf) page(f file) (Page, error) {
	data, err := s.read(f)
	if err != nil {
		return Page{}, err
	}
	text, err := s.parsePage(f.path, data)
	return Page{Name: f.Name, Summary: summary(text), Source: f.Source, Text: text}, err
}

func (s shelf) parsePage(name string, data []byte) (string, error) {
	if len(data) > maxPage {
		return "", s.bad(name, "the file is over 64 KB").WithFix("shorten it")
	}
	_, text := peers.SplitFront(peers.Text(data))
	if strings.ContainsRune(text, 0) {
		return "", s.bad(name, "the file is not UTF-8 text").WithFix("save it as UTF-8")
	}
	if text == "" {
		return "", s.bad(name, "the file has no text").WithFix("write the %s in it, or remove it", s.kind)
	}
	return text, nil
}

func summary(text string) string {
	const limit = 120
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || strings.ContainsAny(line[:1], "#<") {
			continue
		}
		if utf8.RuneCountInString(line) > limit {
			return string([]rune(line)[:limit]) + "…"
		}
		return line
	}
	return ""
}
