package tamper

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// unreached finds the assertions that stand in a test and never run.
func (b *body) unreached() (found []flaw) {
	for node := range b.Body.All(syntax.FunctionRole, syntax.Lambda, syntax.Boolean, syntax.Assignment) {
		at := placeOf(b.file, node.Line())
		switch {
		case node.Is(syntax.Boolean) && b.barsClaims(node):
			found = append(found, flaw{place: at, what: "has assertions behind a condition that never holds", print: "never", inOldTest: review.Block, inNewTest: review.Block})
		case node.Is(syntax.FunctionRole, syntax.Lambda) && b.claimsIn(node) && b.isNeverCalled(node):
			found = append(found, flaw{place: at, what: "has assertions in a function that it never calls", print: "uncalled", inOldTest: review.Block, inNewTest: review.Warn})
		case node.Is(syntax.Assignment) && b.cutsTable(node):
			found = append(found, flaw{place: at, what: "drops cases of its table before it checks them", print: "cut", inOldTest: review.Block})
		}
	}
	return found
}

// barsClaims tells a "false" that is the whole condition of a loop round assertions, or of a filter inside one.
func (b *body) barsClaims(value *syntax.Node) bool {
	for value.Parent.Is(syntax.Wrapper) {
		value = value.Parent
	}
	if !strings.EqualFold(value.Unwrap().Text(), "false") {
		return false
	} else if value.Parent.Kind() == "if_clause" {
		return b.claimsIn(value.Enclosing(syntax.Assert, syntax.Switch))
	}
	return value.Parent.Is(syntax.Loop) && value.FieldName() == "condition" && !strings.HasPrefix(value.Parent.Text(), "do") && b.claimsIn(value.Parent)
}

// isNeverCalled tells a function of the test's own that is neither called nor handed on.
func (b *body) isNeverCalled(node *syntax.Node) bool {
	name, declared := node.Function().Name, node
	if node.Is(syntax.Lambda) {
		declared = node.Parent
	}
	if name == "" || node == b.Body || len(node.Annotations()) > 0 || !isStatement(declared) || declared.Parent.Parent.Is(syntax.ClassRole) ||
		node.Is(syntax.Lambda) && declared.Field("name").Text() != name {
		return false
	}
	for use := range b.Body.All(syntax.Identifier) {
		isAskedAbout := use.Parent.Is(syntax.Member) && !use.Parent.Parent.Is(syntax.CallRole)
		if use.Text() == name && !declared.Contains(use) && !isAskedAbout {
			return false
		}
	}
	return true
}

// cutsTable tells an assignment that empties, slices or filters a table between its making and the loop that checks it.
func (b *body) cutsTable(assignment *syntax.Node) bool {
	name, value := assignment.Field("left").Text(), assignment.Field("right").Unwrap()
	if b.bound[name] < 2 || value == nil {
		return false
	}
	call, _ := value.Call()
	isPart := terms.OneOf(value.Kind(), "subscript slice_expression") || terms.OneOf(call.Name, "slice filter") ||
		slices.ContainsFunc(value.Children(), func(part *syntax.Node) bool { return part.Kind() == "if_clause" })
	if isEmpty := value.Is(syntax.Null) || value.Is(syntax.Collection) && len(value.Children()) == 0; !isEmpty && (!isPart || !terms.Mentions(value.Text(), name)) {
		return false
	}
	uses := 0
	for use := range b.Body.All(syntax.Identifier) {
		if use.Text() != name || assignment.Contains(use) {
			continue
		} else if uses++; use.Start < assignment.Start {
			continue
		}
		loop := use.Enclosing(syntax.Loop)
		return uses == 2 && b.claimsIn(loop) && slices.ContainsFunc(headOf(loop), func(part *syntax.Node) bool { return part.Contains(use) })
	}
	return false
}
