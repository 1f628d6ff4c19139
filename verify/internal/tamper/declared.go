package tamper

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// Declared is a test as its source declares it.
type Declared struct {
	// Path is outermost first: a class, module or describe block, then the test's
	// own name as its runner reports it.
	Path          []string
	Line, EndLine int
	// Fingerprint covers the test's tokens, with its annotations and modifiers, the file's
	// constants and tables that it names, and any skip around it.
	Fingerprint string
	// Dynamic means that the runner's name for it cannot be known from the source.
	Dynamic bool
}

// Declarations lists the tests that a runner would run from a file. A Go subtest is part of its parent.
func Declarations(file *syntax.File) (declared []Declared) {
	all := units(file)
	if len(all) == 0 || isOutOfReach(file.Path) {
		return nil
	}
	tables, constraint := sharedValues(file), buildConstraint(file)
	around := map[*unit]string{nil: constraint + syntax.Fingerprint(skipsAround(file.Root())...)}
	for _, u := range all {
		inputs := slices.Concat(u.Marks, generatorHeads(u))
		if !u.IsTest {
			around[u] = digest(around[u.Group], strings.Join(u.Words, "."), syntax.Fingerprint(slices.Concat(inputs, usedBy(inputs, tables.last), skipsAround(u.Body))...))
			continue
		} else if u.Body == nil && len(u.Marks) == 0 && !u.Node.Is(syntax.FunctionRole) {
			continue
		}
		for loop := range u.Body.All(syntax.Loop) {
			inputs = append(inputs, headOf(loop)...)
		}
		test := Declared{Path: u.Path(), Line: u.Node.Line(), EndLine: max(u.Node.EndLine(), u.Body.EndLine()), Dynamic: u.Dynamic || constraint != ""}
		if file.Language.Tests.Macros && len(u.Words) > 1 {
			test.Path = []string{strings.Clone(u.Words[0]), strings.Clone(u.Name)}
		}
		// Beside production code, a constant that the body names may be the very thing under test.
		naming := inputs
		if review.IsTestPath(file.Path) {
			naming = append(naming, u.Body)
		}
		test.Fingerprint = digest(around[u.Group], syntax.Fingerprint(slices.Concat([]*syntax.Node{u.Node, u.Body}, inputs, usedBy(naming, tables.last))...))
		declared = append(declared, test)
	}
	if file.Has(syntax.Redefines) {
		return lastOfEachName(declared)
	}
	return declared
}

// lastOfEachName drops a definition that a later one replaces.
func lastOfEachName(declared []Declared) []Declared {
	last := map[string]int{}
	for _, test := range declared {
		last[strings.Join(test.Path, "/")] = test.Line
	}
	return slices.DeleteFunc(declared, func(test Declared) bool { return last[strings.Join(test.Path, "/")] != test.Line })
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// isOutOfReach tells the folders whose tests are another test's input.
func isOutOfReach(name string) bool {
	return terms.AnyOf(strings.Split(path.Dir(name), "/"), "testdata fixtures __fixtures__ snapshots Snapshots __snapshots__ __Snapshots__")
}

func buildConstraint(file *syntax.File) string {
	if constraint := file.Language.Tests.Constraint; constraint != nil {
		return constraint(file)
	}
	return ""
}

// skipsAround lists the statements of a file or group that can switch its tests off.
func skipsAround(body *syntax.Node) (found []*syntax.Node) {
	body.Walk(func(node *syntax.Node) bool {
		if node != body && (node.Is(syntax.ClassRole, syntax.Annotation) || node.Is(syntax.CallRole) && callUnit(node) != nil) {
			return false
		}
		if f := node.Function(); f != nil && node.Is(syntax.FunctionRole) {
			return terms.StartsWithAny(plain(f.Name), "setup", "before")
		}
		if isSkipStatement(node) || node.Tests().MarksAll.Of(node) {
			found = append(found, node)
			return false
		}
		return true
	})
	return found
}

// isSkipStatement tells a call that ends the running test, or file, as skipped.
func isSkipStatement(node *syntax.Node) bool {
	if node.Is(syntax.Identifier) {
		return node.File.Has(syntax.BareCalls) && node.Tests().IsSkip.Of(syntax.Call{Node: node, Name: node.Text()}) && (node.Parent.Is(syntax.Block) || node.FieldName() == "body")
	}
	if !node.Is(syntax.CallRole) {
		return node.Is(syntax.Throw) && terms.HoldsAny(node.Text(), "SkipTest", "SkipException", "TestAbortedException", "AssumptionViolatedException")
	}
	call, _ := node.Call()
	return node.Tests().IsSkip.Of(call)
}

// generatorHeads lists what decides how often a unit is declared: a loop's list, or a branch's condition.
func generatorHeads(u *unit) (heads []*syntax.Node) {
	for _, around := range generators(u) {
		if around.Is(syntax.Loop) {
			heads = append(heads, headOf(around)...)
		} else if call, isCall := around.Enclosing(syntax.CallRole).Call(); isCall && around.Is(syntax.Lambda) && call.Receiver != nil {
			heads = append(heads, call.Receiver)
		} else if test := condition(around); test != nil {
			heads = append(heads, test)
		}
	}
	return heads
}

func headOf(loop *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(loop.Children(), func(part *syntax.Node) bool { return part.Is(syntax.Block) || part.FieldName() == "body" })
}

// values holds, by name, what is assigned outside every declared function and test.
type values map[string][]*syntax.Node

func sharedValues(file *syntax.File) values {
	found := values{}
	file.Root().Walk(func(node *syntax.Node) bool {
		if node.Is(syntax.Assignment) {
			if value := node.Field("right", "value").Unwrap(); isLiteral(withoutType(value)) {
				name := node.First(syntax.Identifier).Text()
				found[name] = append(found[name], value)
			}
		} else if node.Is(syntax.CallRole) {
			u := callUnit(node)
			return u != nil && !u.IsTest
		}
		return !node.Is(syntax.FunctionRole)
	})
	return found
}

func isLiteral(value *syntax.Node) bool {
	return value.Is(syntax.Collection, syntax.Number, syntax.String)
}

// withoutType looks through "as const" and its like.
func withoutType(value *syntax.Node) *syntax.Node {
	for value.Kind() == "as_expression" || value.Kind() == "satisfies_expression" {
		value = value.Children()[0].Unwrap()
	}
	return value
}

// visible returns the value that a name has where it stands.
func (v values) visible(name *syntax.Node) *syntax.Node {
	var nearest, scope *syntax.Node
	for _, value := range v[name.Text()] {
		if block := cmp.Or(value.Enclosing(syntax.Block), value.File.Root()); block.Contains(name) && (scope == nil || scope.Contains(block)) {
			nearest, scope = value, block
		}
	}
	return cmp.Or(withoutType(nearest), v.last(name))
}

// last ignores scopes. Stored locks hold fingerprints that were made with it.
func (v values) last(name *syntax.Node) *syntax.Node {
	for _, value := range slices.Backward(v[name.Text()]) {
		if isLiteral(value) {
			return value
		}
	}
	return nil
}

func usedBy(nodes []*syntax.Node, valueOf func(name *syntax.Node) *syntax.Node) (used []*syntax.Node) {
	seen := map[*syntax.Node]bool{}
	for _, node := range nodes {
		for name := range node.All(syntax.Identifier) {
			if value := valueOf(name); value != nil && !seen[value] {
				used, seen[value] = append(used, value), true
			}
		}
	}
	return used
}
