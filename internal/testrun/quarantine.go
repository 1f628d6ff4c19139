package testrun

import (
	"slices"
	"strings"
)

// quarantine marks the tests that the entries cover.
func quarantine(tests []Test, entries []string) {
	if len(entries) == 0 {
		return
	}
	// For each parent of a failure: are all the failures below it excused?
	excused := map[string]bool{}
	var failing []*Test
	for i := range tests {
		test := &tests[i]
		test.Quarantined = slices.ContainsFunc(entries, test.coveredBy)
		if test.failed() {
			failing = append(failing, test)
		}
	}
	slices.SortStableFunc(failing, func(a, b *Test) int { return len(b.Path) - len(a.Path) })
	for _, test := range failing {
		// A parent with output of its own may have failed by itself as well.
		test.Quarantined = test.Quarantined || excused[test.ID()] && test.Output == ""
		for depth := 1; depth < len(test.Path); depth++ {
			parent := Test{Group: test.Group, Path: test.Path[:depth]}.ID()
			soFar, seen := excused[parent]
			excused[parent] = test.Quarantined && (soFar || !seen)
		}
	}
}

// coveredBy reports whether an entry names the test or one of its parents.
func (t Test) coveredBy(entry string) bool {
	for depth := 1; depth <= len(t.Path); depth++ {
		parent := Test{Group: t.Group, Path: t.Path[:depth]}
		names := []string{parent.Name(), parent.ID(), t.Path[depth-1]}
		if t.File != "" {
			names = append(names, t.File+"::"+parent.Name())
		}
		if depth > 1 { // as pytest prints a parameter
			bracketed := Test{Group: t.Group, Path: t.Path[:depth-1]}.Name() + "[" + t.Path[depth-1] + "]"
			names = append(names, bracketed, t.File+"::"+bracketed)
		}
		if slices.ContainsFunc(names, func(name string) bool { return wildcardMatch(entry, name) }) {
			return true
		}
	}
	return false
}

// wildcardMatch knows only *, which also crosses slashes: test names are full
// of the brackets and backslashes that a file glob would read as syntax.
func wildcardMatch(entry, name string) bool {
	parts := strings.Split(entry, "*")
	if len(parts) == 1 {
		return entry == name
	}
	rest, ok := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
