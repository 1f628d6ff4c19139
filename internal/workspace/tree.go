package workspace

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/gitstate"
	"gitpf/internal/testrun"
	"gitpf/internal/text"
	"gitpf/verify"
)

const maxManifest = 10 << 20

// source is a repository, and what was detected in it. Most folders are the same at the base and the head.
type source struct {
	repo     *gitstate.Repo
	detected map[string]testrun.Detection
}

func newSource(repo *gitstate.Repo) source {
	return source{repo: repo, detected: map[string]testrun.Detection{}}
}

// tree is one version of the files. err is the first failure to read it.
type tree struct {
	source
	id    gitstate.OID
	files []gitstate.File
	index map[string]gitstate.File
	err   error
}

func (s source) tree(id gitstate.OID) (*tree, error) {
	files, err := s.repo.Files(id)
	t := &tree{source: s, id: id, files: files, index: make(map[string]gitstate.File, len(files))}
	for _, file := range files {
		t.index[file.Path] = file
	}
	return t, err
}

func (t *tree) has(dir, name string) bool { return t.index[path.Join(dir, name)].Path != "" }

func (t *tree) hasUnder(dir string, wanted func(name string) bool) bool {
	return slices.ContainsFunc(t.files, func(file gitstate.File) bool { return within(dir, file.Path) && wanted(file.Path) })
}

// read gives nothing for a file that is missing, or too large to be a manifest.
func (t *tree) read(dir, name string) []byte {
	file := t.index[path.Join(dir, name)]
	if file.Path == "" || file.IsLink() {
		return nil
	}
	data, err := t.repo.Blob(string(file.ID), maxManifest)
	if !errors.Is(err, gitstate.ErrTooLarge) {
		t.err = cmp.Or(t.err, err)
	}
	return text.UTF8(data)
}

// matching lists the folders below dir that have a manifest and match a workspace's patterns. One with ! in front excludes.
func (t *tree) matching(dir, manifest string, patterns []string) (dirs []string) {
	for _, file := range t.files {
		if path.Base(file.Path) != manifest || !within(dir, file.Path) || strings.Contains("/"+file.Path, "/node_modules/") {
			continue
		}
		folder, in, out := path.Dir(file.Path), false, false
		for _, pattern := range patterns {
			pattern, excludes := strings.CutPrefix(pattern, "!")
			if matched, _ := doublestar.Match(path.Clean(pattern), relative(dir, folder)); matched {
				in, out = in || !excludes, out || excludes
			}
		}
		if in && !out && folder != dir {
			dirs = append(dirs, folder)
		}
	}
	return dirs
}

// relative is for a name within dir.
func relative(dir, name string) string {
	if name == dir {
		return "."
	}
	return strings.TrimPrefix(name, dir+"/")
}

// hasTests tells a project from a folder that only has a manifest for its tools.
func (t *tree) hasTests(p Package) bool {
	switch p.kind {
	case &crates:
		return true // They stand among the code.
	case &npmPackages:
		if t.packageJSON(p.Dir).Script("test") != "" {
			return true
		}
	}
	return t.hasUnder(p.Dir, func(name string) bool {
		return slices.Contains(strings.Fields(p.kind.sources), path.Ext(name)) && verify.IsTestPath(relative(p.Dir, name))
	})
}

func folders(packages []Package) string {
	var dirs []string
	for _, p := range packages {
		if dir := strings.Replace(p.Dir+"/", "./", "the root", 1); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return text.FirstFew(dirs, 3)
}
