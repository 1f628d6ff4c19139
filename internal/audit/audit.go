// Package audit checks that all content in a range of commits is covered by an
// approval that the ledger bears out. Trailers and summaries only tell it where to look.
package audit

import (
	"cmp"
	"context"
	"fmt"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/forge"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// Rule is a kind of problem.
type Rule string

// The kinds of problem. The last three fail only a strict audit, or by policy.
const (
	Unapproved Rule = "unapproved"
	Stale      Rule = "stale"
	Forged     Rule = "forged"
	Finding    Rule = "finding"
	Uncovered  Rule = "uncovered"
	Waiver     Rule = "waiver"
	SelfReview Rule = "self-review"
	NoRed      Rule = "no-red"
)

// Problem is one reason for an audit to fail.
type Problem struct {
	Rule Rule `json:"rule"`
	// Story is empty if it has none.
	Story   string       `json:"story"`
	Commit  gitstate.OID `json:"commit"`
	Message string       `json:"message"`
}

func (p Problem) String() string {
	return fmt.Sprintf("%s %s: %s", p.Commit.Short(), p.Rule, p.Message)
}

// Covered is a story whose approved change is in the range.
type Covered struct {
	Story string `json:"story"`
	// Commit is the last commit of its change.
	Commit       gitstate.OID `json:"commit"`
	Reviewer     string       `json:"reviewer"`
	SelfReviewed bool         `json:"self_reviewed"`
	// Subagent is set where the reviewer subagent gave the verdict.
	Subagent  string  `json:"subagent,omitempty"`
	Waivers   int     `json:"waivers"`
	Emergency *Hotfix `json:"emergency,omitempty"`
}

// Report is an audit's outcome.
type Report struct {
	OK         bool      `json:"ok"`
	Problems   []Problem `json:"problems"`
	Stories    []Covered `json:"stories"`
	NotChecked []string  `json:"not_checked"`
	// Pulls are covered by the host's word alone.
	Pulls []CoveredPull `json:"pull_requests,omitempty"`
	// Excused are the findings against stories that were approved under an earlier release's rules.
	Excused []Problem `json:"excused,omitempty"`
}

// Refusal turns the problems into an error, or returns nil if there are none.
func (r Report) Refusal() error {
	if len(r.Problems) == 0 {
		return nil
	}
	const shown = 20
	refused := refusal.New("AUDIT_FAILED", "the audit failed").WithFix("%s", r.Problems[0].Rule.Remedy())
	for _, problem := range r.Problems[:min(len(r.Problems), shown)] {
		refused.Details = append(refused.Details, problem.String())
	}
	return refused
}

// Remedy says how a problem of this kind is mended.
func (r Rule) Remedy() string {
	switch r {
	case Uncovered:
		return `take the commits through a story: git pf start "TITLE" --here`
	case Emergency:
		return "have what landed reviewed: git pf review ID"
	case Forged:
		return "drop that commit, and let git pf record the step"
	case Finding:
		return "mend or waive what git pf verify reports, and have that reviewed"
	case Waiver, NoRed:
		return "do the story without the way round, or have a person accept it"
	}
	return "have the change as it is now approved (git pf review approve), then git pf sync"
}

// Job is one audit, of what Tip adds to Start.
type Job struct {
	Repo       *gitstate.Repo
	Ledgers    gitstate.Store
	Start, Tip gitstate.OID
	// Roster, if set, has every story of Ledgers, and saves reading their summaries.
	Roster *project.Roster
	// Config and Signers are those at Start. Without a policy there, only verify runs.
	HasPolicy bool
	Config    policy.Config
	Signers   []byte
	Strict    bool
	// MayBeBehind means that a remote may have ledgers that were not fetched.
	MayBeBehind bool
	// Rerun, if set, has each story's tests run again, and is told of that.
	Rerun check.Observer
	// Host reaches the host of Remote, and is called only if its word is needed. It is nil where there is none to ask.
	Host   func(context.Context) (forge.Host, error)
	Remote gitstate.Remote
	// FindsPulls lets a pull request cover what no ledger does: a merged one, or an open one that Pulls names.
	FindsPulls bool
	Pulls      []int
}

// auditor is a Job under way.
type auditor struct {
	Job
	*ledgers
	report   Report
	reported map[Problem]bool
	spans    []span
	visited  map[gitstate.OID]bool
	// loose holds the commits whose content none covers.
	loose map[gitstate.OID]bool
	// catalogs is keyed by the id of the workflows' folder.
	catalogs map[gitstate.OID]policy.Catalog
	scale    *branching.Scale
	host     *witness
	inquiry
	// unanswered is the first question about the host that was left open.
	unanswered error
}

// Run audits. An error means that it could not.
func (job Job) Run(ctx context.Context) (Report, error) {
	a := &auditor{
		Job: job, reported: map[Problem]bool{}, visited: map[gitstate.OID]bool{},
		loose: map[gitstate.OID]bool{}, catalogs: map[gitstate.OID]policy.Catalog{}, scale: branching.NewScale(job.Repo),
		host:   newWitness(ctx, job.Host),
		report: Report{Problems: []Problem{}, Stories: []Covered{}, NotChecked: []string{}},
	}
	var err error
	if job.HasPolicy {
		err = a.run(ctx)
	} else {
		a.report.NotChecked = append(a.report.NotChecked, "approvals: there is no "+policy.ConfigPath+" at the start of the range, so only verify ran")
		err = a.verifyAlone()
	}
	a.report.OK = len(a.report.Problems) == 0
	return a.report, err
}

func (a *auditor) run(ctx context.Context) (err error) {
	if a.ledgers, err = openLedgers(a.Ledgers, a.Roster); err != nil {
		return err
	}
	all, err := a.Repo.Commits(a.Tip, a.Start)
	if err != nil {
		return err
	}
	if err := a.coverRange(all); err != nil {
		return err
	}
	a.checkRecords(a.withLedgers(all))
	if a.Rerun != nil && a.Config.Test.Waived() {
		a.Rerun, a.report.NotChecked = nil, append(a.report.NotChecked, "tests: test.command is none")
	}
	for i, span := range a.spans {
		if span.pull != nil {
			err = a.checkPull(ctx, span)
		} else {
			err = a.checkSpan(ctx, span, a.spans[:i], all)
		}
		if err != nil {
			return err
		}
	}
	if a.MayBeBehind && len(a.report.Problems) > 0 {
		if a.roster.IsEmpty() {
			return missingLedger("there is no ledger in this clone", true)
		}
		a.report.NotChecked = append(a.report.NotChecked, "events that only the remote has: git pf audit --fetch")
	}
	return cmp.Or(a.err, a.settle())
}

func (a *auditor) coverRange(all []gitstate.Commit) error {
	if !a.FindsPulls {
		if err := a.requireLedgers(all); err != nil {
			return err
		}
		return a.cover(a.Start, a.Tip)
	}
	if err := a.coverWithPulls(); err != nil {
		return err
	}
	// The host might have made a missing ledger needless.
	if missing := a.requireLedgers(a.withLedgers(all)); missing != nil {
		return cmp.Or(a.unanswered, missing)
	}
	return nil
}

func (a *auditor) problem(rule Rule, story string, commit gitstate.OID, format string, args ...any) {
	problem := Problem{Rule: rule, Story: story, Commit: commit, Message: fmt.Sprintf(format, args...)}
	if !a.reported[problem] {
		a.reported[problem] = true
		a.report.Problems = append(a.report.Problems, problem)
	}
}
