// Package review holds what every check works with: the changed files, the rest
// of the repository, and findings.
package review

import (
	"fmt"
	"strings"
)

// Severity says whether a finding stops a story.
type Severity string

// Block is for what a reviewer would agree to at a glance. Doubt is Warn.
const (
	Block Severity = "block"
	Warn  Severity = "warn"
)

// Rule is one kind of finding. Its ID is stable, and has an entry in the rules.md of its package.
type Rule struct {
	ID      string `json:"id"`
	Check   string `json:"check"`
	Summary string `json:"summary"`
	// Fix says what to do about a finding.
	Fix string `json:"fix"`
}

// Finding is one thing that a rule saw.
type Finding struct {
	Check    string   `json:"check"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	// Line is in the file as it is now, or as it was if it is gone. 0 means the whole file.
	Line int `json:"line"`
	// Message names the function or test, and no line, since a waiver is bound to it.
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Source is the offending line.
	Source string `json:"source,omitempty"`
}

// At makes a finding of the rule.
func (r Rule) At(severity Severity, path string, line int, message string) Finding {
	return Finding{Check: r.Check, Rule: r.ID, Severity: severity, Path: path, Line: line, Message: message, Fix: r.Fix}
}

// Gap is something that was not checked, and why.
type Gap struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Check judges one change, in two steps, so that few syntax trees are in memory at once.
type Check interface {
	// Scan sees each changed text file, from several goroutines. It must keep no
	// File or Node, and clone the strings that it keeps.
	Scan(file *File)
	// Conclude runs once afterwards, and may ask the rest of the repository.
	Conclude(repo *Repository) []Finding
}

// Place is "path:line", or the path alone.
func (f Finding) Place() string {
	if f.Line == 0 {
		return f.Path
	}
	return fmt.Sprintf("%s:%d", f.Path, f.Line)
}

func (f Finding) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s: %s", f.Place(), f.Rule, f.Message))
}

func (g Gap) String() string {
	if g.Path == "" {
		return g.Reason
	}
	return g.Path + ": " + g.Reason
}

// BlockIf is Block where a rule is certain, and else Warn.
func BlockIf(certain bool) Severity {
	if certain {
		return Block
	}
	return Warn
}

func (r Rule) described() Rule { return r }

// Listed describes a check's rules, each of which embeds a Rule.
func Listed[R interface{ described() Rule }](rules []R) (list []Rule) {
	for _, rule := range rules {
		list = append(list, rule.described())
	}
	return list
}
