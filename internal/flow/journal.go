package flow

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// write is one event with all that follows from it. It is saved before any ref
// moves, so that after a crash the next command can do the rest.
type write struct {
	Story  string       `json:"story"`
	Branch string       `json:"branch"`
	From   gitstate.OID `json:"from"`
	To     gitstate.OID `json:"to"`
	// Root is the work tree in which the command ran.
	Root string `json:"root"`

	// Landing happens before the ledger moves: git may refuse it, and done is final.
	Landing  *landing     `json:"landing,omitempty"`
	BranchAt gitstate.OID `json:"branch_at,omitempty"`
	Handoff  string       `json:"handoff,omitempty"`
	Note     *note        `json:"note,omitempty"`
	Switch   *switchover  `json:"switch,omitempty"`
	Renames  *renaming    `json:"renames,omitempty"`
	Claims   bool         `json:"claims,omitempty"`
	Closes   bool         `json:"closes,omitempty"`
	// DropAt deletes the story's branch, if it is still at this commit.
	DropAt gitstate.OID `json:"drop_at,omitempty"`

	replayed bool
}

type landing struct {
	Target string       `json:"target"`
	Commit gitstate.OID `json:"commit"`
}

type note struct {
	On   gitstate.OID `json:"on"`
	Text string       `json:"text"`
}

type switchover struct {
	From string `json:"from"`
	// To is empty to detach HEAD, at Detach.
	To     string       `json:"to"`
	Detach gitstate.OID `json:"detach,omitempty"`
}

func (p *Project) journalPath() string { return p.Repo.LocalPath("pending.json") }

func (p *Project) perform(w write) error {
	w.Root = p.Repo.Root
	saved, err := json.Marshal(w)
	if err != nil {
		return err
	}
	if err := gitstate.WriteLocal(p.journalPath(), saved); err != nil {
		return err
	}
	if w.Landing != nil {
		if err := p.Repo.FastForward(w.Landing.Target, w.Landing.Commit); err != nil {
			return errors.Join(cannotLand(w.Landing.Target, err), os.Remove(p.journalPath()))
		}
	}
	if err := p.store.Move(story.Ref(w.Story), w.From, w.To); err != nil {
		if w.Landing == nil {
			err = errors.Join(err, os.Remove(p.journalPath()))
		}
		return err
	}
	return p.showEvent(w)
}

