package ui

import (
	"fmt"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"gitpf/internal/text"
)

// A pipe is taken for a screen of this size, and no terminal for a lower one.
const (
	usualColumns  = 100
	usualRows     = 35
	fewestColumns = 60
	symbolColumns = 2
)

// hanging sets a line's further rows in, so that none can pass for a line of ours.
const hanging = "      "

func (s stream) size() (columns, rows int) {
	if file, isFile := s.Writer.(*os.File); isFile && s.terminal {
		if columns, rows, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return max(columns, fewestColumns), max(rows-1, usualRows)
		}
	}
	return usualColumns, usualRows
}

// room is how much a screen gives to each of its parts.
type room struct {
	// items is per list, textRows per text, and codeLines for a whole diff.
	items, textRows, codeLines int
	// spaced puts an empty line before each heading.
	spaced bool
	// whole cuts nothing.
	whole bool
}

// screen is a draft that can be measured before it is printed.
type screen struct {
	room
	columns int
	lines   []screenLine
	// cut means that something was left out.
	cut bool
}

type screenLine struct {
	symbol  Symbol
	heading bool
	rows    []string
}

// fitted returns the roomiest draft that leaves some rows of the screen free, or else the tightest.
func (p *Printer) fitted(free int, whole bool, draw func(*screen)) (s *screen) {
	columns, rows := p.out.size()
	for _, r := range []room{
		{items: 24, textRows: 6, codeLines: 60, spaced: true, whole: whole},
		{items: 8, textRows: 3, codeLines: 24, spaced: true},
		{items: 8, textRows: 3, codeLines: 24},
		{items: 6, textRows: 2, codeLines: 16},
		{items: 4, textRows: 2, codeLines: 12},
		{items: 4, textRows: 1, codeLines: 10},
		{items: 3, textRows: 1, codeLines: 8},
		{items: 2, textRows: 1, codeLines: 6},
		{items: 1, textRows: 1, codeLines: 4},
	} {
		s = &screen{room: r, columns: columns}
		if draw(s); whole || s.height()+free <= rows {
			break
		}
	}
	return s
}

func (s *screen) height() (rows int) {
	for _, line := range s.lines {
		rows += len(line.rows)
	}
	return rows
}

// add appends a line of at most limit rows, or of any number if that is 0.
func (s *screen) add(symbol Symbol, limit int, text string) {
	width := s.columns - len(hanging)
	if limit > 0 && !s.whole {
		// Some bytes a column are plenty, and a text may have a megabyte.
		if most := 16 * limit * width; len(text) > most {
			text, s.cut = strings.ToValidUTF8(text[:most], "")+"…", true
		}
	}
	text = strings.ReplaceAll(oneLine(text), "\t", "    ")
	rows := []string{text}
	if uniseg.StringWidth(text)+symbolColumns > s.columns {
		rows = wrap(text, width-1)
	}
	if limit > 0 && !s.whole && len(rows) > limit {
		rows, s.cut = rows[:limit], true
		rows[limit-1] = strings.TrimRight(rows[limit-1], " ") + "…"
	}
	s.lines = append(s.lines, screenLine{symbol: symbol, rows: rows})
}

// text adds a line that may be cut.
func (s *screen) text(symbol Symbol, format string, args ...any) {
	s.add(symbol, s.textRows, fmt.Sprintf(format, args...))
}

// uncut adds a line that is shown whole.
func (s *screen) uncut(symbol Symbol, format string, args ...any) {
	s.add(symbol, 0, fmt.Sprintf(format, args...))
}

func (s *screen) gap() {
	if s.spaced {
		s.uncut("", "")
	}
}

func (s *screen) heading(format string, args ...any) {
	s.gap()
	s.uncut("", format, args...)
	s.lines[len(s.lines)-1].heading = true
}

// fit returns how many of count items to show. One more than there is room for takes the row that would count it.
func (s *screen) fit(count, room int) int {
	if s.whole || count <= room+1 {
		return count
	}
	s.cut = true
	return room
}

func (s *screen) more(count int, what string) {
	if count > 0 {
		s.uncut("", "  … %d more %s", count, what)
	}
}

// list adds as many items as there is room for, and counts the rest.
func list[T any](s *screen, items []T, room int, what string, add func(T)) {
	shown := s.fit(len(items), room)
	for _, item := range items[:shown] {
		add(item)
	}
	s.more(len(items)-shown, what)
}

// names adds a line with as many whole names as fit, and counts the rest.
func (s *screen) names(symbol Symbol, label string, names []string) {
	if len(names) == 0 {
		return
	}
	left, shown := s.textRows*(s.columns-2*len(hanging))-len(label)-len(" and 1000 more"), 0
	for _, name := range names {
		if left -= len(name) + len(", "); left < 0 && shown > 0 && !s.whole {
			s.cut = true
			break
		}
		shown++
	}
	s.add(symbol, s.textRows+1, label+": "+text.FirstFew(names, shown))
}

// screen prints a draft. In a pipe a line stays one line, for grep.
func (p *Printer) screen(s *screen) {
	for _, line := range s.lines {
		rows := line.rows
		if !p.out.terminal {
			rows = []string{strings.Join(rows, "")}
		}
		switch {
		case line.heading:
			p.Heading(rows[0])
		case line.symbol != "":
			p.Mark(line.symbol, "%s", rows[0])
		default:
			p.Line("%s", rows[0])
		}
		for _, row := range rows[1:] {
			p.Line("%s%s", hanging, row)
		}
	}
}
