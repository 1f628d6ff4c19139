package flow

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

const (
	activeRef = "refs/worktree/pf/active"
	// CodeNoStory is the code of a refusal because no story is active.
	CodeNoStory = "NO_ACTIVE_STORY"
)

// claimPath names the file that says which story works on a branch. With it, the
// active story follows a git switch without a search through every ledger.
func (p *Project) claimPath(branch string) string {
	return p.Repo.LocalPath("branches", digest(branch))
}

// digest makes a file's name of any text.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// active returns the open story of the checked-out branch. It is quick enough for a hook.
func (p *Project) active() (story.Summary, bool, error) {
	head, err := p.Repo.Head()
	if err != nil || head.Branch == "" {
		return story.Summary{}, false, err
	}
	claimed, _ := os.ReadFile(p.claimPath(head.Branch))
	if len(claimed) == 0 {
		return story.Summary{}, false, nil
	}
	tip, err := p.store.Tip(story.Ref(string(claimed)))
	if errors.Is(err, gitstate.ErrNotFound) {
		return story.Summary{}, false, nil
	} else if err != nil {
		return story.Summary{}, false, err
	}
	summary, err := p.summarize(tip)
	found := summary.Status == story.Open && summary.Branch == head.Branch
	if found {
		p.follow(summary.Story)
	}
	return summary, found, err
}

// follow points the work tree's active ref at a story. Readers call it too, so it may fail.
func (p *Project) follow(id string) {
	pointed, _ := p.Repo.Lookup(activeRef)
	if tip, _ := p.Repo.Lookup(story.Ref(id)); pointed != tip {
		_ = p.Repo.PointRef(activeRef, story.Ref(id))
	}
}

func (p *Project) claim(branch, id string) error {
	return gitstate.WriteLocal(p.claimPath(branch), []byte(id))
}

// release undoes claim and follow for a story that is no longer open.
func (p *Project) release(branch, id string) error {
	pointed, _ := p.Repo.Lookup(activeRef)
	if tip, _ := p.Repo.Lookup(story.Ref(id)); pointed == tip && tip != "" {
		if err := p.Repo.PointRef(activeRef, ""); err != nil {
			return err
		}
	}
	if claimed, _ := os.ReadFile(p.claimPath(branch)); string(claimed) != id {
		return nil
	}
	return os.Remove(p.claimPath(branch))
}

// identify returns the summary of the named story, or of the one that this branch belongs to.
func (p *Project) identify(id string) (story.Summary, error) {
	if id != "" {
		if err := story.CheckID(id); err != nil {
			return story.Summary{}, err
		}
		tip, err := p.store.Tip(story.Ref(id))
		if errors.Is(err, gitstate.ErrNotFound) {
			return story.Summary{}, refusal.New("UNKNOWN_STORY", "there is no story %s", id).WithFix("%s", p.orSyncFirst("git pf board"))
		} else if err != nil {
			return story.Summary{}, err
		}
		return p.summarize(tip)
	}
	if summary, found, err := p.active(); found || err != nil {
		return summary, err
	}
	return p.searchByBranch()
}

// searchByBranch finds a story that was fetched, or is closed, and so has no claim here.
func (p *Project) searchByBranch() (story.Summary, error) {
	head, err := p.branch()
	if err != nil {
		return story.Summary{}, err
	}
	lastOpen := ""
	all, err := p.storiesWhere(func(g glance) bool {
		if g.open && story.CompareIDs(g.id, lastOpen) > 0 {
			lastOpen = g.id
		}
		return g.branch == head.Branch && !g.shared
	})
	if err != nil {
		return story.Summary{}, err
	}
	var closed story.Summary
	fix := story.StartCommand
	if lastOpen != "" {
		fix = "git pf resume " + lastOpen + ", or " + fix
	}
	for _, summary := range all {
		if summary.Status == story.Open {
			_ = p.claim(head.Branch, summary.Story) // It only saves the next search.
			return summary, nil
		}
		closed = summary
	}
	if closed.Story == "" {
		if _, _, err := p.workingConfig(); lastOpen == "" && refusal.HasCode(err, codeNotInitialized) {
			fix = "git pf init, then " + fix
		}
		return closed, refusal.New(CodeNoStory, "no story is active on %s", head.Branch).WithFix("%s", p.orSyncFirst(fix))
	}
	return closed, nil
}

// Story folds the named story, or the active one.
func (p *Project) Story(id string) (story.State, error) {
	summary, err := p.identify(id)
	if err != nil {
		return story.State{}, err
	}
	return story.Load(p.store, summary.Story)
}

func (p *Project) openStory(id string) (story.State, error) {
	state, err := p.Story(id)
	if err != nil {
		return state, err
	}
	if err := requireOpen(state.Summary()); err != nil {
		return state, err
	}
	return state, p.requireBranchNotRenamed(state)
}

func requireOpen(summary story.Summary) error {
	switch summary.Status {
	case story.Done:
		return refusal.New("STORY_DONE", "story %s is done", summary.Story).WithFix(story.StartCommand)
	case story.Planned:
		return refusal.New("NOT_STARTED", "story %s is planned, and has not begun", summary.Story).WithFix("git pf start %s", summary.Story)
	case story.Abandoned:
		return refusal.New("STORY_ABANDONED", "story %s was abandoned", summary.Story).
			WithFix(`git pf reopen --story %s --to %s --reason "why"`, summary.Story, cmp.Or(summary.Phase, backlog))
	}
	return nil
}

func (p *Project) requireOnBranch(id, branch string) error {
	head, err := p.branch()
	if err == nil && head.Branch != branch {
		return refusal.New("WRONG_BRANCH", "story %s is on %s, and this is %s", id, branch, head.Branch).WithFix("git pf resume %s", id)
	}
	return err
}
