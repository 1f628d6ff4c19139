package ui

import (
	"net/url"

	"gitpf/internal/story"
	"gitpf/verify"
)

// The part of SARIF 2.1.0 that a report needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name  string      `json:"name"`
		Rules []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		Help             sarifText `json:"help"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId,omitempty"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// SARIF prints a report for code scanning. What was not checked goes in as notifications.
func (p *Printer) SARIF(report story.Report, rules []verify.Rule) error {
	run := sarifRun{Tool: sarifTool{sarifDriver{Name: "git pf"}}, Results: []sarifResult{}}
	for _, rule := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.ID, sarifText{rule.Summary}, sarifText{rule.Fix}})
	}
	for _, f := range report.Findings {
		run.Results = append(run.Results, sarifResult{f.Rule, level(f.Severity), sarifText{f.Message}, sarifPlace(f.Path, f.Line)})
	}
	invocation := sarifInvocation{Successful: true}
	for _, gap := range report.NotChecked {
		invocation.Notifications = append(invocation.Notifications,
			sarifResult{Level: "note", Message: sarifText{"not checked: " + gap.Reason}, Locations: sarifPlace(gap.Path, 0)})
	}
	run.Invocations = []sarifInvocation{invocation}
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	return JSON(p, sarifLog{Schema: schema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifPlace(path string, line int) []sarifLocation {
	if path == "" {
		return nil
	}
	var place sarifLocation
	place.Physical.Artifact.URI = (&url.URL{Path: path}).String()
	place.Physical.Region.StartLine = max(line, 1)
	return []sarifLocation{place}
}
