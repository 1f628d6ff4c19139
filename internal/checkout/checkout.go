// Package checkout gives test runs a private copy of a project, in the user's cache folder.
// It is reused from run to run, and nothing that happens in it reaches the user's files.
package checkout

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"os"
	"path/filepath"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// Files is what a checkout is to hold.
type Files struct {
	Tree gitstate.OID
	// Commit is HEAD there, for tests that ask git. It may be "".
	Commit gitstate.OID
	// Overlay is in place of the tree's files. An empty ID deletes the path.
	Overlay []gitstate.File
	// Written is in place of both, or new.
	Written map[string][]byte
	// Extras are ignored paths of the user's to copy in, besides the dependencies.
	Extras []string
}

// Checkout is a folder that one process has to itself until Release.
type Checkout struct {
	Root string
	// Scratch is a folder outside Root. Its path is the same whenever this checkout is taken again.
	Scratch string

	repo *gitstate.Repo
	slot *slot
	top  *repository
	move mover
	// dependencies are the user's, as its Folder saw them.
	dependencies map[string]source
	// made says of each file what it was made from and how it looked then. A file that
	// looks otherwise is made again, so it does no harm if a kill leaves this out of date.
	made map[string]record
}

// Take locks a free checkout, which Show keeps in step with the folder's dependencies.
func (f *Folder) Take(ctx context.Context) (*Checkout, error) {
	repo := f.repo
	home, err := homeOf(repo)
	if err != nil {
		return nil, err
	}
	owner := cmp.Or(repo.Root, repo.GitDir)
	s, err := freeSlot(home, owner)
	if err != nil {
		return nil, refuse(ctx, err, home)
	}
	// Some tools name a project after its folder.
	name := cmp.Or(strings.Trim(filepath.Base(owner), `/\`), "project")
	if repo.Root == "" {
		name = cmp.Or(strings.TrimSuffix(name, ".git"), "project")
	}
	c := &Checkout{Root: s.path("work", name), Scratch: s.path("scratch"), repo: repo, slot: s}
	if err := c.prepare(ctx, f); err != nil {
		s.unlock()
		return nil, refuse(ctx, err, home)
	}
	return c, nil
}

func (c *Checkout) prepare(ctx context.Context, f *Folder) error {
	c.move = newMover(c.repo.Root, c.Root)
	if saved, err := os.ReadFile(c.slot.path(madeFile)); err != nil || gob.NewDecoder(bytes.NewReader(saved)).Decode(&c.made) != nil {
		c.made = map[string]record{}
	}
	if err := cmp.Or(removeAll(c.Scratch), os.MkdirAll(c.Scratch, 0o777)); err != nil {
		return err
	}
	borrower, err := c.repo.Lend(c.Root)
	if err != nil {
		return err
	}
	c.top = newRepository(borrower, "")
	c.dependencies, err = f.surveyDependencies(ctx)
	return err
}

// RequireRoom refuses a disk that is full. A run that has just ended may have failed for that alone, or logged too little.
func (c *Checkout) RequireRoom(ctx context.Context) error {
	probe := c.slot.path(roomFile)
	defer os.Remove(probe)
	return refuse(ctx, os.WriteFile(probe, make([]byte, 64<<10), 0o666), c.slot.dir)
}

// Release gives the checkout back, and prunes the cache.
func (c *Checkout) Release() {
	if c.slot == nil {
		return
	}
	var saved bytes.Buffer
	if gob.NewEncoder(&saved).Encode(c.made) == nil {
		_ = gitstate.ReplaceFile(c.slot.path(madeFile), saved.Bytes(), 0o666) // Without it, the files are made again.
	}
	pruneIfDue(c.slot)
	c.slot.unlock()
	c.slot = nil
}

// Snapshot returns a tree of the work tree, untracked files included, which can be
// read through repo afterwards. It writes nothing in the repository.
func Snapshot(repo *gitstate.Repo) (gitstate.OID, error) {
	home, err := homeOf(repo)
	if err != nil {
		return "", err
	}
	tree, err := repo.Snapshot(filepath.Join(home, snapshotsDir), neverCommitted())
	return tree, refuse(context.Background(), err, home)
}

// refuse gives a failure its remedy.
func refuse(ctx context.Context, err error, dir string) error {
	switch {
	case err == nil || refusal.From(err) != nil:
		return err
	case ctx.Err() != nil:
		return refusal.CannotCheck("TEST_KILLED", "interrupted while the files were copied for a run").WithFix("run the command again")
	// Git does not always say why it could not write.
	case gitstate.NoRoom(err) || gitstate.Refused(err) && strings.Contains(strings.ToLower(err.Error()), "unable to write"):
		return refusal.CannotCheck("NO_ROOM", "the disk has no room for a private copy of the project in %s", dir).
			WithFix("free some space, or point XDG_CACHE_HOME at a disk that has it").WithDetails(err.Error())
	}
	fix := "mend that, and run the command again"
	if gitstate.Refused(err) && strings.Contains(err.Error(), "filter") {
		fix = "install or mend that filter (git config --get-regexp ^filter), and run the command again"
	}
	return refusal.CannotCheck("NO_CHECKOUT", "cannot make a private copy of the project: %s", strings.Join(strings.Fields(err.Error()), " ")).WithFix("%s", fix)
}
