package share

import (
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/redact"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Rename gives an unpublished story another id. Its events, commits and branch stay as they are.
func Rename(p *project.Project, from, to string) (result project.Result, err error) {
	if err := story.CheckID(to); err != nil {
		return result, err
	}
	err = p.Locked(func() error {
		state, err := p.Story(from)
		if err != nil {
			return err
		}
		if err := p.RequireFree(to, ""); err != nil {
			return err
		}
		if err := requireUnpublished(p, state); err != nil {
			return err
		}
		event := p.NewEvent(state, story.Renamed, "It was "+state.ID+".")
		from, state.ID = state.ID, to
		result, err = p.Append(state, event, func(w *journal.Write, result project.Result) error {
			w.From, w.Renames, w.Claims = "", &journal.Renaming{ID: from, Tip: state.Tip}, result.State.Status == story.Open
			return nil
		})
		if err != nil {
			return err
		}
		return redirectDependents(p, from, to)
	})
	return result, err
}

// redirectDependents makes the planned stories that wait for a renamed one name its new id.
// Where a remote has another story under the old id, only a person knows which they mean.
func redirectDependents(p *project.Project, from, to string) error {
	namesakes, err := remoteCopies(p, story.Ref(from))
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
		state, err := story.Load(p.Store, summary.Story)
		if err != nil {
			return err
		}
		event := state.Edit(p.NewEvent(state, story.Edited, from+" is now "+to+"."), story.Card{DependsOn: dependsOn}, []story.Field{story.DependsOnField})
		if _, err := p.Append(state, event, nil); err != nil {
			return err
		}
	}
	return err
}

func remoteCopies(p *project.Project, ref string) ([]gitstate.Ref, error) {
	return p.Repo.Refs("refs/pf-remotes/*/" + strings.TrimPrefix(ref, "refs/"))
}

// publishedOn names a remote that was seen with some of a ledger's entries, if any was.
func publishedOn(p *project.Project, ref string, tip gitstate.OID) (string, error) {
	copies, err := remoteCopies(p, ref)
	for _, seen := range copies {
		if _, err := p.Repo.MergeBase(seen.ID, tip); err == nil || redact.Related(p.Store, seen.ID, tip) {
			return strings.Split(seen.Name, "/")[2], nil
		}
	}
	return "", err
}

// requireUnpublished keeps a remote's copy from coming back under the old id.
func requireUnpublished(p *project.Project, state story.State) error {
	remote, err := publishedOn(p, story.Ref(state.ID), state.Tip)
	if remote == "" {
		return err
	}
	return refusal.New("PUBLISHED", "story %s is on %s, where nothing is rewritten or deleted", state.ID, remote).
		WithFix(`git pf abandon %s, then git pf start NEW-ID "TITLE" --here`, state.ID)
}
