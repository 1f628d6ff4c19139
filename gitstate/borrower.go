package gitstate

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Borrower is a repository that reads another's objects, and has a copy of its refs and settings.
// Nothing that is done in it reaches the lender.
type Borrower struct {
	GitDir string
	// Conversion changes with the settings that turn a blob into a file.
	Conversion string

	own, lender *Repo
	// layout holds the git directory's files, by path.
	layout map[string]string
	// promisor is the remote that has what a partial clone lacks.
	promisor string
	indexed  []File
}

// Lend describes a borrower whose work tree is root. Its Reset makes it.
func (r *Repo) Lend(root string) (*Borrower, error) {
	return r.lend(root, filepath.Join(root, ".git"))
}

func (r *Repo) lend(root, gitDir string) (*Borrower, error) {
	settings, err := r.Settings()
	if err != nil {
		return nil, err
	}
	refs, err := r.read("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/tags")
	if err != nil {
		return nil, err
	}
	b := &Borrower{GitDir: gitDir, lender: r, layout: map[string]string{"packed-refs": refs}}
	// Trees are listed before the work tree is there.
	b.own = &Repo{git: r.git, dir: gitDir, env: append(DetachedEnv(), "GIT_DIR="+gitDir, "GIT_WORK_TREE="+gitDir), Root: root}
	// Filters that encrypt keep their keys and programs in the git directory.
	for _, pattern := range []string{"shallow", "info/attributes", "info/exclude", "git-crypt/keys/*", "crypt/*"} {
		dir, name := filepath.Split(pattern)
		entries, _ := os.ReadDir(filepath.Join(r.CommonDir, dir))
		for _, entry := range entries {
			if name != "*" && name != entry.Name() {
				continue
			}
			if data, err := os.ReadFile(filepath.Join(r.CommonDir, dir, entry.Name())); err == nil {
				b.layout[dir+entry.Name()] = string(data)
			}
		}
	}
	b.configure(settings)
	return b, nil
}

// Submodule describes a borrower for the submodule at a path. It is nil if the lender never fetched that.
func (b *Borrower) Submodule(path string) (*Borrower, error) {
	source := &Repo{git: b.lender.git, dir: filepath.Join(b.lender.Root, path), env: DetachedEnv()}
	if b.lender.Root == "" || !IsWorktree(source.dir) {
		// It was removed since, or this is a linked work tree that has not checked it out.
		source.dir = filepath.Join(b.lender.CommonDir, "modules", path)
		if _, err := os.Stat(filepath.Join(source.dir, "objects")); err != nil {
			return nil, nil //nolint:nilerr // the user's own folder is empty too
		}
		source.env = append(source.env, "GIT_DIR="+source.dir, "GIT_WORK_TREE="+source.dir)
	}
	if err := source.locate(); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(path)))
	return source.lend(filepath.Join(b.own.Root, path), filepath.Join(b.GitDir, "modules", name))
}

// Reset makes the git directory anew, but for what was fetched into it, with HEAD at a commit or unborn.
func (b *Borrower) Reset(head OID) error {
	entries, _ := os.ReadDir(b.GitDir)
	for _, entry := range entries {
		if !entry.IsDir() || !slices.Contains([]string{"objects", "lfs", "modules"}, entry.Name()) {
			if err := os.RemoveAll(filepath.Join(b.GitDir, entry.Name())); err != nil {
				return err
			}
		}
	}
	b.layout["HEAD"] = cmp.Or(string(head), "ref: refs/heads/unborn") + "\n"
	// Git LFS finds its files beside these folders too, but reads no quoted names.
	b.layout["objects/info/alternates"] = strings.TrimSpace(filepath.Join(b.lender.CommonDir, "objects")+"\n"+b.lender.snapshots) + "\n"
	for name, content := range b.layout {
		path := filepath.Join(b.GitDir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o700)); err != nil {
			return err
		}
	}
	return os.Mkdir(filepath.Join(b.GitDir, "refs"), 0o777)
}

// Files lists a commit's or tree's files.
func (b *Borrower) Files(tree OID) ([]File, error) {
	if b.promisor != "" {
		if err := b.fetchMissing(tree); err != nil {
			return nil, err
		}
	}
	return b.own.Files(tree)
}

// fetchMissing asks once for all that a partial clone lacks of a tree. Git would ask for each file.
func (b *Borrower) fetchMissing(tree OID) error {
	out, err := b.own.read("rev-list", "--objects", "--no-walk", "--no-object-names", "--missing=print", string(tree), "--")
	var missing strings.Builder
	for line := range strings.Lines(out) {
		if id, lacks := strings.CutPrefix(line, "?"); lacks {
			missing.WriteString(id)
		}
	}
	if err != nil || missing.Len() == 0 {
		return nil //nolint:nilerr // git fetches a missing tree when it is listed
	}
	_, err = b.own.run(call{
		args:   []string{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", b.promisor},
		config: []string{"fetch.negotiationAlgorithm=noop"}, stdin: missing.String(),
	})
	return err
}

// CheckOut makes the index hold exactly these files, and writes those of them that are named.
func (b *Borrower) CheckOut(files []File, paths []string) error {
	index := filepath.Join(b.GitDir, "index")
	inRoot := func(stdin string, args ...string) error {
		_, err := b.own.run(call{
			args: args, stdin: stdin, dir: b.own.Root, env: []string{"GIT_DIR=" + b.GitDir, "GIT_WORK_TREE=" + b.own.Root},
			config: []string{"core.hooksPath=" + filepath.Join(b.GitDir, "no-hooks")},
		})
		return err
	}
	if b.layout["index"] == "" || !slices.Equal(files, b.indexed) {
		var entries strings.Builder
		for _, file := range files {
			fmt.Fprintf(&entries, "%s %s\t%s\x00", file.Mode, file.ID, file.Path)
		}
		if err := cmp.Or(os.RemoveAll(index), inRoot(entries.String(), "update-index", "-z", "--index-info")); err != nil {
			return err
		}
	}
	if len(paths) > 0 {
		if err := inRoot(strings.Join(paths, "\x00")+"\x00", "checkout-index", "--force", "--index", "-z", "--stdin"); err != nil {
			return err
		}
	}
	data, err := os.ReadFile(index)
	if errors.Is(err, os.ErrNotExist) {
		delete(b.layout, "index")
		return nil
	}
	b.layout["index"], b.indexed = string(data), files
	return err
}
