package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/testrun"
)

func isMakefile(name string) bool {
	return slices.Contains([]string{"GNUmakefile", "makefile", "Makefile"}, name)
}

func isAnyManifest(name string) bool {
	return slices.ContainsFunc(kinds, func(k *kind) bool { return k.isManifest(name) })
}

// detect asks the runners how a project is tested. They see neither another language's manifest beside it, nor a Makefile.
func (t *tree) detect(p Package) testrun.Detection {
	return t.detectAmong(p.Dir, func(name string) bool {
		return p.kind.isManifest(name) || !isAnyManifest(name) && !isMakefile(relative(p.Dir, name))
	})
}

// detectAmong writes a sample of a folder's files to disk, where the runners look, with the user's installed dependencies beside them.
func (t *tree) detectAmong(dir string, shown func(name string) bool) testrun.Detection {
	sample := t.sample(dir, shown)
	key := fmt.Sprint(dir, sample)
	if found, known := t.detected[key]; known {
		return found
	}
	sketch, err := os.MkdirTemp("", "git-pf-")
	if err != nil {
		t.err = cmp.Or(t.err, err)
		return testrun.Detection{}
	}
	defer os.RemoveAll(sketch)
	for _, file := range sample {
		name := filepath.Join(sketch, relative(dir, file.Path))
		t.err = cmp.Or(t.err, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, t.read(".", file.Path), 0o700))
	}
	for _, name := range []string{".venv", "venv", "node_modules", "vendor"} {
		if t.repo.Root != "" {
			_ = os.Symlink(filepath.Join(t.repo.Root, dir, name), filepath.Join(sketch, name)) // Without it, the command is the usual one.
		}
	}
	t.detected[key], _ = testrun.Detect(sketch)
	return t.detected[key]
}

// sample has the files at the top of a folder, and from further down the manifests and a few files of each sort.
func (t *tree) sample(dir string, shown func(name string) bool) (sample []gitstate.File) {
	const deepest, ofASort, most = 4, 4, 300
	sorts := map[string]int{}
	var below []gitstate.File
	for _, file := range t.files {
		if !within(dir, file.Path) || !file.IsRegular() {
			continue
		}
		name := relative(dir, file.Path)
		switch sort := path.Dir(name) + "/" + path.Ext(name); {
		case !filepath.IsLocal(name) || depth(path.Dir(name)) > deepest || !shown(file.Path):
		case path.Dir(name) == ".":
			sample = append(sample, file)
		case sorts[sort] < ofASort || isAnyManifest(name) || strings.Contains(path.Base(name), "helper") || path.Base(name) == "conftest.py":
			sorts[sort]++
			below = append(below, file)
		}
	}
	// Tests are the evidence, so they come first, and then what is nearest.
	weight := func(file gitstate.File) int {
		name := strings.ToLower(relative(dir, file.Path))
		if strings.Contains(name, "test") || strings.Contains(name, "spec") || isAnyManifest(file.Path) {
			return depth(name)
		}
		return depth(name) + 2*deepest
	}
	slices.SortStableFunc(below, func(a, b gitstate.File) int { return weight(a) - weight(b) })
	return append(sample, below[:min(len(below), most)]...)
}
