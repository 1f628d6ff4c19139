package testrun

import (
	"net/url"
	"path/filepath"
	"strings"
)

// nodeTest is narrowed only where each file has a process.
var nodeTest = runner{ask: askNode, preload: "steer-node.cjs", says: []message{
	{missing, "Could not find '", `^Could not find '.*'$`},
	{objected, "must match the number of specified '--test-reporter-destination'", ``},
	{rejected, "is not allowed in NODE_OPTIONS", `--test-reporter`},
}}

func askNode(q *request) {
	const destination = " --test-reporter-destination=stdout"
	reporter := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(q.install("node.mjs")), "/")}
	q.add("NODE_OPTIONS", "--test-reporter="+reporter.String()+destination)
	if q.otherwise { // each reporter needs a destination once there are two
		q.add("NODE_OPTIONS", strings.TrimSpace(destination))
	}
}

// preloadNode has the command's Node processes load the runners' helpers; with forTests, those of its tests too.
func preloadNode(q *request, forTests bool) {
	q.install("steering.cjs")
	// Deno follows NODE_OPTIONS too, but would need permission to load more.
	script := "if (globalThis.Deno || globalThis.Bun) return;\nrequire('./" + filepath.Base(q.install("foreign.cjs")) + "');\n"
	script += "if (process.env.NODE_TEST_CONTEXT) require('./" + filepath.Base(q.install("sandboxed.cjs")) + "');\n"
	for _, r := range runners {
		if r.preload != "" {
			q.install(r.preload)
			script += "if (require('./steering.cjs').steers) require('./" + r.preload + "');\n"
		}
	}
	q.files["preload.cjs"] = script
	flag := `--require "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(q.path("preload.cjs")) + `"`
	q.files["kept-NODE_OPTIONS"], q.files["added-NODE_OPTIONS"] = "", ""
	if forTests {
		q.keep("NODE_OPTIONS", flag, " ")
		q.files["kept-NODE_OPTIONS"] = flag
	} else {
		q.add("NODE_OPTIONS", flag)
	}
	q.standIn("node", "node", helper("node.sh"))
}
