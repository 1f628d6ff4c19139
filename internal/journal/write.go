// Package journal makes a write to a ledger and all that follows from it outlast a crash: branches, notes and claims.
package journal

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// LeftoverLocks lists the locks that a killed git pf left: those on our own refs,
// and those made while an unfinished write was under way. The caller holds the
// lock, so no live git pf owns them.
func LeftoverLocks(repo *gitstate.Repo) ([]gitstate.LockFile, error) {
	locks, err := repo.LockFiles()
	began := repo.Interruptions(false)
	if journal, err := os.Stat(Path(repo)); err == nil {
		began = append(began, journal.ModTime())
	}
	return slices.DeleteFunc(locks, func(lock gitstate.LockFile) bool {
		return !lock.OnLedger && !slices.ContainsFunc(began, lock.MadeRightAfter)
	}), err
}

// CannotLand explains git's refusal to move a target.
func CannotLand(target string, err error) error {
	if !gitstate.Refused(err) {
		return err
	}
	return refusal.New("TARGET_IN_USE", "%s cannot be moved: %v", target, err).
		WithFix("commit or stash the work in %s's checkout, then finish again", target)
}

// Warn tells of a view that could not be written.
type Warn func(format string, args ...any)

// Write is one event with all that follows from it. It is saved before any ref
// moves, so that after a crash the next command can do the rest.
type Write struct {
	Story  string       `json:"story"`
	Branch string       `json:"branch"`
	From   gitstate.OID `json:"from"`
	To     gitstate.OID `json:"to"`
	// Root is the work tree in which the command ran.
	Root string `json:"root"`

	// Landing happens before the ledger moves: git may refuse it, and done is final.
	Landing  *Landing     `json:"landing,omitempty"`
	BranchAt gitstate.OID `json:"branch_at,omitempty"`
	Handoff  string       `json:"handoff,omitempty"`
	Note     *Note        `json:"note,omitempty"`
	Switch   *Switchover  `json:"switch,omitempty"`
	Renames  *Renaming    `json:"renames,omitempty"`
	Claims   bool         `json:"claims,omitempty"`
	Closes   bool         `json:"closes,omitempty"`
	// DropAt deletes the story's branch, if it is still at this commit.
	DropAt gitstate.OID `json:"drop_at,omitempty"`

	replayed bool
}

// Landing moves the target to a commit.
type Landing struct {
	Target string       `json:"target"`
	Commit gitstate.OID `json:"commit"`
}

// Note is a paragraph for a commit's note.
type Note struct {
	On   gitstate.OID `json:"on"`
	Text string       `json:"text"`
}

// Switchover checks another branch out, if From is still checked out.
type Switchover struct {
	From string `json:"from"`
	// To is empty to detach HEAD, at Detach.
	To     string       `json:"to"`
	Detach gitstate.OID `json:"detach,omitempty"`
}

// Path names the journal, which exists only while a write is under way.
func Path(repo *gitstate.Repo) string { return repo.LocalPath("pending.json") }

// Perform saves a write, moves the ledger, and then brings the views into line. The caller holds the lock.
func Perform(repo *gitstate.Repo, warn Warn, w Write) error {
	w.Root = repo.Root
	saved, err := json.Marshal(w)
	if err != nil {
		return err
	}
	if err := gitstate.WriteLocal(Path(repo), saved); err != nil {
		return err
	}
	if w.Landing != nil {
		if err := repo.FastForward(w.Landing.Target, w.Landing.Commit); err != nil {
			return errors.Join(CannotLand(w.Landing.Target, err), os.Remove(Path(repo)))
		}
	}
	if err := repo.Ledgers().Move(story.Ref(w.Story), w.From, w.To); err != nil {
		if w.Landing == nil {
			err = errors.Join(err, os.Remove(Path(repo)))
		}
		return err
	}
	return updateViews(repo, warn, w)
}

// CodeDiskFull is the code of a write whose views must wait for room.
const CodeDiskFull = "DISK_FULL"

// CompletePending does the rest of a write that was cut short, or drops one that never happened.
func CompletePending(repo *gitstate.Repo, warn Warn) error {
	saved, err := os.ReadFile(Path(repo))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	w := Write{replayed: true}
	if json.Unmarshal(saved, &w) != nil {
		return os.Remove(Path(repo))
	}
	happened, err := settle(repo, w)
	if err != nil {
		return err
	}
	// The journal is the proof that these locks are ours, so it stays as long as they do.
	if err := requireNoLeftoverLock(repo); err != nil {
		return err
	}
	if happened {
		return updateViews(repo, warn, w)
	}
	return os.Remove(Path(repo))
}

func requireNoLeftoverLock(repo *gitstate.Repo) error {
	left, err := LeftoverLocks(repo)
	if err == nil && len(left) > 0 {
		return &gitstate.LockedError{Path: left[0].Path}
	}
	return err
}

// settle reports whether an interrupted event happened. One that landed a story has.
func settle(repo *gitstate.Repo, w Write) (bool, error) {
	tip, err := repo.Lookup(story.Ref(w.Story))
	if err != nil || tip == w.To {
		return err == nil, err
	}
	if w.Landing == nil || tip != w.From {
		return false, nil
	}
	target, err := repo.Lookup(gitstate.BranchRef(w.Landing.Target))
	if err != nil || target == "" {
		return false, err
	}
	if landed, err := repo.IsAncestor(w.Landing.Commit, target); err != nil || !landed {
		return false, err
	}
	return true, repo.Ledgers().Move(story.Ref(w.Story), w.From, w.To)
}

// Renaming is the ledger that a renamed story leaves behind.
type Renaming struct {
	ID  string       `json:"id"`
	Tip gitstate.OID `json:"tip"`
}
