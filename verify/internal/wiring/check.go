// Package wiring checks that what a change built is connected: against a plan's
// must-haves, which block, or without a plan by rules that only warn.
package wiring

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

const checkName = "wiring"

var rules = []*rule{
	&missingArtifact, &incompleteArtifact, &missingLink, &unusedCode, &unusedRoute, &missingRoute, &ignoredFetch, &droppedQuery, &missingMigration,
}

// Rules lists the check's rules.
func Rules() []review.Rule { return review.Listed(rules) }

type rule struct {
	review.Rule
	// plan gives a verdict on each of the must-haves that are the rule's to judge.
	plan func(*review.Repository, *MustHaves) []verdict
	// survey applies where there is no plan. It is shown no tests.
	survey review.Surveyor[*judge]
	// onRequest marks a survey that would search the whole tree for most changes.
	onRequest bool
}

// Each text to look for slows the search of the repository.
const maxCandidates = 200

// Check is the wiring check.
type Check struct {
	plan  *MustHaves
	tally Tally

	sittings map[*rule]review.Sitting[*judge]

	mu sync.Mutex
	// changed are the files in which a new function is most likely used.
	changed []string
}

// candidate is something new that the rest of the repository may yet explain.
type candidate struct {
	path string
	line int
	// name is a function's name, a URL's path, or all that there is to say.
	name string
	// exported is true of a function that another project could import.
	exported bool
	// requested is true of a URL that is asked for, and not served.
	requested bool
}

// New returns a check for one change. The plan may be nil. requested means that the check was asked for by name.
func New(plan *MustHaves, requested bool) *Check {
	c := &Check{plan: plan, sittings: map[*rule]review.Sitting[*judge]{}}
	for _, r := range rules {
		if r.survey != nil && plan == nil && (requested || !r.onRequest) {
			c.sittings[r] = r.survey.Begin()
		}
	}
	return c
}

// Scan looks at one changed file.
func (c *Check) Scan(file *review.File) {
	if file.New != nil {
		c.mu.Lock()
		c.changed = append(c.changed, file.Path)
		c.mu.Unlock()
	}
	if !file.IsTest() {
		for _, sitting := range c.sittings {
			sitting.Scan(file)
		}
	}
}

// judge holds what the surveys share once every file is read.
type judge struct {
	repo    *review.Repository
	changed []string
	api     *api
	// rule is the one that is being applied.
	rule  *rule
	found []review.Finding
}

func (j *judge) warn(path string, line int, message string) {
	j.found = append(j.found, j.rule.At(review.Warn, path, line, message))
}

func (j *judge) warnOfAll(found []candidate) {
	for _, c := range found {
		j.warn(c.path, c.line, c.name)
	}
}

// adds lets a rule see, without parsing, whether a file can concern it: whether its new code has one of the texts.
func adds(file *review.File, texts ...string) bool {
	if !file.New.Has(syntax.Grammar|syntax.HoldsScripts) || isSample(file.Path) {
		return false
	}
	for number := 1; number <= file.New.LineCount(); number++ {
		if file.Added(number) {
			if line := strings.TrimSpace(file.New.Line(number)); terms.HoldsAny(line, texts...) && !isComment(line) {
				return true
			}
		}
	}
	return false
}

func isSample(name string) bool {
	return strings.Contains(name, ".stories.") || terms.InFolder(name, "example examples sample samples demo docs doc bench benches benchmarks templates")
}

// Conclude applies the rules.
func (c *Check) Conclude(repo *review.Repository) (findings []review.Finding) {
	if c.plan != nil {
		findings, c.tally = c.plan.check(repo)
		return findings
	}
	j := &judge{repo: repo, changed: c.changed}
	for _, j.rule = range rules {
		if sitting, begun := c.sittings[j.rule]; begun {
			sitting.Conclude(j)
		}
	}
	return j.found
}

func capped(repo *review.Repository, candidates []candidate) []candidate {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(strings.Compare(a.path, b.path), a.line-b.line, strings.Compare(a.name, b.name))
	})
	if len(candidates) > maxCandidates {
		repo.NotChecked("", "the change adds too many functions or routes to look for the uses of all")
	}
	return candidates[:min(len(candidates), maxCandidates)]
}

// Tally returns the counts.
func (c *Check) Tally() Tally { return c.tally }
