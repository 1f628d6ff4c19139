package audit

import (
	"context"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/forge"
	"gitpf/internal/inspect"
	"gitpf/internal/story"
	"gitpf/verify"
)

// CoveredPull is a pull request whose approval on the host covers a change that no ledger has an approval of.
type CoveredPull struct {
	Number   int          `json:"number"`
	URL      string       `json:"url"`
	Commit   gitstate.OID `json:"commit"`
	Reviewer string       `json:"reviewer"`
	Waivers  int          `json:"waivers"`
}

type approvedPull struct {
	forge.Pull
	review forge.Review
	shown  shown
	// stories are those that the reviewer's commits name, and whose ledgers are here.
	stories []*record
}

// findStories sorts the stories that a pull request names by whether their ledgers are here.
func (a *auditor) findStories(s span) error {
	if s.pull.shown.base == "" {
		return nil
	}
	seen, err := a.Repo.Commits(s.pull.shown.commit, s.pull.shown.base)
	for _, commit := range seen {
		for _, id := range story.NamedIn(commit) {
			if len(a.idsNamed(id)) == 0 && story.CheckID(id) == nil && !a.ledgerless[id] {
				a.ledgerless[id] = true
				a.report.NotChecked = append(a.report.NotChecked, "the ledger of story "+id+", which is not here: an approval on the host covers its change")
			}
		}
		for _, r := range a.namedBy(commit) {
			if r.damage == nil && !slices.Contains(s.pull.stories, r) {
				s.pull.stories = append(s.pull.stories, r)
			}
		}
	}
	return err
}

// withLedgers leaves out the commits whose every story is ledgerless. Their trailers can be held against nothing.
func (a *auditor) withLedgers(all []gitstate.Commit) []gitstate.Commit {
	return slices.DeleteFunc(slices.Clone(all), func(commit gitstate.Commit) bool {
		named := story.NamedIn(commit)
		return len(named) > 0 && !slices.ContainsFunc(named, func(id string) bool { return !a.ledgerless[id] })
	})
}

// checkPull holds a pull request to verify as a story is, or leaving the story out would be the way round it.
func (a *auditor) checkPull(ctx context.Context, s span) error {
	pull := s.pull
	asked, err := a.storyShown(pull)
	if err != nil {
		return err
	}
	// The commits are those that the reviewer saw, since a squash's message is written later.
	c := check.Subject{Repo: a.Repo, Config: a.Config, Observer: a.Rerun, Story: asked, Files: s.files, Fresh: true, Merged: s.last}
	c.Content = story.Content{Commit: pull.shown.commit, Tree: s.To, Base: pull.shown.base, BaseTree: s.From}
	found, err := verify.Run(inspect.Of(a.Repo, s.From, s.To, s.files), check.VerifyOptions(a.Config, asked, []string{verify.Stubs, verify.Tests, verify.Scope}))
	if err != nil {
		return err
	}
	waivers := asked.Waivers
	if asked.ID == "" {
		if waivers, err = c.TrailerWaivers(found.Findings); err != nil {
			return err
		}
	}
	gaps := story.NewReport(check.Unrefuted(found, check.LastProof(asked)), s.last, "", waivers).Gaps
	if a.Rerun != nil {
		proved, err := c.Prove(ctx)
		if err != nil {
			return err
		}
		if gaps = append(gaps, proved.Report.Gaps...); asked.ID == "" {
			waivers = proved.Waivers
		}
	}
	for _, gap := range gaps {
		a.problem(Finding, asked.ID, s.last, "%s", gap)
	}
	a.report.Pulls = append(a.report.Pulls, CoveredPull{Number: pull.Number, URL: pull.URL, Commit: s.last, Reviewer: pull.review.By.Login, Waivers: len(waivers)})
	if !a.Strict {
		return nil
	}
	for _, waiver := range waivers {
		a.problem(Waiver, asked.ID, s.last, "pull request %d has a waiver: %.200s", pull.Number, waiver)
	}
	files, lines, err := a.sizeOf(s)
	if len(asked.Reds) == 0 && isLarge(files, lines) {
		a.problem(NoRed, asked.ID, s.last, "pull request %d adds %d lines in %d files, and has no red on record", pull.Number, lines, files)
	}
	return err
}

// storyShown gives a pull request's one story as it was when the review was given: no sync need have followed. Else it is empty.
func (a *auditor) storyShown(pull *approvedPull) (story.State, error) {
	if len(pull.stories) == 1 {
		r := pull.stories[0]
		for _, event := range slices.Backward(r.Events) {
			if !event.At.After(pull.review.At) {
				return story.LoadAt(a.Ledgers, r.ID, event.Stored())
			}
		}
	}
	return story.State{}, nil
}
