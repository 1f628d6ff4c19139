package testrun

import "testing"

func TestMessages(t *testing.T) {
	for want, lines := range [meanings][]string{
		missing: {
			"/bin/sh: 1: x: not found", "bash: line 2: x: command not found", "gmake[1]: *** [Makefile:2: test] Error 127",
			"/usr/bin/python3.12: No module named pytest", "ERROR: file or directory not found: x", "npm ERR! Missing script: \"test\"",
			" ERR_PNPM_NO_SCRIPT  Missing script: x", `error Command "x" not found.`, `error: Script not found "x"`,
			`Usage Error: Couldn't find a script named "x".`, "error: no such command: `x`", "error: could not find `Cargo.toml` in `/x`",
			"Could not find 'x.js'", "[ERROR] The goal requires a project but there is no POM in this directory",
		},
		noProject: {"go: go.mod file not found in current directory", "pattern ./...: directory prefix . does not contain main module"},
		unbuilt: {
			"ImportError while loading conftest '/x/conftest.py'.", "[ERROR] COMPILATION ERROR :", "[ERROR] /x/A.kt: (1, 2) no",
			"a.ts(1,2): error TS2304: no", "a.tsx:1:2 - error TS2304: no", "a.c:1:2: fatal error: no", "A.java:1: error: no", " Exception during run: no",
			"test/helper.rb:2:in 'require': cannot load such file -- x (LoadError)",
		},
		killed:   {"make: *** [Makefile:2: test] Killed"},
		noTests:  {"Error: No test files found"},
		objected: {"The argument '--test-reporter' must match the number of specified '--test-reporter-destination'."},
		rejected: {"node: --test-reporter= is not allowed in NODE_OPTIONS", "pytest: error: unrecognized arguments: --junitxml=x"},
	} {
		for _, line := range lines {
			var said, quoted clues
			said.line(line, false)
			quoted.line(line, true)
			if said.said[want] == "" || (quoted.said[want] != "") != (meaning(want) == noProject) {
				t.Errorf("%q: want meaning %d, got %q, and wrapped %q", line, want, said.said, quoted.said)
			}
		}
	}
}
