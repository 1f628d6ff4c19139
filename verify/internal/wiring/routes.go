package wiring

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

const literal = `\s*r?["'` + "`" + `](?:[A-Z]+ )?([^"'` + "`" + `]*)["'` + "`" + `]`

var (
	// routeCall matches a route with its handler, and routeMark one that decorates it.
	routeCall = lazy.Regexp(`(?i)(?:^|\b(\w+)\)?(?:\.|::|->))\.?(?:get|post|put|patch|delete|all|any|route|handle|handlefunc|path|map(?:get|post|put|delete))[( ]` + literal + `\s*(?:,|do\b|=>|\)\s*(?:\.[gp]|\{|$))`)
	routeMark = lazy.Regexp(`(?i)^(?:@|#?\[)(?:\w+\.)?(?:get|post|put|patch|delete|route|api_route|(?:get|post|put|patch|delete)mapping)\((?:\w+ ?=)?` + literal)
	// mountCall matches a prefix under which more routes are declared elsewhere.
	mountCall = lazy.Regexp(`(?i)\b(?:(?:use|mount|nest|scope|group|route|register|resources?|controller|requestmapping|basepath|pathprefix)[( ]|prefix ?[=:])(?:` + literal + `|:(\w+))` +
		`|\bpath\(` + literal + `, *include`)
	requestCall = lazy.Regexp(`\b(?:fetch|useFetch|useSWR|axios(?:\.\w+)?|ky(?:\.\w+)?)(?:<[^(]*>)?\(\s*["'` + "`" + `](/api/[^"'` + "`" + `]*)(["'` + "`" + `]\s*\+)?`)
	routeFile   = lazy.Regexp(`(?:^|/)(?:(?:app|routes)(?:/\([^/]*\))*(/api(?:/.*)?)/(?:route|\+server)|(?:pages|server)(/api/.*?)(?:/index)?(?:\.(?:get|post|put|patch|delete))?)\.[cm]?[jt]sx?$`)
	apiVersion  = lazy.Regexp(`^v\d+$`)
)

// route is a URL's path, or a part of one that a router puts under a prefix.
type route struct {
	parts []string
	// open is true if it also serves everything below it.
	open bool
}

func newRoute(url string, open bool) route {
	url, _, _ = strings.Cut(url, "?")
	r := route{open: open}
	for part := range strings.SplitSeq(strings.Trim(url, "^$"), "/") {
		switch {
		case terms.HoldsAny(part, "*", "...", "path:", ":path"):
			r.open = true
			return r
		case part != "" && !strings.HasPrefix(part, "("):
			r.parts = append(r.parts, part)
		}
	}
	return r
}

func isVariable(part string) bool { return strings.ContainsAny(part, ":{[<$") }

// resource is the index of the first part after /api and a version.
func (r route) resource() int {
	return slices.IndexFunc(r.parts, func(part string) bool { return part != "api" && !apiVersion.MatchString(part) })
}

func (r route) isAPI() bool { return len(r.parts) > 0 && r.parts[0] == "api" }

// serves allows for a prefix that is added where the router is mounted.
func (r route) serves(request route) bool {
	resource := request.resource()
	for skipped := 0; skipped <= resource; skipped++ {
		rest := request.parts[skipped:]
		if len(r.parts) <= resource-skipped || len(r.parts) > len(rest) || len(r.parts) < len(rest) && !r.open ||
			!r.isAPI() && isVariable(r.parts[resource-skipped]) {
			continue
		}
		if slices.EqualFunc(r.parts, rest[:len(r.parts)], func(a, b string) bool { return strings.EqualFold(a, b) || isVariable(a) || isVariable(b) }) {
			return true
		}
	}
	return false
}

// urlOfFile returns the URL that a framework gives a file by its path, or "".
func urlOfFile(name string) string {
	if strings.Contains(name, "api/") {
		if match := routeFile.FindStringSubmatch(name); match != nil {
			return match[1] + match[2]
		}
		if strings.HasPrefix(name, "api/") && syntax.LanguageOf(name).Has(syntax.Serverless) {
			return "/" + strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "/index")
		}
	}
	return ""
}

// declaredURL returns the URL of a route that a line declares.
func declaredURL(line string) (url string, found bool) {
	if match := routeMark.FindStringSubmatch(line); match != nil {
		return match[1], true
	}
	match := routeCall.FindStringSubmatch(line)
	if match == nil || terms.OneOf(strings.ToLower(match[1]), "axios ky client apiclient requests httpx session request") {
		return "", false
	}
	return match[2], true
}

func routesOn(line string) (routes []route) {
	if url, found := declaredURL(line); found {
		// To Go's own router, a closing slash means the whole subtree.
		routes = append(routes, newRoute(url, strings.HasSuffix(url, "/") && strings.Contains(line, "Handle")))
	}
	for _, match := range mountCall.FindAllStringSubmatch(line, -1) {
		routes = append(routes, newRoute(strings.Join(match[1:], ""), true))
	}
	return routes
}
