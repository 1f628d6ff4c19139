package workspace

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/goccy/go-yaml"

	"gitpf/internal/refusal"
	"gitpf/internal/testrun"
	"gitpf/internal/text"
)

// npmPackages stands for pnpm, yarn and bun too.
var npmPackages = kind{
	name: "npm", manifests: "package.json pnpm-workspace.yaml", sources: ".js .jsx .mjs .cjs .ts .tsx .mts .cts",
	members: npmMembers, describe: describeNpm, imports: npmImports,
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

func (t *tree) packageJSON(dir string) testrun.PackageJSON {
	return testrun.ParsePackageJSON(t.read(dir, "package.json"))
}

func (t *tree) packageManager(dir string) string {
	return t.packageJSON(dir).Manager(func(file string) bool { return t.has(dir, file) })
}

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
