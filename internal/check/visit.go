package check

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

const codeLeftBehind = "PARTLY_CHECKED_OUT"

// visit records that HEAD was detached to test another commit, so that the next
// command can put it back if this one is killed.
type visit struct {
	Branch string       `json:"branch"`
	Commit gitstate.OID `json:"commit"`
	// Home is where HEAD was, for when it was on no branch.
	Home gitstate.OID `json:"home"`
}

func visitPath(repo *gitstate.Repo) string { return repo.WorktreePath("visit.json") }

// RunAt runs the suites on another commit. It checks that commit out in place:
// a copy elsewhere would lack the ignored files that tests need, such as installed
// packages, or find this tree's code through them.
func (r Runner) RunAt(ctx context.Context, commit gitstate.OID) (run Run, err error) {
	there, err := r.Repo.Commit(string(commit))
	if err != nil {
		return nil, err
	}
	if there.Tree == r.Tree {
		return r.Run(ctx)
	}
	r.Tree = there.Tree

	if err := EndAbandonedVisit(r.Repo); err != nil {
		return nil, err
	}
	unlock, err := r.Repo.LockWorktree(time.Second)
	if err != nil {
		return nil, err
	}
	defer unlock()
	head, err := r.Repo.Head()
	if err != nil {
		return nil, err
	}
	record, err := json.Marshal(visit{Branch: head.Branch, Commit: commit, Home: head.Commit})
	if err != nil {
		return nil, err
	}
	if err := gitstate.WriteLocal(visitPath(r.Repo), record); err != nil {
		return nil, err
	}
	defer func() {
		// The record's date tells the locks of the way back for ours too.
		err = errors.Join(err, gitstate.WriteLocal(visitPath(r.Repo), record), endVisit(r.Repo, false))
	}()
	if err := r.Repo.Visit(commit); err != nil {
		return nil, refusal.CannotCheck("CANNOT_CHECK_OUT", "cannot check %s out to test it: %v", commit.Short(), err).
			WithFix("move the files that are in the way, then try again")
	}
	// Submodules stay where they are: they may hold the user's work, or lack the commit.
	if status, err := r.Repo.Status(); err != nil {
		return nil, err
	} else if len(status.Modified) > 0 {
		return nil, refusal.CannotCheck(codeLeftBehind, "cannot test %s here: checking it out leaves %s behind", commit.Short(), listed(status.Modified)).
			WithFix("git status")
	}
	return r.Run(ctx)
}

// EndAbandonedVisit returns to the branch that a killed RunAt left.
func EndAbandonedVisit(repo *gitstate.Repo) error {
	return ifVisitAbandoned(repo, func(locks []gitstate.LockFile) error {
		// The record is the proof that these locks are ours, so it stays as long as they do.
		if len(locks) > 0 {
			return &gitstate.LockedError{Path: locks[0].Path}
		}
		return endVisit(repo, true)
	})
}

// AbandonedVisitLocks lists git's locks that a killed RunAt left.
func AbandonedVisitLocks(repo *gitstate.Repo) (left []gitstate.LockFile, err error) {
	err = ifVisitAbandoned(repo, func(locks []gitstate.LockFile) error {
		left = locks
		return nil
	})
	return left, err
}

func ifVisitAbandoned(repo *gitstate.Repo, then func(locksLeft []gitstate.LockFile) error) error {
	record, err := os.Stat(visitPath(repo))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	unlock, err := repo.LockWorktree(0)
	if errors.Is(err, gitstate.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	locks, err := repo.LockFiles()
	if err != nil {
		return err
	}
	return then(slices.DeleteFunc(locks, func(lock gitstate.LockFile) bool {
		return filepath.Dir(lock.Path) != repo.GitDir || !lock.MadeRightAfter(record.ModTime())
	}))
}

func endVisit(repo *gitstate.Repo, killed bool) error {
	data, err := os.ReadFile(visitPath(repo))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var left visit
	if err := json.Unmarshal(data, &left); err != nil {
		return err
	}
	repo.Refresh()
	head, err := repo.Head()
	if err != nil {
		return err
	}
	if killed {
		if err := left.undoPartialCheckout(repo, head); err != nil {
			return err
		}
	}
	// If the user has moved on since, HEAD is theirs.
	if head == (gitstate.Head{Commit: left.Commit}) {
		if err := repo.Return(gitstate.Head{Branch: left.Branch, Commit: left.Home}); err != nil {
			return err
		}
	}
	return os.Remove(visitPath(repo))
}

// undoPartialCheckout tidies up after a kill on the way there, or on the way back.
func (v visit) undoPartialCheckout(repo *gitstate.Repo, head gitstate.Head) error {
	if head.Branch == v.Branch && (v.Branch != "" || head.Commit == v.Home) {
		return repo.UndoPartialCheckout(v.Commit)
	}
	home, err := repo.Lookup(gitstate.BranchRef(v.Branch))
	if v.Branch == "" {
		home = v.Home
	}
	if home == "" || head != (gitstate.Head{Commit: v.Commit}) {
		return err
	}
	return repo.UndoPartialCheckout(home)
}
