package flow

import (
	"errors"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Rename gives an unpublished story another id. Its events, commits and branch stay as they are.
func (p *Project) Rename(from, to string) (result Result, err error) {
	if err := story.CheckID(to); err != nil {
		return result, err
	}
	err = p.locked(func() error {
		state, err := p.Story(from)
		if err != nil {
			return err
		}
		if err := p.requireFree(to, ""); err != nil {
			return err
		}
		if err := p.requireUnpublished(state); err != nil {
			return err
		}
		event := p.newEvent(state, story.Renamed, "It was "+state.ID+".")
		from, state.ID = state.ID, to
		result, err = p.append(state, event, func(w *write, result Result) error {
			w.From, w.Renames, w.Claims = "", &renaming{ID: from, Tip: state.Tip}, result.State.Status == story.Open
			return nil
		})
		if err != nil {
			return err
		}
		return p.redirectDependents(from, to)
	})
	return result, err
}

// redirectDependents makes the planned stories that wait for a renamed one name its new id.
// Where a remote has another story under the old id, only a person knows which they mean.
func (p *Project) redirectDependents(from, to string) error {
	namesakes, err := p.remoteCopies(story.Ref(from))
	if err != nil {
		return err
	}
	board, err := p.Board()
	for _, summary := range board {
		at := slices.Index(summary.DependsOn, from)
		if at < 0 || summary.Status != story.Planned {
			continue
		}
		dependsOn := slices.Replace(slices.Clone(summary.DependsOn), at, at+1, to)
		if len(namesakes) > 0 {
			p.Observer.Warn("story %s depends on %s, which is now the remote's story. If it means this one: git pf story edit %[1]s --depends-on %[3]s",
				summary.Story, from, strings.Join(dependsOn, ","))
			continue
		}
		state, err := story.Load(p.store, summary.Story)
		if err != nil {
			return err
		}
		event := state.Edit(p.newEvent(state, story.Edited, from+" is now "+to+"."), story.Card{DependsOn: dependsOn}, []story.Field{story.DependsOnField})
		if _, err := p.append(state, event, nil); err != nil {
			return err
		}
	}
	return err
}

func (p *Project) remoteCopies(ref string) ([]gitstate.Ref, error) {
	return p.Repo.Refs("refs/pf-remotes/*/" + strings.TrimPrefix(ref, "refs/"))
}

// publishedOn names a remote that was seen with some of a ledger's entries, if any was.
func (p *Project) publishedOn(ref string, tip gitstate.OID) (string, error) {
	copies, err := p.remoteCopies(ref)
	for _, seen := range copies {
		if _, err := p.Repo.MergeBase(seen.ID, tip); err == nil {
			return strings.Split(seen.Name, "/")[2], nil
		}
	}
	return "", err
}

// requireUnpublished keeps a remote's copy from coming back under the old id.
func (p *Project) requireUnpublished(state story.State) error {
	remote, err := p.publishedOn(story.Ref(state.ID), state.Tip)
	if remote == "" {
		return err
	}
	return refusal.New("PUBLISHED", "story %s is on %s, where nothing is rewritten or deleted", state.ID, remote).
		WithFix(`git pf abandon %s, then git pf start NEW-ID "TITLE" --here`, state.ID)
}

// presentID follows a rename of the story that had an id on a branch. The old id may be a stranger's by now.
func (p *Project) presentID(id, branch string) string {
	if id == "" {
		return ""
	}
	if named, err := p.identify(id); err == nil && named.Branch == branch {
		return id
	}
	board, _ := p.Board()
	for _, summary := range board {
		if summary.Branch == branch && slices.Contains(summary.Formerly, id) {
			return summary.Story
		}
	}
	return id
}

type renaming struct {
	ID  string       `json:"id"`
	Tip gitstate.OID `json:"tip"`
}

func (p *Project) dropOldName(w write) error {
	if w.Renames == nil {
		return nil
	}
	if tip, err := p.Repo.Lookup(story.Ref(w.Renames.ID)); tip != w.Renames.Tip || err != nil {
		return err
	}
	if err := errors.Join(p.release(w.Branch, w.Renames.ID), gate.RenameStrays(p.Repo, w.Renames.ID, w.Story)); err != nil {
		return err
	}
	return p.Repo.UpdateRef(story.Ref(w.Renames.ID), w.Renames.Tip, "", "rename")
}
