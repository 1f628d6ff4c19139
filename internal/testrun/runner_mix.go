package testrun

import (
	"path/filepath"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
)

// mix is not narrowed in an umbrella, or with the user's own paths or --cover.
var mix = runner{
	detect:  detectors{sure: func(p project) Detection { return p.marked("mix test", "", "mix.exs") }},
	prepare: standInForMix,
	says: []message{
		{missing, "** (Mix) ", `^\*\* \(Mix\) (?:Can't continue due to errors on dependencies|Could not find (?:an SCM|a Mix.Project|"rebar)|The task "\S+" could not be found|You're trying to run |The database for .* couldn't be created)`},
		{unbuilt, "== Compilation error in file ", `^== Compilation error in file (.+) ==$`},
		{noTests, "There are no tests to run", `^There are no tests to run`},
	},
}

// mixChoice shows that a project chooses its test files, which files as arguments would override.
const mixChoice = lazy.Regexp(`\b(?:test_paths|test_pattern|test_load_filters|apps_path):|"test [^"]*\btest\b`)

func standInForMix(q *request) {
	if !q.mayRun("mix.exs", "mix ") {
		return
	}
	script := assign("project", "")
	if q.names {
		script = assign("project", q.install("mix.exs"))
	}
	folder, files := "", ""
	if len(q.only) > 0 && !mixChoice.MatchString(string(q.project.read("mix.exs"))) {
		folder = string(q.project)
		for _, name := range q.only {
			if inside, ok := strings.CutPrefix(filepath.ToSlash(name), filepath.ToSlash(folder)+"/"); ok &&
				strings.HasPrefix(inside, "test/") && strings.HasSuffix(inside, "_test.exs") && len(q.project.read(inside)) > 0 {
				files += " " + refusal.ShellWord(inside)
			}
		}
	}
	q.standIn("mix", "mix", script+assign("folder", folder)+assign("files", files)+helper("mix.sh"))
}
