package report

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/verify"
)

// Drift reports what has changed in a story since its last approval, or else since it was last verified.
func Drift(p *project.Project, id string) (story.Report, []story.Edit, error) {
	state, err := p.Story(id)
	if err != nil {
		return story.Report{}, nil, err
	}
	present, _, err := p.ChangeOf(state)
	if err != nil {
		return story.Report{}, nil, err
	}
	found, edits := verify.EmptyReport(), []story.Edit{}
	since, what := lastJudged(state)
	if since == nil {
		found.NotChecked = append(found.NotChecked, verify.Gap{Reason: "the story has not been verified or approved yet"})
	} else if current, err := check.Current(p.Repo, *since, present); err != nil {
		return story.Report{}, nil, err
	} else if !current {
		compared, err := editsSince(p, *since, present)
		if err != nil {
			return story.Report{}, nil, err
		}
		edits = compared.Edits
		var findings []verify.Finding
		for _, edit := range edits {
			findings = append(findings, check.Stale(edit.Path, firstLine(edit.Words), "it changed since the story was "+what))
		}
		if len(findings) == 0 {
			findings = append(findings, check.Stale("", 0, fmt.Sprintf("the story changed since it was %s at %s", what, since.Commit.Short())))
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

// editsSince leaves out what a rebase or a merge of the target brought in.
func editsSince(p *project.Project, then, present story.Content) (story.Comparison, error) {
	compared := story.Comparison{Edits: []story.Edit{}}
	if here, err := check.HasTrees(p.Repo, then); !here {
		return compared, err
	}
	expected, err := p.Repo.Replay(then.BaseTree, then.Tree, present.BaseTree)
	if err != nil {
		return compared, err
	}
	changes, err := p.Repo.Diff(expected.Tree, present.Tree)
	if err != nil {
		return compared, err
	}
	conflicts := map[string]bool{}
	for _, path := range expected.Conflicts {
		conflicts[path] = true
	}
	const filesShown = 50
	for i, change := range changes {
		edit := story.Edit{ChangedFile: story.FileOf(change), Words: []string{}, Conflict: conflicts[change.Path()]}
		if change.Old.Path != "" && change.New.Path != "" && change.Old.Mode != change.New.Mode {
			edit.Mode = change.New.Mode
		}
		if delete(conflicts, change.Path()); i < filesShown {
			words, binary, err := editedWords(p.Repo, change)
			if err != nil {
				return compared, err
			}
			edit.Words, edit.Binary = append(edit.Words, words...), binary
		}
		compared.Edits = append(compared.Edits, edit)
	}
	// A conflict may leave no markers, as where the story keeps a file that the target deleted.
	for _, path := range slices.Sorted(maps.Keys(conflicts)) {
		file := story.ChangedFile{Path: path, Status: story.FileModified}
		compared.Edits = append(compared.Edits, story.Edit{ChangedFile: file, Words: []string{}, Conflict: true})
	}
	compared.Known, compared.From = true, expected.Tree
	return compared, nil
}

// editedWords compares the two sides of a change. A binary file has no words, nor has one too large to hold.
func editedWords(repo *gitstate.Repo, change gitstate.FileChange) (lines []string, binary bool, err error) {
	const largest = 16 << 20
	if change.Old.ID == change.New.ID {
		return nil, false, nil
	}
	var sides [2]string
	for i, file := range []gitstate.File{change.Old, change.New} {
		if file.IsLink() {
			sides[i] = "Subproject commit " + string(file.ID) + "\n"
		} else if file.Path != "" {
			data, err := repo.Blob(string(file.ID), largest)
			if sides[i] = string(data); errors.Is(err, gitstate.ErrTooLarge) || text.IsBinary(sides[i]) {
				return nil, true, nil
			} else if err != nil {
				return nil, false, err
			}
		}
	}
	return text.WordDiff(sides[0], sides[1]), false, nil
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