// Recover completes what a killed command left. It does not wait for a live one.
func (p *Project) Recover() error {
	if err := gate.EndAbandonedVisit(p.Repo); err != nil {
		return err
	}
	if _, err := os.Stat(p.journalPath()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := p.Repo.Lock(0)
	if errors.Is(err, gitstate.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	if err = p.completePending(); refusal.HasCode(err, codeDiskFull) {
		// Reading needs no room.
		p.Observer.Warn("%v", err)
		return nil
	}
	return err
}

const codeDiskFull = "DISK_FULL"

func (p *Project) completePending() error {
	saved, err := os.ReadFile(p.journalPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	w := write{replayed: true}
	if json.Unmarshal(saved, &w) != nil {
		return os.Remove(p.journalPath())
	}
	happened, err := p.settle(w)
	if err != nil {
		return err
	}
	// The journal is the proof that these locks are ours, so it stays as long as they do.
	if err := p.requireNoLeftoverLock(); err != nil {
		return err
	}
	if happened {
		return p.showEvent(w)
	}
	return os.Remove(p.journalPath())
}

func (p *Project) requireNoLeftoverLock() error {
	left, err := p.leftoverLocks()
	if err == nil && len(left) > 0 {
		return &gitstate.LockedError{Path: left[0].Path}
	}
	return err
}

// settle reports whether an interrupted event happened. One that landed a story has.
func (p *Project) settle(w write) (bool, error) {
	tip, err := p.Repo.Lookup(story.Ref(w.Story))
	if err != nil || tip == w.To {
		return err == nil, err
	}
	if w.Landing == nil || tip != w.From {
		return false, nil
	}
	target, err := p.Repo.Lookup(gitstate.BranchRef(w.Landing.Target))
	if err != nil || target == "" {
		return false, err
	}
	if landed, err := p.Repo.IsAncestor(w.Landing.Commit, target); err != nil || !landed {
		return false, err
	}
	return true, p.store.Move(story.Ref(w.Story), w.From, w.To)
}

// showEvent brings branches, notes and the work tree into line with the ledger.
// Each step can be repeated. These are views, so only a lock of git's or a full
// disk, which will stop the user too, holds the journal open.
func (p *Project) showEvent(w write) error {
	for _, step := range []func(write) error{p.createBranch, p.commitHandoff, p.addNote, p.switchBranch, p.dropOldName, p.updateClaim, p.dropBranch} {
		err := step(w)
		if _, locked := errors.AsType[*gitstate.LockedError](err); locked {
			return err
		} else if gitstate.NoRoom(err) {
			return refusal.CannotCheck(codeDiskFull, "the event is recorded, but there is no room for the rest: %v", err).
				WithFix("free some space; the next git pf command completes it")
		} else if err != nil {
			p.Observer.Warn("the event is recorded, but: %v", err)
		}
	}
	return os.Remove(p.journalPath())
}

func (p *Project) createBranch(w write) error {
	if w.BranchAt == "" {
		return nil
	}
	if tip, err := p.Repo.Lookup(gitstate.BranchRef(w.Branch)); tip != "" || err != nil {
		return err
	}
	return p.Repo.UpdateRef(gitstate.BranchRef(w.Branch), "", w.BranchAt, "start "+w.Story)
}

func (p *Project) commitHandoff(w write) error {
	if w.Handoff == "" {
		return nil
	}
	ref := gitstate.BranchRef(w.Branch)
	tip, err := p.Repo.Commit(ref)
	if err != nil {
		return err
	}
	if w.replayed && (p.Repo.Operation() != "" || p.showsEvent(tip, w.To)) {
		return nil
	}
	handoff, err := p.Repo.WriteCommit(tip.Tree, []gitstate.OID{tip.ID}, w.Handoff)
	if err != nil {
		return err
	}
	return p.Repo.UpdateRef(ref, tip.ID, handoff, "handoff")
}

// showsEvent looks for an event's handoff commit under the work committed since.
func (p *Project) showsEvent(commit gitstate.Commit, event gitstate.OID) bool {
	const depth = 100
	for range depth {
		if id := commits.ParseTrailers(commit.Message).Get(story.IDKey); id != "" || len(commit.Parents) == 0 {
			return id == string(event)
		}
		commit, _ = p.Repo.Commit(string(commit.Parents[0]))
	}
	return false
}

func (p *Project) addNote(w write) error {
	if w.Note == nil {
		return nil
	}
	if w.replayed {
		if existing, err := p.Repo.Note(w.Note.On); err != nil || strings.Contains(existing, string(w.To)) {
			return err
		}
	}
	return p.appendNote(*w.Note)
}

func (p *Project) switchBranch(w write) error {
	if w.Switch == nil || w.Root != p.Repo.Root {
		return nil
	}
	if head, err := p.Repo.Head(); err != nil || head.Branch != w.Switch.From || head.Branch == w.Switch.To {
		return err
	}
	if w.Switch.To == "" {
		return p.Repo.Visit(w.Switch.Detach)
	}
	if w.replayed {
		// The kill may have come in the middle of this very switch.
		if to, err := p.Repo.Lookup(gitstate.BranchRef(w.Switch.To)); to == "" {
			return err
		} else if err := p.Repo.UndoPartialCheckout(to); err != nil {
			return err
		}
	}
	return p.Repo.Switch(w.Switch.To)
}

func (p *Project) updateClaim(w write) error {
	if w.Closes {
		return p.release(w.Branch, w.Story)
	}
	if !w.Claims {
		return nil
	}
	if head, _ := p.Repo.Head(); head.Branch == w.Branch {
		p.follow(w.Story)
	}
	return p.claim(w.Branch, w.Story)
}

func (p *Project) dropBranch(w write) error {
	if w.DropAt == "" {
		return nil
	}
	if tip, err := p.Repo.Lookup(gitstate.BranchRef(w.Branch)); tip != w.DropAt || err != nil {
		return err
	}
	if dir, err := p.Repo.CheckedOut(w.Branch); dir != "" || err != nil {
		return err
	}
	return p.Repo.UpdateRef(gitstate.BranchRef(w.Branch), w.DropAt, "", "finish")
}
