package testrun

import (
	"encoding/xml"
	"io"
	"os"
	"slices"
	"strings"
)

// standInForRuntime steers bun or deno, which load no preload of Node's.
func standInForRuntime(q *request, program, settings string) {
	names := ""
	if q.names {
		names = "yes"
	}
	for _, mark := range q.testMarks() {
		settings += `[ -z "$` + mark + `" ] || exec "$program" "$@"` + "\n"
	}
	q.standIn(program, program, settings+assign("names", names)+helper("own-runtime.sh")+helper(program+".sh"))
	if len(q.only) > 0 {
		q.files[program+"/only"] = strings.Join(q.only, "\n") + "\n"
	}
}

// runtimeSuite is JUnit as bun and deno write it: the outermost suite is a file, and the class is of no use.
type runtimeSuite struct {
	Name   string         `xml:"name,attr"`
	Suites []runtimeSuite `xml:"testsuite"`
	Cases  []runtimeCase  `xml:"testcase"`
}

type runtimeCase struct {
	Name     string    `xml:"name,attr"`
	Failures []string  `xml:"failure"`
	Errors   []string  `xml:"error"`
	Skipped  *struct{} `xml:"skipped"`
	suites   []string
}

// readRuntimeReport finds no tests where the run ended before it had any.
func readRuntimeReport(report string) (cases []runtimeCase, err error) {
	err = readFile(nil, place{}, report+".xml", func(_ *findings, _ place, source io.Reader) error {
		var all runtimeSuite
		err := xml.NewDecoder(source).Decode(&all)
		for _, file := range all.Suites {
			cases = append(cases, file.flatten(nil)...)
		}
		return err
	})
	if os.IsNotExist(err) || err == io.EOF { //nolint:errorlint // a wrapped end of file is a report that was cut short
		return nil, nil
	}
	return cases, err
}

func (s runtimeSuite) flatten(outer []string) (cases []runtimeCase) {
	names := slices.Clip(append(outer, s.Name))
	for _, c := range s.Cases {
		c.suites = names
		cases = append(cases, c)
	}
	for _, inner := range s.Suites {
		cases = append(cases, inner.flatten(names)...)
	}
	return cases
}

func (c runtimeCase) test(where place, file string, path []string) Test {
	test := Test{Group: where.group(file), File: where.relative(file), Path: path, Outcome: Passed}
	if problems := slices.Concat(c.Failures, c.Errors); len(problems) > 0 {
		test.Outcome, test.Output = Failed, plain(problems[0])
	} else if c.Skipped != nil {
		test.Outcome = Skipped
	}
	return test
}

// failOutsideTests records a file's error that no test caught.
func (f *findings) failOutsideTests(file, message string, loaded bool) {
	if loaded {
		f.failOutside(file + " has an error outside its tests")
	} else {
		f.failBuild(file, message)
	}
}

// nameRuntime tells a run that had no tests from one that ended in a way that is not understood.
func (f *findings) nameRuntime(report string, noTests ...string) {
	info, err := os.Stat(report + ".xml")
	understood := f.buildFailed || err == nil && info.Size() > 0
	eachLine(report+".err", func(line string) {
		understood = understood || slices.ContainsFunc(noTests, func(text string) bool { return strings.Contains(line, text) })
	})
	f.named, f.partial = f.named || understood, f.partial || !understood
}

// eachLine treats a file that cannot be read as empty.
func eachLine(path string, handle func(string)) {
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		lines := lineWriter{handle: handle}
		_, _ = io.Copy(&lines, file)
		lines.flush()
	}
}
