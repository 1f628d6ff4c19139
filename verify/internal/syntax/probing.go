package syntax

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf16"
)

// Probing is how a language logs the lines that run, and has a function give a wrong answer.
// What it adds must build wherever the file did, and should move no line.
type Probing struct {
	// Probe logs the hook's id when a node runs. It is false of a node that is no statement or lambda's expression.
	Probe func(n *Node, h Hook) (Patch, bool)
	// Spares tells code in which nothing may be added.
	Spares Sign[*Node]
	// Leaves tells a file that can take no probes, unlike the others of its language.
	Leaves Sign[*File]
	// KnockOut gives a function its switch, or nothing where that is not safe. It may be left out.
	KnockOut func(f *Function, h Hook) []Patch
	// Runtime adds to a file what its probes and switches call.
	Runtime func(f *File, r Runtime) []Patch
}

// TakesProbes goes by the file's path alone.
func (f *File) TakesProbes() bool {
	return f.Language.Probing.Probe != nil && !f.Language.Probing.Leaves.Of(f)
}

// Hook is one probe or switch. Name starts the names that the file's Runtime declares.
type Hook struct {
	Name string
	ID   int
}

// fill puts the name for $N and the id for $I.
func (h Hook) fill(template string) string {
	return strings.ReplaceAll(strings.ReplaceAll(template, "$N", h.Name), "$I", fmt.Sprint(h.ID))
}

// Runtime is what one file's added code has to know. That code appends a line to the Log with a probe's id
// when it first runs, and one with WrongAnswer when it gives one. Switch holds the armed function's id.
// A failure to read or write is passed over.
type Runtime struct {
	// Name is unlike that of any other file.
	Name        string
	Log, Switch string
	// The file's probes have the ids from First on.
	First, Count int
}

// WrongAnswer is logged as a probe's id is.
const WrongAnswer = -1

// fill completes a template, in which paths become string literals.
func (r Runtime) fill(template string, quote func(string) string) string {
	return strings.NewReplacer("$N", r.Name, "$LOG", quote(r.Log), "$SWITCH", quote(r.Switch), "$FIRST", fmt.Sprint(r.First),
		"$COUNT", fmt.Sprint(r.Count), "$WRONG", fmt.Sprint(WrongAnswer), "$TEXT", `"knocked out"`).Replace(template)
}

// quoteUTF16 writes a string literal in ASCII, which reads the same in every encoding.
func quoteUTF16(text string) string {
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit < ' ' || unit > '~':
			quoted.WriteString(strings.NewReplacer(`\u000a`, `\n`, `\u000d`, `\r`).Replace(fmt.Sprintf(`\u%04x`, unit)))
		case unit == '"' || unit == '\\':
			quoted.WriteString(`\` + string(rune(unit)))
		default:
			quoted.WriteRune(rune(unit))
		}
	}
	return `"` + quoted.String() + `"`
}

// quoteBytes writes a string literal in ASCII, on one line, for Ruby or PHP. Nothing in it is interpolated.
func quoteBytes(text string) string {
	var quoted strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\#$`, b) >= 0 {
			fmt.Fprintf(&quoted, `\x%02x`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

func oneLine(source string) string { return strings.Join(strings.Fields(source), " ") }

// own lists the nodes of a function's body that match, but for those of the functions in it.
func (f *Function) own(matches func(*Node) bool) (found []*Node) {
	f.Body.Walk(func(n *Node) bool {
		if matches(n) {
			found = append(found, n)
		}
		return !n.Is(FunctionRole, Lambda) && n.Kind() != "async_block"
	})
	return found
}

// results lists the expressions that a function's return statements give.
func (f *Function) results() (values []*Node) {
	for _, statement := range f.own(func(n *Node) bool { return n.Is(Return) }) {
		values = append(values, statement.Children()...)
	}
	return values
}

// givesValue is false of a function that returns nothing, or only null.
func (f *Function) givesValue() bool {
	return slices.ContainsFunc(f.results(), func(value *Node) bool { return !value.Is(Null) })
}

// hasToken reports whether a keyword or a sign stands right in the node.
func (n *Node) hasToken(token string) bool {
	for child := range n.AllChildren() {
		if !child.Named && child.Text() == token {
			return true
		}
	}
	return false
}

// tokenBefore returns the word or sign that precedes the node, or nil.
func (n *Node) tokenBefore() *Node {
	for i := n.index - 1; i > 0; i-- {
		if before := &n.File.nodes[i]; before.size == 1 && !before.Is(Comment) && before.End > before.Start {
			return before
		}
	}
	return nil
}

// isBranch tells the statement that an if or a loop holds without braces.
func (n *Node) isBranch() bool {
	field := n.FieldName()
	return n.Parent.Kind() == "else_clause" || n.Parent.Is(If, Loop) && (field == "body" || field == "consequence" || field == "alternative")
}

// Beside joins names to the file's folder.
func (f *File) Beside(names ...string) string {
	return path.Join(path.Dir(f.Path), path.Join(names...))
}

// Above joins each name to the file's folder, and to every folder above it: any may be where a search starts.
func (f *File) Above(names ...string) (paths []string) {
	for dir := path.Dir(f.Path); ; dir = path.Dir(dir) {
		for _, name := range names {
			paths = append(paths, path.Join(dir, name))
		}
		if dir == path.Dir(dir) {
			return paths
		}
	}
}
