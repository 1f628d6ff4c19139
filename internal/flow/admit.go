package flow

import (
	"os"
	"reflect"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// admit takes fetched ledgers in, and returns the stories that cannot be read. A
// summary is believed only once it has been held against the events. The caller holds the lock.
func (p *Project) admit(updates []gitstate.RefUpdate) (damaged []string, err error) {
	var states []story.State
	doubted, _ := os.ReadFile(p.doubtedPath())
	for _, update := range updates {
		id, isStory := strings.CutPrefix(update.Name, story.RefPrefix)
		if !isStory {
			continue
		}
		state, err := story.LoadAt(p.store, id, update.To)
		if err != nil && !unreadable(err) {
			return nil, err
		}
		if err != nil {
			damaged = append(damaged, id)
		} else if states = append(states, story.State{ID: id, Start: state.Start, Status: state.Status}); p.summaryHolds(state) {
			continue
		}
		doubted = append(doubted, update.To+"\n"...)
	}
	if err := gitstate.WriteLocal(p.doubtedPath(), doubted); err != nil {
		return nil, err
	}
	if err := p.Repo.UpdateRefs(updates, "sync"); err != nil {
		return nil, err
	}
	p.doubted = nil
	for _, state := range states {
		if err := p.updateFetchedClaim(state); err != nil {
			return nil, err
		}
	}
	return damaged, p.Repo.PackRefsIfPiledUp(story.RefPrefix)
}

func (p *Project) summaryHolds(state story.State) bool {
	tip, err := p.store.Tip(string(state.Tip))
	tip.Ref = story.Ref(state.ID)
	written, summaryErr := story.Summarize(p.store, tip)
	return err == nil && summaryErr == nil && reflect.DeepEqual(written, state.Summary())
}

// updateFetchedClaim leaves a shared branch alone: a teammate's story there is not active here.
func (p *Project) updateFetchedClaim(state story.State) error {
	claimed, _ := os.ReadFile(p.claimPath(state.Branch))
	switch {
	case state.Status != story.Open && string(claimed) == state.ID:
		return p.release(state.Branch, state.ID)
	case state.Status == story.Open && !state.Shared && len(claimed) == 0:
		return p.claim(state.Branch, state.ID)
	}
	return nil
}

// doubtedPath names the list of ledger tips whose summaries are not to be believed.
func (p *Project) doubtedPath() string { return p.Repo.LocalPath("doubted") }

// summarize is the one way from a ledger's tip to its summary.
func (p *Project) summarize(tip gitstate.Tip) (story.Summary, error) {
	if p.doubted == nil {
		listed, _ := os.ReadFile(p.doubtedPath())
		p.doubted = map[gitstate.OID]bool{}
		for id := range strings.FieldsSeq(string(listed)) {
			p.doubted[gitstate.OID(id)] = true
		}
	}
	if p.doubted[tip.ID] {
		tip.Message = ""
	}
	return story.Summarize(p.store, tip)
}
