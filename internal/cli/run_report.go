package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"gitpf/commits"
	"gitpf/internal/agents/launch"
	"gitpf/internal/check"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/internal/ui"
)

// reporter prints a run's progress in whole lines, so that several stories can share it.
type reporter struct {
	lock    *sync.Mutex
	printer *ui.Printer
}

// reporter keeps stdout for the one object under --json.
func (s *session) reporter() reporter {
	if s.json {
		return reporter{&sync.Mutex{}, ui.New(s.Stderr, s.Stderr)}
	}
	return reporter{&sync.Mutex{}, s.Printer}
}

func (r reporter) mark(symbol ui.Symbol, id, text string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.printer.Mark(symbol, "%s  %s", id, text)
}

func (r reporter) Wave(number int, ids []string) {
	r.printer.Banner(fmt.Sprint("wave ", number))
	r.printer.Line("%s", strings.Join(ids, ", "))
}

func (r reporter) Turn(job launch.Job, attempt int) func() {
	text := job.Phase + ": " + job.Agent + " is at work"
	if job.Model != "" {
		text += ", model " + job.Model
	}
	if attempt > 1 {
		text += fmt.Sprintf(", try %d of %d", attempt, story.MaxFailures)
	}
	r.mark(ui.InProgress, job.Story, text)
	began, due := time.Now(), 15*time.Second
	return func() {
		if elapsed := time.Since(began); elapsed >= due && !job.Interactive {
			due += min(due, 2*time.Minute)
			r.mark(ui.InProgress, job.Story, fmt.Sprintf("%s: %s, %s so far", job.Phase, job.Agent, elapsed.Round(time.Second)))
		}
	}
}

func (r reporter) Recorded(events []story.Event) {
	for _, event := range events {
		text := ui.Outcome(event)
		if event.Text != "" {
			text += ": " + commits.Shorten(event.Text, 2*excerptLength)
		}
		r.mark(ui.EventSymbol(event), event.Story, text)
		if event.Evidence != nil {
			for _, check := range event.Evidence.Checklist {
				r.mark(ui.CheckSymbol(check), event.Story, check.String())
			}
		}
	}
}

func (r reporter) Halted(id string, cause error) *refusal.Error {
	refused := *explain(cause)
	named := refused
	named.Message = id + "  " + named.Message
	r.lock.Lock()
	defer r.lock.Unlock()
	r.printer.Refusal(&named)
	return &refused
}

func (r reporter) ObserverFor(id string) check.Observer { return storyObserver{r, id} }

// storyObserver is for one of several stories, and so has no line that is redrawn.
type storyObserver struct {
	reporter
	id string
}

func (o storyObserver) Running(command string) {
	o.mark(ui.InProgress, o.id, "running "+commits.Shorten(command, excerptLength))
}
func (storyObserver) Progress(testrun.Progress) {}
func (storyObserver) Stopped()                  {}
func (o storyObserver) Done(format string, args ...any) {
	o.mark(ui.Automatic, o.id, fmt.Sprintf(format, args...))
}

func (o storyObserver) Warn(format string, args ...any) {
	o.mark(ui.Warning, o.id, fmt.Sprintf(format, args...))
}

func (o storyObserver) Relay(lines []string) {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.printer.Relay(lines)
}
