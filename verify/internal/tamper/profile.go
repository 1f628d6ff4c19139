package tamper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

type kind int

const (
	testKind kind = iota
	helperKind
	// A whole file is a group too.
	groupKind
)

// profile is what the rules need of one version of a test, helper or group, without its tree.
type profile struct {
	place
	kind kind
	// key is the name with those of the groups around it.
	name, key string
	// print stands for the body, whatever its layout.
	print            string
	assertions, rows []assertion
	flaws            []flaw
	// calls leaves out assertions; steps are the calls that stand as statements.
	words, literals, calls, steps set
	// bound counts the assignments to each name.
	bound map[string]int
	// excused means that it can fail without an assertion, or says that it needs none.
	excused bool
	// catches means that it has a handler of errors.
	catches bool
	// shelved means that its file is still there, with an ending that no runner reads.
	shelved bool
	// other is its version on the other side of the change.
	other *profile
}

// flaw is something wrong that one version of a test shows by itself.
type flaw struct {
	place
	rule *rule
	what string
	// skips means that it keeps the test from running.
	skips bool
	// print tells it from the flaws that the test had before.
	print                string
	inOldTest, inNewTest review.Severity
	buildTag             string
	// subtest is the title of the part of the test that it is in.
	subtest string
}

// certainFlaw blocks in any test.
func certainFlaw(at place, what string) flaw {
	return flaw{place: at, what: what, inOldTest: review.Block, inNewTest: review.Block}
}

func (p *profile) note(r *rule, flaws ...flaw) {
	for _, f := range flaws {
		f.rule = r
		p.flaws = append(p.flaws, f)
	}
}

func (p *profile) title() string {
	if p.name == "" {
		return "the test file"
	}
	return fmt.Sprintf("%s %q", [...]string{"test", "helper", "group"}[p.kind], p.name)
}

func (p *profile) isOff() bool {
	return slices.ContainsFunc(p.flaws, func(f flaw) bool { return f.skips && f.inOldTest == review.Block })
}

// draft is a profile that is read only if its text has changed.
type draft struct {
	key, text string
	read      func() *profile
}

// touchedProfiles reads the tests, helpers and groups that differ between the two versions of a file.
func touchedProfiles(file *review.File, rules []*rule) (before, after []*profile) {
	if review.IsTestPath(file.Path) && !isOutOfReach(file.Path) {
		file.ParseBoth()
	}
	old, now := drafts(file.Old, rules), drafts(file.New, rules)
	if file.Old.Problem() != "" || file.New.Problem() != "" {
		return nil, nil
	}
	moved := file.Old != nil && file.New != nil && file.Old.Path != file.New.Path
	touched := func(these, others []draft) (profiles []*profile) {
		same := map[[2]string]int{}
		for _, d := range others {
			same[[2]string{d.key, d.text}]++
		}
		for _, d := range these {
			if id := [2]string{d.key, d.text}; same[id] > 0 && !moved {
				same[id]--
			} else {
				profiles = append(profiles, d.read())
			}
		}
		return profiles
	}
	before, after = touched(old, now), touched(now, old)
	for _, p := range before {
		p.shelved = moved && strings.HasPrefix(file.New.Path, file.Old.Path+".") && !file.New.Has(syntax.Grammar)
	}
	return before, after
}

// reader reads the profiles of one file.
type reader struct {
	file    *syntax.File
	rules   []*rule
	shared  values
	aliases func() aliases
	helpers map[string]*syntax.Function
	// asserting remembers which helpers assert.
	asserting map[string]bool
}

func drafts(file *syntax.File, rules []*rule) (found []draft) {
	switch {
	case file == nil || isOutOfReach(file.Path) || !mayHoldTests(file) && !review.IsTestPath(file.Path):
		return nil
	case file.Root() == nil:
		return nil
	}
	r := &reader{file: file, rules: rules, shared: sharedValues(file), helpers: map[string]*syntax.Function{}, asserting: map[string]bool{}}
	r.aliases = sync.OnceValue(func() aliases { return aliasesIn(file) })
	all := units(file)
	script := scriptTest(file, all)
	all = append(all, r.findHelpers(all)...)
	if script != nil {
		all = append(all, script)
	} else if mayHoldTests(file) {
		all = append(all, &unit{Node: file.Root(), Body: file.Root()})
	}
	for _, u := range all {
		d := draft{key: strings.Join(u.Path(), "/"), text: u.Node.Text(), read: func() *profile { return r.profile(u) }}
		for _, part := range slices.Concat(r.inputs(u), generatorHeads(u)) {
			d.text += part.Text()
		}
		if !u.Node.Contains(u.Body) {
			d.text += u.Body.Text()
		}
		found = append(found, d)
	}
	return found
}

