package project

import (
	"os"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// SummaryHolds reports whether a ledger's summary says what its events add up to.
func (p *Project) SummaryHolds(state story.State) bool {
	tip, err := p.Store.Tip(string(state.Tip))
	// Git's listings cut a message short at a NUL, and so would show another summary.
	if tip.Ref = story.Ref(state.ID); err != nil || strings.Contains(tip.Message, "\x00") {
		return false
	}
	written, err := story.Summarize(p.Store, tip)
	return err == nil && written.Agrees(state)
}

// doubtedPath names the list of ledger tips whose summaries are not to be believed.
func doubtedPath(repo *gitstate.Repo) string { return repo.LocalPath("doubted") }

// Doubt adds to that list. The caller holds the lock.
func (p *Project) Doubt(tips []gitstate.OID) error {
	if len(tips) == 0 {
		return nil
	}
	listed, _ := os.ReadFile(doubtedPath(p.Repo))
	for _, tip := range tips {
		listed = append(listed, tip+"\n"...)
	}
	p.doubted = nil
	return gitstate.WriteLocal(doubtedPath(p.Repo), listed)
}

// IsDoubted reports whether a tip's summary is not to be believed.
func (p *Project) IsDoubted(tip gitstate.OID) bool {
	if p.doubted == nil {
		listed, _ := os.ReadFile(doubtedPath(p.Repo))
		p.doubted = map[gitstate.OID]bool{}
		for id := range strings.FieldsSeq(string(listed)) {
			p.doubted[gitstate.OID(id)] = true
		}
	}
	return p.doubted[tip]
}

// summarize is the one way from a ledger's tip to its summary.
func (p *Project) summarize(tip gitstate.Tip) (story.Summary, error) {
	if p.IsDoubted(tip.ID) {
		tip.Message = ""
	}
	return story.Summarize(p.Store, tip)
}
