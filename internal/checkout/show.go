package checkout

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

const (
	bytecodeDir = "__pycache__"
	cargoDir    = "target"
)

// record says what a file was made from, and how it looked then.
type record struct {
	From source
	Look look
}

// Show makes the checkout hold exactly these files and the user's dependencies. What an earlier
// run left or altered is gone, but for safe build caches. Files that are right are not touched.
func (c *Checkout) Show(ctx context.Context, files Files) error {
	err := refuse(ctx, c.show(ctx, files), c.slot.dir)
	if refusal.HasCode(err, "NO_ROOM") {
		_ = removeAll(c.Root) // Half a copy must not leave the user with a full disk.
	}
	return err
}

func (c *Checkout) show(ctx context.Context, files Files) error {
	// A run may have written beside the project, or put anything in its place.
	work := filepath.Dir(c.Root)
	for _, beside := range children(work) {
		if beside != c.Root {
			if err := removeAll(beside); err != nil {
				return err
			}
		}
	}
	if err := cmp.Or(makeFolder(work), makeFolder(c.Root), makeFolder(c.top.GitDir), makeFolder(c.Scratch)); err != nil {
		return err
	}
	p, err := c.planFor(ctx, files)
	if err != nil {
		return err
	}
	present, err := c.sweep(ctx, p)
	if err != nil {
		return err
	}
	for _, dir := range slices.Sorted(maps.Keys(p.folders)) {
		if !present[dir] {
			if err := os.MkdirAll(filepath.Join(c.Root, dir), 0o777); err != nil {
				return err
			}
		}
	}
	if len(c.made) == len(p.files) {
		return c.fill(ctx, p)
	}
	// The first tick makes new files newer than what was built; the second shows any edit to them.
	clock := c.slot.path(clockFile)
	if err := awaitTick(clock); err != nil {
		return err
	}
	if err := c.fill(ctx, p); err != nil {
		return err
	}
	return awaitTick(clock)
}

// makeFolder leaves a real folder that can be written to.
func makeFolder(dir string) error {
	info, err := os.Lstat(dir)
	if err == nil && info.IsDir() {
		return unlockFolder(dir, info)
	}
	return cmp.Or(os.RemoveAll(dir), os.MkdirAll(dir, 0o777))
}

func unlockFolder(dir string, info fs.FileInfo) error {
	if info.Mode()&0o700 == 0o700 {
		return nil
	}
	return os.Chmod(dir, 0o755)
}

// sweep removes all that is not as planned. It leaves in c.made the files that stay, and returns the folders that do.
func (c *Checkout) sweep(ctx context.Context, p *plan) (map[string]bool, error) {
	var mutex sync.Mutex
	var bytecode []string
	intact, present := make(map[string]record, len(c.made)), map[string]bool{}
	err := walk(ctx, c.Root, func(name string, info fs.FileInfo) (bool, error) {
		full := filepath.Join(c.Root, name)
		from, planned := p.files[name]
		now := record{from, lookOf(info)}
		switch {
		case info.IsDir() && (p.folders[name] || !planned && info.Name() == bytecodeDir):
			mutex.Lock()
			defer mutex.Unlock()
			present[name] = true
			return true, unlockFolder(full, info)
		case planned && c.made[name] == now:
			mutex.Lock()
			defer mutex.Unlock()
			intact[name] = now
		case !planned && info.Mode().IsRegular() && isBytecode(name):
			mutex.Lock()
			defer mutex.Unlock()
			bytecode = append(bytecode, name)
		case !planned && info.IsDir() && name == cargoDir && isCargoOutput(full):
			return false, removeCargoPrograms(full)
		case !planned && info.IsDir() && (name == ".git" || strings.HasSuffix("/"+name, "/node_modules/.cache")):
		default:
			return false, removeAll(full)
		}
		return false, nil
	})
	if err != nil {
		return nil, err
	}
	// Python trusts bytecode whose source has the same size and second, so it goes with its source.
	for _, name := range bytecode {
		module, _, _ := strings.Cut(path.Base(name), ".")
		if _, stays := intact[path.Join(path.Dir(path.Dir(name)), module+".py")]; !stays {
			if err := os.Remove(filepath.Join(c.Root, name)); err != nil {
				return nil, err
			}
		}
	}
	c.made = intact
	return present, nil
}

// removeCargoPrograms keeps a test from finding a program that these files do not build. Cargo links the others back at once.
func removeCargoPrograms(target string) error {
	for _, profile := range slices.DeleteFunc(children(target), gitstate.IsLink) {
		for _, path := range children(profile) {
			if info, err := os.Lstat(path); err == nil && !info.IsDir() && !strings.HasPrefix(info.Name(), ".") {
				if err := os.Remove(path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// fill makes the files that are missing. Copies come last, so that make takes them for up to date.
func (c *Checkout) fill(ctx context.Context, p *plan) error {
	var missing []string
	for name := range p.files {
		if _, there := c.made[name]; !there {
			missing = append(missing, name)
		}
	}
	for _, index := range p.indexes {
		var paths []string
		for _, file := range index.files {
			name := index.prefix + file.Path
			if _, there := c.made[name]; !there && !file.IsLink() && p.files[name].Written == "" {
				paths = append(paths, file.Path)
			}
		}
		if err := cmp.Or(ctx.Err(), index.CheckOut(index.files, paths)); err != nil {
			return err
		}
	}
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	// Sorted, each worker stays in its own folders, and the system need not make them take turns.
	slices.Sort(missing)
	for batch := range slices.Chunk(missing, 256) {
		group.Go(refusal.Guarded(func() error {
			for _, name := range batch {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := c.create(name, p); err != nil {
					return err
				}
				if info, err := os.Lstat(filepath.Join(c.Root, name)); err == nil {
					mutex.Lock()
					c.made[name] = record{p.files[name], lookOf(info)}
					mutex.Unlock()
				}
			}
			return nil
		}))
	}
	return group.Wait()
}

// create makes a file, unless git has.
func (c *Checkout) create(name string, p *plan) error {
	switch from := p.files[name]; {
	case from.Written != "" && from.Blob == "100755":
		return os.WriteFile(filepath.Join(c.Root, name), p.written[name], 0o777)
	case from.Written != "":
		return os.WriteFile(filepath.Join(c.Root, name), p.written[name], 0o666)
	case from.Blob == "":
		return c.copyIn(name, from.Copy)
	}
	return nil
}
