package testrun

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// readJest reads the JSON report that jest and vitest share.
func readJest(found *findings, where place, source io.Reader) error {
	var report struct {
		TestResults []struct {
			Name, Status, Message string
			AssertionResults      []struct {
				AncestorTitles, FailureMessages []string
				Title, Status                   string
			}
		}
	}
	if err := json.NewDecoder(source).Decode(&report); err != nil {
		return err
	}
	found.named = true
	for _, file := range report.TestResults {
		group, path, explained := where.group(file.Name), where.relative(file.Name), false
		for _, result := range file.AssertionResults {
			test := Test{Group: group, File: path, Outcome: Skipped, Output: plain(strings.Join(result.FailureMessages, "\n"))}
			test.Path = append(slices.DeleteFunc(result.AncestorTitles, func(title string) bool { return title == "" }), result.Title)
			switch result.Status {
			case "passed":
				test.Outcome = Passed
			case "failed":
				test.Outcome, explained = Failed, true
			}
			found.add(test)
		}
		isEmpty := strings.Contains(file.Message, "must contain at least one test") || strings.Contains(file.Message, "No test suite found in file")
		switch {
		case file.Status != "failed" || explained:
		case len(file.AssertionResults) == 0 && !isEmpty:
			found.failBuild(path, plain(file.Message))
		default:
			found.unexplained = true
		}
	}
	return nil
}
