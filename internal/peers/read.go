package peers

import (
	"errors"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gitpf/internal/text"
)

var errNotRegular = errors.New("it is not a regular file")

// ReadFile reads a regular file of at most MaxFile bytes. It follows no link at
// the path's end, since what it reads goes into a ledger that may be pushed.
// Its error is an *fs.PathError.
func ReadFile(fsys fs.FS, path string) (File, error) {
	info, err := fs.Lstat(fsys, path)
	switch {
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{}, &fs.PathError{Op: "read", Path: path, Err: errNotRegular}
	}
	data, err := text.Read(fsys, path, MaxFile)
	return File{Path: path, Data: data}, err
}

// Text is a file's text, ready to be parsed.
func Text(data []byte) string { return text.Typed(strings.ToValidUTF8(text.Decode(data), "\ufffd")) }

// notUTF8 is the reason given for a file in a legacy encoding, whose name no file states.
const notUTF8 = "this line is not UTF-8, so some of its characters are replaced: save the file as UTF-8"

// Undecoded gives a leftover for the first line whose characters Text cannot tell, if there is one.
func (f File) Undecoded() []Leftover {
	number := 0
	for line := range strings.Lines(text.Decode(f.Data)) {
		if number++; !utf8.ValidString(line) {
			return []Leftover{{Path: f.Path, Line: number, Reason: notUTF8}}
		}
	}
	return nil
}

// Word gives a keyword, such as a status, in plain lower case and without the marks typed around it.
// Marks of doubt stay: "done?" and "~~done~~" are not done.
func Word(written string) string {
	return strings.TrimFunc(strings.ToLower(norm.NFKC.String(written)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("?~", r)
	})
}