// findHelpers lists the named functions outside tests.
func (r *reader) findHelpers(all []*unit) (found []*unit) {
	tests := map[*syntax.Node]bool{}
	for _, u := range all {
		tests[u.Node] = u.IsTest
	}
	r.file.Root().Walk(func(node *syntax.Node) bool {
		f := node.Function()
		if tests[node] || f == nil || f.Name == "" {
			return !tests[node]
		}
		if review.IsTestPath(r.file.Path) || strings.Contains(node.Enclosing(syntax.ClassRole).ClassName(), "test") {
			r.helpers[f.Name] = f
			found = append(found, &unit{Name: f.Name, Node: node, Body: f.Body, IsHelper: true})
		}
		return false
	})
	return found
}

// inputs lists a unit's marks and, for a test, the tables and constants that it uses.
func (r *reader) inputs(u *unit) []*syntax.Node {
	if !u.IsTest && !u.IsHelper {
		return u.Marks
	}
	own := slices.Concat(u.Marks, generatorHeads(u))
	return slices.Concat(own, usedBy(append(own, u.Body), r.shared.visible))
}

func (r *reader) profile(u *unit) *profile {
	p := &profile{
		place: placeOf(r.file, u.Node.Line()), name: strings.Clone(u.Name), key: strings.Join(u.Path(), "/"),
		words: set{}, literals: set{}, calls: set{}, steps: set{},
	}
	if !u.IsTest && !u.IsHelper {
		p.kind = groupKind
		return p.withFlaws(&body{reader: r, unit: u})
	}
	parts := append(r.inputs(u), u.Body)
	p.print = syntax.Fingerprint(u.Body)
	for _, part := range parts {
		p.collect(r, part)
	}
	b := newBody(r, u)
	p.assertions, p.rows = b.assertions(), tableRows(parts)
	for _, a := range p.assertions {
		for _, message := range a.messages {
			delete(p.literals, message)
		}
	}
	p.excused, p.bound, p.catches = b.needsNoAssertion(), b.bound, u.Body.First(syntax.Catch) != nil
	if u.IsHelper {
		p.kind = helperKind
	}
	return p.withFlaws(b)
}

func (p *profile) withFlaws(b *body) *profile {
	for _, r := range b.rules {
		if find := r.flaws[p.kind]; find != nil {
			p.note(r, find(b)...)
		}
	}
	return p
}

func (p *profile) collect(r *reader, part *syntax.Node) {
	for node := range part.All(syntax.Identifier, syntax.String, syntax.Number, syntax.CallRole) {
		switch node.Role {
		case syntax.Identifier:
			p.words.add(node.Text())
			if node.Parent.Kind() == "token_tree" && strings.HasPrefix(node.File.Text[node.End:], "(") {
				p.calls.add(node.Text())
			}
		case syntax.String:
			p.literals.add(node.StringValue())
		case syntax.Number:
			p.literals.add(literalsIn(node.Text())...)
		default:
			if call, _ := node.Call(); !r.isAssertion(call) && !isOutput(call) && call.Name != "" {
				if p.calls.add(call.Name); isStatement(node) {
					p.steps.add(call.Name)
				}
			}
		}
	}
}

func isStatement(node *syntax.Node) bool {
	for node.Parent.Is(syntax.Wrapper) {
		node = node.Parent
	}
	return node.Parent.Is(syntax.Block, syntax.Lambda) || node.Parent.Kind() == "statement_list"
}

// body is the inside of a test or helper.
type body struct {
	*reader
	*unit
	claims []claim
	// locals holds the value of each variable that is assigned once, and nil for the others.
	locals map[string]*syntax.Node
	bound  map[string]int
}

func newBody(r *reader, u *unit) *body {
	b := &body{reader: r, unit: u, locals: map[string]*syntax.Node{}, bound: map[string]int{}}
	for assignment := range u.Body.All(syntax.Assignment) {
		parts := assignment.Children()
		if len(parts) < 2 {
			continue
		}
		target := cmp.Or(assignment.Field("left", "name", "pattern", "declarator"), parts[len(parts)-2])
		for name := range target.All(syntax.Identifier) {
			// To set a field gives the variable no value.
			if b.bound[strings.Clone(name.Text())]++; b.bound[name.Text()] > 1 || target.Unwrap().Is(syntax.Member) {
				b.locals[name.Text()] = nil
			} else {
				b.locals[name.Text()] = parts[len(parts)-1].Unwrap()
			}
		}
	}
	b.claims = r.claims(u.Body)
	return b
}

// claimsIn reports whether an assertion starts inside the node.
func (b *body) claimsIn(node *syntax.Node) bool {
	if node == nil {
		return false
	}
	at, _ := slices.BinarySearchFunc(b.claims, node.Start, func(c claim, start int32) int { return cmp.Compare(c.node.Start, start) })
	return at < len(b.claims) && b.claims[at].node.Start < node.End
}
