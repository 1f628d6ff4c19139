package testrun

import (
	"net/url"
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

// deno is not narrowed with the user's own paths, or with include, exclude or workspace in deno.json.
// Its probes get access to their folder, except with -P, where lines are not checked.
var deno = runner{
	detect: detectors{sure: detectDenoTask, likely: func(p project) Detection {
		return p.marked("deno test", "", "deno.json", "deno.jsonc", "deno.lock")
	}},
	// Deno lets code touch no file unless it is told to, and a comma would end the path.
	prepare: func(q *request) {
		standInForRuntime(q, "deno", assign("trace", strings.ReplaceAll(q.trace, ",", ",,")))
	},
	ask:  func(q *request) { q.expectRuns("deno", readDeno) },
	says: []message{{missing, "Task not found", `^(?:error: )?Task not found: `}},
}

var (
	// The file may have comments, so it is not decoded.
	denoTestTask = lazy.Regexp(`(?s)"tasks"\s*:\s*\{(?:"(?:[^"\\]|\\.)*"|\{[^{}]*\}|[^{}"])*?"test"\s*:`)
	denoUncaught = lazy.Regexp(`^(.+) \(uncaught error\)$`)
	denoUnbuilt  = lazy.Regexp(`^(?:TS\d+ \[ERROR\]|error: (?:TS\d+|Module not found|The module's source code|SyntaxError|Relative import|Import "))`)
	denoPlace    = lazy.Regexp(`\bat (file://\S+?):\d+:\d+$`)
)

func detectDenoTask(p project) Detection {
	if name := p.first("deno.json", "deno.jsonc"); name != "" && denoTestTask.MatchString(string(p.read(name))) {
		return Detection{Command: "deno task test", Because: name + " has a test task"}
	}
	return Detection{}
}

// readDeno takes the tests from Deno's report, and the files that did not load from what it printed.
func readDeno(found *findings, where place, report string) error {
	cases, err := readRuntimeReport(report)
	if err != nil {
		return err
	}
	if len(cases) == 0 {
		readDenoBuild(found, where, report)
	}
	loaded, homes := map[string]bool{}, map[string][]string{}
	for _, c := range cases {
		if file := c.suites[0]; where.relative(file) != "" {
			loaded[file], homes[c.Name] = true, append(homes[c.Name], file)
		}
	}
	for _, c := range cases {
		file, path := c.suites[0], strings.Split(c.Name, " > ")
		if !loaded[file] { // a step that a library declares, such as it(), is filed under the library
			if file = ""; len(slices.Compact(homes[path[0]])) == 1 {
				file = homes[path[0]][0]
			}
		}
		found.add(c.test(where, file, path))
	}
	uncaught := map[string]*excerpt{}
	var said *excerpt
	eachLine(report+".out", func(line string) {
		if match := denoUncaught.FindStringSubmatch(line); match != nil && uncaught[match[1]] == nil {
			said = &excerpt{}
			uncaught[match[1]] = said
		} else if strings.HasPrefix(line, "This error was not caught from a test") {
			said = nil
		} else if said != nil {
			said.addLine(line)
		}
	})
	for file, said := range uncaught {
		found.failOutsideTests(where.relative(file), said.String(), loaded[file])
	}
	found.nameRuntime(report, "No test modules found")
	return nil
}

// readDenoBuild reads the errors with which Deno stops before any test.
func readDenoBuild(found *findings, where place, report string) {
	failed := false
	eachLine(report+".err", func(line string) {
		if failed = failed || denoUnbuilt.MatchString(line); !failed {
			return
		}
		file := ""
		if match := denoPlace.FindStringSubmatch(line); match != nil {
			if address, err := url.Parse(match[1]); err == nil {
				file = where.relative(address.Path)
			}
		}
		found.failBuild(file, line)
	})
}
