package report

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Preflight gathers what a reviewer reads before the verdict. It records nothing, and runs no tests.
func Preflight(p *project.Project, id string) (story.Preflight, error) {
	state, err := p.Story(id)
	if err != nil {
		return story.Preflight{}, err
	}
	QuoteProof(p.Repo, state)
	if state.OwesReview() {
		return preflightOfLanded(p, state)
	} else if state.Status != story.Open {
		return story.NewPreflight(state), nil
	}
	p.WarnIfBehind(state)
	c, err := p.Examine(state)
	if refusal.HasCode(err, "NO_BRANCH", "NO_BASE") {
		flight := story.NewPreflight(state)
		flight.Elsewhere, flight.Unchecked = true, append(flight.Unchecked, err.Error())
		return flight, nil
	} else if err != nil {
		return story.Preflight{}, err
	}
	return preflightOf(p, c)
}

func preflightOfLanded(p *project.Project, state story.State) (story.Preflight, error) {
	flight := story.NewPreflight(state)
	c, err := p.ExamineLanded(state)
	if err != nil {
		return flight, err
	}
	flight.Content, flight.Files = &c.Content, changedFiles(c.Files)
	report, err := c.VerifyAsLastRun()
	if err != nil {
		return flight, err
	}
	flight.Report = &report
	flight.Cite, err = placeToCite(c)
	return flight, err
}

func placeToCite(c check.Subject) (*story.Place, error) {
	all, err := c.Citable()
	if len(all) == 0 {
		return nil, err
	}
	return new(all.Weightiest().First()), nil
}

func preflightOf(p *project.Project, c check.Subject) (flight story.Preflight, err error) {
	review, stale, staleErr := p.StaleReview(c.Story, c.Content)
	if stale {
		if c.Story, err = c.Story.After(story.Event{Kind: story.WentStale, To: review}); err != nil {
			return flight, err
		}
	}
	flight = story.NewPreflight(c.Story)
	if staleErr != nil {
		flight.Unchecked = append(flight.Unchecked, "whether the approval is current: "+staleErr.Error())
	}
	flight.Stale, flight.Content, flight.Files = stale, &c.Content, changedFiles(c.Files)
	if flight.Lacks, err = lacked(p, c); err != nil {
		return flight, err
	}
	report, err := c.VerifyAsLastRun()
	if err != nil {
		return flight, err
	}
	if flight.Report = &report; flight.InReview {
		if flight.Cite, err = placeToCite(c); err != nil {
			return flight, err
		}
	}
	for i := range flight.Proofs {
		if flight.Proofs[i].Hold, err = c.Hold(flight.Proofs[i].Proof, report); err != nil {
			return flight, err
		}
	}
	if flight.Since != nil {
		if err := compareSince(p, flight.Since, c.Content); err != nil {
			return flight, err
		}
	}
	if flight.Elsewhere = p.RequireOnBranch(c.Story.ID, c.Story.Branch) != nil; flight.Elsewhere {
		return flight, nil
	}
	status, err := check.Uncommitted(p.Repo, c.Story.ID)
	flight.Uncommitted = append(flight.Uncommitted, slices.Concat(status.Modified, status.Untracked)...)
	return flight, err
}

// lacked returns the commit that passed the last gate, if the branch here has not reached it: sync brings a ledger without its code.
func lacked(p *project.Project, c check.Subject) (gitstate.OID, error) {
	seen, found := c.Story.LastHandedOn()
	if !found || seen.Tree == c.Content.Tree {
		return "", nil
	}
	if current, _ := check.Current(p.Repo, seen, c.Content); current {
		return "", nil
	}
	if known, err := p.Repo.Lookup(string(seen.Commit)); known == "" {
		return seen.Commit, err
	}
	if has, err := p.Repo.IsAncestor(seen.Commit, c.Content.Commit); has || err != nil {
		return "", err
	}
	// A branch that was there once has been rewritten here, and is not old.
	visited, err := p.Repo.Sightings(gitstate.BranchRef(c.Story.Branch))
	if err != nil || slices.ContainsFunc(visited, func(s gitstate.Sighting) bool { return s.Tip == seen.Commit }) {
		return "", err
	}
	return seen.Commit, nil
}

func compareSince(p *project.Project, since *story.Since, present story.Content) error {
	then := *since.Verdict.Content
	current, err := check.Current(p.Repo, then, present)
	if err != nil && !refusal.HasCode(err, check.CodeMissingObjects) {
		return err
	}
	if current {
		since.Comparison = story.Comparison{Known: true, Edits: []story.Edit{}}
		return nil
	}
	since.Comparison, err = editsSince(p, then, present)
	return err
}

func changedFiles(changes []gitstate.FileChange) []story.ChangedFile {
	files := make([]story.ChangedFile, len(changes))
	for i, change := range changes {
		files[i] = story.FileOf(change)
	}
	return files
}
