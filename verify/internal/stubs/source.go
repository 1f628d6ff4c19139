package stubs

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
)

// A body longer than this does something, and is not taken apart.
const longestStub = 6000

// source is one version of a file, with or without a grammar.
type source struct {
	*syntax.File
	functions []*function
	remarks   []remark
	// constants are the values given to names at the top of the file or of a class.
	constants map[string]span
	// bound are the names that the file's markup gives to buttons and forms.
	bound func() map[string]bool
	// all are the file's functions, wanted or not.
	all func() []*function
}

// span is a stretch of a source's text.
type span struct{ start, end int }

// spans are in order, and do not overlap.
type spans []span

// from returns the first that ends after an offset, or an empty one.
func (all spans) from(offset int) span {
	if index := sort.Search(len(all), func(i int) bool { return all[i].end > offset }); index < len(all) {
		return all[index]
	}
	return span{}
}

func (all spans) hold(offset int) bool {
	at := all.from(offset)
	return at.start <= offset && offset < at.end
}

// remark is a comment, or a run of line comments.
type remark struct {
	span
	text string
}

// function is what the rules know of one.
type function struct {
	*source
	whole, body span
	name, owner string
	parameters  []string
	statements  spans
	// header is the declaration up to the body, with its annotations; ownerHeader is that of the class.
	header, ownerHeader string
	doc, ownerDoc       string
	// mount is the start of the call that takes a lambda, such as `router.post("/x",`.
	mount string
	node  *syntax.Node
	// lambda: it has no declaration of its own. property: it is the value of a key or a default.
	lambda, property, attribute bool
	// bareResult: the body is one expression.
	bareResult bool
	tries      bool
	// guarded: it is built only for tests or for some platforms.
	guarded bool
	// served: its language knows it for a route.
	served bool
}

// read finds the functions of a file for which wanted, given the first and last line, is true.
func read(file *syntax.File, wanted func(first, last int) bool) *source {
	s := &source{File: file, constants: map[string]span{}}
	s.bound = sync.OnceValue(func() map[string]bool { return boundHandlers(file) })
	s.all = sync.OnceValue(func() []*function { return read(file, everywhere).functions })
	if s.Has(syntax.Commands) && s.Root() != nil && wanted(1, s.LineCount()) {
		s.addScript()
	}
	s.readTree(wanted)
	return s
}

func (s *source) text(at span) string { return s.Text[at.start:at.end] }

func (s *source) code(at span) tokens {
	code, _ := lex(s.File, s.Text, at.start, at.end)
	return code
}

func (s *source) startsLine(offset int) bool {
	for offset > 0 && (s.Text[offset-1] == ' ' || s.Text[offset-1] == '\t') {
		offset--
	}
	return offset == 0 || s.Text[offset-1] == '\n'
}

// addRemark takes comments in document order.
func (s *source) addRemark(at span) {
	at.end = at.start + len(strings.TrimRight(s.text(at), "\n"))
	if last := len(s.remarks) - 1; last >= 0 && s.remarks[last].end <= at.start && s.startsLine(s.remarks[last].start) {
		if gap := s.Text[s.remarks[last].end:at.start]; strings.TrimSpace(gap) == "" && strings.Count(gap, "\n") == 1 {
			at.start, s.remarks = s.remarks[last].start, s.remarks[:last]
		}
	}
	s.remarks = append(s.remarks, remark{span: at, text: s.text(at)})
}

// prose is the remark on one line, without the comment signs.
func (r remark) prose() string {
	var lines []string
	for line := range strings.Lines(r.text) {
		lines = append(lines, strings.Trim(line, "/*#- \t\n"))
	}
	return strings.TrimSpace(strings.Join(lines, " "))
}

func (s *source) remarkFrom(offset int) int {
	index, _ := slices.BinarySearchFunc(s.remarks, offset, func(r remark, offset int) int { return cmp.Compare(r.start, offset) })
	return index
}

// docBefore returns the comment that ends right above the line of an offset.
func (s *source) docBefore(offset int) string {
	if index := s.remarkFrom(offset) - 1; index >= 0 {
		if r := s.remarks[index]; s.LineAt(r.end-1) == s.LineAt(offset)-1 && s.startsLine(r.start) {
			return r.prose()
		}
	}
	return ""
}

func (f *function) isLong() bool  { return f.body.end-f.body.start > longestStub }
func (f *function) line() int     { return f.LineAt(f.whole.start) }
func (f *function) lastLine() int { return f.LineAt(max(f.whole.start, f.whole.end-1)) }

// comments are those in the body, and one that follows it on its last line.
func (f *function) comments() []remark {
	last := f.remarkFrom(f.whole.end)
	if last < len(f.remarks) && f.LineAt(f.remarks[last].start) == f.lastLine() {
		last++
	}
	return f.remarks[f.remarkFrom(f.whole.start):last]
}

var routePath = lazy.Regexp("[\"'`]([\\w /:{}<>.*-]{1,80})[\"'`]")

// title names the function in a message.
func (f *function) title() string {
	switch found := routePath.FindStringSubmatch(f.mount); {
	case f.attribute:
		return "the " + f.name + " handler"
	case f.name != "" && f.owner != "":
		return f.owner + "." + f.name
	case f.name != "":
		return f.name
	case found != nil && f.isRoute():
		return "the handler of " + found[1]
	}
	return "an unnamed function"
}
