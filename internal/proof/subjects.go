package proof

import (
	"maps"
	"slices"

	"gitpf/internal/testrun"
	"gitpf/verify"
)

// subjects knows which functions of the changed code a test names. No run tells a rewritten test from one that was
// deleted beside a new one: both times the old fails on the new code, and the new on the old.
type subjects struct {
	prover    *prover
	functions map[string]bool
	// lines gives for a version of a test file the lines that name each function.
	lines map[fileVersion]map[string][]int
}

type fileVersion struct {
	path string
	side verify.Side
}

// of is empty where the source does not show the test, or it reaches the code only through helpers.
func (s *subjects) of(f part, side verify.Side, test testrun.Test) (names []string) {
	path, text, declared := f.New.Path, f.newText, f.after
	if side == verify.Before {
		path, text, declared = f.Old.Path, f.oldText, f.before
	}
	body, found := declared.find(test)
	if !found {
		return nil
	}
	if s.functions == nil {
		s.functions, s.lines = s.prover.functionsAtHead(), map[fileVersion]map[string][]int{}
	}
	version := fileVersion{path, side}
	if s.lines[version] == nil {
		s.lines[version] = wordsOf(verify.WithoutComments(path, text))
		maps.DeleteFunc(s.lines[version], func(word string, _ []int) bool { return !s.functions[word] })
	}
	for name, lines := range s.lines[version] {
		if at, _ := slices.BinarySearch(lines, body.Line); at < len(lines) && lines[at] <= max(body.Line, body.EndLine) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// functionsAtHead leaves out the classes, which all tests of a file may name.
func (p *prover) functionsAtHead() map[string]bool {
	functions, owners := map[string]bool{}, map[string]bool{}
	for _, f := range p.code {
		for _, declaration := range p.declarationsOf(verify.After, f.New.Path) {
			functions[declaration.Name], owners[declaration.Owner] = true, true
		}
	}
	maps.DeleteFunc(functions, func(name string, _ bool) bool { return owners[name] })
	return functions
}
