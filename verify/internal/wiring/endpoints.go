package wiring

import (
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var (
	unusedRoute = review.Rule{
		ID: "unused-route", Check: name, Summary: "Nothing requests a new route, in a project that calls its own API",
		Fix: "call it from the client, or from a test if it serves outsiders",
	}
	missingRoute = review.Rule{
		ID: "missing-route", Check: name, Summary: "A new request goes to an /api path that no route serves", Fix: "add the route, or correct the path",
	}
)

// newEndpoints lists the /api routes and requests that a file gained.
func newEndpoints(file *review.File, added string) (routes, requests []candidate) {
	if url := urlOfFile(file.Path); url != "" && file.Old == nil && !strings.HasPrefix(file.Path, "api/") {
		routes = append(routes, candidate{path: file.Path, line: 1, name: url})
	}
	if !strings.Contains(added, "/api/") {
		return routes, nil
	}
	isNew := func(url string) bool { return file.Old == nil || !strings.Contains(file.Old.Text, url) }
	for number, line := range codeLines(file.New) {
		if !file.Added(number) || !strings.Contains(line, "/api/") {
			continue
		}
		// A formatter may have put the URL on a line of its own.
		if above := strings.TrimSpace(file.New.Line(number - 1)); strings.HasSuffix(above, "(") {
			line = above + line
		}
		if match := requestCall.FindStringSubmatch(line); match != nil && isNew(match[1]) {
			url, _, hasQuery := strings.Cut(match[1], "?")
			if match[2] != "" && !hasQuery {
				url += "{}"
			}
			requests = append(requests, candidate{path: file.Path, line: number, name: strings.Clone(url)})
		} else if url, found := declaredURL(line); found && match == nil && strings.HasPrefix(url, "/api/") && isNew(url) {
			routes = append(routes, candidate{path: file.Path, line: number, name: strings.Clone(url)})
		}
	}
	return routes, requests
}

// api is what a repository shows of its routes and their callers.
type api struct {
	routes []route
	// mentions are the lines that may name a URL, and declare none.
	mentions []string
	// hasClient is true if it requests its own API, and forwards if it hands /api to another server.
	hasClient, forwards bool
}

func readAPI(repo *review.Repository, parts []string) api {
	var a api
	for _, name := range repo.Paths(review.After) {
		if url := urlOfFile(name); url != "" && !review.IsVendored(name) {
			r := newRoute(url, false)
			a.routes, a.forwards = append(a.routes, r), a.forwards || r.open && r.resource() < 0
		}
	}
	texts := append([]string{"/api", "api/", `"api"`, "'api'", ":api"}, parts...)
	for _, name := range repo.Search(review.After, texts...) {
		if review.IsLockFile(name) || review.HasGeneratedName(name) || terms.InFolder(name, ".planning .pf") {
			continue
		}
		isProduction := !review.IsTestPath(name) && !isSample(name) && path.Ext(name) != ".md"
		file, _ := repo.Load(review.After, name)
		a.read(file, texts, isProduction)
	}
	return a
}

func (a *api) read(file *syntax.File, texts []string, isProduction bool) {
	for number, line := range codeLines(file) {
		if !terms.HoldsAny(line, texts...) {
			continue
		}
		if above := strings.TrimSpace(file.Line(number - 1)); strings.HasSuffix(above, "(") {
			line = above + line
		}
		var declared []route
		if isProduction && requestCall.MatchString(line) {
			a.hasClient = true
		} else if isProduction {
			declared = routesOn(line)
			catchesAll := terms.HoldsAny(line, "/api/*", "/api/:path*", "/api/(.*)") && !terms.HoldsAny(line, "use(", "matcher")
			a.forwards = a.forwards || catchesAll || strings.Contains(line, "/api") && strings.Contains(strings.ToLower(line), "proxy")
		}
		if a.routes = append(a.routes, declared...); len(declared) == 0 {
			a.mentions = append(a.mentions, line)
		}
	}
}

// landmark is the last fixed part of a URL, or "" if its resource is not fixed.
func landmark(r route) string {
	if at := r.resource(); at >= 0 && !isVariable(r.parts[at]) {
		for _, part := range slices.Backward(r.parts) {
			if !isVariable(part) {
				return part
			}
		}
	}
	return ""
}

func unmatchedEndpoints(repo *review.Repository, routes, requests []candidate) []review.Finding {
	isVague := func(c candidate) bool { return landmark(newRoute(c.name, false)) == "" }
	requests = slices.DeleteFunc(requests, isVague)
	routes = slices.DeleteFunc(routes, func(c candidate) bool {
		forOutsiders := terms.HoldsAny(c.name, "hook", "callback", "cron", "health", "auth", "metrics", "/ping", "/public", "/status")
		return isVague(c) || forOutsiders || newRoute(c.name, false).open
	})
	var parts []string
	for _, c := range slices.Concat(routes, requests) {
		r := newRoute(c.name, false)
		parts = append(parts, r.parts[r.resource()], landmark(r))
	}
	if len(parts) == 0 {
		return nil
	}
	known := readAPI(repo, slices.Compact(slices.Sorted(slices.Values(parts))))

	var findings []review.Finding
	for _, c := range routes {
		part := "/" + landmark(newRoute(c.name, false))
		if known.hasClient && !slices.ContainsFunc(known.mentions, func(line string) bool {
			return strings.Contains(line, part) && !terms.HoldsAny(line, "import ", "require(")
		}) {
			findings = append(findings, unusedRoute.At(review.Warn, c.path, c.line, "the route "+c.name+" is new, and nothing requests it"))
		}
	}
	// Without any route of its own, the project's server lives elsewhere.
	if known.forwards || !slices.ContainsFunc(known.routes, route.isAPI) {
		return findings
	}
	for _, c := range requests {
		request := newRoute(c.name, false)
		if !slices.ContainsFunc(known.routes, func(r route) bool { return r.serves(request) }) {
			findings = append(findings, missingRoute.At(review.Warn, c.path, c.line, "no route serves "+c.name))
		}
	}
	return findings
}
