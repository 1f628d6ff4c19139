package proof

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"gitpf/gitstate"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// loss is how much of what a test names the change took out of the code.
type loss int

const (
	nothingLost loss = iota
	// wordLost is a constant, a parameter or a piece of text that was removed, with nothing in its place.
	wordLost
	// declarationLost is a function or a class.
	declarationLost
)

// losses knows what a change takes out of the code's files. Comments count on neither side.
type losses struct {
	dropped map[string]*drop
	// named gives for an old test file the dropped words, with the lines that have them.
	named map[string]map[string][]int
}

// drop is a word that a file has lost, or no longer declares.
type drop struct {
	language string
	declared []verify.Declaration
	// replaced means that an edit put something new in its place, which is changed behaviour and no removal.
	replaced bool

	// What the head's code has of it is searched once. movedTo is the changed file that declares it now.
	searched bool
	loss     loss
	movedTo  string
}

// lossOf says what has become of the code that an old test names, and gives a declaration that has moved, with its new file.
func (p *prover) lossOf(f part, test testrun.Test) (most loss, moved, to string, err error) {
	named, err := p.droppedWordsIn(f)
	declared, found := f.before.find(test)
	for _, word := range slices.Sorted(maps.Keys(named)) {
		lines, d := named[word], p.dropped[word]
		if at, _ := slices.BinarySearch(lines, declared.Line); found && (at == len(lines) || lines[at] > max(declared.Line, declared.EndLine)) {
			continue
		}
		if err := p.search(word, d); err != nil {
			return most, moved, to, err
		}
		if most = max(most, d.loss); d.movedTo != "" {
			moved, to = word, d.movedTo
		}
	}
	return most, moved, to, err
}

func (p *prover) droppedWordsIn(f part) (map[string][]int, error) {
	if p.dropped == nil {
		p.losses = losses{map[string]*drop{}, map[string]map[string][]int{}}
		for _, code := range p.code {
			if err := p.noteDrops(code); err != nil {
				return nil, err
			}
		}
	}
	if p.named[f.Old.Path] == nil {
		words := wordsOf(verify.WithoutComments(f.Old.Path, f.oldText))
		maps.DeleteFunc(words, func(word string, _ []int) bool { return p.dropped[word] == nil })
		p.named[f.Old.Path] = words
	}
	return p.named[f.Old.Path], nil
}

func (p *prover) noteDrops(code part) error {
	const shortestWord = 4
	dropOf := func(word string) *drop {
		if p.dropped[word] == nil {
			p.dropped[word] = &drop{language: verify.Language(code.Old.Path)}
		}
		return p.dropped[word]
	}
	stays := map[verify.Declaration]bool{}
	for _, declaration := range p.declarationsOf(verify.After, code.New.Path) {
		stays[declaration] = true
	}
	for _, declaration := range p.declarationsOf(verify.Before, code.Old.Path) {
		if !stays[declaration] {
			d := dropOf(declaration.Name)
			d.declared = append(d.declared, declaration)
		}
	}
	before, after := p.codeOf(verify.Before, code.Old.Path), p.codeOf(verify.After, code.New.Path)
	kept := wordsOf(after)
	for word := range wordsOf(before) {
		// A changed number is changed behaviour.
		if len(word) >= shortestWord && kept[word] == nil && !unicode.IsDigit(rune(word[0])) {
			dropOf(word)
		}
	}
	edits, err := p.editsOf(code)
	oldLines, newLines := strings.Split(before, "\n"), strings.Split(after, "\n")
	for _, edit := range edits {
		out := wordsOf(spanOf(oldLines, edit.Old))
		bringsNew := slices.ContainsFunc(slices.Collect(maps.Keys(wordsOf(spanOf(newLines, edit.New)))), func(word string) bool { return out[word] == nil })
		for word := range out {
			if d := p.dropped[word]; d != nil && bringsNew {
				d.replaced = true
			}
		}
	}
	return err
}

// search asks whether any code of the head still has a dropped word, or declares it.
func (p *prover) search(word string, d *drop) error {
	if d.searched {
		return nil
	}
	files, err := p.change.Source.Search(verify.After, []string{word})
	used, declared := false, false
	for _, path := range files {
		if verify.Language(path) != d.language || verify.IsTestPath(path) {
			continue
		}
		used = used || wordsOf(p.codeOf(verify.After, path))[word] != nil
		if len(d.declared) > 0 && slices.ContainsFunc(p.declarationsOf(verify.After, path), func(now verify.Declaration) bool { return slices.Contains(d.declared, now) }) {
			if declared = true; slices.ContainsFunc(p.code, func(f part) bool { return f.New.Path == path }) {
				d.movedTo = path
			}
		}
	}
	switch d.searched = true; {
	case len(d.declared) > 0 && !declared:
		d.loss = declarationLost
	case !used && !d.replaced:
		d.loss = wordLost
	}
	return err
}

// A file that cannot be read has no words, and declares nothing.
func (p *prover) codeOf(side verify.Side, path string) string {
	data, _ := p.change.Source.Read(side, path)
	return verify.WithoutComments(path, data)
}

func (p *prover) declarationsOf(side verify.Side, path string) []verify.Declaration {
	data, _ := p.change.Source.Read(side, path)
	return verify.Declarations(path, data)
}

func spanOf(lines []string, span gitstate.Span) string {
	return strings.Join(lines[min(span.Start, len(lines)):min(span.End, len(lines))], "\n")
}

// wordsOf gives the lines of each word and number.
func wordsOf(source string) map[string][]int {
	words := map[string][]int{}
	for i, line := range strings.Split(source, "\n") {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			words[word] = append(words[word], i+1)
		}
	}
	return words
}
