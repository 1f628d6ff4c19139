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

// declaration finds a test of a run in its file's source. That is only a hint: runners rename tests.
func declaration(declared []verify.Test, ran testrun.Test) (best verify.Test, found bool) {
	for _, test := range declared {
		switch Likeness(test.Path, ran) {
		case WholeName:
			return test, true
		case OwnNameOnly:
			best, found = test, true
		}
	}
	return best, found
}
