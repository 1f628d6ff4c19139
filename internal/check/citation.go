package check

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/inspect"
	"gitpf/internal/proof"
	"gitpf/internal/secret"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/internal/text"
	"gitpf/verify"
)

// citation reads the change, and finds in it the places that the reviewer's words name.
func (c Subject) citation(_ context.Context, e *gate.Evidence) (err error) {
	if e.Reading, err = c.Read(e.Reviewer); err != nil {
		return err
	}
	all := e.Reading.Citable
	mentions := func(said string) []story.Place {
		return all.Mentions(strings.ReplaceAll(said, filepath.ToSlash(c.Repo.Root)+"/", " "))
	}
	said := c.Said
	for _, finding := range e.Findings {
		said += "\n" + finding.String()
	}
	for _, reply := range c.Met {
		met := story.Met{Criterion: reply.Criterion, Test: reply.Text}
		// A test's id may hold its file, but no line.
		places := slices.DeleteFunc(mentions(reply.Text), func(place story.Place) bool { return place.Line == 0 && !all.Has(place) })
		if len(places) > 0 {
			met.Test, met.At = "", &places[max(0, slices.IndexFunc(places, all.Has))]
		}
		e.Met, said = append(e.Met, met), said+"\n"+reply.Text
	}
	e.Reading.Mentioned = mentions(said)
	if at := slices.IndexFunc(e.Reading.Mentioned, all.Weightiest().Has); at >= 0 {
		e.Cited = &e.Reading.Mentioned[at]
	}
	return nil
}

// Read gathers what the files say of an approval.
func (c Subject) Read(approval story.Event) (reading gate.Reading, err error) {
	if reading.Since, err = c.Mendings(approval); err != nil || approval.Host != nil {
		return reading, err
	}
	reading.Citable, err = c.Citable()
	reading.Known = true
	return reading, err
}

// Citable lists the changed lines, outside the story's folder.
func (c Subject) Citable() (story.Citables, error) {
	ranks, err := c.ranks(c.Content.BaseTree, c.Content.Tree, c.Files)
	if err != nil {
		return nil, err
	}
	var all story.Citables
	work := c.work()
	if c.Story.Workflow.BeginsProject() {
		work = c.Files
	}
	for _, change := range work {
		before, beforeErr := c.citableText(change.Old)
		after, afterErr := c.citableText(change.New)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return nil, err
		}
		file := story.Citable{Path: change.Path(), Rank: ranks[change.Path()], Length: countLines(after)}
		written, beside := text.ChangedLines(before, after)
		if file.Rank > story.Prose {
			code := strings.Split(verify.WithoutComments(file.Path, []byte(after)), "\n")
			file.Code = slices.DeleteFunc(slices.Clone(written), func(line int) bool { return isBlank(code, line) })
			file.Writes, file.Code = len(file.Code) > 0, inOrder(file.Code, beside)
		}
		file.Changed = inOrder(written, beside)
		all = append(all, file)
	}
	return all, nil
}

func inOrder(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func isBlank(lines []string, line int) bool {
	return line <= len(lines) && strings.TrimSpace(lines[line-1]) == ""
}

func countLines(content string) int {
	if content == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(content, "\n"), "\n") + 1
}

// ranks says what kind of edit each file of a change has had.
func (c Subject) ranks(from, to gitstate.OID, files []gitstate.FileChange) (map[string]story.Rank, error) {
	parts, err := verify.Split(inspect.Of(c.Repo, from, to, files))
	ranks := map[string]story.Rank{}
	for _, part := range parts {
		if path := cmp.Or(part.NewPath, part.OldPath); part.Code && !part.Inert {
			ranks[path] = story.ProductCode
		} else if part.Code || part.Test || part.Inline {
			ranks[path] = story.TestCode
		}
	}
	return ranks, err
}

// citableText gives "" for a file that has no lines to cite.
func (c Subject) citableText(file gitstate.File) (string, error) {
	if !file.IsRegular() {
		return "", nil
	}
	data, err := c.Repo.Blob(string(file.ID), verify.MaxFileSize)
	if errors.Is(err, gitstate.ErrTooLarge) || slices.Contains(data, 0) {
		return "", nil
	}
	return string(data), err
}

// shown lists the tests that are given as evidence, and that passed wherever the run had them.
func shown(run proof.Run, answers []story.Met) (names []string) {
	for _, met := range answers {
		passed, failed := false, false
		for _, suite := range run {
			for _, test := range suite.Tests {
				if met.Test != "" && isCalled(test, met.Test) {
					passed, failed = passed || test.Outcome == testrun.Passed, failed || test.Outcome == testrun.Failed
				}
			}
		}
		if passed && !failed {
			names = append(names, met.Test)
		}
	}
	return names
}

func isCalled(test testrun.Test, name string) bool {
	return len(test.Path) > 0 && slices.ContainsFunc([]string{test.Name(), test.ID(), test.File + "::" + test.Name(), test.Path[len(test.Path)-1]},
		func(known string) bool { return secret.Fits(name, known) })
}
