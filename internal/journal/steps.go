package journal

import (
	"errors"
	"os"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// updateViews brings branches, notes and the work tree into line with the ledger.
// Each step can be repeated. These are views, so only a lock of git's or a full
// disk, which will stop the user too, holds the journal open.
func updateViews(repo *gitstate.Repo, warn Warn, w Write) error {
	for _, step := range []func(*gitstate.Repo, Write) error{createBranch, commitHandoff, addNote, switchBranch, dropOldName, updateClaim, DropBranch} {
		err := step(repo, w)
		if _, locked := errors.AsType[*gitstate.LockedError](err); locked {
			return err
		} else if gitstate.NoRoom(err) {
			return refusal.CannotCheck(CodeDiskFull, "the event is recorded, but there is no room for the rest: %v", err).
				WithFix("free some space; the next git pf command completes it")
		} else if err != nil {
			warn("the event is recorded, but: %v", err)
		}
	}
	return os.Remove(Path(repo))
}

func createBranch(repo *gitstate.Repo, w Write) error {
	if w.BranchAt == "" {
		return nil
	}
	if tip, err := repo.Lookup(gitstate.BranchRef(w.Branch)); tip != "" || err != nil {
		return err
	}
	return repo.UpdateRef(gitstate.BranchRef(w.Branch), "", w.BranchAt, "start "+w.Story)
}

func commitHandoff(repo *gitstate.Repo, w Write) error {
	if w.Handoff == "" {
		return nil
	}
	ref := gitstate.BranchRef(w.Branch)
	tip, err := repo.Commit(ref)
	if err != nil {
		return err
	}
	if w.replayed && (repo.Operation() != "" || showsEvent(repo, tip, w.To)) {
		return nil
	}
	handoff, err := repo.WriteCommit(tip.Tree, []gitstate.OID{tip.ID}, w.Handoff)
	if err != nil {
		return err
	}
	return repo.UpdateRef(ref, tip.ID, handoff, "handoff")
}

// showsEvent looks for an event's handoff commit under the work committed since.
func showsEvent(repo *gitstate.Repo, commit gitstate.Commit, event gitstate.OID) bool {
	const depth = 100
	for range depth {
		if id := commits.ParseTrailers(commit.Message).Get(story.IDKey); id != "" || len(commit.Parents) == 0 {
			return id == string(event)
		}
		commit, _ = repo.Commit(string(commit.Parents[0]))
	}
	return false
}

func addNote(repo *gitstate.Repo, w Write) error {
	if w.Note == nil {
		return nil
	}
	if w.replayed {
		if existing, err := repo.Note(w.Note.On); err != nil || strings.Contains(existing, string(w.To)) {
			return err
		}
	}
	return AppendNote(repo, *w.Note)
}

func switchBranch(repo *gitstate.Repo, w Write) error {
	if w.Switch == nil || w.Root != repo.Root {
		return nil
	}
	if head, err := repo.Head(); err != nil || head.Branch != w.Switch.From || head.Branch == w.Switch.To {
		return err
	}
	if w.Switch.To == "" {
		return repo.Visit(w.Switch.Detach)
	}
	if w.replayed {
		// The kill may have come in the middle of this very switch.
		if to, err := repo.Lookup(gitstate.BranchRef(w.Switch.To)); to == "" {
			return err
		} else if err := repo.UndoPartialCheckout(to); err != nil {
			return err
		}
	}
	return repo.Switch(w.Switch.To)
}

func updateClaim(repo *gitstate.Repo, w Write) error {
	if w.Closes {
		return Release(repo, w.Branch, w.Story)
	}
	if !w.Claims {
		return nil
	}
	if head, _ := repo.Head(); head.Branch == w.Branch {
		Follow(repo, w.Story)
	}
	return Claim(repo, w.Branch, w.Story)
}

// DropBranch deletes the write's branch, unless it has moved or is checked out.
func DropBranch(repo *gitstate.Repo, w Write) error {
	if w.DropAt == "" {
		return nil
	}
	if tip, err := repo.Lookup(gitstate.BranchRef(w.Branch)); tip != w.DropAt || err != nil {
		return err
	}
	if dir, err := repo.CheckedOut(w.Branch); dir != "" || err != nil {
		return err
	}
	return repo.UpdateRef(gitstate.BranchRef(w.Branch), w.DropAt, "", "finish")
}

func dropOldName(repo *gitstate.Repo, w Write) error {
	if w.Renames == nil {
		return nil
	}
	if tip, err := repo.Lookup(story.Ref(w.Renames.ID)); tip != w.Renames.Tip || err != nil {
		return err
	}
	if err := errors.Join(Release(repo, w.Branch, w.Renames.ID), check.RenameStrays(repo, w.Renames.ID, w.Story)); err != nil {
		return err
	}
	return repo.UpdateRef(story.Ref(w.Renames.ID), w.Renames.Tip, "", "rename")
}
