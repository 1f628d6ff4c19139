package flow

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Status is a story's summary, held against its branch.
type Status struct {
	story.Summary
	// Stale means that the files changed after the approval. The summary then shows
	// the story in review, where the next command that acts on it will put it.
	Stale bool `json:"stale"`
}

// Status sums up the named story, or the active one.
func (p *Project) Status(id string) (Status, error) {
	summary, err := p.identify(id)
	if err != nil {
		return Status{}, err
	}
	return p.holdAgainstBranch(summary)
}

// Statuses is Status for every story. One whose approval cannot be checked shows as recorded.
func (p *Project) Statuses() ([]Status, error) {
	board, err := p.Board()
	statuses := make([]Status, len(board))
	for i, summary := range board {
		var unchecked error
		if statuses[i], unchecked = p.holdAgainstBranch(summary); unchecked != nil {
			p.Observer.Warn("cannot tell whether the approval of story %s is current: %v", summary.Story, unchecked)
		}
	}
	return statuses, err
}

func (p *Project) holdAgainstBranch(summary story.Summary) (Status, error) {
	status := Status{Summary: summary}
	if summary.ApprovedTree == "" {
		return status, nil
	}
	if tree, err := p.Repo.Lookup(gitstate.BranchRef(summary.Branch) + "^{tree}"); tree == "" || tree == summary.ApprovedTree {
		return status, err
	}
	state, err := story.Load(p.store, summary.Story)
	if err != nil {
		return status, err
	}
	present, err := p.content(state.Start)
	if err != nil {
		return status, err
	}
	review, stale, err := p.staleReview(state, present)
	if !stale {
		return status, err
	}
	state, err = state.After(story.Event{Kind: story.WentStale, To: review})
	return Status{Summary: state.Summary(), Stale: true}, err
}

// Board sums up every story, in the natural order of their ids.
func (p *Project) Board() ([]story.Summary, error) {
	tips, err := p.store.Tips(story.RefPrefix)
	if err != nil {
		return nil, err
	}
	board := make([]story.Summary, 0, len(tips))
	for _, tip := range tips {
		summary, err := story.Summarize(p.store, tip)
		if err != nil && !unreadable(err) {
			return nil, err
		}
		board = append(board, summary)
	}
	slices.SortStableFunc(board, func(a, b story.Summary) int { return compareIDs(a.Story, b.Story) })
	return board, nil
}

func unreadable(err error) bool {
	return refusal.HasCode(err, story.CodeDamaged, story.CodeNewerFormat)
}

// compareIDs compares runs of digits as numbers, so that 5-9 comes before 5-10.
func compareIDs(a, b string) int {
	digits := func(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }
	for a != "" && b != "" {
		x, y := digits(a), digits(b)
		if x == "" || y == "" {
			x, y = a[:1], b[:1]
		}
		p, q := strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		if order := cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q)); order != 0 {
			return order
		}
		a, b = a[len(x):], b[len(y):]
	}
	return strings.Compare(a, b)
}

// Log lists the events of the named story, or the active one, or else of all.
func (p *Project) Log(id string) ([]story.Event, error) {
	state, err := p.Story(id)
	if !refusal.HasCode(err, CodeNoStory, "DETACHED_HEAD", "NO_WORK_TREE") {
		return state.Events, err
	}
	tips, err := p.store.Tips(story.RefPrefix)
	if err != nil {
		return nil, err
	}
	var ledgers [][]story.Event
	for _, tip := range tips {
		state, err := story.LoadAt(p.store, strings.TrimPrefix(tip.Ref, story.RefPrefix), tip.ID)
		switch {
		case unreadable(err):
			p.Observer.Warn("%v", err)
		case err != nil:
			return nil, err
		default:
			ledgers = append(ledgers, state.Events)
		}
	}
	return story.Interleave(ledgers), nil
}
