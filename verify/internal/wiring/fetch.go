package wiring

import (
	"strings"
	"unicode"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var ignoredFetch = rule{
	Rule:   review.Rule{ID: "ignored-fetch", Check: checkName, Summary: "A component ignores what it fetched", Fix: "render the data, or remove the request"},
	survey: &review.Survey[*judge, candidate]{Note: ignoredFetches, Judge: (*judge).warnOfAll},
}

const fetchers = "fetch axios axios.get useQuery useSuspenseQuery useSWR useFetch useLoaderData"

func ignoredFetches(file *review.File) (found []candidate) {
	if !file.New.Has(syntax.Components) || !adds(file, "fetch", "axios", "Query", "useSWR", "useFetch", "useLoaderData") {
		return nil
	}
	for _, f := range file.New.Functions() {
		if f.Name == "" || !unicode.IsUpper([]rune(f.Name)[0]) || !f.IsTopLevel() || !file.Changed(f.Node) || f.Body.First(syntax.Element) == nil {
			continue
		}
		uses := countNames(f.Node)
		for node := range f.Body.All(syntax.CallRole) {
			call, _ := node.Call()
			if !file.Added(node.Line()) || !terms.OneOf(call.Callee(), fetchers) || isSentForEffect(call) {
				continue
			}
			if uses.drops(node) || uses.onlyFillsUnreadState(f, node) {
				found = append(found, candidate{path: file.Path, line: node.Line(), name: f.Name + " fetches data and never uses it"})
				break
			}
		}
	}
	return found
}

// isSentForEffect is true of a write, and of a request in an event handler, such as a log-out.
func isSentForEffect(call syntax.Call) bool {
	holder := call.Node.Enclosing(syntax.FunctionRole, syntax.Lambda).Function().Name
	hasOptions := call.Name == "fetch" && len(call.Args) > 1 && !call.Args[1].Is(syntax.Collection)
	return hasOptions || terms.Mentions(call.Node.Text(), "method") || strings.HasPrefix(holder, "on") || strings.HasPrefix(holder, "handle") ||
		terms.HoldsAny(strings.ToLower(call.Node.Text()), "logout", "signout", "ping", "track", "warm", "csrf")
}

// onlyFillsUnreadState reports whether the code around a request sets state, and the component reads none of it.
func (counts nameCounts) onlyFillsUnreadState(component *syntax.Function, request *syntax.Node) bool {
	around := request.Enclosing(syntax.FunctionRole, syntax.Lambda)
	unread := false
	for binding := range component.Body.All(syntax.Assignment) {
		call, _ := binding.Field("value").Call()
		pair := binding.Field("name").Children()
		if call.Name != "useState" || len(pair) != 2 || around == component.Node || !terms.Mentions(around.Text(), pair[1].Text()) ||
			terms.HoldsAny(strings.ToLower(pair[0].Text()), "loading", "error", "pending", "busy") {
			continue
		}
		if counts[pair[0].Text()] > 1 {
			return false
		}
		unread = true
	}
	return unread
}
