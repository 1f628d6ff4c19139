package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/shell"
	"gitpf/internal/text"
	"gitpf/internal/tool"
	"gitpf/verify"
)

// project is a Setting with its folders' links followed.
type p struct {
	Setting
	root, home string
}

func openProject(setting Setting) p {
	p := p{Setting: setting, root: cmp.Or(shell.Resolve(setting.Root, "."), setting.Root)}
	p.home, _ = os.UserHomeDir()
	return p
}

// place is one way to spell a path.
type place struct {
	absolute string
	// relative starts at the project's root, has slashes, and may lead out by "..".
	relative string
}

// change is an edit, with its path as written and as the file system takes it.
type change struct {
	tool.Edit
	written, resolved place
	isFolder          bool
}

func (p p) locate(dir string, edit tool.Edit) change {
	written := filepath.Clean(edit.Path)
	if !filepath.IsAbs(written) {
		written = filepath.Join(dir, written)
	}
	resolved := cmp.Or(shell.Resolve(dir, edit.Path), written)
	// To remove a link leaves its target alone.
	if edit.Removes && gitstate.IsLink(written) {
		resolved = filepath.Join(shell.Resolve(dir, filepath.Dir(written)), filepath.Base(written))
	}
	info, err := os.Lstat(resolved)
	c := change{Edit: edit, resolved: placeFrom(p.root, resolved), isFolder: err == nil && info.IsDir()}
	c.written = c.resolved
	if written != resolved {
		c.written = placeFrom(p.rootAsIn(written), written)
	}
	return c
}

// rootAsIn returns the root as a path spells it, which may be by way of a link.
func (p p) rootAsIn(path string) string {
	const deepest = 64
	if holds(p.root, path) || strings.Count(path, string(filepath.Separator)) > deepest {
		return p.root
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if shell.Resolve(dir, ".") == p.root {
			return dir
		}
	}
	return p.root
}

func placeFrom(root, path string) place {
	relative, err := filepath.Rel(root, path)
	if err != nil {
		relative = path
	}
	return place{absolute: path, relative: filepath.ToSlash(relative)}
}

// fold spells a path for comparing, since many file systems ignore letter case.
func fold(path string) string { return strings.ToLower(filepath.ToSlash(path)) }

// holds reports whether path is folder, or lies in it.
func holds(folder, path string) bool {
	return folder != "" && strings.HasPrefix(fold(path)+"/", strings.TrimSuffix(fold(folder), "/")+"/")
}

// read gives "" for all but a regular file of a size that the gates read.
func read(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := text.ReadFile(path, verify.MaxFileSize)
	return string(data)
}
