package stubs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// A name such as NoopTracer or mock_store only claims that its code stands in for other code. The claim
// lowers a finding that rests on an idle body to a warning. Only the real thing, if it is there, clears it.

func namesDouble(name string) bool {
	return doubleWords.In(name) || fakeWords.In(name) || terms.FirstWord(name) == "no" || nullName.In(name)
}

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// posesAsDouble reports whether the function, its type or its file is named as a null object or a test double.
func (f *function) posesAsDouble() bool {
	// At the start of a function's name most of the words are verbs, as in testConnection and voidInvoice.
	first := terms.FirstWord(f.name)
	return namesDouble(f.owner) || namesDouble(stemOf(f.Path)) || nullName.In(f.name) || fakeWords.Has(first) || terms.OneOf(first, "nop null empty always never identity")
}

// double is what another type, or another file, must supply for a function to be its stand-in.
type double struct {
	owner string
	// mocked is the type that a test double is named after, or "".
	mocked string
	// methods must all be there, and the first must work.
	methods []string
	// ported: it is one platform's version, so the real thing is another platform's, or the common one that it replaces.
	ported bool
}

// asDouble returns nil if no real thing could excuse the function. A test double may fill in only what its tests
// need; a null object does nothing at all, and does not call itself unfinished.
func (s subject) asDouble(v verdict) *double {
	d := &double{owner: strings.Clone(s.owner), methods: []string{strings.Clone(s.name)}}
	switch {
	case s.name == "" || v.rule == &gutted:
		return nil
	case fakeWords.In(cmp.Or(s.owner, stemOf(s.Path))):
		if first := terms.FirstWord(s.owner); fakeWords.Has(first) && strings.HasPrefix(strings.ToLower(s.owner), first) {
			d.mocked = d.owner[len(first):]
		}
		return d
	case v.rule.certain:
		return nil
	}
	for _, f := range s.all() {
		if f.owner != s.owner || s.owner == "" || f.lambda && !f.property || f.isConstructor() {
			continue
		}
		if !analyze(f).idle() {
			return nil
		}
		d.methods = append(d.methods, strings.Clone(f.name))
	}
	return d
}

// isSuppliedBy reports whether the functions of a file hold the real thing.
func (d *double) isSuppliedBy(functions []*function) bool {
	return slices.ContainsFunc(functions, func(twin *function) bool {
		if d.mocked != "" && strings.EqualFold(twin.owner, d.mocked) {
			return !analyze(twin).idle()
		}
		if d.ported {
			return twin.name == d.methods[0] && !analyze(twin).hollow() && !judge(subjectOf(twin)).found()
		}
		if twin.name != d.methods[0] || twin.owner == d.owner && d.owner != "" || twin.posesAsDouble() || analyze(twin).hollow() {
			return false
		}
		return !slices.ContainsFunc(d.methods, func(name string) bool {
			return !slices.ContainsFunc(functions, func(f *function) bool { return f.name == name && f.owner == twin.owner })
		})
	})
}

// dropDoubles clears the stand-ins whose real thing is in the repository.
func dropDoubles(repo *review.Repository, suspects []suspect) []suspect {
	// A common name is in many files, and the real thing is seldom far away.
	const mostFiles = 30
	var names []string
	for _, s := range suspects {
		if s.double != nil {
			names = append(names, s.name, cmp.Or(s.double.mocked, s.name))
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	holders := slices.DeleteFunc(repo.Search(review.After, names...), func(name string) bool { return !isChecked(name, false) })
	suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
		if s.double == nil {
			return false
		}
		near := slices.DeleteFunc(slices.Clone(holders), func(name string) bool { return family(name) != family(s.Path) })
		closeness := func(name string) int {
			if path.Base(name) == path.Base(s.Path) || strings.EqualFold(strings.Join(terms.Words(stemOf(name)), ""), s.double.mocked) {
				return len(s.Path)
			}
			return sharedStart(name, s.Path)
		}
		slices.SortStableFunc(near, func(a, b string) int { return closeness(b) - closeness(a) })
		return slices.ContainsFunc(near[:min(len(near), mostFiles)], func(name string) bool {
			file := repo.File(review.After, name)
			return file != nil && terms.HoldsAny(file.Text, s.name, cmp.Or(s.double.mocked, s.name)) && s.double.isSuppliedBy(read(file, everywhere).functions)
		})
	})
	// Whether a type is a double is one doubt, however many methods it has.
	return slices.CompactFunc(suspects, func(a, b suspect) bool {
		return a.double != nil && b.double != nil && a.Path == b.Path && a.double.owner != "" && a.double.owner == b.double.owner && a.Severity == review.Warn && b.Severity == review.Warn
	})
}

func sharedStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// judgeUseOfDouble finds product code that always takes its result from a function of its own file that makes data up.
func judgeUseOfDouble(s subject) verdict {
	if s.posesAsDouble() || fakeWords.In(s.name) || sampleWords.In(s.name) || s.name == "" && !s.isRoute() {
		return verdict{}
	}
	for node := range s.node.All(syntax.CallRole) {
		if !s.owns(int(node.Start)) || !s.added(node.Line()) {
			continue
		}
		call, _ := node.Call()
		if !fakeWords.In(call.Name) || predicateWords.Has(terms.FirstWord(call.Name)) || slices.Contains(terms.Words(call.Name), "placeholder") ||
			s.node.Contains(node.Enclosing(syntax.If, syntax.Switch, syntax.Catch, syntax.Binary)) ||
			!s.node.Contains(node.Enclosing(syntax.Return, syntax.Assignment)) || !s.makesDataUp(call.Name) {
			continue
		}
		// After an early return it may be a fallback, unless a comment owns up to it.
		if first := s.node.First(syntax.Return); first == nil || first.End > node.Start || fakeWords.In(s.docBefore(int(node.Start))) && !s.returnsWorkBefore(node) {
			return verdict{severity: review.Block, line: node.Line(), says: "takes its result from " + call.Name + ", which makes it up"}
		}
	}
	return verdict{}
}

// returnsWorkBefore reports whether an earlier return waits for a call, or is the first choice of a try.
func (s subject) returnsWorkBefore(node *syntax.Node) bool {
	for exit := range s.node.All(syntax.Return) {
		if exit.End < node.Start && (terms.Mentions(exit.Text(), "await") || exit.Enclosing(syntax.If) == nil) {
			return true
		}
	}
	return false
}

// makesDataUp reports whether the file has such a function, and that spells out values or rolls dice.
func (s *source) makesDataUp(name string) bool {
	const fewestLiterals = 4
	return slices.ContainsFunc(s.Functions(), func(f *syntax.Function) bool {
		return f.Name == name && (randomCall.In(strings.Join(terms.Names(f.Body.Text()), ".")) || len(slices.Collect(f.Body.All(syntax.String, syntax.Number))) >= fewestLiterals)
	})
}
