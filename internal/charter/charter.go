// Package charter reads the documents with which a project begins: its brief, its research and its roadmap.
package charter

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
)

//go:embed templates
var templates embed.FS

// Template gives the form for the document with that file name.
func Template(name string) ([]byte, error) { return templates.ReadFile("templates/" + name) }

// Document is a file's path and its text, with line feeds for line ends.
type Document struct{ Path, Text string }

// Fault is something in a document that must be mended.
type Fault struct {
	Path   string
	Line   int
	Reason string
}

func (f Fault) String() string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Reason) }

// page is a document that is being read.
type page struct {
	path   string
	lines  []peers.Line
	faults []Fault
}

var (
	// A comment that is inside code is text, so code is matched too.
	comment      = lazy.Regexp("(?s)```.*?```|`[^`\n]*`|<!--.*?-->")
	codeSpan     = lazy.Regexp("`[^`]*`")
	placeholder  = lazy.Regexp(`\{\{.*?\}\}|(?:^|:)[-*+#\s]*(?:TODO|TBD|\.\.\.|…)\.?\s*$`)
	listItem     = lazy.Regexp(`^\s*(?:\d+[.)]|[-*+•])\s+(?:\[.\]\s+)?(\S.*)`)
	closingMarks = lazy.Regexp(`\s#+$`)
	underline    = lazy.Regexp(`^(?:={3,}|-{3,})\s*$`)
)

// open drops the comments and keeps the lines' numbers. It finds what is left of a template.
func open(document Document) *page {
	text := comment.ReplaceAllStringFunc(strings.ReplaceAll(document.Text, "\u00a0", " "), func(found string) string {
		if found[0] == '`' {
			return found
		}
		return strings.Repeat("\n", strings.Count(found, "\n"))
	})
	p := &page{path: document.Path, lines: peers.Lines(text)}
	for i, line := range p.lines {
		if strings.ContainsRune(line.Text, '\ufffd') {
			p.fault(line.Number, "this line is not UTF-8: save the file as UTF-8")
		}
		if line.Code {
			continue
		}
		if left := placeholder.FindString(codeSpan.ReplaceAllString(line.Text, "code")); left != "" {
			p.fault(line.Number, "%.70q is still to be filled in", strings.TrimLeft(left, ":-*+# \t"))
		}
		// A lone line of text over a rule is a heading.
		if underline.MatchString(line.Text) && i > 0 && (i == 1 || isBlank(p.lines[i-2])) {
			if above := &p.lines[i-1]; above.Level == 0 && !isBlank(*above) && !listItem.MatchString(above.Text) {
				above.Level, above.Title = 1+strings.Count(line.Text[:1], "-"), strings.TrimSpace(above.Text)
			}
		}
	}
	return p
}

func (p *page) fault(line int, format string, args ...any) {
	p.faults = append(p.faults, Fault{p.path, line, fmt.Sprintf(format, args...)})
}

// found lists the faults from the top down.
func (p *page) found() []Fault {
	slices.SortStableFunc(p.faults, func(a, b Fault) int { return a.Line - b.Line })
	return p.faults
}

func isBlank(line peers.Line) bool {
	return strings.TrimSpace(line.Text) == "" || !line.Code && underline.MatchString(line.Text)
}

// plain takes emphasis and brackets off the ends of a word.
func plain(text string) string { return strings.Trim(text, "*_`[] \t") }

// titleOf leaves out a heading's emphasis and closing marks. The # of C# is none.
func titleOf(heading peers.Line) string {
	return strings.TrimSpace(closingMarks.ReplaceAllString(strings.ReplaceAll(heading.Title, "**", ""), ""))
}

// section gives the lines under a heading that starts with the name. It must be there, and say something.
func (p *page) section(name string) []peers.Line {
	at := slices.IndexFunc(p.lines, func(line peers.Line) bool {
		title := strings.TrimLeft(strings.ReplaceAll(line.Title, "-", " "), "0123456789.)*_ ")
		return line.Level > 0 && strings.HasPrefix(strings.ToLower(title), strings.ToLower(name))
	})
	if at < 0 {
		p.fault(1, "the section \"## %s\" is missing", name)
		return nil
	}
	lines := peers.Section(p.lines, at)
	if !slices.ContainsFunc(lines, func(line peers.Line) bool { return line.Level == 0 && !isBlank(line) }) {
		p.fault(lines[0].Number, "the section %q is empty", name)
		return nil
	}
	return lines
}
