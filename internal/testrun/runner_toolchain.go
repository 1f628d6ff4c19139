package testrun

// toolchain is the shell and the compilers, which may speak under any runner.
var toolchain = runner{linters: []linter{{"ktlint", "*"}, {"detekt", "*"}, {"detekt-cli", "*"}}, says: []message{
	{missing, "sh: ", `^(?:\S*/)?run[\w-]*\.(?:ba)?sh` + notFound},
	// A test script that calls what is not written yet is like a test that does not compile.
	{unbuilt, ": ", `^((?:\S*/)?(?:tests?/\S+|test[_-][^\s/]+|[^\s/]+[_.-](?:test|spec))\.(?:ba|z)?sh)` + notFound},
	{missing, "sh: ", `^\S*\b(?:ba|da|z|a)?sh: (?:line )?(?:\d+: )?.+: (?:not found|command not found|Permission denied)$`},
	{unbuilt, " error TS", `^(.+?\.[cm]?tsx?)(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+`},
	{unbuilt, " error: ", `^(?:(\S+\.(?:c|cc|cpp|cxx|h|hh|hpp)):\d+:\d+: (?:fatal )?|(\S+\.java):\d+: )error: `},
	{unbuilt, "ndefined ", `: undefined reference to |^Undefined symbols for architecture |: error: undefined symbol: `},
	{missing, "cannot execute", `^\S+: fatal error: cannot execute `},
}}

// notFound follows a script's name where it calls or sources something that is not there.
const notFound = `: (?:line )?\d+: (?:.+: (?:not found|command not found|No such file or directory)|\.: cannot open .+)$`
