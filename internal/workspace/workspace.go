// Package workspace finds the packages of a repository, how each is tested, and which of them a change can reach.
// It reads trees, so the answer is the same in every clone, and a policy holds no list that could go stale.
package workspace

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Package is a folder with a manifest.
type Package struct {
	// Dir is from the root, which is ".". Manifest is the file that makes it a package.
	Dir, Manifest string
	// Command runs its tests in Dir. It is empty where it has none of its own.
	Command, Report string

	kind *kind
	// name is what others call it, and uses holds the names that its manifest depends on.
	name string
	uses []string
	// member means that a workspace lists it, and heads that it is the root of one.
	member, heads bool
}

func (p Package) is(other Package) bool { return p.Dir == other.Dir && p.kind == other.kind }

// Holds reports whether a path lies in the package's folder.
func (p Package) Holds(name string) bool { return within(p.Dir, name) }

func within(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// kind is one ecosystem's way to make packages.
type kind struct {
	name string
	// manifests are globs for a file's name, and sources the endings of its tests, with spaces between.
	manifests, sources string
	// members lists the workspace that a folder heads, that folder first. It is nil where there is none.
	members func(t *tree, dir string) []Package
	// describe reads a package's name and what it uses. Without it, all packages of the kind may use each other.
	describe func(t *tree, p *Package)
	// imports lists the texts with which a source file would use a package of that name.
	imports func(name string) []string
	// apart means that a package's tests leave out the packages in its subfolders.
	apart bool
	// listed means that the tools refuse a member until the workspace lists it.
	listed bool
}

var kinds = []*kind{
	&goModules, &npmPackages, &crates,
	{name: "python", manifests: "pyproject.toml setup.py setup.cfg pytest.ini manage.py requirements.txt", sources: ".py"},
	{name: "jvm", manifests: "pom.xml settings.gradle settings.gradle.kts build.gradle build.gradle.kts", sources: ".java .kt .scala .groovy"},
	{name: "dotnet", manifests: "*.sln *.slnx *.csproj *.fsproj", sources: ".cs .fs"},
	{name: "ruby", manifests: "Gemfile *.gemspec", sources: ".rb"},
	{name: "php", manifests: "composer.json phpunit.xml phpunit.xml.dist", sources: ".php"},
	{name: "elixir", manifests: "mix.exs", sources: ".exs"},
	{name: "deno", manifests: "deno.json deno.jsonc", sources: ".ts .js .tsx"},
	{name: "cmake", manifests: "CMakeLists.txt", sources: ".c .cc .cpp .cxx"},
}

func (k *kind) isManifest(name string) bool {
	return slices.ContainsFunc(strings.Fields(k.manifests), func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(name))
		return matched
	})
}

// asideFolders hold projects that are samples or other people's, unless a workspace lists them.
const asideFolders = "test tests __tests__ spec e2e testdata fixture fixtures __fixtures__ example examples sample samples demo demos template templates " +
	"doc docs bench benches benchmark benchmarks fuzz vendor node_modules third_party third-party external deps"

func isAside(dir string) bool {
	return dir != "." && slices.ContainsFunc(strings.Split(dir, "/"), func(folder string) bool {
		return folder[0] == '.' || folder[0] == '_' || slices.Contains(strings.Fields(asideFolders), strings.ToLower(folder))
	})
}

// candidates lists the folders with a manifest, outer ones first.
func (t *tree) candidates() (found []Package) {
	for _, file := range t.files {
		for _, k := range kinds {
			p := Package{Dir: path.Dir(file.Path), Manifest: file.Path, kind: k}
			if k.isManifest(file.Path) && !isAside(p.Dir) && !slices.ContainsFunc(found, p.is) {
				found = append(found, p)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Package) int {
		return cmp.Or(depth(a.Dir)-depth(b.Dir), strings.Compare(a.Dir, b.Dir), slices.Index(kinds, a.kind)-slices.Index(kinds, b.kind))
	})
	return found
}

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return 1 + strings.Count(dir, "/")
}

// packages lists the workspaces' members, and the projects that stand by themselves.
func (t *tree) packages() (all []Package) {
	candidates := t.candidates()
	for _, p := range candidates {
		if slices.ContainsFunc(all, p.is) {
			continue
		}
		if members := p.members(t); members != nil {
			for _, member := range members {
				if !slices.ContainsFunc(all, member.is) {
					all = append(all, member)
				}
			}
			continue
		}
		if slices.ContainsFunc(all, func(outer Package) bool {
			return outer.kind == p.kind && outer.Holds(p.Dir) && (outer.heads || outer.Command != "" && !p.kind.apart)
		}) {
			continue
		}
		if len(candidates) == 1 || t.hasTests(p) {
			found := t.detect(p)
			if !slices.ContainsFunc(all, func(other Package) bool { return other.Dir == p.Dir && other.Command == found.Command }) {
				p.Command, p.Report = found.Command, found.Report
			}
		}
		all = append(all, p)
	}
	for i, p := range all {
		if p.kind.describe != nil {
			p.kind.describe(t, &all[i])
		}
	}
	return t.withRoot(all)
}

func (p Package) members(t *tree) []Package {
	if p.kind.members == nil {
		return nil
	}
	members := p.kind.members(t, p.Dir)
	for i := range members {
		members[i].kind, members[i].member, members[i].heads = p.kind, true, i == 0
	}
	return members
}

var loose = kind{name: "root"}

// withRoot adds the tests at the top of a repository that has no manifest for them.
func (t *tree) withRoot(all []Package) []Package {
	if slices.ContainsFunc(all, func(p Package) bool { return p.Dir == "." && (p.Command != "" || p.heads) }) {
		return all
	}
	root := Package{Dir: ".", kind: &loose}
	found := t.detectAmong(".", func(name string) bool {
		// A Makefile beside packages only calls their tests.
		return !slices.ContainsFunc(all, func(p Package) bool { return p.Command != "" && (isMakefile(name) || p.Holds(name)) }) && !isAnyManifest(name)
	})
	if root.Command, root.Report = found.Command, found.Report; root.Command == "" {
		return all
	}
	return append([]Package{root}, all...)
}
