package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gitpf/internal/text"
)

// document is a JSON file that is edited without touching its comments or layout.
// Removing what was appended gives the same bytes back.
type document struct {
	value hujson.Value
	// root is nil unless the value is an object.
	root                  *hujson.Object
	source                []byte
	mark, lineEnd, indent string
}

const whitespace = " \t\r\n"

func parseDocument(data []byte) (*document, error) {
	doc := &document{source: text.UTF8(data), mark: text.Mark(data), lineEnd: text.LineEnd(data), indent: "  "}
	if bytes.Count(doc.source, []byte("{"))+bytes.Count(doc.source, []byte("[")) > text.MaxBrackets {
		return nil, fmt.Errorf("it has more than %d opening brackets", text.MaxBrackets)
	}
	// The parser wants a line end after a closing comment; text takes it off again.
	value, err := hujson.Parse(append(slices.Clone(doc.source), '\n'))
	if err != nil {
		return nil, err
	}
	doc.value = value
	doc.root, _ = value.Value.(*hujson.Object)
	if doc.root != nil && len(doc.root.Members) > 0 {
		lead := doc.root.Members[0].Name.BeforeExtra
		if at := bytes.LastIndexByte(lead, '\n'); at >= 0 && isBlank(lead[at:]) {
			doc.indent = string(lead[at+1:])
		}
	}
	return doc, nil
}

func (d *document) text() []byte {
	return []byte(d.mark + strings.TrimSuffix(d.value.String(), "\n"))
}

func (d *document) newLine(depth int) hujson.Extra {
	return hujson.Extra(d.lineEnd + strings.Repeat(d.indent, depth))
}

func isBlank(data []byte) bool { return len(bytes.Trim(text.UTF8(data), whitespace)) == 0 }

// isLeftover tells an emptied container that an install made from one that was there before.
// An install moves no closing bracket, so a {} or [] still closes without a line end.
func isLeftover(length int, closing hujson.Extra) bool {
	return length == 0 && isBlank(closing) && bytes.Contains(closing, []byte("\n"))
}

// memberIndex finds the last member of a name, which is the one that hosts read, or returns -1.
func memberIndex(object *hujson.Object, name string) int {
	if object == nil {
		return -1
	}
	for at, m := range slices.Backward(object.Members) {
		if key, _ := m.Name.Value.(hujson.Literal); key.String() == name {
			return at
		}
	}
	return -1
}

func member(object *hujson.Object, name string) *hujson.Value {
	if at := memberIndex(object, name); at >= 0 {
		return &object.Members[at].Value
	}
	return nil
}

// memberAs is nil for a member that is absent or of another kind.
func memberAs[T hujson.ValueTrimmed](object *hujson.Object, name string) (value T) {
	if found := member(object, name); found != nil {
		value, _ = found.Value.(T)
	}
	return value
}

// ensure returns a member, which it appends if it is absent.
func (d *document) ensure(object *hujson.Object, depth int, name string, absent hujson.ValueTrimmed) *hujson.Value {
	if member(object, name) == nil {
		object.Members = append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{Value: hujson.String(name)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: absent},
		})
		gapsOfObject(object).layOutLast(d.newLine(depth))
	}
	return member(object, name)
}

func appendElement[T hook | group](d *document, list *hujson.Array, depth int, element T) error {
	text, err := json.MarshalIndent(element, strings.Repeat(d.indent, depth), d.indent)
	if err != nil {
		return err
	}
	value, err := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(d.lineEnd)))
	if err != nil {
		return err
	}
	list.Elements = append(list.Elements, value)
	gapsOfList(list).layOutLast(d.newLine(depth))
	return nil
}

func removeMember(object *hujson.Object, at int) {
	gapsOfObject(object).vacate(at)
	object.Members = slices.Delete(object.Members, at, at+1)
}

func removeElement(list *hujson.Array, at int) {
	gapsOfList(list).vacate(at)
	list.Elements = slices.Delete(list.Elements, at, at+1)
}

// gaps are the spaces and comments around a container's items. One more precedes the closing
// bracket, and is the last of before. A last after that is not nil means a trailing comma.
type gaps struct{ before, after []*hujson.Extra }

func gapsOfObject(object *hujson.Object) (g gaps) {
	for i := range object.Members {
		g.before = append(g.before, &object.Members[i].Name.BeforeExtra)
		g.after = append(g.after, &object.Members[i].Value.AfterExtra)
	}
	g.before = append(g.before, &object.AfterExtra)
	return g
}

func gapsOfList(list *hujson.Array) (g gaps) {
	for i := range list.Elements {
		g.before = append(g.before, &list.Elements[i].BeforeExtra)
		g.after = append(g.after, &list.Elements[i].AfterExtra)
	}
	g.before = append(g.before, &list.AfterExtra)
	return g
}

// layOutLast puts a new last item on its own line, below the comments that closed the container.
func (g gaps) layOutLast(newLine hujson.Extra) {
	last := len(g.after) - 1
	closing := g.before[last+1]
	comments := bytes.TrimRight(*closing, whitespace)
	*g.before[last], *closing = slices.Concat(comments, []byte(newLine)), (*closing)[len(comments):]
	if last > 0 && *g.after[last-1] != nil {
		*g.after[last] = hujson.Extra{}
	}
}

// vacate hands the comments around an item to what follows it.
func (g gaps) vacate(at int) {
	next := g.before[at+1]
	comments := bytes.TrimRight(slices.Concat(*g.before[at], *g.after[at]), whitespace)
	endsInLineComment := !hujson.Extra(comments).IsValid()
	if endsInLineComment && !bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) {
		comments = append(comments, '\n')
	}
	*next = slices.Concat(comments, []byte(*next))
	if at == 0 || at < len(g.after)-1 {
		return
	}
	switch previous := g.after[at-1]; {
	case *g.after[at] == nil:
		*next, *previous = slices.Concat(*previous, *next), nil
	case *previous == nil:
		*previous = hujson.Extra{}
	}
}
