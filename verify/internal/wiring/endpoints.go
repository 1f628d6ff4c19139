package wiring

import (
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// newEndpoints lists the /api routes and requests that a file gained.
func newEndpoints(file *review.File) (found []candidate) {
	if url := urlOfFile(file.Path); url != "" && file.Old == nil && !strings.HasPrefix(file.Path, "api/") && !isSample(file.Path) {
		found = append(found, candidate{path: file.Path, line: 1, name: url})
	}
	if !adds(file, "/api/") {
		return found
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
			found = append(found, candidate{path: file.Path, line: number, name: strings.Clone(url), requested: true})
		} else if url, declared := declaredURL(line); declared && match == nil && strings.HasPrefix(url, "/api/") && isNew(url) {
			found = append(found, candidate{path: file.Path, line: number, name: strings.Clone(url)})
		}
	}
	return found
}

// api is what a repository shows of its routes and their callers.
type api struct {
	routes []route
	// newRoutes and newRequests are those of the change that are worth looking for.
	newRoutes, newRequests []candidate
	// mentions are the lines that may name a URL, and declare none.
	mentions []string
	// hasClient is true if it requests its own API, and forwards if it hands /api to another server.
	hasClient, forwards bool
}

func (a *api) search(repo *review.Repository, parts []string) {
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

// readAPI searches the repository once, for both routes and requests.
func (j *judge) readAPI(endpoints []candidate) *api {
	if j.api != nil {
		return j.api
	}
	worthwhile := func(requested bool) []candidate {
		return slices.DeleteFunc(capped(j.repo, filter(endpoints, func(c candidate) bool { return c.requested == requested })), func(c candidate) bool {
			r, forOutsiders := newRoute(c.name, false), terms.HoldsAny(c.name, "hook", "callback", "cron", "health", "auth", "metrics", "/ping", "/public", "/status")
			return landmark(r) == "" || !requested && (forOutsiders || r.open)
		})
	}
	j.api = &api{newRoutes: worthwhile(false), newRequests: worthwhile(true)}
	var parts []string
	for _, c := range slices.Concat(j.api.newRoutes, j.api.newRequests) {
		r := newRoute(c.name, false)
		parts = append(parts, r.parts[r.resource()], landmark(r))
	}
	if len(parts) > 0 {
		j.api.search(j.repo, slices.Compact(slices.Sorted(slices.Values(parts))))
	}
	return j.api
}
