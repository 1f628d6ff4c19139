package check

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// Locate gives each finding its path from the root, and refuses one whose line does not exist.
func (c Subject) Locate(findings []story.Finding) ([]story.Finding, error) {
	findings = slices.Clone(findings)
	for i, finding := range findings {
		if finding.Path == "" {
			continue
		}
		file, err := c.fileCalled(finding.Path)
		if err != nil {
			return nil, err
		}
		const fix = "name a line that exists, or leave the place out: --finding 'P1 text'"
		if file.Path == "" && (strings.Contains(finding.Path, " ") || strings.Trim(finding.Path, "0123456789") == "") {
			// Words before a colon and a number, as in "fails at 10:30".
			findings[i] = story.Finding{Priority: finding.Priority, Text: finding.TaskText()}
			continue
		} else if file.Path == "" {
			return nil, refusal.New("NO_SUCH_LINE", "a finding is at %s:%d, but the story's commit has no such file", finding.Path, finding.Line).WithFix(fix)
		}
		content, err := c.citableText(file)
		if err != nil {
			return nil, err
		}
		if length := countLines(content); length > 0 && finding.Line > length {
			return nil, refusal.New("NO_SUCH_LINE", "a finding is at %s:%d, but that file ends at line %d", file.Path, finding.Line, length).WithFix(fix)
		}
		findings[i].Path = file.Path
	}
	return findings, nil
}

// fileCalled finds any file by its path, and a changed or deleted one by the end of its path too.
func (c Subject) fileCalled(name string) (gitstate.File, error) {
	name = strings.TrimPrefix(strings.TrimPrefix(filepath.ToSlash(strings.Trim(name, "`")), filepath.ToSlash(c.Repo.Root)+"/"), "./")
	if file, err := c.fileIn(c.Content.Tree, name); file.Path != "" || err != nil {
		return file, err
	}
	for _, change := range c.Files {
		for _, file := range []gitstate.File{change.New, change.Old} {
			if strings.HasSuffix("/"+file.Path, "/"+name) {
				return file, nil
			}
		}
	}
	return gitstate.File{}, nil
}

func (c Subject) fileIn(tree gitstate.OID, name string) (gitstate.File, error) {
	if !fs.ValidPath(name) {
		return gitstate.File{}, nil
	}
	files, err := c.Repo.Files(tree, name)
	if len(files) != 1 || files[0].Path != name {
		return gitstate.File{}, err
	}
	return files[0], err
}

// Mendings compares the change with what each standing rejection saw, carried onto today's base.
func (c Subject) Mendings(approval story.Event) (map[gitstate.OID]gate.Mending, error) {
	since := map[gitstate.OID]gate.Mending{}
	for _, rejection := range c.Story.Objections(approval) {
		if here, err := HasTrees(c.Repo, *rejection.Content); err != nil {
			return nil, err
		} else if here {
			if since[rejection.ID], err = c.mending(rejection); err != nil {
				return nil, err
			}
		}
	}
	return since, nil
}

// RequireMended refuses to take a P0 or P1 on code for mended, where only prose has changed.
// Given tasks, it looks only at their findings.
func (c Subject) RequireMended(only ...story.Task) error {
	since, err := c.Mendings(story.Event{})
	if err != nil {
		return err
	}
	for id, mending := range since {
		mending.Untouched = slices.DeleteFunc(mending.Untouched, func(finding story.Finding) bool {
			return len(only) > 0 && !slices.ContainsFunc(only, func(task story.Task) bool { return task.Text == finding.TaskText() })
		})
		since[id] = mending
	}
	return gate.RequireMended(c.Story, story.Event{}, since)
}

func (c Subject) mending(rejection story.Event) (mending gate.Mending, err error) {
	seen := gitstate.Merged{Tree: rejection.Content.Tree}
	if rejection.Content.BaseTree != c.Content.BaseTree {
		if seen, err = c.Repo.Replay(rejection.Content.BaseTree, rejection.Content.Tree, c.Content.BaseTree); err != nil {
			return mending, err
		}
	}
	edits, err := c.Repo.Diff(seen.Tree, c.Content.Tree)
	// A finding may be about the plan, but a reviewer's own file mends nothing.
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit gitstate.FileChange) bool {
		return c.Story.Folder != "" && edit.Path() == c.Story.Artifact(story.ReviewFile)
	})
	if mending.Edited = len(edits) > 0; err != nil || !slices.ContainsFunc(rejection.Findings, story.Finding.Blocks) {
		return mending, err
	}
	if ranks, err := c.ranks(seen.Tree, c.Content.Tree, edits); len(ranks) > 0 || err != nil || slices.ContainsFunc(edits, changesMode) {
		return mending, err
	}
	for _, finding := range rejection.Findings {
		if onCode, err := c.asksForCode(finding, *rejection.Content, edits); err != nil {
			return mending, err
		} else if onCode && finding.Blocks() {
			mending.Untouched = append(mending.Untouched, finding)
		}
	}
	return mending, nil
}

func changesMode(edit gitstate.FileChange) bool {
	return edit.Old.Path != "" && edit.New.Path != "" && (edit.Old.Mode != edit.New.Mode || !edit.New.IsRegular())
}

// asksForCode takes a finding with no place to be on the code of a change that has any,
// unless it names a file of prose that was then edited. A redacted one may have named it.
func (c Subject) asksForCode(finding story.Finding, seen story.Content, edits []gitstate.FileChange) (bool, error) {
	if finding.Path != "" {
		return c.isOnCode(finding, seen)
	} else if finding.Text == story.Blank {
		return false, nil
	}
	for _, edit := range edits {
		if edit.New.Path == "" || !namesFile(finding.Text, edit.New.Path) {
			continue
		}
		if ranks, err := c.ranks(c.Content.BaseTree, c.Content.Tree, []gitstate.FileChange{{New: edit.New}}); len(ranks) == 0 {
			return false, err
		}
	}
	files, err := c.Repo.Diff(seen.BaseTree, seen.Tree)
	if err != nil {
		return false, err
	}
	ranks, err := c.ranks(seen.BaseTree, seen.Tree, files)
	return len(ranks) > 0, err
}

// namesFile also knows a file such as README.md without its extension.
func namesFile(said, file string) bool {
	name := path.Base(file)
	if stem := strings.TrimSuffix(name, path.Ext(name)); stem != strings.ToLower(stem) && stem == strings.ToUpper(stem) {
		name = stem
	}
	return slices.ContainsFunc(strings.FieldsFunc(said, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("/:;,()`'\"", r) }), func(word string) bool {
		word = strings.TrimRight(word, ".!?")
		return strings.EqualFold(word, name) || word == path.Base(file)
	})
}

// isOnCode is false for prose, and for a comment.
func (c Subject) isOnCode(finding story.Finding, seen story.Content) (bool, error) {
	file, err := c.fileIn(seen.Tree, finding.Path)
	if file.Path == "" || c.Story.IsArtifact(file.Path) {
		return false, err
	}
	ranks, rankErr := c.ranks(seen.BaseTree, seen.Tree, []gitstate.FileChange{{New: file}})
	content, err := c.citableText(file)
	line := max(finding.Line, 1)
	isComment := isBlank(strings.Split(verify.WithoutComments(file.Path, []byte(content)), "\n"), line) && !isBlank(strings.Split(content, "\n"), line)
	return len(ranks) > 0 && !isComment, cmp.Or(rankErr, err)
}
