package syntax

import (
	"bytes"
	"cmp"
	"slices"

	"gitpf/internal/text"
)

// Patch puts text around a stretch of a file's Text or, if it Replaces, in its place.
// Of two around the same stretch, the earlier is the outer one.
type Patch struct {
	Start, End    int32
	Before, After string
	Replaces      bool
}

func insertAt(offset int32, added string) Patch {
	return Patch{Start: offset, End: offset, Before: added}
}

// around leaves out a comment that a grammar took for the end of the node.
func around(n *Node, before, after string) Patch {
	return Patch{Start: n.Start, End: n.endOfCode(), Before: before, After: after}
}

func (n *Node) endOfCode() int32 {
	var last *Node
	for child := range n.AllChildren() {
		if !child.Is(Comment) {
			last = child
		}
	}
	if last == nil || n.Is(String) {
		return n.End
	}
	return last.endOfCode()
}

func (f *File) appended(added string) Patch { return insertAt(int32(len(f.Text)), "\n"+added+"\n") }

// Verbatim reads a file whose Text is to be patched: bytes that are no UTF-8 stay as they are.
func Verbatim(path string, data []byte) *File { return NewFile(path, string(text.UTF8(data))) }

// Apply patches the bytes that Verbatim read. Their BOM and line ends are kept.
func Apply(data []byte, patches []Patch) []byte {
	const closing, inserting, opening = 0, 1, 2
	type piece struct {
		at, until    int32
		stage        int
		depth, order int32
		text         string
	}
	var pieces []piece
	for i, p := range patches {
		switch order := int32(i); {
		case p.Start == p.End:
			pieces = append(pieces, piece{p.Start, p.Start, inserting, 0, order, p.Before + p.After})
		case p.Replaces:
			pieces = append(pieces, piece{p.Start, p.End, opening, 0, order, p.Before + p.After})
		default:
			pieces = append(pieces, piece{p.Start, p.Start, opening, -p.End, order, p.Before}, piece{p.End, p.End, closing, -p.Start, -order, p.After})
		}
	}
	slices.SortFunc(pieces, func(a, b piece) int {
		return cmp.Or(cmp.Compare(a.at, b.at), a.stage-b.stage, cmp.Compare(a.depth, b.depth), cmp.Compare(a.order, b.order))
	})
	out, rest, at := []byte(text.Mark(data)), text.UTF8(data), int32(0)
	take := func(until int32) (taken []byte) {
		size := 0
		for ; at < until; at, size = at+1, size+1 {
			if bytes.HasPrefix(rest[size:], []byte("\r\n")) {
				size++
			}
		}
		taken, rest = rest[:size], rest[size:]
		return taken
	}
	for _, p := range pieces {
		out = append(append(out, take(p.at)...), p.text...)
		take(p.until)
	}
	return append(out, rest...)
}
