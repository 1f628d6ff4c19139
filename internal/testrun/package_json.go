package testrun

import (
	"encoding/json"
	"slices"
	"strings"
)

// PackageJSON is what is read of a JavaScript package's manifest.
type PackageJSON struct {
	Name, PackageManager string
	Scripts              map[string]string
	// Workspaces is a list, or for yarn a table with one.
	Workspaces                                                            json.RawMessage
	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

// ParsePackageJSON gives an empty manifest for a missing or broken file.
func ParsePackageJSON(data []byte) (manifest PackageJSON) {
	_ = json.Unmarshal(data, &manifest)
	return manifest
}

// Script leaves out the placeholder that npm init writes.
func (m PackageJSON) Script(name string) string {
	if strings.Contains(m.Scripts[name], "no test specified") {
		return ""
	}
	return strings.TrimSpace(m.Scripts[name])
}

// IsPackageManager reports whether a program runs a package's scripts.
func IsPackageManager(program string) bool {
	return slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program)
}

// Manager names the package manager, by the manifest or else by the files that it has beside it.
func (m PackageJSON) Manager(has func(file string) bool) string {
	switch named, _, _ := strings.Cut(m.PackageManager, "@"); {
	case IsPackageManager(named):
		return named
	case has("pnpm-workspace.yaml") || has("pnpm-lock.yaml"):
		return "pnpm"
	case has("yarn.lock"):
		return "yarn"
	case has("bun.lock") || has("bun.lockb"):
		return "bun"
	}
	return "npm"
}
