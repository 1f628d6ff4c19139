package checkout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// largestExtras limits the ignored files, other than dependencies, that are copied in.
const largestExtras = 2 << 30

// source says what a file is made from. Files of equal sources are equal.
type source struct {
	// Blob names a file of git's, and Written one that was given. Both hold the mode.
	Blob, Written string
	// Copy is how the user's file looked.
	Copy look
}

// repository is the checkout's own, or that of a submodule in it.
type repository struct {
	*gitstate.Borrower
	// prefix leads to it from the checkout's root.
	prefix     string
	trees      map[gitstate.OID][]gitstate.File
	submodules map[string]*repository
}

func newRepository(borrower *gitstate.Borrower, prefix string) *repository {
	return &repository{borrower, prefix, map[gitstate.OID][]gitstate.File{}, map[string]*repository{}}
}

// plan is all that a checkout is to hold, by paths with slashes.
type plan struct {
	files   map[string]source
	folders map[string]bool
	written map[string][]byte
	indexes []index
}

type index struct {
	*repository
	files []gitstate.File
}

// planFor puts in what counts most first, since a path goes to the first that claims it.
func (c *Checkout) planFor(ctx context.Context, files Files) (*plan, error) {
	p := &plan{files: map[string]source{}, folders: map[string]bool{".": true}, written: map[string][]byte{}}
	for name, data := range files.Written {
		if err := p.write(name, data); err != nil {
			return nil, err
		}
	}
	if err := p.addTree(c.top, files); err != nil {
		return nil, err
	}
	extras, err := survey(ctx, c.repo.Root, files.Extras)
	if err != nil {
		return nil, err
	}
	var size int64
	for _, from := range extras {
		size += from.Copy.Size
	}
	if size > largestExtras {
		return nil, refusal.CannotCheck("NO_CHECKOUT", "the ignored files to copy for a run hold over %d GB", largestExtras>>30).
			WithFix("have the test command build what it needs, or move large data out of the project's folder")
	}
	for _, copies := range []map[string]source{c.dependencies, extras} {
		for name, from := range copies {
			p.add(name, from)
		}
	}
	return p, nil
}

func (p *plan) write(name string, data []byte) error {
	if !isInProject(name) {
		return fmt.Errorf("%q is no path inside a project", name)
	}
	p.addWritten(name, data)
	return nil
}

func (p *plan) addWritten(name string, data []byte) {
	if p.add(name, source{Written: fmt.Sprintf("%x", sha256.Sum256(data))}) {
		p.written[name] = data
	}
}

func isInProject(name string) bool {
	return filepath.IsLocal(name) && name == path.Clean(name) && !strings.Contains("/"+strings.ToLower(name)+"/", "/.git/")
}

// add reports whether the path was free.
func (p *plan) add(name string, from source) bool {
	if _, taken := p.files[name]; taken || p.folders[name] && !from.Copy.Mode.IsDir() {
		return false
	}
	var above []string
	for dir := path.Dir(name); !p.folders[dir]; dir = path.Dir(dir) {
		if _, taken := p.files[dir]; taken {
			return false
		}
		above = append(above, dir)
	}
	for _, dir := range above {
		p.folders[dir] = true
	}
	if from.Copy.Mode.IsDir() {
		p.folders[name] = true
	} else {
		p.files[name] = from
	}
	return true
}

func (p *plan) addTree(r *repository, files Files) error {
	if err := r.Reset(files.Commit); err != nil {
		return err
	}
	tree, known := r.trees[files.Tree]
	if !known {
		var err error
		if tree, err = r.Files(files.Tree); err != nil {
			return err
		}
		r.trees[files.Tree] = tree
	}
	overlay := map[string]gitstate.File{}
	for _, file := range files.Overlay {
		overlay[file.Path] = file
	}
	entries := slices.DeleteFunc(slices.Concat(slices.Collect(maps.Values(overlay)), tree), func(file gitstate.File) bool {
		other, replaced := overlay[file.Path]
		return file.ID == "" || replaced && other != file
	})
	conversion := r.conversion(entries)
	var held []gitstate.File
	for _, file := range entries {
		if !isInProject(file.Path) {
			return fmt.Errorf("%q is no path inside a project", file.Path)
		}
		name := r.prefix + file.Path
		from := source{Blob: file.Mode + string(file.ID) + conversion}
		if file.IsLink() {
			from = source{Copy: look{Mode: fs.ModeDir}}
		}
		if given := p.files[name]; given.Written != "" {
			given.Blob = file.Mode
			p.files[name] = given
		} else if !p.add(name, from) {
			continue
		}
		held = append(held, file)
	}
	slices.SortFunc(held, func(a, b gitstate.File) int { return strings.Compare(a.Path, b.Path) })
	held = slices.Compact(held)
	p.indexes = append(p.indexes, index{r, held})
	for _, file := range held {
		if file.IsLink() {
			if err := p.addSubmodule(r, file); err != nil {
				return err
			}
		}
	}
	return nil
}

// conversion stands for all that decides how git turns these blobs into files.
func (r *repository) conversion(files []gitstate.File) string {
	all := []string{r.Conversion}
	for _, file := range files {
		if path.Base(file.Path) == ".gitattributes" {
			all = append(all, file.Path+string(file.ID))
		}
	}
	slices.Sort(all)
	return digest(strings.Join(slices.Compact(all), "\x00"))
}

func (p *plan) addSubmodule(parent *repository, link gitstate.File) error {
	name := parent.prefix + link.Path
	r, known := parent.submodules[link.Path]
	if !known {
		borrower, err := parent.Submodule(link.Path)
		if err != nil {
			return err
		} else if borrower != nil {
			r = newRepository(borrower, name+"/")
		}
		parent.submodules[link.Path] = r
	}
	if r == nil {
		return nil
	}
	p.addWritten(name+"/.git", []byte("gitdir: "+r.GitDir+"\n"))
	err := p.addTree(r, Files{Tree: link.ID, Commit: link.ID})
	if gitstate.Refused(err) && !gitstate.NoRoom(err) {
		return refusal.CannotCheck("NO_CHECKOUT", "cannot read commit %s of the submodule %s", link.ID.Short(), name).
			WithFix("git -C %s fetch origin %s", refusal.ShellWord(name), link.ID).WithDetails(err.Error())
	}
	return err
}
