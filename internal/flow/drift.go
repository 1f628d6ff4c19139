package flow

import (
	"fmt"
	"strconv"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/story"
	"gitpf/verify"
)

// Edit is how one file differs from what was approved or verified.
type Edit struct {
	Path string `json:"path"`
	// Words are hunks with [-removed-] and {+added+} words.
	Words []string `json:"words"`
}

// Drift reports what has changed in a story since its last approval, or else since it was last verified.
func (p *Project) Drift(id string) (story.Report, []Edit, error) {
	state, err := p.Story(id)
	if err != nil {
		return story.Report{}, nil, err
	}
	present, _, err := p.changeOf(state)
	if err != nil {
		return story.Report{}, nil, err
	}
	found, edits := verify.EmptyReport(), []Edit{}
	since, what := lastJudged(state)
	if since == nil {
		found.NotChecked = append(found.NotChecked, verify.Gap{Reason: "the story has not been verified or approved yet"})
	} else if current, err := gate.Current(p.Repo, *since, present); err != nil {
		return story.Report{}, nil, err
	} else if !current {
		if edits, err = p.editsSince(*since, present); err != nil {
			return story.Report{}, nil, err
		}
		var findings []verify.Finding
		for _, edit := range edits {
			findings = append(findings, gate.Stale(edit.Path, firstLine(edit.Words), "it changed since the story was "+what))
		}
		if len(findings) == 0 {
			findings = append(findings, gate.Stale("", 0, fmt.Sprintf("the story changed since it was %s at %s", what, since.Commit.Short())))
		}
		found = found.With(findings)
	}
	return story.NewReport(found, present.Commit, state.Phase, nil), edits, nil
}

func lastJudged(state story.State) (since *story.Content, what string) {
	for _, event := range state.Events {
		switch {
		case event.Verdict == story.Approved:
			since, what = event.Content, "approved"
		case event.Kind == story.Moved && event.Evidence.Report != nil:
			since, what = event.Content, "verified"
		}
	}
	return since, what
}

// editsSince leaves out what a rebase brought in. It gives nothing where the earlier files are not in this clone.
func (p *Project) editsSince(then, present story.Content) ([]Edit, error) {
	edits := []Edit{}
	if id, err := p.Repo.Lookup(string(then.Tree)); id == "" {
		return edits, err
	}
	expected, err := p.Repo.Replay(then.BaseTree, then.Tree, present.BaseTree)
	if err != nil {
		return nil, err
	}
	var changes []gitstate.FileChange
	if changes, err = p.Repo.Diff(expected.Tree, present.Tree); err != nil {
		return nil, err
	}
	const filesShown = 50
	for i, change := range changes {
		edit := Edit{Path: change.Path(), Words: []string{}}
		if i < filesShown {
			words, err := p.Repo.WordDiff(expected.Tree, present.Tree, change)
			if err != nil {
				return nil, err
			}
			edit.Words = append(edit.Words, words...)
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// firstLine reads the new line number from the first "@@ -1,2 +3,4 @@".
func firstLine(hunks []string) int {
	if len(hunks) == 0 {
		return 0
	}
	_, after, _ := strings.Cut(hunks[0], "+")
	line, _ := strconv.Atoi(after[:max(0, strings.IndexAny(after, ", "))])
	return line
}
