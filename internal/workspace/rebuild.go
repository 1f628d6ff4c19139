package workspace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
	"gitpf/verify"
)

// Rebuild is the JavaScript build output in the user's folder that a change may have outdated.
type Rebuild struct {
	// Reached is the output of the packages that the change reaches, and Stale that of those whose own source it edits.
	Reached, Stale []string
	// Command runs those packages' build scripts from the root, each after what it uses. It is empty where there are none.
	Command string
}

const (
	outputFolder = lazy.Regexp(`^(?:dist|build|lib|out|es|esm|cjs)$`)
	emitted      = lazy.Regexp(`\.([cm]?)js$`)
	bundled      = lazy.Regexp(`\.(?:[cm]?[jt]sx?|vue|svelte|coffee|json)$`)
)

// RebuildFor sorts the build output out of some ignored paths.
func RebuildFor(repo *gitstate.Repo, baseTree, headTree gitstate.OID, ignored []string) (rebuild Rebuild, err error) {
	if len(ignored) == 0 {
		return rebuild, nil
	}
	source := newSource(repo)
	base, baseErr := source.tree(baseTree)
	head, headErr := source.tree(headTree)
	changes, err := repo.Diff(baseTree, headTree)
	if err := cmp.Or(baseErr, headErr, err); err != nil {
		return rebuild, err
	}
	trees := []*tree{head, base}
	r := reach{packages: slices.DeleteFunc(slices.Concat(head.packages(), base.packages()), func(p Package) bool { return p.kind != &npmPackages })}
	changed := slices.DeleteFunc(pathsOf(changes), func(name string) bool { return verify.IsTestPath(name) || proseFile.MatchString(name) })
	reached, err := reachOf(trees, r.packages, changed)
	if err != nil {
		return rebuild, err
	}
	var builders []Package
	for _, name := range ignored {
		at := slices.IndexFunc(r.packages, func(p Package) bool { return p.Dir == r.owner(name) })
		if at < 0 || !reached(r.packages[at]) {
			continue
		}
		p := r.packages[at]
		if !head.isOutput(p.Dir, name) && !base.isOutput(p.Dir, name) {
			continue
		}
		rebuild.Reached = append(rebuild.Reached, name)
		if slices.ContainsFunc(changed, func(file string) bool {
			return r.owner(file) == p.Dir && bundled.MatchString(file) && !within(".pf", file)
		}) {
			rebuild.Stale = append(rebuild.Stale, name)
		}
		builders = append(builders, p)
	}
	rebuild.Command = buildCommand(trees, inOrder(builders, r.packages))
	return rebuild, cmp.Or(base.err, head.err)
}

// isOutput knows a package's build output by its name, by the source beside it, or by the manifest's entry points.
func (t *tree) isOutput(dir, name string) bool {
	inside := relative(dir, name)
	if outputFolder.MatchString(inside) {
		return true
	}
	if emitted.MatchString(name) && (t.has(".", emitted.ReplaceAllString(name, ".${1}ts")) || t.has(".", emitted.ReplaceAllString(name, ".tsx"))) {
		return true
	}
	var entries struct{ Main, Module, Exports, Bin json.RawMessage }
	_ = json.Unmarshal(t.read(dir, "package.json"), &entries) // A broken one names none.
	return slices.ContainsFunc(strings.Split(string(slices.Concat(entries.Main, entries.Module, entries.Exports, entries.Bin)), `"`), func(entry string) bool {
		return within(inside, path.Clean(entry))
	})
}

// inOrder lists some packages' folders, each after those that it uses, directly or through others.
func inOrder(some, all []Package) (dirs []string) {
	seen := map[string]bool{}
	var visit func(p Package)
	visit = func(p Package) {
		if seen[p.Dir] {
			return
		}
		seen[p.Dir] = true
		for _, used := range all {
			if slices.Contains(p.uses, used.name) {
				visit(used)
			}
		}
		if slices.ContainsFunc(some, p.is) {
			dirs = append(dirs, p.Dir)
		}
	}
	for _, p := range some {
		visit(p)
	}
	return dirs
}

// buildCommand serves the base and the head alike, of which only one may have a script. A package without one is built by the nearest around it.
func buildCommand(trees []*tree, dirs []string) string {
	builds := func(dir string) bool {
		return slices.ContainsFunc(trees, func(t *tree) bool { return t.packageJSON(dir).Script("build") != "" })
	}
	var steps []string
	for _, dir := range dirs {
		for dir != "." && !builds(dir) {
			dir = path.Dir(dir)
		}
		top := dir
		for top != "." && trees[0].packageManager(top) == "npm" {
			top = path.Dir(top)
		}
		step := fmt.Sprintf(`(! grep -qs '"build" *:' %s || { cd %s && %s run build; })`,
			refusal.ShellWord("./"+dir+"/package.json"), refusal.ShellWord("./"+dir), trees[0].packageManager(top))
		if builds(dir) && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return strings.Join(steps, " && ")
}
