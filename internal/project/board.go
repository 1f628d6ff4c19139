package project

import (
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Board sums up every story, in the natural order of their ids.
func (p *Project) Board() ([]story.Summary, error) { return BoardOf(p.Store, p.summarize) }

// BoardOf is Board for any store.
func BoardOf(store gitstate.Store, summarize func(gitstate.Tip) (story.Summary, error)) ([]story.Summary, error) {
	tips, err := store.Tips(story.RefPrefix)
	if err != nil {
		return nil, err
	}
	board := make([]story.Summary, 0, len(tips))
	for _, tip := range tips {
		summary, err := summarize(tip)
		if err != nil && !Unreadable(err) {
			return nil, err
		}
		board = append(board, summary)
	}
	slices.SortStableFunc(board, func(a, b story.Summary) int { return story.CompareIDs(a.Story, b.Story) })
	return board, nil
}

// Unreadable reports whether an error is about one ledger, and leaves the others usable.
func Unreadable(err error) bool {
	return refusal.HasCode(err, ledger.CodeDamaged, ledger.CodeNewerFormat)
}

// EachStory folds one story after another, and warns of those that cannot be read.
func (p *Project) EachStory(visit func(story.State) error) error {
	return p.FoldAll(visit, func(string) {})
}

// FoldAll is EachStory, and also tells which stories it passed over.
func (p *Project) FoldAll(visit func(story.State) error, passOver func(id string)) error {
	refs, err := p.Repo.Refs(story.RefPrefix)
	if err != nil {
		return err
	}
	tips := make([]gitstate.Tip, len(refs))
	for i, ref := range refs {
		tips[i] = gitstate.Tip{Ref: ref.Name, ID: ref.ID}
	}
	for tip, store := range gitstate.ReadAhead(p.Store, tips) {
		id := strings.TrimPrefix(tip.Ref, story.RefPrefix)
		state, err := story.LoadAt(store, id, tip.ID)
		if Unreadable(err) {
			p.Observer.Warn("%v", err)
			passOver(id)
			continue
		} else if err != nil {
			return err
		}
		if err := visit(state); err != nil {
			return err
		}
	}
	return nil
}

// LedgerName is a ledger's name for people. A story's is its id.
func LedgerName(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, story.RefPrefix), gitstate.LedgerPrefix)
}
