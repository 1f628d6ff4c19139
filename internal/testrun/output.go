package testrun

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"gitpf/internal/lazy"
	"gitpf/internal/process"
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

// reader reads one runner's part of the output. Embedding reading leaves only line to write.
type reader interface {
	line(string)
	// unwrap takes a line that is the runner's alone, and returns the text that it carries.
	unwrap(line string) (text string, taken bool)
	finish()
	state() *reading
}

// reading is what a reader has found, and how far that can be trusted.
type reading struct {
	findings
	place      place
	certain    bool // no test printed this, so it counts even beside a report
	mixed      bool // the output has the tests' own prints in it
	lastResort bool // any test might print this, so it counts only where no output is mixed
}

func (*reading) unwrap(string) (string, bool) { return "", false }
func (*reading) finish()                      {}
func (r *reading) state() *reading            { return r }

// output takes what the command prints, logs it and shows each line to every reader.
type output struct {
	mutex   sync.Mutex
	lines   lineWriter
	log     io.Writer
	logged  int
	tail    process.Tail
	readers []reader
	clues   clues
}

func newOutput(where place) *output {
	o := &output{clues: clues{place: where}}
	o.lines.handle = o.line
	for _, r := range runners {
		if r.read != nil {
			reader := r.read()
			reader.state().place = where
			o.readers = append(o.readers, reader)
		}
	}
	return o
}

func (o *output) Write(chunk []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.lines.Write(chunk)
}

func (o *output) line(line string) {
	for _, r := range o.readers {
		if text, taken := r.unwrap(line); taken {
			o.show(text)
			o.clues.line(text, true)
			return
		}
	}
	o.show(line + "\n")
	for _, r := range o.readers {
		r.line(line)
	}
	o.clues.line(line, false)
}

// show ignores write errors: a full disk must not change a test's result.
func (o *output) show(text string) {
	o.tail.Add(text, maxTail)
	if o.logged < maxLog {
		_, _ = io.WriteString(o.log, text)
		o.logged += len(text)
	}
}

func (o *output) finish() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.lines.flush()
	for _, r := range o.readers {
		r.finish()
	}
	if o.logged >= maxLog {
		_, _ = io.WriteString(o.log, "\n[the log is cut here; the output ended with]\n"+o.tail.String()+"\n")
	}
}

// progress adds the readers' counts to those given.
func (o *output) progress(sum Progress) Progress {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, r := range o.readers {
		sum.Passed += r.state().counts.Passed
		sum.Failed += r.state().counts.Failed
		sum.Skipped += r.state().counts.Skipped
	}
	return sum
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
