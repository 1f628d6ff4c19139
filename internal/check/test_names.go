package check

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/secret"
	"gitpf/internal/testrun"
)

// How much of a test's name in the source is in the name that a runner gave.
const (
	noName = iota
	// An inherited test runs under another class's name.
	ownNameOnly
	wholeName
)

func likeness(declared []string, ran testrun.Test) int {
	if len(declared) == 0 {
		return noName
	}
	name := declared[len(declared)-1]
	// Some reports join a test's name to its group's, or to its parameters.
	if !slices.ContainsFunc(ran.Path, func(part string) bool {
		return part == name || strings.HasSuffix(part, " "+name) || strings.HasSuffix(part, "::"+name) ||
			strings.HasPrefix(part, name+"[") || strings.HasPrefix(part, name+"(")
	}) {
		return noName
	}
	if slices.ContainsFunc(declared, func(part string) bool { return !strings.Contains(ran.ID(), part) }) {
		return ownNameOnly
	}
	return wholeName
}

// runsOf returns the results that fit a test in a file best.
func (run Run) runsOf(file string, declared []string) []testrun.Test {
	var fitting []testrun.Test
	best := ownNameOnly
	for _, suite := range run {
		for _, ran := range suite.Tests {
			fit := likeness(declared, ran)
			if ran.File != "" && ran.File != file {
				// Go inherits no tests, so a namesake in another package is another test.
				if fit = min(fit, ownNameOnly); path.Ext(file) == ".go" && path.Dir(ran.File) != path.Dir(file) {
					continue
				}
			}
			if fit > best {
				best, fitting = fit, nil
			}
			if fit == best {
				fitting = append(fitting, ran)
			}
		}
	}
	return fitting
}

// spells returns the innermost part of a test's name that stands in the file's
// text. It finds the tests that no syntax tree shows.
func (f testFile) spells(ran testrun.Test) (string, bool) {
	if ran.File != "" && ran.File != f.path {
		return "", false
	}
	for _, name := range slices.Backward(ran.Path) {
		if textBlock(f.new, name) != "" {
			return name, true
		}
	}
	return "", false
}

// textBlock returns the words of the first line that declares name, and of the lines indented below it.
func textBlock(text, name string) string {
	name = secret.Unmask(name, text)
	forms := []string{" " + name + "(", `"` + name + `"`, "'" + name + "'", "`" + name + "`"}
	var words []string
	depth := -1
	for line := range strings.Lines(text) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		bare := strings.TrimSpace(line)
		switch {
		case depth < 0 && slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(" "+line, form) }):
			depth = indent
		case depth < 0 || bare == "" || bare == "{":
			continue
		case indent <= depth:
			return strings.Join(words, " ")
		}
		words = append(words, strings.Fields(line)...)
	}
	return strings.Join(words, " ")
}
