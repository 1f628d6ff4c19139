package testrun

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"gitpf/internal/lazy"
	"gitpf/internal/text"
)

const maxLog = 32 << 20

var colorCode = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]|\x1b\(B`)

// lineWriter hands over whole lines, without colour or line ends, cut at maxLine.
type lineWriter struct {
	pending []byte
	handle  func(string)
}

func (w *lineWriter) Write(chunk []byte) (int, error) {
	for part := range bytes.Lines(chunk) {
		w.pending = append(w.pending, part[:min(len(part), maxLine-len(w.pending))]...)
		if part[len(part)-1] == '\n' {
			w.flush()
		}
	}
	return len(chunk), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 {
		w.handle(plain(strings.TrimPrefix(strings.TrimRight(string(w.pending), "\r\n"), text.Mark(w.pending))))
		w.pending = w.pending[:0]
	}
}

func plain(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colorCode.ReplaceAllString(text, "")
}

// output takes what the command prints, logs it and shows each line to every reader.
type output struct {
	mutex  sync.Mutex
	lines  lineWriter
	log    io.Writer
	logged int
	tail   tail

	goTest goReader
	cargo  cargoReader
	tap    tapReader
	clues  clues
}

func newOutput(where place) *output {
	o := &output{goTest: goReader{place: where}, cargo: cargoReader{place: where}, tap: tapReader{place: where}, clues: clues{place: where}}
	o.lines.handle = o.line
	return o
}

func (o *output) Write(chunk []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.lines.Write(chunk)
}

func (o *output) line(line string) {
	if text, isEvent := o.goTest.event(line); isEvent {
		o.show(text)
		o.clues.goLine(text)
		return
	}
	o.show(line + "\n")
	o.goTest.line(line)
	o.cargo.line(line)
	o.tap.line(line)
	o.clues.line(line)
}

// show ignores write errors: a full disk must not change a test's result.
func (o *output) show(text string) {
	o.tail.add(text, maxTail)
	if o.logged < maxLog {
		_, _ = io.WriteString(o.log, text)
		o.logged += len(text)
	}
}

func (o *output) finish() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.lines.flush()
	o.goTest.finish()
	o.tap.finish()
	if o.logged >= maxLog {
		_, _ = io.WriteString(o.log, "\n[the log is cut here; the output ended with]\n"+o.tail.String()+"\n")
	}
}

func (o *output) counts() []Progress {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return []Progress{o.goTest.counts, o.cargo.counts, o.tap.seen, o.clues.dots}
}

func (o *output) lastLines() []string {
	text := o.tail.String()
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	return lines[max(0, len(lines)-15):]
}

// matchIf puts a cheap test before a pattern that most lines do not match.
func matchIf(worthTrying bool, pattern lazy.Regexp, line string) []string {
	if !worthTrying {
		return nil
	}
	return pattern.FindStringSubmatch(line)
}
