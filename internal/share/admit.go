package share

import (
	"os"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// admit takes fetched ledgers in, and returns the stories that cannot be read. A
// summary is believed only once it has been held against the events. The caller holds the lock.
func admit(p *project.Project, updates []gitstate.RefUpdate) (damaged []string, err error) {
	if len(updates) == 0 {
		return nil, nil
	}
	var doubted []gitstate.OID
	var closed, open []story.Summary
	for _, update := range updates {
		id, isStory := strings.CutPrefix(update.Name, story.RefPrefix)
		if !isStory {
			continue
		}
		state, err := story.LoadAt(p.Store, id, update.To)
		switch {
		case project.Unreadable(err):
			// Its branch is set free, so that the hooks do not stop all work there.
			before, _ := p.Identify(id)
			damaged, closed = append(damaged, id), append(closed, story.Summary{Story: id, Branch: before.Branch, Status: story.Damaged})
		case err != nil:
			return nil, err
		case state.Status == story.Open:
			open = append(open, state.Summary())
		default:
			closed = append(closed, state.Summary())
		}
		if err != nil || !p.SummaryHolds(state) {
			doubted = append(doubted, update.To)
		}
	}
	if err := p.Doubt(doubted); err != nil {
		return nil, err
	}
	if err := p.Repo.UpdateRefs(updates, "sync"); err != nil {
		return nil, err
	}
	// A branch that one story leaves may be the next one's, so the closed go first.
	for _, summary := range slices.Concat(closed, open) {
		if err := UpdateFetchedClaim(p, summary); err != nil {
			return nil, err
		}
	}
	return damaged, p.Repo.PackRefsIfPiledUp(story.RefPrefix)
}

// UpdateFetchedClaim leaves a shared branch alone: a teammate's story there is not active here.
func UpdateFetchedClaim(p *project.Project, s story.Summary) error {
	claimed, _ := os.ReadFile(journal.ClaimPath(p.Repo, s.Branch))
	switch {
	case s.Status != story.Open && string(claimed) == s.Story:
		return journal.Release(p.Repo, s.Branch, s.Story)
	case s.Status == story.Open && !s.Shared && len(claimed) == 0:
		return journal.Claim(p.Repo, s.Branch, s.Story)
	}
	return nil
}
