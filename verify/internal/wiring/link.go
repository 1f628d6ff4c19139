package wiring

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var missingLink = rule{
	Rule: review.Rule{ID: "missing-link", Check: checkName, Summary: "Code does not use what the must-haves say it must", Fix: "connect the two in code, as the plan describes"},
	plan: checkLinks,
}

func checkLinks(repo *review.Repository, m *MustHaves) (verdicts []verdict) {
	places := newResolver(repo, m.KeyLinks)
	for _, link := range m.KeyLinks {
		verdicts = append(verdicts, link.check(places))
	}
	return verdicts
}

func (l KeyLink) String() string {
	if l.To == "" {
		return "the key link from " + l.From
	}
	return "the key link from " + l.From + " to " + l.To
}

func (l KeyLink) check(places resolver) (v verdict) {
	sources := places.files(l.From)
	if len(sources) == 0 {
		sources = places.declared[symbolOf(l.From)]
	}
	switch {
	case len(sources) == 0 && isPlainPath(l.From):
		v.block(cleanPath(l.From), "%s starts at a file that does not exist", l)
		return v
	case len(sources) != 1:
		v.doubt("", "%s: its start matches %d files", l, len(sources))
		return v
	}
	from, problem := places.repo.Load(review.After, sources[0])
	if from == nil {
		v.doubt(sources[0], "%s: %s", l, cmp.Or(problem, "it is no file"))
		return v
	}
	var to *syntax.File
	targets := places.files(l.To)
	if len(targets) == 1 {
		to = places.repo.File(review.After, targets[0])
	}
	if l.Pattern != "" {
		return l.checkPattern(from, to)
	}

	switch source, target := code(from), cleanPath(l.To); {
	case len(targets) == 0 && isPlainPath(l.To) && syntax.LanguageOf(target).Has(syntax.Grammar):
		v.block(from.Path, "%s ends at a file that does not exist", l)
	case mentions(source, target), len(targets) > 0 && mentions(source, stem(targets[0])), usesDeclarationOf(source, from, to):
	case len(targets) == 0 && strings.Contains(target, " "):
		v.doubt(from.Path, "%s has no pattern, and its end names no file", l)
	default:
		v.block(from.Path, "%s is missing: no code here names its end", l)
	}
	return v
}

func (l KeyLink) checkPattern(from, to *syntax.File) (v verdict) {
	expression, err := regexp.Compile("(?m)" + l.Pattern)
	if err != nil {
		v.doubt(from.Path, "%s: Go cannot compile its pattern %q", l, l.Pattern)
		return v
	}
	// Plans use \| for a bar, and also as grep's "or".
	asGrep, err := regexp.Compile("(?m)" + strings.ReplaceAll(l.Pattern, `\|`, "|"))
	if err != nil || asGrep.MatchString("") {
		asGrep = expression
	}
	matches := func(text string) bool { return expression.MatchString(text) || asGrep.MatchString(text) }
	switch source := code(from); {
	case expression.MatchString(""):
		v.doubt(from.Path, "%s: its pattern %q matches anything", l, l.Pattern)
	case matches(source):
	case matches(from.Text):
		v.block(from.Path, "%s is missing: %q matches only in a comment", l, l.Pattern)
	// A match at the far end may be only the declaration that nothing uses.
	case to != nil && matches(code(to)) && (mentions(source, stem(to.Path)) || mentions(code(to), stem(from.Path))):
		v.doubt(from.Path, "%s: its pattern matches only at its end", l)
	default:
		v.block(from.Path, "%s is missing: nothing matches %q", l, l.Pattern)
	}
	return v
}

func mentions(source, text string) bool {
	if text = strings.TrimSuffix(text, "()"); terms.IsName(text) {
		return terms.Mentions(source, text)
	}
	return len(text) > 1 && strings.Contains(source, text)
}

// usesDeclarationOf serves files of one package, which need no import.
func usesDeclarationOf(source string, from, to *syntax.File) bool {
	if !to.Has(syntax.SharedNames) {
		return false
	}
	used := map[string]bool{}
	for word := range strings.FieldsFuncSeq(source, terms.EndsName) {
		used[word] = true
	}
	for _, own := range from.Functions() {
		delete(used, own.Name)
	}
	return slices.ContainsFunc(slices.Collect(to.Root().All(syntax.FunctionRole, syntax.ClassRole)), func(node *syntax.Node) bool {
		return used[declaredName(node)]
	})
}
