package testrun

import (
	"bytes"
	"io"
	"slices"
)

// gotestsum starts go test, which narrows it, and keeps the events to itself unless it is asked for a copy.
var gotestsum = runner{ask: askGotestsum}

func usesGotestsum(p project) bool {
	return slices.ContainsFunc([]string{"go.mod", "Makefile", "Taskfile.yml", "justfile"}, func(name string) bool {
		return bytes.Contains(p.read(name), []byte("gotestsum"))
	}) && onPath("gotestsum")
}

func askGotestsum(q *request) {
	if _, isSet := q.lookup("GOTESTSUM_JSONFILE"); !isSet && q.mayRun("go.{mod,work}", "gotestsum") {
		q.add("GOTESTSUM_JSONFILE", q.path("gotestsum.json"))
		q.reports = append(q.reports, report{name: "gotestsum-all.json", read: readGoEvents, pipe: "gotestsum.json"})
	}
}

// readGoEvents takes a test that fails and later passes as flaky, as --rerun-fails does.
func readGoEvents(found *findings, where place, source io.Reader) error {
	events := newGoReader()
	events.place, events.reruns = where, true
	lines := lineWriter{handle: func(line string) { events.unwrap(line) }}
	_, err := io.Copy(&lines, source)
	lines.flush()
	events.finish()
	found.merge(&events.findings)
	return err
}
