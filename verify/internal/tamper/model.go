package tamper

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

// unit is a test, a helper or a group.
type unit = syntax.Test

// mayHoldTests tells without parsing.
func mayHoldTests(file *syntax.File) bool {
	if inFile := file.Language.Tests.InFile; inFile != nil {
		return inFile(file, review.IsTestPath(file.Path))
	}
	return review.IsTestPath(file.Path)
}

// units lists a file's tests and groups in document order. What lies inside a test is part of it.
func units(file *syntax.File) (found []*unit) {
	if file == nil || !mayHoldTests(file) {
		return nil
	}
	var open *unit
	file.Root().Walk(func(node *syntax.Node) bool {
		var next *unit
		if !node.Is(syntax.ClassRole, syntax.FunctionRole, syntax.CallRole) {
			return true
		}
		for open != nil && !open.Node.Contains(node) {
			open = open.Group
		}
		if node.Is(syntax.CallRole) {
			next = callUnit(node)
		} else {
			next = declaredUnit(node, open)
		}
		if next == nil {
			return true
		}
		next.Group = open
		next.Dynamic = next.Dynamic || open != nil && open.Dynamic || len(generators(next)) > 0
		found = append(found, next)
		if next.IsTest && !holdsSubtests(next) {
			return false
		}
		next.IsTest, open = false, next
		return true
	})
	return found
}

// holdsSubtests tells a test that only groups others, as node:test allows.
func holdsSubtests(u *unit) bool {
	if len(u.Words) == 0 || !u.Node.Tests().Subtests {
		return false
	}
	return slices.ContainsFunc(u.Body.Statements(), func(statement *syntax.Node) bool {
		inner := callUnit(statement)
		return inner != nil && inner.Body != nil
	})
}

// generators lists the loops, branches and functions between a unit and its group.
func generators(u *unit) (found []*syntax.Node) {
	for above := u.Node.Parent; above != nil && (u.Group == nil || above != u.Group.Node); above = above.Parent {
		isGroupBody := u.Group != nil && (above == u.Group.Body || above == u.Group.Body.Enclosing(syntax.Lambda))
		if above.Is(syntax.Loop, syntax.If, syntax.FunctionRole, syntax.Lambda) && !isGroupBody || strings.HasPrefix(above.Kind(), "preproc_if") {
			found = append(found, above)
		}
	}
	return found
}

// declaredUnit reads a class or a function, and returns nil for one that no runner collects.
func declaredUnit(node *syntax.Node, group *unit) *unit {
	u, collects := &unit{Name: node.ClassName(), Group: group, Node: node, Body: node.Field("body"), Marks: node.Annotations()}, node.Tests().Class
	if f := node.Function(); f != nil {
		u.Name, u.Body, u.IsTest, collects = strings.Trim(f.Name, "`"), f.Body, true, node.Tests().Function
	}
	if !collects.Of(u) {
		return nil
	}
	return u
}
