package proof

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"gitpf/gitstate"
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
	return p.Repo.Edits(f.Old.ID, f.New.ID)
}

// expectationOf finds the edit that most likely made an old test pass again: one inside it, else one in its file, else a fixture's.
func (p *prover) expectationOf(test testrun.Test) (story.Expectation, part, error) {
	home, _ := p.home(test, verify.Before)
	declared, _ := declaration(home.oldTests, test)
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
			case isHome && edit.Old.End >= declared.Line && edit.Old.Start < declared.EndLine:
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
	inRed, err := p.Repo.Edits(f.Old.ID, id)
	return err == nil && !slices.ContainsFunc(inRed, func(red gitstate.Edit) bool {
		return red.Old.Start <= edit.Old.Last && red.Old.End >= edit.Old.First-1 && removes(red) == (edit.Old.Last >= edit.Old.First)
	})
}

// testsWhatIsGone reports whether an old test names something that the change took out of the code altogether.
func (p *prover) testsWhatIsGone(f part, test testrun.Test) (bool, error) {
	const shortest = 4
	source := string(f.oldText)
	if declared, found := declaration(f.oldTests, test); found {
		lines := strings.Split(source, "\n")
		source = strings.Join(lines[min(declared.Line-1, len(lines)):min(max(declared.EndLine, declared.Line), len(lines))], "\n")
	}
	named := wordsOf([]byte(source))
	var removed []string
	for _, code := range p.code {
		old, _ := p.change.Source.Read(verify.Before, code.Old.Path) // A file that cannot be read has lost no word.
		now, _ := p.change.Source.Read(verify.After, code.New.Path)
		kept := wordsOf(now)
		for word := range wordsOf(old) {
			if len(word) >= shortest && named[word] && !kept[word] {
				removed = append(removed, word)
			}
		}
	}
	slices.Sort(removed)
	for _, word := range slices.Compact(removed) {
		if gone, err := p.isGone(word, verify.Language(f.Old.Path)); gone || err != nil {
			return gone, err
		}
	}
	return false, nil
}

// isGone reports whether no code of the head has a word.
func (p *prover) isGone(word, language string) (bool, error) {
	if gone, known := p.gone[word]; known {
		return gone, nil
	}
	files, err := p.change.Source.Search(verify.After, []string{word})
	p.gone[word] = !slices.ContainsFunc(files, func(path string) bool { return verify.Language(path) == language && !verify.IsTestPath(path) })
	return p.gone[word], err
}

// wordsOf leaves numbers out, since a changed constant is changed behaviour.
func wordsOf(source []byte) map[string]bool {
	words := map[string]bool{}
	for word := range bytes.FieldsFuncSeq(source, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word[0] < '0' || word[0] > '9' {
			words[string(word)] = true
		}
	}
	return words
}
