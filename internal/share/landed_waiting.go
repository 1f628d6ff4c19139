package share

import (
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

const awaitedDir = "awaited"

func waitsToLand(summary story.Summary) bool {
	return summary.ApprovedTree != "" && summary.Branch != summary.Target
}

// await marks those of the fetched ledgers whose stories wait to land, since they have no claim here.
func await(p *project.Project, fetched []string) error {
	for _, id := range fetched {
		if summary, err := p.Identify(id); err != nil || !waitsToLand(summary) {
			continue
		}
		if err := gitstate.WriteLocal(p.Repo.LocalPath(awaitedDir, id), []byte(id)); err != nil {
			return err
		}
	}
	return nil
}

// waitingToLand reads the claims and marks, so that it costs the same however many stories are done.
func waitingToLand(p *project.Project) ([]story.State, error) {
	ids := slices.Concat(idsIn(filepath.Dir(journal.ClaimPath(p.Repo, ""))), idsIn(p.Repo.LocalPath(awaitedDir)))
	slices.SortFunc(ids, story.CompareIDs)
	var waiting []story.State
	for _, id := range slices.Compact(ids) {
		if summary, err := p.Identify(id); err != nil || !waitsToLand(summary) {
			_ = os.Remove(p.Repo.LocalPath(awaitedDir, id)) // A claimed story has no mark.
			continue
		}
		state, err := story.Load(p.Store, id)
		if err != nil && !project.Unreadable(err) {
			return nil, err
		}
		// An approval on the host may have been dismissed since, so only who has asked the host closes on it.
		if err == nil && state.Status == story.Open && state.InLastPhase() && state.Approved() != nil && state.Approval.Host == nil {
			waiting = append(waiting, state)
		}
	}
	return waiting, nil
}

// OpenHere sums up the open stories that have a branch of their own, at a cost that does not grow with those that are done.
func OpenHere(p *project.Project) []story.Summary {
	ids := idsIn(filepath.Dir(journal.ClaimPath(p.Repo, "")))
	slices.SortFunc(ids, story.CompareIDs)
	var open []story.Summary
	for _, id := range slices.Compact(ids) {
		if summary, err := p.Identify(id); err == nil && summary.Status == story.Open {
			open = append(open, summary)
		}
	}
	return open
}

func idsIn(dir string) []string {
	var ids []string
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if id, _ := os.ReadFile(filepath.Join(dir, file.Name())); story.CheckID(string(id)) == nil {
			ids = append(ids, string(id))
		}
	}
	return ids
}
