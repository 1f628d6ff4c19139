package workspace

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// npmPackages stands for pnpm, yarn and bun too.
var npmPackages = kind{
	name: "npm", manifests: "package.json pnpm-workspace.yaml", sources: ".js .jsx .mjs .cjs .ts .tsx .mts .cts",
	members: npmMembers, describe: describeNpm, imports: npmImports,
}

type packageJSON struct {
	Name, PackageManager string
	Scripts              map[string]string
	// Workspaces is a list, or for yarn a table with one.
	Workspaces                                                            json.RawMessage
	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

// packageJSON is empty where the file is missing or broken.
func (t *tree) packageJSON(dir string) (manifest packageJSON) {
	_ = json.Unmarshal(t.read(dir, "package.json"), &manifest)
	return manifest
}

// script leaves out the placeholder that npm init writes.
func (m packageJSON) script(name string) string {
	if strings.Contains(m.Scripts[name], "no test specified") {
		return ""
	}
	return strings.TrimSpace(m.Scripts[name])
}

// npmPatterns lists the globs of the workspace that a folder heads.
func (t *tree) npmPatterns(dir string) []string {
	var listed struct{ Packages []string }
	if workspaces := t.packageJSON(dir).Workspaces; t.has(dir, "pnpm-workspace.yaml") {
		_ = yaml.Unmarshal(t.read(dir, "pnpm-workspace.yaml"), &listed)
	} else if json.Unmarshal(workspaces, &listed.Packages) != nil {
		_ = json.Unmarshal(workspaces, &listed)
	}
	return listed.Packages
}

func (t *tree) packageManager(dir string) string {
	switch named, _, _ := strings.Cut(t.packageJSON(dir).PackageManager, "@"); {
	case slices.Contains(managers(), named):
		return named
	case t.has(dir, "pnpm-workspace.yaml") || t.has(dir, "pnpm-lock.yaml"):
		return "pnpm"
	case t.has(dir, "yarn.lock"):
		return "yarn"
	case t.has(dir, "bun.lock") || t.has(dir, "bun.lockb"):
		return "bun"
	}
	return "npm"
}

func managers() []string { return []string{"npm", "pnpm", "yarn", "bun"} }

func npmMembers(t *tree, dir string) []Package {
	patterns := t.npmPatterns(dir)
	if len(patterns) == 0 {
		return nil
	}
	manager, root := t.packageManager(dir), readRootScript(t.packageJSON(dir))
	command := func(script string) string {
		if script == "test" && manager != "bun" { // "bun test" is bun's own runner
			return manager + " test"
		}
		return manager + " run " + refusal.ShellWord(script)
	}
	members := []Package{{Dir: dir, Manifest: path.Join(dir, "package.json")}}
	if root.runsItself {
		members[0].Command = command("test")
	}
	for _, folder := range t.matching(dir, "package.json", patterns) {
		member := Package{Dir: folder, Manifest: path.Join(folder, "package.json")}
		if root.leavesTo(t.packageJSON(folder), relative(dir, folder)) {
			member.Command = command(root.script)
		}
		members = append(members, member)
	}
	return members
}

func describeNpm(t *tree, p *Package) {
	manifest := t.packageJSON(p.Dir)
	p.name = manifest.Name
	for _, table := range []map[string]string{manifest.Dependencies, manifest.DevDependencies, manifest.PeerDependencies, manifest.OptionalDependencies} {
		for name, version := range table {
			p.uses = append(p.uses, name)
			// As in "other": "workspace:@shop/cart@*".
			if _, aliased, found := strings.Cut(version, ":"); found && strings.LastIndex(aliased, "@") > 0 {
				p.uses = append(p.uses, aliased[:strings.LastIndex(aliased, "@")])
			}
		}
	}
}

// npmImports finds what hoisting lets a package use without saying so.
func npmImports(name string) (texts []string) {
	before := []string{"from ", "from", "import ", "import(", "require(", "resolve(", "mock(", `"extends": `}
	if strings.HasPrefix(name, "@") {
		before = []string{""} // A scoped name is no everyday word.
	}
	for _, lead := range before {
		for _, quote := range []string{`"`, "'", "`"} {
			texts = append(texts, lead+quote+name+quote, lead+quote+name+"/")
		}
	}
	return texts
}

// alias is a name that TypeScript's paths give to a place. Both may have a *.
type alias struct{ name, target, config string }

func (t *tree) aliases() (all []alias) {
	for _, file := range t.files {
		if matched, _ := path.Match("[tj]sconfig*.json", path.Base(file.Path)); !matched {
			continue
		}
		var config struct {
			CompilerOptions struct {
				BaseURL string
				Paths   map[string][]string
			}
		}
		_ = json.Unmarshal([]byte(text.PlainJSON(string(t.read(".", file.Path)))), &config) // A broken one gives no names.
		for name, targets := range config.CompilerOptions.Paths {
			for _, target := range targets {
				all = append(all, alias{name, path.Join(path.Dir(file.Path), config.CompilerOptions.BaseURL, target), file.Path})
			}
		}
	}
	return all
}

// nameFor gives what another package would write to import this one through the alias, or "".
func (a alias) nameFor(p Package) string {
	lead, _, _ := strings.Cut(a.name, "*")
	place, _, wild := strings.Cut(a.target, "*")
	switch rest, below := strings.CutPrefix(p.Dir, strings.TrimPrefix(place, "./")); {
	case p.Holds(a.config):
		return ""
	case p.Holds(path.Clean(place)):
		return strings.TrimSuffix(lead, "/")
	case wild && below:
		return lead + rest
	}
	return ""
}
