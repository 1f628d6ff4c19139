package proof

import (
	"bytes"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/lazy"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

func removes(edit gitstate.Edit) bool { return edit.Old.End > edit.Old.Start }

// editsOf takes a deleted file for one edit.
func (p *prover) editsOf(f part) ([]gitstate.Edit, error) {
	switch {
	case !f.Old.IsRegular() || f.Old.ID == f.New.ID:
		return nil, nil
	case !f.New.IsRegular():
		return []gitstate.Edit{{Old: gitstate.Span{End: bytes.Count(f.oldText, []byte("\n")) + 1}}}, nil
	}
	return p.editsBetween(f.Old.ID, f.New.ID)
}

// editsBetween asks git once, however many tests a file has.
func (p *prover) editsBetween(from, to gitstate.OID) (edits []gitstate.Edit, err error) {
	edits, known := p.edits[[2]gitstate.OID{from, to}]
	if !known {
		edits, err = p.Repo.Edits(from, to)
		p.edits[[2]gitstate.OID{from, to}] = edits
	}
	return edits, err
}

// addressing matches what only says where code is found: imports, qualifiers and layout.
var addressing = lazy.Regexp(`(?m)^\s*(?:import|from|use)\s.*$|^.*=\s*require\(.*$|\w+(?:\.|::)\b|\s`)

// onlyReaddresses reports whether a file's edits, apart from additions, change nothing but where its tests find the code.
func (p *prover) onlyReaddresses(f part) bool {
	edits, err := p.editsOf(f)
	before, after := strings.Split(string(f.oldText), "\n"), strings.Split(string(f.newText), "\n")
	bare := func(lines []string, span gitstate.Span) string {
		return addressing.ReplaceAllString(spanOf(lines, span), "")
	}
	return err == nil && !slices.ContainsFunc(edits, func(edit gitstate.Edit) bool {
		return removes(edit) && bare(before, edit.Old) != bare(after, edit.New)
	})
}

// expectationOf finds the edit that most likely made an old test pass again: one inside it, else one in its file, else a fixture's.
func (p *prover) expectationOf(test testrun.Test) (story.Expectation, part, error) {
	home, _ := p.home(test, verify.Before)
	declared, _ := home.before.find(test)
	var best story.Expectation
	var in part
	bestRank := 0
	for _, f := range p.tests {
		edits, err := p.editsOf(f)
		if err != nil {
			return best, in, err
		}
		for _, edit := range edits {
			rank := 1
			switch isHome := f.Old.Path == home.Old.Path; {
			// What is added just above a test is its marker.
			case isHome && (edit.Old.End >= declared.Line || !removes(edit) && edit.Old.End == declared.Line-1) && edit.Old.Start < declared.EndLine:
				rank = 7
			case len(f.oldTests) == 0:
				rank = 5
			case isHome:
				rank = 3
			}
			if removes(edit) {
				rank++
			}
			if rank > bestRank {
				best, in, bestRank = story.Expectation{Test: test.Name(), Old: excerptOf(f.Old, edit.Old), New: excerptOf(f.New, edit.New)}, f, rank
			}
		}
	}
	return best, in, nil
}

func excerptOf(file gitstate.File, span gitstate.Span) story.Excerpt {
	return story.Excerpt{Stretch: story.Stretch{Path: file.Path, First: span.Start + 1, Last: span.End}, Blob: file.ID}
}

// editedAfterRed reports whether red still had the lines that an edit replaces, and not yet those that it brings.
func (p *prover) editedAfterRed(f part, edit story.Expectation) bool {
	if p.Red == nil || p.Red.Tree == "" || f.Old.Path == "" {
		return false
	}
	id, _ := p.Repo.Lookup(gitstate.FileName(p.Red.Tree, f.Old.Path))
	if id == "" || id == f.Old.ID {
		return id != ""
	}
	inRed, err := p.editsBetween(f.Old.ID, id)
	return err == nil && !slices.ContainsFunc(inRed, func(red gitstate.Edit) bool {
		return red.Old.Start <= edit.Old.Last && red.Old.End >= edit.Old.First-1 && removes(red) == (edit.Old.Last >= edit.Old.First)
	})
}
