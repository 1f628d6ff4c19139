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

var droppedQuery = rule{
	Rule:   review.Rule{ID: "dropped-query", Check: checkName, Summary: "A route drops its query's result", Fix: "put the result in the response, or remove the query"},
	survey: &review.Survey[*judge, candidate]{Note: droppedQueries, Judge: (*judge).warnOfAll},
}

var (
	databaseName = lazy.Regexp(`(?i)db|prisma|knex|pool|repo|session|conn|cursor|collection|model|objects|query|sql|supabase`)
	readsRows    = lazy.Regexp(`(?is)^\W*select\b.*\bfrom\b`)
)

const finders = "findMany findFirst findUnique findAll findOne findById findByPk find find_one find_all fetchall fetchone all first filter select"

func droppedQueries(file *review.File) (found []candidate) {
	if !adds(file, ".find", ".fetch", ".all(", ".first(", ".filter(", ".select(", ".query(", "SELECT ") {
		return nil
	}
	for _, f := range file.New.Functions() {
		if !file.Changed(f.Node) || !isRouteHandler(f) {
			continue
		}
		uses := countNames(f.Node)
		for node := range f.Body.All(syntax.CallRole) {
			// In a try block, a query may be there to see whether it fails.
			probes := node.Enclosing(syntax.Try) != nil && terms.HoldsAny(file.Path+file.New.Line(f.Node.Line()), "health", "ready", "ping")
			if call, _ := node.Call(); file.Added(node.Line()) && isQuery(call) && !probes && uses.drops(node) {
				found = append(found, candidate{path: file.Path, line: node.Line(), name: handlerName(f) + " runs a query and drops its result"})
				break
			}
		}
	}
	return found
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
