package ui

import (
	"fmt"
	"time"

	"gitpf/commits"
	"gitpf/internal/testrun"
)

// In a pipe, progress takes a line, so it comes at doubling intervals from here.
const firstPipedProgress = 30 * time.Second

type progress struct {
	command string
	due     time.Duration
}

// Running announces a test command.
func (p *Printer) Running(command string) {
	p.progress = progress{command: commits.Shorten(command, 40), due: firstPipedProgress}
	if !p.err.terminal {
		p.err.marked(InProgress, "running "+commits.Shorten(command, 100))
	}
}

// Progress shows how far the tests are: in place on a terminal, and seldom in a pipe.
func (p *Printer) Progress(now testrun.Progress) {
	text := fmt.Sprintf("%s  %s", p.progress.command, now.Elapsed.Round(time.Second))
	if now.Passed+now.Failed > 0 {
		text += fmt.Sprintf("  %d passed, %d failed", now.Passed, now.Failed)
	}
	if now.Attempt > 1 {
		text += fmt.Sprintf("  try %d", now.Attempt)
	}
	p.show(text, now.Elapsed)
}

func (p *Printer) show(text string, elapsed time.Duration) {
	if p.err.terminal {
		fmt.Fprintf(p.err, "\r\x1b[K%s %s", p.err.paint(cyan, string(InProgress)), oneLine(text))
	} else if elapsed >= p.progress.due {
		p.progress.due = max(firstPipedProgress, 2*p.progress.due)
		p.err.marked(InProgress, text)
	}
}

// Stopped clears the progress line.
func (p *Printer) Stopped() {
	if p.err.terminal {
		fmt.Fprint(p.err, "\r\x1b[K")
	}
}

// Counter returns a function that shows how many of some things are done, in the manner of Progress.
func (p *Printer) Counter(thing string) func(done, total int) {
	began := time.Now()
	p.progress.due = 0
	return func(done, total int) {
		p.show(fmt.Sprintf("%s %d of %d", thing, min(done+1, total), total), time.Since(began))
	}
}
