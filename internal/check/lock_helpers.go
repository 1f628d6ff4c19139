package check

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/story"
	"gitpf/verify"
)

// weakenedHelpers finds tampering with what the locked tests call. A helper that
// the story wrote is new to the base, so only the red version shows what it lost.
func (c Subject) weakenedHelpers(tree gitstate.OID) ([]verify.Finding, error) {
	if c.amendedLast() {
		return nil, nil
	}
	red, err := c.lockedTree()
	if red == "" || red == tree {
		return nil, err
	}
	change, err := inspect.Between(c.Repo, red, tree)
	if err != nil || !slices.ContainsFunc(change.Files, func(file verify.FileChange) bool {
		return verify.IsTestPath(file.OldPath) || verify.IsTestPath(file.NewPath)
	}) {
		return nil, err
	}
	sinceRed, err := tamperingIn(change)
	if len(sinceRed.Gaps) == 0 || err != nil {
		return nil, err
	}
	sinceBase, err := c.tampering(c.Content.BaseTree, tree)
	var findings []verify.Finding
	for _, gap := range sinceRed.Gaps {
		reported := slices.ContainsFunc(sinceBase.Gaps, func(f verify.Finding) bool { return story.Waive(f) == story.Waive(gap) })
		if !reported && verify.IsTestPath(gap.Path) {
			finding := lockedTestChanged.At(verify.Block, gap.Path, gap.Line, "since red, "+gap.Message)
			finding.Source = gap.Source
			findings = append(findings, finding)
		}
	}
	return findings, err
}

// amendedLast means that the lock was taken on a work tree, of which there is no copy.
func (c Subject) amendedLast() bool {
	for _, event := range slices.Backward(c.Story.Events) {
		if event.Lock != nil {
			return event.Kind == story.Amended
		}
	}
	return false
}

// lockedTree gives the files on which the lock was taken, as if on the present
// base, or "" where they are not in this clone.
func (c Subject) lockedTree() (gitstate.OID, error) {
	then := c.Story.LockedOn
	if then == nil {
		return "", nil
	}
	if here, err := HasTrees(c.Repo, *then); !here {
		return "", err
	}
	rebased, err := c.Repo.Replay(then.BaseTree, then.Tree, c.Content.BaseTree)
	return rebased.Tree, err
}
