package testrun

import (
	"encoding/json"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
)

// npm stands for pnpm, yarn and bun too: they start other runners through a package's scripts.
var npm = runner{
	detect:  detectors{sure: detectTestScript, farFetched: detectNamedScript},
	prepare: seeThroughScript,
	preload: "steer-lint.cjs",
	says: []message{
		{missing, "npm ", `^npm (?:ERR!|error) (?:[Mm]issing script|enoent Could not read package.json|could not determine executable)`},
		{missing, "ERR_PNPM_NO_SCRIPT", `^\W*ERR_PNPM_NO_SCRIPT`},
		{missing, "rror", `^(?:error Command ".*" not found|error: Script not found|Usage Error: Couldn't find a script)`},
	},
}

// pnpmShorthand keeps flags for itself, where "pnpm run test" hands them to the script.
var pnpmShorthand = lazy.Regexp(`(\bpnpm +(?:-\S+ +)*)(test(?: [^;&|]*)?)$`)

// seeThroughScript lets flags reach the runner behind a script or a launcher.
func seeThroughScript(q *request) {
	words, separator := q.words, " "
	if len(words) > 1 && slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, words[0]) {
		rest := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool {
			return slices.Contains([]string{"run", "run-script", "-s", "--silent"}, word)
		})
		ownRunner := words[0] == "bun" && words[1] == "test"
		if len(rest) > 0 && !ownRunner && !strings.Contains(q.command, "cd ") {
			if script, ok := q.project.packageJSON().Scripts[rest[0]]; ok {
				if words[0] == "npm" && !slices.Contains(words, "--") {
					separator = " -- "
				}
				words = append(lastCommand(script), rest[1:]...)
			}
		}
	}
	q.words, q.stem = nil, pnpmShorthand.ReplaceAllString(q.command, "${1}run $2")+separator
	// A report that the user has asked for must not be sent elsewhere.
	if !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "--outputFile") }) {
		q.words = slices.DeleteFunc(words, func(word string) bool {
			return slices.Contains([]string{"npx", "pnpm", "yarn", "bunx", "cross-env", "node", "nyc", "c8"}, word)
		})
	}
}

type packageJSON struct {
	PackageManager string
	Scripts        map[string]string
}

// packageJSON is empty where the file is missing or broken.
func (p project) packageJSON() (manifest packageJSON) {
	_ = json.Unmarshal(p.read("package.json"), &manifest)
	return manifest
}

func detectTestScript(p project) Detection {
	manifest := p.packageJSON()
	script := strings.TrimSpace(manifest.Scripts["test"])
	if script == "" || strings.Contains(script, "no test specified") {
		return Detection{}
	}
	manager := p.packageManager(manifest)
	command := manager + " test"
	if manager == "bun" {
		command = "bun run test" // "bun test" is bun's own runner, not the script
	}
	return Detection{Command: command, Because: "package.json has a test script"}
}

// detectNamedScript takes a script such as test:unit. It comes last: a project in another language may have one for its pages.
func detectNamedScript(p project) Detection {
	manifest := p.packageJSON()
	var names []string
	for name, script := range manifest.Scripts {
		if strings.HasPrefix(name, "test:") && !strings.Contains(name+script, "watch") {
			names = append(names, name)
		}
	}
	for _, name := range []string{"test:unit", "test:ci", "test:run"} {
		if slices.Contains(names, name) {
			names = []string{name}
		}
	}
	if len(names) != 1 {
		return Detection{}
	}
	return Detection{Command: p.packageManager(manifest) + " run " + refusal.ShellWord(names[0]), Because: "package.json has a " + names[0] + " script"}
}

func (p project) packageManager(manifest packageJSON) string {
	switch named, _, _ := strings.Cut(manifest.PackageManager, "@"); {
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, named):
		return named
	case p.first("pnpm-lock.yaml") != "":
		return "pnpm"
	case p.first("yarn.lock") != "":
		return "yarn"
	case p.first("bun.lock", "bun.lockb") != "":
		return "bun"
	}
	return "npm"
}
