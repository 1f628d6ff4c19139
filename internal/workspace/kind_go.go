package workspace

import (
	"path"
	"strings"

	"golang.org/x/mod/modfile"
)

var goModules = kind{
	name: "go", manifests: "go.mod go.work", sources: ".go", apart: true, listed: true,
	describe: func(t *tree, p *Package) { p.name = modfile.ModulePath(t.read(p.Dir, "go.mod")) },
	// In a workspace an import needs no line in go.mod.
	imports: func(name string) []string { return []string{`"` + name + `"`, `"` + name + "/", name + " v"} },
	members: goMembers,
}

func goMembers(t *tree, dir string) []Package {
	if !t.has(dir, "go.work") {
		return nil
	}
	members := []Package{{Dir: dir, Manifest: path.Join(dir, "go.work")}}
	work, err := modfile.ParseWork("go.work", t.read(dir, "go.work"), nil)
	if err != nil {
		// The go command says what is wrong with it.
		members[0].Command = `go test $(go list -m -f '{{.Path}}/...')`
		return members
	}
	for _, use := range work.Use {
		module := Package{Dir: path.Join(dir, use.Path), Manifest: path.Join(dir, use.Path, "go.mod")}
		if t.hasUnder(module.Dir, func(name string) bool { return strings.HasSuffix(name, ".go") }) {
			module.Command = "go test ./..."
		}
		switch {
		case path.IsAbs(use.Path) || !t.has(module.Dir, "go.mod"):
		case module.Dir == dir:
			members[0] = module
		default:
			members = append(members, module)
		}
	}
	return members
}
