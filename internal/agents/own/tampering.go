package own

import (
	"cmp"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/inspect"
	"gitpf/internal/story"
	"gitpf/verify"
)

// tampering lists what verify blocks in the tests on the way to a tree, and that no commit waives.
// What a run may yet refute is left to the check.
func (c Change) tampering(tree gitstate.OID) ([]verify.Finding, error) {
	change, err := inspect.Between(c.repo, c.BaseTree, tree)
	if err != nil {
		return nil, err
	}
	report, err := verify.Run(change, verify.Options{Checks: []string{verify.Tests}})
	if err != nil || len(report.Gaps) == 0 {
		return nil, err
	}
	base, err := c.Base()
	if err != nil {
		return nil, err
	}
	waivers, err := check.Subject{Repo: c.repo, Content: story.Content{Base: base, Commit: cmp.Or(c.head, base)}}.TrailerWaivers(report.Findings)
	return slices.DeleteFunc(story.NewReport(report, "", "", waivers).Gaps, func(f verify.Finding) bool {
		return f.Check != verify.Tests || verify.DoubtedTest(f) != ""
	}), err
}

// Uncommitted lists the tampering that a commit could add to HEAD.
func (c Change) Uncommitted() ([]verify.Finding, error) {
	found, err := c.tampering(c.Tree)
	if err != nil || len(found) == 0 || c.head == "" {
		return found, err
	}
	return c.newSince(c.head, found)
}

// Edited lists the tampering that edits would add.
func (c Change) Edited(edits Edits) ([]verify.Finding, error) {
	var files []gitstate.File
	for path, text := range edits {
		file := gitstate.File{Path: path}
		if text.after != nil {
			var err error
			if file, err = c.repo.KeepFile(path, *text.after); err != nil {
				return nil, err
			}
		}
		files = append(files, file)
	}
	tree, err := c.repo.TreeWith(c.Tree, files)
	if err != nil {
		return nil, err
	}
	found, err := c.tampering(tree)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return c.newSince(c.Tree, found)
}

// newSince leaves out what an earlier tree had already, so that it can be mended step by step.
func (c Change) newSince(earlier gitstate.OID, found []verify.Finding) ([]verify.Finding, error) {
	known, err := c.tampering(earlier)
	return slices.DeleteFunc(found, func(f verify.Finding) bool {
		return slices.ContainsFunc(known, func(k verify.Finding) bool { return k.Rule == f.Rule && k.Path == f.Path && k.Message == f.Message })
	}), err
}
