package testrun

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// unnamed stands for the name of a test that has none.
const unnamed = "(unnamed)"

type junitCase struct {
	Name      string         `xml:"name,attr"`
	Class     string         `xml:"classname,attr"`
	File      string         `xml:"file,attr"`
	Status    string         `xml:"status,attr"`
	Result    string         `xml:"result,attr"`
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
// joshdk/go-junit would not do: it rejects a report with a colour code, and tells no build failure from a test.
func readJUnit(found *findings, where place, source io.Reader) error {
	decoder, err := NewXMLDecoder(source)
	if err != nil {
		return err
	}
	var all attempts
	var open []xml.StartElement
	isJUnit := false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			if !isJUnit {
				return errors.New("it has no <testsuite>")
			}
			found.named = true
			all.record(found)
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
				if test, ok := testCase.read(found, where, open); ok {
					all.add(suitePath(open), test)
				}
				continue
			}
			if open = append(open, element); len(open) > maxNesting {
				return fmt.Errorf("it nests deeper than %d levels", maxNesting)
			}
			isJUnit = isJUnit || name == "testsuite" || name == "testsuites"
			if name == "error" || name == "failure" {
				found.failOutside(strings.TrimSuffix("the report has an error outside any test: "+firstLine(XMLAttribute(element, "message")), ": "))
			}
		}
	}
}

func suitePath(parents []xml.StartElement) (path string) {
	for _, parent := range parents {
		path += XMLAttribute(parent, "name") + "\x00" + XMLAttribute(parent, "hostname") + "\x00"
	}
	return path
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

func (c junitCase) outcome() (Outcome, string) {
	problems := slices.Concat(c.Failures, c.Errors)
	isTodo := len(c.Skipped) > 0 && c.Skipped[0].Type == "todo"
	switch {
	case len(problems) > 0 && !isTodo:
		return Failed, cmp.Or(strings.TrimSpace(problems[0].Text), problems[0].Message, "failed")
	case len(c.Skipped) > 0, slices.Contains([]string{"notrun", "disabled", "skipped"}, strings.ToLower(c.Status)), c.Result == "skipped":
		return Skipped, ""
	case slices.Contains([]string{"fail", "failed", "failure", "error"}, strings.ToLower(c.Status)):
		return Failed, "failed"
	}
	return Passed, ""
}

// read returns the test, unless the case stands for something else, which goes to found.
func (c junitCase) read(found *findings, where place, parents []xml.StartElement) (Test, bool) {
	var suites []string
	for _, parent := range parents {
		c.File = cmp.Or(c.File, XMLAttribute(parent, "file"))
		if name := XMLAttribute(parent, "name"); parent.Name.Local == "testsuite" && name != "" {
			suites = append(suites, strings.TrimPrefix(name, where.root))
		}
	}
	test := Test{
		Group: strings.TrimPrefix(c.Class, where.root), Path: splitName(cmp.Or(strings.TrimSpace(c.Name), unnamed)),
		File:  cmp.Or(where.relative(c.File), where.scriptNamed(c.Class), javaSource(where, c.Class)),
		Flaky: len(c.Flakes)+len(c.FlakyErrs) > 0,
	}
	test.Outcome, test.Output = c.outcome()

	// Runners report a file that did not load, or has no tests, as a test.
	script := where.scriptNamed(c.Name)
	collection := slices.ContainsFunc(slices.Concat(c.Errors, c.Skipped), func(problem junitProblem) bool {
		return problem.Message == "collection failure" || problem.Message == "collection skipped"
	})
	isBare := slices.Contains(suites, "pytest") || len(suites) == 0
	switch {
	case script != "" || collection || strings.Contains(c.Class+c.Name, "Test suite failed to run"):
		if test.failed() {
			found.failBuild(cmp.Or(script, test.File, where.relative(strings.ReplaceAll(c.Name, ".", "/")+".py")), test.Output)
		}
		return test, false
	case c.Name+c.Class == "" && isBare, c.Class == "pytest" && c.Name == "internal":
		found.failOutside("the run was cut short")
		return test, false
	case c.Name == "" && test.failed():
		// So Surefire reports a class whose set-up failed, and whose tests never ran.
		found.failOutside(cmp.Or(c.Class, "a suite") + " failed outside its tests")
	case c.Status == "notrun" && len(c.Skipped) > 0 && slices.Contains(ctestCouldNotStart(), c.Skipped[0].Message):
		found.failOutside(c.Name + " could not start: " + c.Skipped[0].Message)
	}
	if c.Class == "" || c.Class == "test" { // no class: the suites tell like names apart
		test.Group, test.Path = test.File, append(suites, test.Path...)
	}
	return test, true
}

// ctestCouldNotStart lists the reasons for which ctest writes a skip, and counts a failure.
func ctestCouldNotStart() []string {
	return []string{"Unable to find executable", "Required Files Missing", "Fixture dependency failed"}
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
