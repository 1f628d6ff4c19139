package policy

import (
	"path"
	"slices"
	"strings"
)

// Names reports whether a file is a word of any suite's command.
func (t Test) Names(file string) bool {
	return slices.ContainsFunc(t.AllSuites(), func(suite Suite) bool { return suite.Names(file) })
}

// Names reports whether a file is a word of the suite's command, as a test script is.
func (s Suite) Names(file string) bool {
	return slices.ContainsFunc(strings.Fields(s.Command), func(word string) bool { return path.Join(s.Dir, strings.Trim(word, `"';`)) == file })
}
