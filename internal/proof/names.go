package proof

import (
	"slices"
	"strings"

	"gitpf/internal/testrun"
	"gitpf/verify"
)

// How much of a test's name in the source is in the name that a runner gave.
const (
	NoName = iota
	// An inherited test runs under another class's name.
	OwnNameOnly
	WholeName
)

// Likeness holds a test's name in the source against the name that a runner gave.
func Likeness(declared []string, ran testrun.Test) int {
	if len(declared) == 0 {
		return NoName
	}
	name := declared[len(declared)-1]
	// Some reports join a test's name to its group's, or to its parameters.
	if !slices.ContainsFunc(ran.Path, func(part string) bool {
		return part == name || strings.HasSuffix(part, " "+name) || strings.HasSuffix(part, "::"+name) ||
			strings.HasPrefix(part, name+"[") || strings.HasPrefix(part, name+"(")
	}) {
		return NoName
	}
	if slices.ContainsFunc(declared, func(part string) bool { return !strings.Contains(ran.ID(), part) }) {
		return OwnNameOnly
	}
	return WholeName
}

// namesIn gives every name under which Likeness could find a test of a run declared.
func namesIn(ran testrun.Test) (names []string) {
	for _, part := range ran.Path {
		names = append(names, part)
		for at, sign := range part {
			switch sign {
			case ' ', ':':
				names = append(names, part[at+1:])
			case '[', '(':
				names = append(names, part[:at])
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// roster holds the tests that a file declares, by their own names.
type roster map[string][]verify.Test

func rosterOf(declared []verify.Test) roster {
	r := roster{}
	for _, test := range declared {
		if len(test.Path) > 0 {
			name := test.Path[len(test.Path)-1]
			r[name] = append(r[name], test)
		}
	}
	return r
}

// find gives a test of a run as the source has it. That is only a hint: runners rename tests.
func (r roster) find(ran testrun.Test) (best verify.Test, found bool) {
	likest := NoName
	for _, name := range namesIn(ran) {
		for _, test := range r[name] {
			// "add" and "cannot add" both fit the latter.
			fuller := len(strings.Join(test.Path, "")) > len(strings.Join(best.Path, ""))
			if like := Likeness(test.Path, ran); like > likest || like == likest && like != NoName && fuller {
				best, likest = test, like
			}
		}
	}
	return best, likest != NoName
}
