package ui

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"gitpf/internal/story"
	"gitpf/verify"
)

// The part of SARIF 2.1.0 that a report needs, with all that GitHub's code scanning requires.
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
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId,omitempty"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations,omitempty"`
		Fingerprints sarifFingerprints `json:"partialFingerprints,omitzero"`
	}
	sarifFingerprints struct {
		Primary string `json:"primaryLocationLineHash"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
)

// SARIF prints a report for code scanning. What was not checked goes in as notifications.
func (p *Printer) SARIF(report story.Report, rules []verify.Rule) error {
	run := sarifRun{Tool: sarifTool{sarifDriver{Name: "git pf"}}, Results: []sarifResult{}}
	for _, rule := range rules {
		full := fmt.Sprintf("%s. A rule of the %s check.", strings.TrimSuffix(rule.Summary, "."), rule.Check)
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.ID, sarifText{rule.Summary}, sarifText{full}, sarifText{rule.Fix}})
	}
	twins := map[story.WaivedFinding]int{}
	for _, f := range report.Findings {
		// As with a waiver, an alert stays the same one when its line moves.
		twins[story.Waive(f)]++
		sum := sha256.Sum256([]byte(f.Rule + "\x00" + f.Path + "\x00" + f.Message))
		run.Results = append(run.Results, sarifResult{
			RuleID: f.Rule, Level: level(f.Severity), Message: sarifText{f.Message}, Locations: sarifPlace(cmp.Or(f.Path, "."), f.Line),
			Fingerprints: sarifFingerprints{fmt.Sprintf("%x:%d", sum[:8], twins[story.Waive(f)])},
		})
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
	// A finding has no columns, so it stands at the start of its line.
	place.Physical.Region = sarifRegion{max(line, 1), 1, max(line, 1), 1}
	return []sarifLocation{place}
}
