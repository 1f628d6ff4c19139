package testrun

import "gitpf/internal/refusal"

var mocha = runner{ask: askMocha, preload: "steer-mocha.cjs", says: []message{
	{noTests, "No test files found", `^Error: No test files found`},
	{unbuilt, "Exception during run: ", `^\s*Exception during run: `},
}}

func askMocha(q *request) {
	if q.runs("mocha", "_mocha") {
		// c8 and nyc may take the long name for their own flag.
		q.command = q.stem + "-R " + refusal.ShellWord(q.install("mocha.cjs"))
	}
}
