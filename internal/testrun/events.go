package testrun

import (
	"encoding/json"
	"io"
	"os"
)

const eventsFile = "events.jsonl"

// eventReader follows the file that the reporters in helpers/ append to.
type eventReader struct {
	findings
	path   string
	place  place
	offset int64
	lines  lineWriter
	// What the helpers did besides naming tests.
	narrowed, noneLeft, lintSkipped, untraced, sandboxed bool
	// Whether any runner keeps a copy of the TAP that it prints, and whether any does not.
	copied, uncopied bool
	foreign          []string
}

func (r *eventReader) catchUp() {
	file, err := os.Open(r.path)
	if err != nil {
		return
	}
	defer file.Close()
	r.lines.handle = r.line
	if _, err := file.Seek(r.offset, io.SeekStart); err == nil {
		read, _ := io.Copy(&r.lines, file)
		r.offset += read
	}
}

func (r *eventReader) line(line string) {
	var event struct {
		Kind, File, Output string
		Path               []string
		Outcome            Outcome
		Flaky, Copied      bool
	}
	if json.Unmarshal([]byte(line), &event) != nil {
		r.unexplained = true
		return
	}
	switch event.Kind {
	case "narrowed":
		r.narrowed = true
	case "none":
		r.narrowed, r.noneLeft = true, true
	case "lint":
		r.lintSkipped = true
	case "untraced":
		r.untraced = true
	case "sandboxed":
		r.sandboxed = true
	case "foreign":
		r.foreign = append(r.foreign, event.File)
	default:
		r.named = true
	}
	switch event.Kind {
	case "test":
		r.add(Test{
			Group: r.place.group(event.File), Path: event.Path, File: r.place.relative(event.File),
			Outcome: event.Outcome, Flaky: event.Flaky, Output: plain(event.Output),
		})
	case "unbuilt":
		r.failBuild(r.place.relative(event.File), plain(event.Output))
	case "start":
		r.uncopied = r.uncopied || !event.Copied
		r.copied = r.copied || event.Copied
	case "crash":
		r.unexplained = true
	case "killed":
		r.killed = true
	}
}
