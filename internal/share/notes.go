package share

import (
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/grants"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// joinNotes merges the remote's notes and writes lost ones again. It returns the
// notes ref if the remote lacks some of it. The caller holds the lock.
func joinNotes(p *project.Project, remote gitstate.Remote) ([]gitstate.Ref, error) {
	asLeft, err := journal.NotesAreAsLeft(p.Repo)
	if err != nil {
		return nil, err
	}
	theirs, err := p.Repo.Lookup(remote.Tracking(gitstate.NotesRef))
	if err != nil {
		return nil, err
	}
	ours, err := p.Repo.Lookup(gitstate.NotesRef)
	if err != nil || ours == theirs && asLeft {
		return nil, err
	}
	if theirs != "" && theirs != ours {
		if err := p.Repo.MergeNotes(theirs); err != nil {
			p.Observer.Warn("the notes of %s are not merged: %v", remote, err)
			return nil, nil
		}
	}
	if !asLeft {
		if _, err := RestoreNotes(p, true); err != nil {
			return nil, err
		}
	}
	if err := journal.MarkNotes(p.Repo); err != nil {
		return nil, err
	}
	if ours, err = p.Repo.Lookup(gitstate.NotesRef); err != nil || ours == theirs {
		return nil, err
	}
	return []gitstate.Ref{{Name: gitstate.NotesRef, ID: ours}}, nil
}

// RestoreNotes counts the events whose notes are missing from commits that are
// here, and with write adds them. The caller holds the lock.
func RestoreNotes(p *project.Project, write bool) (lost int, err error) {
	notes, err := p.Repo.Notes()
	if err != nil {
		return 0, err
	}
	restore := func(on, event gitstate.OID, text string) error {
		if !on.Valid() || !project.IsCommit(p.Repo, on) {
			return nil
		}
		if blob, noted := notes[on]; noted {
			if kept, _ := p.Repo.Blob(string(blob), gitstate.MaxPayload); strings.Contains(string(kept), string(event)) {
				return nil
			}
		}
		if lost++; write {
			return p.Repo.AppendNote(on, text)
		}
		return nil
	}
	for _, event := range grants.Decisions(p) {
		if err := restore(event.Head, event.ID, event.NoteText()); err != nil {
			return lost, err
		}
	}
	err = p.EachStory(func(state story.State) error {
		for _, event := range state.Events {
			if err := restore(event.NotedOn(), event.ID, story.NoteText(event)); err != nil {
				return err
			}
		}
		return nil
	})
	return lost, err
}
