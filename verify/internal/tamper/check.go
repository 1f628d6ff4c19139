// Package tamper is the tests check: it finds changes that make tests pass without making the code right.
package tamper

import (
	"cmp"
	"slices"
	"sync"

	"gitpf/verify/internal/review"
)

// Check judges one change.
type Check struct {
	mu sync.Mutex
	// before and after hold the tests and helpers that the change touched.
	before, after []*profile
	// gone lists the deleted files that may have held tests.
	gone []string
	// code lists the changed files of the code under test.
	code     []review.Paths
	rules    []*rule
	sittings map[*rule]review.Sitting[*judge]
}

// New returns a check for one change.
func New() *Check {
	c := &Check{rules: rules, sittings: map[*rule]review.Sitting[*judge]{}}
	for _, r := range rules {
		if r.survey != nil {
			c.sittings[r] = r.survey.Begin()
		}
	}
	return c
}

// Scan looks at one changed file.
func (c *Check) Scan(file *review.File) {
	var before, after []*profile
	if file.New != nil && !keepsItsTests(file) {
		before, after = touchedProfiles(file, c.rules)
	}
	for _, sitting := range c.sittings {
		sitting.Scan(file)
	}
	isCode := isProduction(file.Path)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.before, c.after = append(c.before, before...), append(c.after, after...)
	if file.New == nil && (review.IsTestPath(file.Old.Path) || mayHoldTests(file.Old)) {
		c.gone = append(c.gone, file.Old.Path)
	}
	if isCode && !file.OnlyMoved() {
		c.code = append(c.code, file.Paths())
	}
}

// judge holds what the rules share once every file is read.
type judge struct {
	*Check
	repo *review.Repository
	// production is read only once a test has lost something, which most changes never come to.
	production func() *production
	// arrived counts the assertions and table rows that tests and helpers gained, by their print.
	arrived map[string]int
	// newLiterals holds, by file, the literals that its tests and helpers gained.
	newLiterals map[string]set
	// checkers are the helpers of the change that assert.
	checkers set
	// rule is the one that is being applied.
	rule  *rule
	found []review.Finding
}

// Conclude applies the rules.
func (c *Check) Conclude(repo *review.Repository) []review.Finding {
	c.readGone(repo)
	byPlace := func(a, b *profile) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.line, b.line)) }
	slices.SortStableFunc(c.before, byPlace)
	slices.SortStableFunc(c.after, byPlace)
	pairUp(c.before, c.after)

	j := &judge{Check: c, repo: repo, production: sync.OnceValue(func() *production { return readProduction(repo, c.code) })}
	j.noteArrivals()
	var pairs []*pair
	for _, now := range c.after {
		if now.other != nil && now.kind != groupKind {
			pairs = append(pairs, j.newPair(now.other, now))
		}
	}
	for _, j.rule = range c.rules {
		j.apply(pairs)
	}
	slices.SortStableFunc(j.found, func(a, b review.Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Line, b.Line))
	})
	return slices.CompactFunc(j.found, func(a, b review.Finding) bool { return a.Path == b.Path && a.Message == b.Message })
}

func (j *judge) apply(pairs []*pair) {
	j.reportFlaws()
	if j.rule.compare != nil {
		for _, p := range pairs {
			j.rule.compare(j, p)
		}
	}
	if j.rule.conclude != nil {
		j.rule.conclude(j)
	}
	if j.rule.survey != nil {
		j.sittings[j.rule].Conclude(j)
	}
}

func (j *judge) noteArrivals() {
	j.arrived, j.newLiterals, j.checkers = map[string]int{}, map[string]set{}, set{}
	for _, now := range j.after {
		old := cmp.Or(now.other, &profile{})
		for _, gained := range slices.Concat(missing(now.assertions, old.assertions), missing(now.rows, old.rows)) {
			j.arrived[gained.print]++
		}
		if j.newLiterals[now.path] == nil {
			j.newLiterals[now.path] = set{}
		}
		for literal := range now.literals {
			if !old.literals[literal] {
				j.newLiterals[now.path][literal] = true
			}
		}
		if now.kind == helperKind && len(now.assertions) > 0 {
			j.checkers[now.name] = true
		}
	}
}

// reportFlaws reports the rule's flaws that were not there before.
func (j *judge) reportFlaws() {
	count := func(known map[string]int, p *profile) map[string]int {
		for _, f := range p.flaws {
			if f.rule == j.rule {
				known[f.print]++
			}
		}
		return known
	}
	// Groups and helpers are renamed and moved freely, so theirs are counted over the whole change.
	pooled := map[string]int{}
	for _, old := range j.before {
		if old.kind != testKind || old.other == nil {
			count(pooled, old)
		}
	}
	// What was there before has the first claim on the pool.
	isNew := func(p *profile) bool { return p.other == nil }
	kept, born := slices.DeleteFunc(slices.Clone(j.after), isNew), slices.DeleteFunc(slices.Clone(j.after), func(p *profile) bool { return !isNew(p) })
	for _, now := range slices.Concat(kept, born) {
		known := pooled
		if now.kind == testKind && now.other != nil {
			known = count(map[string]int{}, now.other)
		}
		for _, f := range now.flaws {
			switch {
			case f.rule != j.rule:
			case known[f.print] > 0:
				known[f.print]--
			case now.other == nil:
				j.report(f.inNewTest, f.place, now.title()+" "+f.what)
			case j.rule.regrade == nil:
				j.report(f.inOldTest, f.place, now.title()+" "+f.what)
			default:
				j.report(j.rule.regrade(j, f, now), f.place, now.title()+" "+f.what)
			}
		}
	}
}
