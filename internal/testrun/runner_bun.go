package testrun

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

// bun is not narrowed with the user's own filters.
var bun = runner{
	detect:  detectors{farFetched: detectBun},
	prepare: func(q *request) { standInForRuntime(q, "bun", "") },
	ask:     func(q *request) { q.expectRuns("bun", readBun) },
}

func detectBun(p project) Detection {
	return p.marked("bun test", "", "bun.lock", "bun.lockb", "bunfig.toml")
}

var (
	bunFile    = lazy.Regexp(`^(?:::group::)?(.+\.[cm]?[jt]sx?):$`)
	bunVerdict = lazy.Regexp(`^(?:\((pass|fail|skip|todo)\)|([✓✗»])) (.*?)(?: \[[\d.]+m?s\])?$`)
)

// readBun takes the tests from bun's report, and the errors from what it printed: the report has none.
func readBun(found *findings, where place, report string) error {
	cases, err := readRuntimeReport(report)
	if err != nil {
		return err
	}
	printed, uncaught := map[string]string{}, map[string]string{}
	var file string
	var said excerpt
	var isUncaught bool
	endError := func() {
		if isUncaught {
			uncaught[file] += said.String()
		}
		said, isUncaught = excerpt{}, false
	}
	eachLine(report+".err", func(line string) {
		if match := bunFile.FindStringSubmatch(line); match != nil && where.relative(match[1]) != "" {
			endError()
			file = match[1]
		} else if match := bunVerdict.FindStringSubmatch(line); match != nil {
			printed[file+" > "+match[3]] = said.String()
			endError()
		} else {
			isUncaught = isUncaught || line == "# Unhandled error between tests"
			said.addLine(line)
		}
	})
	endError()
	loaded := map[string]bool{}
	for _, c := range cases {
		file, path := c.suites[0], append(slices.Clone(c.suites[1:]), c.Name)
		test := c.test(where, file, path)
		test.Output = printed[file+" > "+strings.Join(path, " > ")]
		if loaded[file] = true; c.Name == "(unnamed)" && test.failed() {
			found.failOutside("a hook failed in " + test.File)
		} else {
			found.add(test)
		}
	}
	for file, message := range uncaught {
		found.failOutsideTests(where.relative(file), message, loaded[file])
	}
	found.nameRuntime(report, "No tests found", "did not match any test files", "0 test files matching")
	return nil
}
