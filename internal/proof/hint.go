package proof

import (
	"slices"
	"strings"

	"gitpf/internal/testrun"
	"gitpf/verify"
)

// roster holds the tests that a file declares, by their own names. It hints at where a test of a run stands.
// Runners rename and fold tests, so nothing is held against a change for a name that it cannot find.
type roster map[string][]verify.Test

func rosterOf(declared []verify.Test) roster {
	r := roster{}
	for _, test := range declared {
		if len(test.Path) > 0 {
			r[ownName(test)] = append(r[ownName(test)], test)
		}
	}
	return r
}

func ownName(test verify.Test) string { return test.Path[len(test.Path)-1] }

func fullName(test verify.Test) string { return strings.Join(test.Path, "/") }

// find gives the declaration that a test of a run most likely has.
func (r roster) find(ran testrun.Test) (best verify.Test, found bool) {
	whole := false
	for _, name := range namesIn(ran) {
		for _, test := range r[name] {
			// "add" and "cannot add" both fit the latter.
			fuller := len(fullName(test)) > len(fullName(best))
			if spelled := spellsWhole(ran, test); !found || spelled && !whole || spelled == whole && fuller {
				best, found, whole = test, true, spelled
			}
		}
	}
	return best, found
}

// spellsWhole is false for a namesake, and for an inherited test, which runs under another class's name.
func spellsWhole(ran testrun.Test, declared verify.Test) bool {
	id := ran.ID()
	return !slices.ContainsFunc(declared.Path, func(part string) bool { return !strings.Contains(id, part) })
}

// namesIn takes a reported name apart, since some reports join it to its group's, or to its parameters.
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
