package gitstate_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

func TestParallelNotesUnderTheLockAreAllKept(t *testing.T) {
	const count = 16
	work := testkit.NewRepo(t)
	commit := work.Commit("a.txt", "one\n")
	if note, err := work.Open().Note(commit); note != "" || err != nil {
		t.Fatalf("a new commit has the note %q, %v", note, err)
	}
	var writers sync.WaitGroup
	for i := range count {
		repo := work.Open()
		writers.Go(func() {
			unlock, err := repo.Lock(5 * time.Minute)
			if err == nil {
				defer unlock()
				err = repo.AppendNote(commit, fmt.Sprintf("writer %d.\n", i))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	note, err := work.Open().Note(commit)
	testkit.NoError(t, err)
	for i := range count {
		if n := strings.Count(note, fmt.Sprintf("writer %d.\n", i)); n != 1 {
			t.Errorf("writer %d is in the note %d times", i, n)
		}
	}
}

func TestWorktreesShareTheLockButNotTheRunLock(t *testing.T) {
	work := testkit.NewRepo(t)
	work.Commit("a.txt", "one\n")
	linked := work
	linked.Dir = filepath.Join(t.TempDir(), "linked")
	work.Git("worktree", "add", "--quiet", linked.Dir)
	first, second := work.Open(), linked.Open()

	unlock, err := first.Lock(0)
	testkit.NoError(t, err)
	_, err = second.Lock(0)
	wantError(t, err, gitstate.ErrBusy)
	unlock()
	for _, lock := range []func(time.Duration) (func(), error){second.Lock, first.LockRun, second.LockRun} {
		unlock, err := lock(0)
		testkit.NoError(t, err)
		t.Cleanup(unlock)
	}
}

func TestTakingTheLockSeesWhatOthersDid(t *testing.T) {
	work := testkit.NewRepo(t)
	work.Commit("a.txt", "one\n")
	repo := work.Open()
	latest := work.Commit("a.txt", "two\n")
	unlock, err := repo.Lock(0)
	testkit.NoError(t, err)
	defer unlock()
	if head, err := repo.Head(); err != nil || head.Commit != latest {
		t.Errorf("HEAD is %+v, %v; want %s", head, err, latest)
	}
}

func TestALeftoverLockOfGitsIsNamed(t *testing.T) {
	work := testkit.NewRepo(t)
	work.Write(".git/"+ref+".lock", "")
	work.Write(".git/index.lock", "")
	repo := work.Open()
	err := repo.Ledgers().Move(ref, "", write(t, repo.Ledgers(), "event"))
	if locked, ok := errors.AsType[*gitstate.LockedError](err); !ok || filepath.Base(locked.Path) != "5-2.lock" {
		t.Errorf("got %v, want the lock file's name", err)
	}
	locks, err := repo.LockFiles()
	if err != nil || len(locks) != 2 {
		t.Fatalf("got %v, %v; want two locks", locks, err)
	}
	for _, lock := range locks {
		if lock.OnLedger != (filepath.Base(lock.Path) == "5-2.lock") {
			t.Errorf("%s: OnLedger is %t", lock.Path, lock.OnLedger)
		}
	}
}
