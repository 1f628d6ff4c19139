// Package stubs finds unfinished work that a change presents as finished.
package stubs

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// Check gathers suspects file by file, and clears those that the rest of the repository explains.
type Check struct {
	mu       sync.Mutex
	suspects []suspect
	// shrunk are the files that lost lines, from which a stub may have moved.
	shrunk []move
}

type move struct{ from, to string }

// suspect is a finding that may yet be cleared.
type suspect struct {
	review.Finding
	// name is the function's, or "" for a finding in text.
	name string
	// owner is set if a subclass of it may supply the method.
	owner string
	// evidence is the same for the same stub in another place.
	evidence string
	// kept: the function is on both sides of the change.
	kept, sparesHooks bool
	// ifBuilt: it counts only if some code makes an object of the owner.
	ifBuilt bool
	// double is set if the function may stand in for a real one.
	double *double
}

// New returns a check for one change.
func New() *Check { return &Check{} }

func isChecked(name string, loaded bool) bool {
	return syntax.LanguageOf(name).Has(syntax.Grammar|syntax.Code|syntax.Template|syntax.Declarative) && (loaded || !review.IsTestPath(name) && !isAside(name))
}

// Scan looks at one changed file.
func (c *Check) Scan(file *review.File) {
	var suspects []suspect
	if file.New != nil && isChecked(file.Path, file.Loaded) {
		suspects = inspect(newChange(file))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.suspects = append(c.suspects, suspects...)
	if file.Old != nil && isChecked(file.Old.Path, file.Loaded) {
		if _, removed := file.Counts(); removed > 0 {
			c.shrunk = append(c.shrunk, move{file.Old.Path, file.Path})
		}
	}
}

// inspect applies every rule to what a change did to one file.
func inspect(c change) []suspect {
	if !c.touches(1, c.New.LineCount()) {
		return nil
	}
	var suspects []suspect
	earlier := sync.OnceValue(func() map[string][]*function { return byKey(c.Old) })
	functions := read(c.New, c.touches).functions
	c.functions = outermost(functions, len(c.New.Text))
	inText := findInText(c)
	outranked := map[int]bool{}
	for i, f := range functions {
		s := subject{function: f, does: analyze(f), added: c.Added, nested: outermost(functions[i+1:], f.whole.end)}
		// The diff may pair the lines of a new function with like ones of another.
		if c.Old != nil && c.Added(f.line()) && f.name != "" && !f.attribute && s.does.idle() {
			s.added = func(int) bool { return true }
		}
		v := judge(s)
		if s.concrete = !v.found() && s.isNamedAsBase(); s.concrete {
			v = judge(s)
		}
		if c.Old != nil && (v.found() || slices.ContainsFunc(rules, s.isShrunkFor)) {
			v = compare(s, v, earlier()[f.key()])
		}
		inside := between(inText, f.line(), f.lastLine())
		if !v.found() || slices.ContainsFunc(inside, lineFinding.blocks) {
			continue
		}
		for _, found := range inside {
			outranked[found.line] = true
		}
		found := suspect{
			Finding: v.rule.At(v.severity, c.Path, cmp.Or(v.line, f.line()), f.title()+" "+v.says),
			name:    strings.Clone(f.name), evidence: s.evidence(v), sparesHooks: v.rule.sparesHooks,
			kept: v.rule.since != nil || c.Old != nil && len(earlier()[f.key()]) > 0 && s.does.idle(),
		}
		if s.posesAsDouble() {
			if found.double = s.asDouble(v); !v.rule.certain {
				found.Severity = review.Warn
			}
		}
		if s.namesPlatform() && s.name != "" && v.rule != &gutted {
			found.double = &double{methods: []string{found.name}, ported: true}
		}
		if slices.Contains(terms.Words(stemOf(c.Path)), "demo") && v.rule == &marker {
			found.Severity = review.Warn
		}
		if found.ifBuilt = s.concrete && v.rule.since == nil; v.unlessOverridden || found.ifBuilt {
			found.owner = strings.Clone(f.owner)
		}
		suspects = append(suspects, found)
	}
	for _, found := range slices.DeleteFunc(inText, func(found lineFinding) bool { return outranked[found.line] }) {
		suspects = append(suspects, suspect{Finding: found.rule.At(found.severity, c.Path, found.line, found.message), evidence: found.rule.ID + squeeze(found.evidence)})
	}
	return slices.DeleteFunc(suspects, func(s suspect) bool { return c.inPreview(s.Line) })
}

// outermost returns the functions before an offset that lie in none of the others.
func outermost(functions []*function, end int) (nested spans) {
	for _, inner := range functions {
		if inner.whole.start >= end {
			break
		}
		if len(nested) == 0 || inner.whole.start >= nested[len(nested)-1].end {
			nested = append(nested, inner.whole)
		}
	}
	return nested
}

// Conclude clears the stubs that only moved, the methods that subclasses supply, and the doubles of real code.
func (c *Check) Conclude(repo *review.Repository) (findings []review.Finding) {
	slices.SortFunc(c.suspects, func(a, b suspect) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	for _, s := range dropDoubles(repo, dropOverridden(repo, dropMoved(repo, c.suspects, c.shrunk))) {
		findings = append(findings, s.Finding)
	}
	return findings
}
