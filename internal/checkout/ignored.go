package checkout

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
)

// Patterns for the last part of a path.
const (
	dependencyNames = "node_modules bower_components jspm_packages vendor Pods .bundle .yarn .pnp.* .venv __pypackages__ *.egg-info .eggs .dart_tool"
	// No test needs these: what tools remember, and what they report.
	cacheNames = "__pycache__ .*_cache .*-cache .cache .eslintcache .tox .nox .hypothesis .gradle .turbo .nx .pnpm-store .direnv .idea .vscode .claude " +
		".DS_Store coverage htmlcov .nyc_output .coverage .coverage.* *.pyc *.log *.tsbuildinfo *.sw[op] *~"
	codeNames = "*.go *.[jt]s *.[jt]sx *.[cm][jt]s *.vue *.svelte *.py *.pyi *.rs *.java *.kt *.scala *.rb *.php *.cs *.swift *.dart *.ex *.exs *.lua *.sh " +
		"*.[choa] *.cc *.[ch]pp *.so *.dylib *.dll *.exe *.pyd *.node *.wasm *.class *.jar"
)

const largestSetting = 256 << 10

func isNamed(name, patterns string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if matched, _ := path.Match(pattern, path.Base(name)); matched {
			return true
		}
	}
	return false
}

// neverCommitted are the dependencies that count as ignored even where nothing says so.
func neverCommitted() []string { return []string{"node_modules", ".venv", "/venv"} }

// ignored holds the user's ignored paths that a run may need.
type ignored struct{ dependencies, settings, built []string }

// Extras lists the ignored paths that are no dependency or cache: small files that are
// no source, such as .env, and all others, such as generated sources and dist.
func (f *Folder) Extras() (settings, built []string, err error) {
	found, err := f.listIgnored()
	return found.settings, found.built, refuse(context.Background(), err, f.repo.Root)
}

func sortIgnored(repo *gitstate.Repo) (found ignored, err error) {
	names, err := repo.Ignored(neverCommitted()...)
	if err != nil {
		return found, err
	}
	inner, err := repo.IgnoredInSubmodules(neverCommitted()...)
	names = append(names, inner...)
	slices.Sort(names)
	settled := "\x00"
	for i, listed := range names {
		if strings.HasPrefix(listed, settled) {
			continue
		}
		name := path.Clean(listed)
		full := filepath.Join(repo.Root, name)
		switch {
		case isInDependency(repo.Root, name):
			found.dependencies = append(found.dependencies, name)
		case isCache(full):
		case i+1 < len(names) && strings.HasPrefix(names[i+1], name+"/"):
			continue // Git also lists a folder that merely holds nothing else.
		case isSetting(full):
			found.settings = append(found.settings, name)
		default:
			found.built = append(found.built, name)
		}
		settled = name + "/"
	}
	return found, err
}

func isInDependency(root, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if isNamed(name, dependencyNames) || exists(filepath.Join(root, name, "pyvenv.cfg")) ||
			path.Base(name) == "deps" && exists(filepath.Join(root, path.Dir(name), "mix.exs")) {
			return true
		}
	}
	return false
}

func isCache(full string) bool {
	return isNamed(filepath.Base(full), cacheNames) || exists(filepath.Join(full, "CACHEDIR.TAG")) || isCargoOutput(full)
}

func isCargoOutput(dir string) bool { return exists(filepath.Join(dir, ".rustc_info.json")) }

func isSetting(full string) bool {
	info, err := os.Stat(full)
	return err == nil && info.Mode().IsRegular() && info.Size() <= largestSetting && !isNamed(info.Name(), codeNames)
}
