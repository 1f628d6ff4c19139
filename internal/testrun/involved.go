package testrun

import (
	"os/exec"
	"slices"
	"strings"
)

// mayRun reports whether the command names one of the words, or a file in the suite's folder or just below it shows
// the language. A runner that changes the environment leaves other projects alone.
func (q *request) mayRun(files string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(q.command, word) }) || q.project.first(files, "*/"+files) != ""
}

// listOnly writes the wanted files, one to a line, for helpers that have no JSON. There is no list in a whole run.
func (q *request) listOnly() {
	if len(q.only) > 0 {
		q.files["only"] = strings.Join(q.only, "\n") + "\n"
	}
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
