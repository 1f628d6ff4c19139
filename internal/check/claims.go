package check

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/proof"
	"gitpf/internal/story"
	"gitpf/verify"
)

// WaiveKey is the trailer with which a commit outside any story waives a finding.
const WaiveKey = "Pf-Waive"

// change says what the subject claims, and what it promised in red.
func (c Subject) change() (proof.Change, error) {
	change := proof.Change{Content: c.Content, Files: c.Files, Locked: c.Story.Lock.Tests}
	state := c.Story
	if state.ID == "" {
		work, err := c.commits()
		change.Claims = slices.ContainsFunc(work, func(commit gitstate.Commit) bool {
			subject, _ := commits.ParseSubject(commit.Subject())
			return isBehaviour(subject.Type)
		})
		return change, err
	}
	// The lock outlasts the red that took it, which a bypass or a new start may have replaced.
	ranRed := state.LockedOn != nil || slices.ContainsFunc(state.Reds, func(red story.Event) bool { return red.Evidence.Tests != nil })
	change.Claims = ranRed || isBehaviour(state.Type) || state.Workflow.Has(story.TestsFail) && len(state.Reds) == 0
	change.Keeps = !change.Claims
	if !ranRed {
		return change, nil
	}
	var err error
	change.Red = &proof.Red{Failing: state.RedTests(), Amended: state.Lock.Lifted || len(state.Lock.Released) > 0}
	if c.lockHolds() && !c.amendedLast() {
		change.Red.Tree, err = c.lockedTree()
	}
	return change, err
}

func isBehaviour(kind string) bool {
	return slices.Contains([]string{"feat", "feature", "fix", "bug", "bugfix", "hotfix"}, strings.ToLower(kind))
}

func (c Subject) commits() ([]gitstate.Commit, error) {
	if c.Content.Base == "" || c.Content.Commit == c.Content.Base {
		return nil, nil
	}
	return c.Repo.Commits(c.Content.Commit, c.Content.Base)
}

// TrailerWaivers reads each "Pf-Waive: RULE PATH reason" that fits a finding. The path "." is for a finding that has none.
func (c Subject) TrailerWaivers(findings []verify.Finding) ([]story.Waiver, error) {
	work, err := c.commits()
	waivers := []story.Waiver{}
	for _, commit := range work {
		for _, trailer := range commits.ParseTrailers(commit.Message) {
			if !strings.EqualFold(trailer.Key, WaiveKey) {
				continue
			}
			rule, rest, _ := strings.Cut(trailer.Value, " ")
			waiver := story.Waiver{Kind: story.WaivedFindings}
			for _, finding := range findings {
				if reason, named := strings.CutPrefix(strings.TrimSpace(rest), cmp.Or(finding.Path, ".")+" "); named && finding.Rule == rule {
					waiver.Reason, waiver.Findings = strings.TrimSpace(reason), append(waiver.Findings, story.Waive(finding))
				}
			}
			if len(waiver.Findings) > 0 {
				waivers = append(waivers, waiver)
			}
		}
	}
	return waivers, err
}
