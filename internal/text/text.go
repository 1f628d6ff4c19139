// Package text reads files as people save them, turns their bytes into text, and words lists.
package text

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode gives the text of a file as UTF8 does, with a line feed for each line end.
func Decode(data []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(string(UTF8(data)), "\r\n", "\n"), "\r", "\n")
}

// UTF8 drops a byte order mark, and converts the UTF-16 that one announces.
// All other bytes stay as they are, so a file that is written back loses none.
func UTF8(data []byte) []byte {
	// What the decoder cannot convert it replaces: it never fails.
	decoded, _, _ := transform.Bytes(decoder(), data)
	return decoded
}

// NewReader is UTF8 for a stream.
func NewReader(source io.Reader) io.Reader { return transform.NewReader(source, decoder()) }

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Mark is the byte order mark with which a file is written back. A file in UTF-16
// has none: it is written as plain UTF-8, which git and every other program can read.
func Mark(original []byte) string {
	if mark := "\ufeff"; bytes.HasPrefix(original, []byte(mark)) {
		return mark
	}
	return ""
}

// LineEnd is the line end with which lines are added to a file.
func LineEnd(original []byte) string {
	if bytes.Contains(UTF8(original), []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
