package testrun

// mocha is not narrowed with --parallel.
var mocha = runner{preload: "steer-mocha.cjs", says: []message{
	{noTests, "No test files found", `^Error: No test files found`},
	{unbuilt, "Exception during run: ", `^\s*Exception during run: `},
}}
