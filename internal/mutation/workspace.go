package mutation

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitpf/gitstate"
)

// Small ignored files are settings and generated sources. Large ones are build output.
const largestCopied = 1 << 20

// workspace is a temporary copy of a tree, with the user's dependencies linked in.
type workspace struct {
	temp, original string
	// files refuses to write through a link that leaves the copy.
	files     *os.Root
	lastWrite time.Time
}

func newWorkspace(repo *gitstate.Repo, tree gitstate.OID) (w *workspace, err error) {
	w = &workspace{original: repo.Root}
	if w.temp, err = os.MkdirTemp("", "git-pf-mutate-"); err != nil {
		return nil, err
	}
	if err := w.fill(repo, tree); err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

func (w *workspace) fill(repo *gitstate.Repo, tree gitstate.OID) error {
	// Some tools name a project after its folder.
	dir, err := filepath.Abs(filepath.Join(w.temp, "copy", filepath.Base(w.original)))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if w.files, err = os.OpenRoot(dir); err != nil {
		return err
	}
	if err := repo.Export(tree, dir); err != nil {
		return err
	}
	ignored, err := repo.Ignored()
	if err != nil {
		return err
	}
	for _, name := range ignored {
		if err := w.borrow(path.Clean(name)); err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) remove() {
	if w.files != nil {
		w.files.Close()
	}
	os.RemoveAll(w.temp)
}

func (w *workspace) outside(name string) string { return filepath.Join(w.original, name) }

// borrow brings in an ignored path, unless it is a folder of build output or a cache.
func (w *workspace) borrow(name string) error {
	_, err := w.files.Lstat(name)
	if !errors.Is(err, fs.ErrNotExist) || w.files.MkdirAll(path.Dir(name), 0o777) != nil {
		return nil //nolint:nilerr // the tree has its own file there, which wins
	}
	info, err := os.Stat(w.outside(name))
	switch {
	case err != nil:
		return nil //nolint:nilerr // a dangling link, or a file that has just gone
	case !info.IsDir():
		return w.copyFile(name, info)
	case exists(w.outside(name + "/pyvenv.cfg")):
		return w.files.Symlink(w.outside(name), name)
	case isDependencies(name):
		return w.linkEntries(name)
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func isDependencies(name string) bool {
	return slices.Contains([]string{"node_modules", "bower_components", "vendor", "deps", "Pods", ".bundle", ".yarn"}, path.Base(name)) ||
		strings.HasSuffix("/"+name, "/vendor/bundle") || strings.HasSuffix("/"+name, "/.yarn/cache") || strings.HasSuffix("/"+name, "/.yarn/unplugged")
}

func (w *workspace) copyFile(name string, info fs.FileInfo) error {
	isOutput := slices.Contains([]string{".pyc", ".class", ".o", ".tsbuildinfo", ".log"}, path.Ext(name))
	if isOutput || !info.Mode().IsRegular() || info.Size() > largestCopied && !strings.HasPrefix(path.Base(name), ".pnp.") {
		return nil
	}
	data, err := os.ReadFile(w.outside(name))
	if err != nil {
		return nil //nolint:nilerr // the user's tests could not read it either
	}
	return w.files.WriteFile(name, data, info.Mode().Perm())
}

// linkEntries links each package on its own. So the caches that tools keep beside
// them are written in the copy, and a workspace's packages are the copy's.
func (w *workspace) linkEntries(dir string) error {
	entries, err := os.ReadDir(w.outside(dir))
	if err != nil {
		return err
	}
	if err := w.files.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := w.linkEntry(path.Join(dir, entry.Name()), entry); err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) linkEntry(name string, entry fs.DirEntry) error {
	switch base := entry.Name(); {
	case entry.Type()&fs.ModeSymlink != 0:
		return w.files.Symlink(w.retarget(name), name)
	case !entry.IsDir():
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return w.copyFile(name, info)
	case base == ".bin" || strings.HasPrefix(base, "@"):
		return w.linkEntries(name)
	case strings.HasPrefix(base, ".") && !slices.Contains([]string{".pnpm", ".store", ".bun", ".deno", ".prisma"}, base):
		return nil
	}
	return w.files.Symlink(w.outside(name), name)
}

// retarget says where the copy of a link leads: into the copy, if the original stays in the project.
func (w *workspace) retarget(link string) string {
	target, err := filepath.EvalSymlinks(w.outside(link))
	if err != nil {
		return w.outside(link)
	}
	if relative, inside := gitstate.Within(w.original, target); inside {
		return filepath.Join(w.files.Name(), relative)
	}
	return target
}

// write dates each version a second after the last, for caches that go by size and whole seconds.
func (w *workspace) write(name string, data []byte) error {
	if w.lastWrite = w.lastWrite.Add(time.Second); w.lastWrite.Before(time.Now().Add(time.Second)) {
		w.lastWrite = time.Now().Add(time.Second)
	}
	if err := w.files.WriteFile(name, data, 0o666); err != nil {
		return err
	}
	return w.files.Chtimes(name, w.lastWrite, w.lastWrite)
}

// environment keeps tools from installing into, or building in, the user's folders.
func (w *workspace) environment() []string {
	return append(gitstate.DetachedEnv(), "UV_NO_SYNC=1", "pnpm_config_verify_deps_before_run=false",
		"CARGO_TARGET_DIR="+filepath.Join(w.files.Name(), "target"), "PYTHONPYCACHEPREFIX=")
}
