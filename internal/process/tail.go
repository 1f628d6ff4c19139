package process

import "strings"

// Tail keeps the end of a text. As a writer it keeps the last 128 KB.
type Tail []byte

// Add appends text, keeps the last limit bytes, and reports whether that cut any off.
func (t *Tail) Add(text string, limit int) (cut bool) {
	*t = append(*t, text...)
	over := max(0, len(*t)-limit)
	*t = (*t)[over:]
	return over > 0
}

func (t *Tail) Write(data []byte) (int, error) {
	t.Add(string(data), 128<<10)
	return len(data), nil
}

// String leaves out the space at either end, and a character that the cut split.
func (t *Tail) String() string { return strings.TrimSpace(strings.ToValidUTF8(string(*t), "")) }
