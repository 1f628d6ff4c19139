package testrun

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

type junitCase struct {
	Name      string         `xml:"name,attr"`
	Class     string         `xml:"classname,attr"`
	File      string         `xml:"file,attr"`
	Status    string         `xml:"status,attr"`
	Failures  []junitProblem `xml:"failure"`
	Errors    []junitProblem `xml:"error"`
	Skipped   []junitProblem `xml:"skipped"`
	Flakes    []struct{}     `xml:"flakyFailure"`
	FlakyErrs []struct{}     `xml:"flakyError"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// readJUnit reads one JUnit document, or several in a row.
func readJUnit(found *findings, where place, source io.Reader) error {
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		// A declaration that could be read is UTF-16 no longer.
		if _, name := charset.Lookup(label); strings.HasPrefix(name, "utf-16") {
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	var open []xml.StartElement
	isJUnit := false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			if !isJUnit {
				return errors.New("it has no <testsuite>")
			}
			found.named = true
			return nil
		}
		if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			name := element.Name.Local
			if name == "testcase" {
				var testCase junitCase
				if err := decoder.DecodeElement(&testCase, &element); err != nil {
					return err
				}
				testCase.record(found, where, open)
				continue
			}
			if open = append(open, element); len(open) > maxNesting {
				return fmt.Errorf("it nests deeper than %d levels", maxNesting)
			}
			isJUnit = isJUnit || name == "testsuite" || name == "testsuites"
			found.unexplained = found.unexplained || name == "error" || name == "failure"
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func (c junitCase) outcome() (Outcome, string) {
	problems := slices.Concat(c.Failures, c.Errors)
	isTodo := len(c.Skipped) > 0 && c.Skipped[0].Type == "todo"
	switch {
	case len(problems) > 0 && !isTodo:
		return Failed, plain(cmp.Or(strings.TrimSpace(problems[0].Text), problems[0].Message, "failed"))
	case len(c.Skipped) > 0, slices.Contains([]string{"notrun", "disabled", "skipped"}, c.Status):
		return Skipped, ""
	}
	return Passed, ""
}

func (c junitCase) record(found *findings, where place, parents []xml.StartElement) {
	var suites []string
	for _, parent := range parents {
		c.File = cmp.Or(c.File, attribute(parent, "file"))
		if name := attribute(parent, "name"); parent.Name.Local == "testsuite" && name != "" {
			suites = append(suites, strings.TrimPrefix(name, where.root))
		}
	}
	test := Test{
		Group: strings.TrimPrefix(c.Class, where.root), Path: splitName(c.Name),
		File:  cmp.Or(where.relative(c.File), where.scriptNamed(c.Class), javaSource(where, c.Class)),
		Flaky: len(c.Flakes)+len(c.FlakyErrs) > 0,
	}
	test.Outcome, test.Output = c.outcome()

	// Runners report a file that did not load, or has no tests, as a test.
	script := where.scriptNamed(c.Name)
	collection := slices.ContainsFunc(slices.Concat(c.Errors, c.Skipped), func(problem junitProblem) bool {
		return problem.Message == "collection failure" || problem.Message == "collection skipped"
	})
	switch {
	case script != "" || collection || strings.Contains(c.Class+c.Name, "Test suite failed to run"):
		if test.failed() {
			found.failBuild(cmp.Or(script, test.File, where.relative(strings.ReplaceAll(c.Name, ".", "/")+".py")), test.Output)
		}
	case c.Name == "" || c.Class == "pytest" && c.Name == "internal":
		// A class's set-up failed, or the run was cut short.
		found.unexplained = found.unexplained || test.Outcome != Skipped
	default:
		if c.Class == "" || c.Class == "test" { // no class: the suites tell like names apart
			test.Group, test.Path = test.File, append(suites, test.Path...)
		}
		found.add(test)
	}
}

// splitName separates pytest's and JUnit's parameters, Go's subtests and vitest's describe blocks.
func splitName(name string) []string {
	if base, parameter, ok := strings.Cut(name, "["); ok && base != "" && !strings.ContainsAny(base, " /") && strings.HasSuffix(parameter, "]") {
		return []string{base, strings.TrimSuffix(parameter, "]")}
	}
	if strings.HasPrefix(name, "Test") && !strings.Contains(name, " ") {
		return strings.Split(name, "/")
	}
	return strings.Split(name, " > ")
}

func javaSource(where place, class string) string {
	class, _, _ = strings.Cut(class, "$")
	return where.relative("src/test/java/" + strings.ReplaceAll(class, ".", "/") + ".java")
}
