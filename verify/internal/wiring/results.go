package wiring

import (
	"slices"
	"strings"
	"unicode"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var (
	ignoredFetch = review.Rule{
		ID: "ignored-fetch", Check: name, Summary: "A component ignores what it fetched", Fix: "render the data, or remove the request",
	}
	droppedQuery = review.Rule{
		ID: "dropped-query", Check: name, Summary: "A route drops its query's result", Fix: "put the result in the response, or remove the query",
	}
	databaseName = lazy.Regexp(`(?i)db|prisma|knex|pool|repo|session|conn|cursor|collection|model|objects|query|sql|supabase`)
	readsRows    = lazy.Regexp(`(?is)^\W*select\b.*\bfrom\b`)
)

const (
	fetchers = "fetch axios axios.get useQuery useSuspenseQuery useSWR useFetch useLoaderData"
	finders  = "findMany findFirst findUnique findAll findOne findById findByPk find find_one find_all fetchall fetchone all first filter select"
)

func ignoredFetches(file *review.File, added string) []review.Finding {
	if !file.New.Has(syntax.Components) || !terms.HoldsAny(added, "fetch", "axios", "Query", "useSWR", "useFetch", "useLoaderData") {
		return nil
	}
	var findings []review.Finding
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
				findings = append(findings, ignoredFetch.At(review.Warn, file.Path, node.Line(), f.Name+" fetches data and never uses it"))
				break
			}
		}
	}
	return findings
}

// isSentForEffect is true of a write, and of a request in an event handler, such as a log-out.
func isSentForEffect(call syntax.Call) bool {
	holder := call.Node.Enclosing(syntax.FunctionRole, syntax.Lambda).Function().Name
	hasOptions := call.Name == "fetch" && len(call.Args) > 1 && !call.Args[1].Is(syntax.Collection)
	return hasOptions || terms.Mentions(call.Node.Text(), "method") || strings.HasPrefix(holder, "on") || strings.HasPrefix(holder, "handle") ||
		terms.HoldsAny(strings.ToLower(call.Node.Text()), "logout", "signout", "ping", "track", "warm", "csrf")
}

func droppedQueries(file *review.File, added string) []review.Finding {
	if !terms.HoldsAny(added, ".find", ".fetch", ".all(", ".first(", ".filter(", ".select(", ".query(", "SELECT ") {
		return nil
	}
	var findings []review.Finding
	for _, f := range file.New.Functions() {
		if !file.Changed(f.Node) || !isRouteHandler(f) {
			continue
		}
		uses := countNames(f.Node)
		for node := range f.Body.All(syntax.CallRole) {
			// In a try block, a query may be there to see whether it fails.
			probes := node.Enclosing(syntax.Try) != nil && terms.HoldsAny(file.Path+file.New.Line(f.Node.Line()), "health", "ready", "ping")
			if call, _ := node.Call(); file.Added(node.Line()) && isQuery(call) && !probes && uses.drops(node) {
				findings = append(findings, droppedQuery.At(review.Warn, file.Path, node.Line(), handlerName(f)+" runs a query and drops its result"))
				break
			}
		}
	}
	return findings
}

func handlerName(f *syntax.Function) string {
	if f.Name != "" {
		return f.QualifiedName()
	}
	if call, _ := f.Node.Enclosing(syntax.CallRole).Call(); len(call.Args) > 0 && call.Args[0].Is(syntax.String) {
		return "the route " + call.Args[0].StringValue()
	}
	return "a route"
}

func isRouteHandler(f *syntax.Function) bool {
	if terms.OneOf(f.Name, "GET POST PUT PATCH DELETE") || len(f.Parameters) > 0 && terms.OneOf(f.Parameters[0], "req _req request") {
		return true
	}
	if call, isCall := f.Node.Enclosing(syntax.CallRole).Call(); isCall && len(call.Args) > 1 && call.Args[len(call.Args)-1] == f.Node {
		return call.Args[0].Is(syntax.String) && strings.HasPrefix(call.Args[0].StringValue(), "/")
	}
	return slices.ContainsFunc(f.Node.Annotations(), func(mark *syntax.Node) bool { return routeMark.MatchString(mark.Text()) })
}

func isQuery(call syntax.Call) bool {
	receiver := call.Receiver.Text()
	if receiver == "" || strings.HasPrefix(receiver, "Promise") || terms.HoldsAny(strings.ToLower(call.Node.Text()), "for update", "for_update") {
		return false
	}
	if call.Name == "query" && len(call.Args) > 0 {
		return readsRows.MatchString(call.Args[0].Text())
	}
	return terms.OneOf(call.Name, finders) && (databaseName.MatchString(receiver) || unicode.IsUpper([]rune(receiver)[0]))
}

// nameCounts says how often each name stands in a function.
type nameCounts map[string]int

func countNames(function *syntax.Node) nameCounts {
	counts := nameCounts{}
	for node := range function.All(syntax.Identifier) {
		if node.Kind() != "property_identifier" && node.FieldName() != "attribute" {
			counts[node.Text()]++
		}
	}
	return counts
}

// drops reports whether a call's value, decoded or not, is thrown away or bound to names that nothing reads.
func (counts nameCounts) drops(value *syntax.Node) bool {
	for {
		outer := value.Parent
		switch next, isCall := outer.Parent.Call(); {
		case outer.Kind() == "expression_statement":
			// Rust's and Ruby's last expression is no such statement.
			return true
		case outer.Is(syntax.Wrapper):
			value = outer
		case outer.Is(syntax.Member) && isCall && onlyPassesOn(next):
			value = outer.Parent
		case outer.Is(syntax.Assignment):
			return counts.dropsBinding(outer)
		default:
			return false
		}
	}
}

var decodes = lazy.Regexp(`^\(?\w+\)?\s*=>\s*\w+\.(?:json\(\)|text\(\)|data)$|^console\.log$|^\(?\w*\)?\s*=>\s*console\.log\([^()]*\)$`)

func onlyPassesOn(call syntax.Call) bool {
	return terms.OneOf(call.Name, "json catch finally") || call.Name == "then" && len(call.Args) == 1 && decodes.MatchString(call.Args[0].Text())
}

func (counts nameCounts) dropsBinding(binding *syntax.Node) bool {
	target := binding.Field("name", "left")
	if target == nil || target.Is(syntax.Member) || binding.Kind() == "assignment_expression" {
		return false
	}
	for node := range target.All(syntax.Identifier) {
		if counts[node.Text()] > 1 && !counts.dropsDecoded(binding, node.Text()) {
			return false
		}
	}
	return true
}

// dropsDecoded follows a response whose only use is to be decoded.
func (counts nameCounts) dropsDecoded(binding *syntax.Node, response string) bool {
	if counts[response] != 2 {
		return false
	}
	for node := range binding.Enclosing(syntax.Block).All(syntax.CallRole) {
		if call, _ := node.Call(); node.Start >= binding.End && call.Name == "json" && call.Receiver.Text() == response {
			return counts.drops(node)
		}
	}
	return false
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
