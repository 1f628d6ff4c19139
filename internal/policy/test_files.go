package policy

import (
	"path"
	"strings"
)

// Names reports whether a file is a word of a suite's command, as a test script is.
func (t Test) Names(file string) bool {
	for _, suite := range t.AllSuites() {
		for word := range strings.FieldsSeq(suite.Command) {
			if path.Join(suite.Dir, strings.Trim(word, `"';`)) == file {
				return true
			}
		}
	}
	return false
}
