package report

import (
	"context"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
)

// RemoteBoard sums up the stories of a repository that is not cloned here. It
// folds each ledger, since a stranger's summaries may say anything.
func RemoteBoard(ctx context.Context, url string) ([]Status, error) {
	shown := gitstate.WithoutCredentials(url)
	var board []story.Summary
	err := gitstate.ReadRemote(ctx, url, func(store gitstate.Store) (err error) {
		board, err = project.BoardOf(store, func(tip gitstate.Tip) (story.Summary, error) {
			if tip.Message = ""; !share.IsLedgerName(tip.Ref) {
				return story.Summary{Story: project.LedgerName(tip.Ref), Status: story.Damaged, Phases: []string{}}, nil
			}
			return story.Summarize(store, tip)
		})
		return err
	})
	if err != nil {
		return nil, refusal.CannotCheck("REMOTE_UNREACHABLE", "cannot read %s: %s", shown, strings.ReplaceAll(err.Error(), url, shown)).
			WithFix("check the URL, or clone it and git pf sync")
	}
	statuses := make([]Status, len(board))
	for i, summary := range board {
		statuses[i] = Status{Summary: summary, Remote: shown}
	}
	return statuses, nil
}
