package check

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/proof"
	"gitpf/internal/secret"
	"gitpf/internal/testrun"
)

// runsOf returns the results that fit a test in a file best.
func runsOf(run proof.Run, file string, declared []string) []testrun.Test {
	var fitting []testrun.Test
	best := proof.OwnNameOnly
	for _, suite := range run {
		for _, ran := range suite.Tests {
			fit := proof.Likeness(declared, ran)
			if ran.File != "" && ran.File != file {
				// Go inherits no tests, so a namesake in another package is another test.
				if fit = min(fit, proof.OwnNameOnly); path.Ext(file) == ".go" && path.Dir(ran.File) != path.Dir(file) {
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
