package ui

import (
	"errors"
	"os"

	"gitpf/internal/story"
)

// AddToJobSummary adds a report's page to the summary of the GitHub Actions job, if this runs in one.
func AddToJobSummary(run *story.Tests, report story.Report) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	summary, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = summary.WriteString(ReportPageWith(run, report))
	return errors.Join(err, summary.Close())
}
