package testrun

import (
	"net/url"
	"path/filepath"
	"strings"
)

var nodeTest = runner{ask: askNode, says: []message{
	{missing, "Could not find '", `^Could not find '.*'$`},
	{objected, "must match the number of specified '--test-reporter-destination'", ``},
	{rejected, "is not allowed in NODE_OPTIONS", `--test-reporter`},
}}

func askNode(q *request) {
	const destination = " --test-reporter-destination=stdout"
	reporter := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(q.install("node.mjs")), "/")}
	q.additions["NODE_OPTIONS"] = "--test-reporter=" + reporter.String() + destination
	if q.otherwise { // each reporter needs a destination once there are two
		q.additions["NODE_OPTIONS"] += destination
	}
}
