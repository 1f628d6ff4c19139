package workspace

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/BurntSushi/toml"

	"gitpf/internal/refusal"
)

var crates = kind{name: "cargo", manifests: "Cargo.toml", sources: ".rs", listed: true, members: cargoMembers, describe: describeCrate}

type cargoManifest struct {
	Package struct{ Name string }
	cargoTables
	Target    map[string]cargoTables
	Workspace *struct {
		Members, Exclude []string
		Dependencies     map[string]cargoDependency
	}
}

type cargoTables struct {
	Dependencies map[string]cargoDependency
	Dev          map[string]cargoDependency `toml:"dev-dependencies"`
	Build        map[string]cargoDependency `toml:"build-dependencies"`
}

// cargoDependency is written as a version or as a table. crate is set where the key is another name for it.
type cargoDependency struct{ crate, path string }

func (d *cargoDependency) UnmarshalTOML(value any) error {
	table, _ := value.(map[string]any)
	d.crate, _ = table["package"].(string)
	d.path, _ = table["path"].(string)
	return nil
}

// cargoManifest is empty where the file is broken, which cargo then reports.
func (t *tree) cargoManifest(dir string) (manifest cargoManifest) {
	_ = toml.Unmarshal(t.read(dir, "Cargo.toml"), &manifest)
	return manifest
}

// each calls visit with every dependency, for any target and purpose.
func (m cargoManifest) each(visit func(key string, dependency cargoDependency)) {
	for _, tables := range append(slices.Collect(maps.Values(m.Target)), m.cargoTables) {
		for _, table := range []map[string]cargoDependency{tables.Dependencies, tables.Dev, tables.Build} {
			for key, dependency := range table {
				visit(key, dependency)
			}
		}
	}
}

func cargoMembers(t *tree, dir string) (members []Package) {
	workspace := t.cargoManifest(dir).Workspace
	if workspace == nil {
		return nil
	}
	isExcluded := func(folder string) bool {
		return !slices.Contains(workspace.Members, relative(dir, folder)) &&
			slices.ContainsFunc(workspace.Exclude, func(excluded string) bool { return within(path.Join(dir, excluded), folder) })
	}
	dirs := append([]string{dir}, slices.DeleteFunc(t.matching(dir, "Cargo.toml", workspace.Members), isExcluded)...)
	for i := 0; i < len(dirs); i++ {
		manifest, member := t.cargoManifest(dirs[i]), Package{Dir: dirs[i], Manifest: path.Join(dirs[i], "Cargo.toml")}
		if name := manifest.Package.Name; name != "" {
			member.Command = "cargo test -p " + refusal.ShellWord(name) + " --no-fail-fast"
		} else if i > 0 {
			member.Command = "cargo test --no-fail-fast"
		}
		members = append(members, member)
		// What a member depends on by its path is a member too.
		manifest.each(func(key string, dependency cargoDependency) {
			folder := path.Join(dirs[i], dependency.path)
			if shared := workspace.Dependencies[key]; dependency.path == "" {
				folder = path.Join(dir, shared.path)
			}
			if within(dir, folder) && t.has(folder, "Cargo.toml") && !isExcluded(folder) && !slices.Contains(dirs, folder) {
				dirs = append(dirs, folder)
			}
		})
	}
	slices.SortFunc(members[1:], func(a, b Package) int { return cmp.Compare(a.Dir, b.Dir) })
	return members
}

func describeCrate(t *tree, p *Package) {
	manifest := t.cargoManifest(p.Dir)
	var shared map[string]cargoDependency
	for dir := p.Dir; ; dir = path.Dir(dir) {
		if workspace := t.cargoManifest(dir).Workspace; workspace != nil {
			shared = workspace.Dependencies
			break
		} else if dir == "." {
			break
		}
	}
	p.name = manifest.Package.Name
	manifest.each(func(key string, dependency cargoDependency) {
		p.uses = append(p.uses, cmp.Or(dependency.crate, key), cmp.Or(shared[key].crate, key))
	})
}
