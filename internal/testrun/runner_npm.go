package testrun

import (
	"slices"
	"strings"

	"gitpf/internal/refusal"
)

// npm stands for pnpm, yarn and bun too: they start other runners through a package's scripts.
var npm = runner{
	detect:  detectors{sure: detectTestScript, farFetched: detectNamedScript},
	preload: "steer-lint.cjs",
	says: []message{
		{missing, "npm ", `^npm (?:ERR!|error) (?:[Mm]issing script|enoent Could not read package.json|could not determine executable)`},
		{missing, "ERR_PNPM_NO_SCRIPT", `^\W*ERR_PNPM_NO_SCRIPT`},
		{missing, "rror", `^(?:error Command ".*" not found|error: Script not found|Usage Error: Couldn't find a script)`},
	},
}

func (p project) packageJSON() PackageJSON { return ParsePackageJSON(p.read("package.json")) }

func (p project) packageManager(manifest PackageJSON) string {
	return manifest.Manager(func(file string) bool { return p.first(file) != "" })
}

func detectTestScript(p project) Detection {
	manifest := p.packageJSON()
	script := manifest.Script("test")
	if script == "" {
		return Detection{}
	}
	manager := p.packageManager(manifest)
	command := manager + " test"
	if manager == "bun" {
		command = "bun run test" // "bun test" is bun's own runner, not the script
	}
	because := "package.json has a test script"
	if strings.Contains(script, "--watch") {
		because += "; a runner's watch mode is run once"
	}
	return Detection{Command: command, Because: because}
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
