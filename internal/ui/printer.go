// Package ui is the one printer: every line that git pf writes to a terminal or
// a pipe passes through it, and is made harmless on the way.
package ui

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"gitpf/internal/refusal"
)

// Symbol marks a line.
type Symbol string

// The symbols, each with one meaning.
const (
	Done       Symbol = "✓"
	Failed     Symbol = "✗"
	InProgress Symbol = "◆"
	Pending    Symbol = "○"
	Automatic  Symbol = "⚡"
	Warning    Symbol = "⚠"
)

const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

func (s Symbol) colour() string {
	switch s {
	case Done:
		return green
	case Failed:
		return red
	case Warning, Automatic:
		return yellow
	case InProgress:
		return cyan
	}
	return faint
}

// stream is stdout or stderr.
type stream struct {
	io.Writer
	terminal bool
}

func newStream(w io.Writer) stream {
	file, isFile := w.(*os.File)
	return stream{Writer: w, terminal: isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (s stream) paint(style, text string) string {
	if !s.terminal || os.Getenv("NO_COLOR") != "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (s stream) marked(symbol Symbol, text string) {
	fmt.Fprintln(s, s.paint(symbol.colour(), string(symbol)), oneLine(text))
}

// Printer writes results to stdout, and warnings, progress and refusals to stderr.
type Printer struct {
	out, err stream
	warned   map[string]bool
	progress progress
}

// New returns a printer on two streams.
func New(stdout, stderr io.Writer) *Printer {
	return &Printer{out: newStream(stdout), err: newStream(stderr), warned: map[string]bool{}}
}

// OnTerminal reports whether stdout is a terminal.
func (p *Printer) OnTerminal() bool { return p.out.terminal }

// Clean keeps text from steering a terminal: control characters and those that
// reverse the writing direction are shown as U+FFFD. Line feeds and tabs stay.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if steers(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func steers(r rune) bool {
	overrides := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	return overrides || unicode.IsControl(r) && r != '\n' && r != '\t'
}

func oneLine(text string) string {
	return strings.ReplaceAll(Clean(text), "\n", " ")
}

// Mark prints one line behind a symbol.
func (p *Printer) Mark(symbol Symbol, format string, args ...any) {
	p.out.marked(symbol, fmt.Sprintf(format, args...))
}

// Line prints one plain line.
func (p *Printer) Line(format string, args ...any) {
	fmt.Fprintln(p.out, oneLine(fmt.Sprintf(format, args...)))
}

// Heading prints one line that stands out.
func (p *Printer) Heading(text string) {
	fmt.Fprintln(p.out, p.out.paint(bold, oneLine(text)))
}

// Text prints a document as it is.
func (p *Printer) Text(text string) {
	fmt.Fprint(p.out, Clean(text))
}

// Verbatim prints a file byte for byte, except to a terminal.
func (p *Printer) Verbatim(data []byte) error {
	if p.out.terminal {
		data = []byte(Clean(string(data)))
	}
	_, err := p.out.Write(data)
	return err
}

// Row is a line of a table. Its symbol may be empty.
type Row struct {
	Symbol Symbol
	Cells  []string
}

// Table prints rows with their columns aligned.
func (p *Printer) Table(rows []Row) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row.Cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(oneLine(cell)))
		}
	}
	var table strings.Builder
	for _, row := range rows {
		line := "  "
		if row.Symbol != "" {
			line = p.out.paint(row.Symbol.colour(), string(row.Symbol)) + " "
		}
		for i, cell := range row.Cells {
			if cell = oneLine(cell); widths[i] > 0 {
				line += cell + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+2)
			}
		}
		table.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	fmt.Fprint(p.out, table.String())
}

// Checklist prints items on one line, each behind its symbol.
func (p *Printer) Checklist(items []Row) {
	var parts []string
	for _, item := range items {
		parts = append(parts, p.out.paint(item.Symbol.colour(), string(item.Symbol))+" "+oneLine(strings.Join(item.Cells, " ")))
	}
	fmt.Fprintln(p.out, "  "+strings.Join(parts, "  "))
}

// JSON prints a value as one object.
func JSON[T any](p *Printer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if p.out.terminal {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder escapes only the first 32 controls.
	out, rest := bufio.NewWriter(p.out), encoded.Bytes()
	for at := bytes.IndexFunc(rest, steers); at >= 0; at = bytes.IndexFunc(rest, steers) {
		r, size := utf8.DecodeRune(rest[at:])
		fmt.Fprintf(out, `%s\u%04x`, rest[:at], r)
		rest = rest[at+size:]
	}
	_, _ = out.Write(rest) // Flush reports it.
	return out.Flush()
}

// Warn prints a warning, once however often it is raised.
func (p *Printer) Warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !p.warned[text] {
		p.warned[text] = true
		p.err.marked(Warning, text)
	}
}

// Relay passes on what another program printed.
func (p *Printer) Relay(lines []string) {
	for _, line := range lines {
		fmt.Fprintln(p.err, oneLine(withoutColour(line)))
	}
}

// Refusal prints the cause and its remedy: on one line, unless evidence stands between them.
func (p *Printer) Refusal(refused *refusal.Error) {
	if len(refused.Details) == 0 && refused.Fix != "" {
		p.err.marked(Failed, strings.TrimSuffix(refused.Message, ".")+". Fix: "+refused.Fix)
		return
	}
	p.err.marked(Failed, refused.Message)
	for _, line := range refused.Details {
		p.Relay([]string{"  " + line})
	}
	if refused.Fix != "" {
		fmt.Fprintln(p.err, "Fix:", oneLine(refused.Fix))
	}
}

// withoutColour drops the colour codes of other programs, which Clean would make a mess of.
func withoutColour(line string) string {
	parts := strings.Split(line, "\x1b[")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789;"), "m")
	}
	return strings.Join(parts, "")
}

// Done reports on stderr something that a hook did along the way.
func (p *Printer) Done(format string, args ...any) {
	p.err.marked(Automatic, fmt.Sprintf(format, args...))
}

// Ask prints a question on stderr, and leaves the line open for the answer.
func (p *Printer) Ask(question string) {
	fmt.Fprint(p.err, oneLine(question), " ")
}
