package tamper

import (
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// aliases holds what a file's own names for assertions stand for: "equal" for assert.equal, "a" for assert.
type aliases map[string][]string

func aliasesIn(file *syntax.File) aliases {
	found := aliases{}
	for node := range file.Root().All(syntax.Import, syntax.Assignment) {
		if node.Is(syntax.Assignment) {
			if origin := found.originOf(node.Field("value", "right").Unwrap()); origin != nil {
				found.bind(node.Field("name", "left"), origin)
			}
			continue
		}
		for module := range node.All(syntax.String) {
			found.bind(module.Parent, moduleOf(module))
		}
		if node.First(syntax.String) == nil {
			found.bind(node, nil)
		}
	}
	return found
}

// moduleOf is nil but for a library of assertions, such as node:assert/strict or @std/assert.
func moduleOf(name *syntax.Node) []string {
	if text := name.StringValue(); !strings.HasPrefix(text, ".") && slices.Contains(terms.Names(text), "assert") {
		return []string{"assert"}
	}
	return nil
}

// originOf follows a value back to a library of assertions, or returns nil.
func (a aliases) originOf(value *syntax.Node) []string {
	call, _ := value.Call()
	switch parts := value.Children(); {
	case value.Is(syntax.Identifier):
		return a[value.Text()]
	case value.Is(syntax.Member) && len(parts) == 2:
		if origin := a.originOf(parts[0].Unwrap()); origin != nil {
			return memberOf(origin, parts[1].Text())
		}
	case (call.Name == "require" || call.Name == "import") && len(call.Args) == 1 && call.Args[0].Is(syntax.String):
		return moduleOf(call.Args[0])
	}
	return nil
}

func memberOf(origin []string, name string) []string {
	if name == "strict" || name == "default" {
		return origin
	}
	return append(slices.Clip(origin), name)
}

// bind notes the names that an import or a pattern takes from origin. Without one, only a renamed assertion counts.
func (a aliases) bind(names *syntax.Node, origin []string) {
	names.Walk(func(node *syntax.Node) bool {
		own, theirs := node.Field("alias", "value"), node.Field("name", "key")
		switch {
		case own != nil && theirs != nil:
			if origin != nil || assertingName.MatchString(theirs.Text()) {
				a[own.Text()] = memberOf(origin, theirs.Text())
			}
			return false
		case origin == nil || !node.Is(syntax.Identifier):
		case node != names && (node.FieldName() == "name" || strings.HasSuffix(node.Kind(), "_pattern")):
			a[node.Text()] = memberOf(origin, node.Text())
		default:
			a[node.Text()] = origin
		}
		return true
	})
}

// isAssertion follows the file's imports, and else goes by the name.
func (r *reader) isAssertion(call syntax.Call) bool {
	first, _, _ := strings.Cut(call.Callee(), ".")
	return r.aliases()[first] != nil && call.Node.Field("constructor") == nil || isAssertion(call)
}

// resolve spells the start of a claim's chain as its library does.
func (r *reader) resolve(c *claim) {
	for _, first := range firstOf(terms.Names(c.text)) {
		if origin := r.aliases()[first]; origin != nil && len(c.words) > 0 && c.words[0] == plain(first) {
			c.words = append(strings.Fields(plain(strings.Join(origin, " "))), c.words[1:]...)
		}
	}
}
