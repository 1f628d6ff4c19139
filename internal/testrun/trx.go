package testrun

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// trxRun is the report of VSTest and of Microsoft.Testing.Platform.
type trxRun struct {
	XMLName     xml.Name    `xml:"TestRun"`
	Results     []trxResult `xml:"Results>UnitTestResult"`
	Definitions []struct {
		ID     string    `xml:"id,attr"`
		Method trxMethod `xml:"TestMethod"`
	} `xml:"TestDefinitions>UnitTest"`
	Summary struct {
		Outcome string `xml:"outcome,attr"`
		Notes   []struct {
			Outcome string `xml:"outcome,attr"`
			Text    string
		} `xml:"RunInfos>RunInfo"`
	} `xml:"ResultSummary"`
}

type trxMethod struct {
	Class    string `xml:"className,attr"`
	Name     string `xml:"name,attr"`
	Assembly string `xml:"codeBase,attr"`
}

type trxResult struct {
	ID      string      `xml:"testId,attr"`
	Name    string      `xml:"testName,attr"`
	Outcome string      `xml:"outcome,attr"`
	Message string      `xml:"Output>ErrorInfo>Message"`
	Stack   string      `xml:"Output>ErrorInfo>StackTrace"`
	Rows    []trxResult `xml:"InnerResults>UnitTestResult"`
}

const dotnetSources = "**/*.{cs,fs,vb}"

func readTRX(found *findings, where place, source io.Reader) error {
	decoder, err := NewXMLDecoder(source)
	if err != nil {
		return err
	}
	var run trxRun
	if err := decoder.Decode(&run); err != nil {
		return err
	}
	methods := map[string]trxMethod{}
	for _, definition := range run.Definitions {
		methods[definition.ID] = definition.Method
	}
	sources, anyFailed := newClassFinder(where, dotnetSources), false
	for _, result := range run.Results {
		method := methods[result.ID]
		class, _, _ := strings.Cut(method.Class, ", ") // MSTest once added the assembly
		assembly := strings.ReplaceAll(method.Assembly, `\`, "/")
		test := Test{Group: class}
		if assembly != "" {
			test.Group = strings.TrimSpace(strings.TrimSuffix(path.Base(assembly), path.Ext(assembly)) + " " + class)
		}
		if at := strings.LastIndex(assembly, "/bin/"); at >= 0 {
			test.File = sources.fileOf(filepath.FromSlash(assembly[:at]), class)
		}
		for _, row := range result.rows() {
			test.Path = trxPath(strings.TrimPrefix(method.Name, class+"."), strings.TrimPrefix(row.Name, class+"."))
			test.Outcome, test.Output = row.outcome(), strings.TrimSpace(row.Message+"\n"+row.Stack)
			anyFailed = anyFailed || test.failed()
			found.add(test)
		}
	}
	found.named = true
	found.failOutside(run.fault(anyFailed))
	return nil
}

// rows gives a data-driven test's rows, and the test itself only if they do not account for its outcome.
func (r trxResult) rows() []trxResult {
	failed := func(row trxResult) bool { return row.outcome() == Failed }
	if len(r.Rows) == 0 || failed(r) && !slices.ContainsFunc(r.Rows, failed) {
		return append(r.Rows, r)
	}
	return r.Rows
}

func (r trxResult) outcome() Outcome {
	switch r.Outcome {
	case "Passed", "PassedButRunAborted", "Warning", "Completed":
		return Passed
	case "NotExecuted", "Inconclusive", "Pending":
		return Skipped
	}
	return Failed
}

// trxPath puts a row of data, or a display name, under its method.
func trxPath(method, shown string) []string {
	method, _, _ = strings.Cut(cmp.Or(method, shown, unnamed), "(")
	if method = strings.TrimSpace(method); shown == method || shown == "" {
		return []string{method}
	}
	if row, ok := strings.CutPrefix(shown, method); ok && strings.HasPrefix(strings.TrimSpace(row), "(") {
		shown = strings.TrimSpace(row)
	}
	return slices.DeleteFunc([]string{method, shown}, func(part string) bool { return part == "" })
}

// fault names what went wrong besides the tests. xUnit notes each failed test as an error of the run, too.
func (run trxRun) fault(anyFailed bool) string {
	failed := !slices.Contains([]string{"", "Completed", "Passed", "Warning", "Inconclusive", "NotExecuted"}, run.Summary.Outcome)
	for _, note := range run.Summary.Notes {
		// Status 8 of the testing platform means that there were no tests.
		if strings.HasPrefix(note.Text, "Exit code indicates failure: '8'") {
			return ""
		}
		crashed := strings.Contains(note.Text, "test run was aborted") || strings.Contains(note.Text, "Test host process")
		if failed && note.Outcome == "Error" && (crashed || !anyFailed) {
			return firstLine(note.Text)
		}
	}
	if failed && (!anyFailed || run.Summary.Outcome != "Failed") {
		return "the run's outcome is " + run.Summary.Outcome
	}
	return ""
}
