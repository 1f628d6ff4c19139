package check

import (
	"context"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Approve checks an approval: it must cite the change, list nothing that blocks,
// and find the tests passing.
func (c Subject) Approve(ctx context.Context, gate story.Gate, text string, findings []story.Finding) (Outcome, error) {
	outcome := Outcome{Evidence: story.Evidence{Gate: gate.Type}}
	if len(c.Files) == 0 {
		return outcome, refusal.New(CodeNeedsAssertion, "there is no change to review").WithFix(story.AssertCommand)
	}
	if i := slices.IndexFunc(findings, story.Finding.Blocks); i >= 0 {
		return outcome, refusal.New("BLOCKING_FINDING", "an approval cannot list a %s finding", findings[i].Priority).
			WithFix(`git pf review reject -m "why" --finding 'P1 path:line text'`)
	}
	if err := c.reviewWritten(&outcome); err != nil {
		return outcome, err
	}
	said := []string{text}
	for _, finding := range findings {
		said = append(said, finding.String())
	}
	if err := c.requireCitation(strings.Join(said, "\n")); err != nil {
		return outcome, err
	}
	err := c.testsPass(ctx, &outcome)
	return outcome, err
}

// CodeMissingObjects is Current's refusal in a clone that lacks the earlier base.
const CodeMissingObjects = "MISSING_OBJECTS"

// Current reports whether what a verdict saw is still the story's change.
func Current(repo *gitstate.Repo, approved, present story.Content) (bool, error) {
	if approved.Digest.Files != "" && approved.Digest == present.Digest {
		return true, nil
	}
	if approved.BaseTree != present.BaseTree {
		if id, err := repo.Lookup(string(approved.BaseTree)); err != nil {
			return false, err
		} else if id == "" {
			return false, refusal.CannotCheck(CodeMissingObjects, "the commit %s, on which the approval was given, is not in this clone", approved.Base.Short()).
				WithFix(`%s, or review again after git pf reopen --to review --reason "why"`, inspect.FetchCommand(repo))
		}
	}
	return branching.Same(repo, approved.Change(), present.Change())
}
