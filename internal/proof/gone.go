package proof

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"gitpf/internal/testrun"
	"gitpf/verify"
)

// losses knows the words that a change takes out of the code. Comments count on neither side.
type losses struct {
	// dropped gives the language of the file that lost a word, and gone says whether no other code has it.
	dropped map[string]string
	gone    map[string]bool
	// named gives for an old test file the dropped words, with the lines that have them.
	named map[string]map[string][]int
}

// testsWhatIsGone reports whether an old test names something that the change took out of the code altogether.
func (p *prover) testsWhatIsGone(f part, test testrun.Test) (bool, error) {
	named := p.droppedWordsIn(f)
	declared, found := f.before.find(test)
	for _, word := range slices.Sorted(maps.Keys(named)) {
		lines := named[word]
		if at, _ := slices.BinarySearch(lines, declared.Line); found && (at == len(lines) || lines[at] > max(declared.Line, declared.EndLine)) {
			continue
		}
		if gone, err := p.isGone(word); gone || err != nil {
			return gone, err
		}
	}
	return false, nil
}

func (p *prover) droppedWordsIn(f part) map[string][]int {
	const shortest = 4
	if p.dropped == nil {
		p.losses = losses{map[string]string{}, map[string]bool{}, map[string]map[string][]int{}}
		for _, code := range p.code {
			kept := wordsOf(p.codeOf(verify.After, code.New.Path))
			for word := range wordsOf(p.codeOf(verify.Before, code.Old.Path)) {
				if len(word) >= shortest && kept[word] == nil {
					p.dropped[word] = verify.Language(code.Old.Path)
				}
			}
		}
	}
	if p.named[f.Old.Path] == nil {
		words := wordsOf(verify.WithoutComments(f.Old.Path, f.oldText))
		maps.DeleteFunc(words, func(word string, _ []int) bool { _, dropped := p.dropped[word]; return !dropped })
		p.named[f.Old.Path] = words
	}
	return p.named[f.Old.Path]
}

// isGone reports whether no code of the head has a dropped word.
func (p *prover) isGone(word string) (bool, error) {
	if gone, known := p.gone[word]; known {
		return gone, nil
	}
	files, err := p.change.Source.Search(verify.After, []string{word})
	p.gone[word] = !slices.ContainsFunc(files, func(path string) bool {
		return verify.Language(path) == p.dropped[word] && !verify.IsTestPath(path) && strings.Contains(p.codeOf(verify.After, path), word)
	})
	return p.gone[word], err
}

func (p *prover) codeOf(side verify.Side, path string) string {
	data, _ := p.change.Source.Read(side, path) // A file that cannot be read has no words.
	return verify.WithoutComments(path, data)
}

// wordsOf gives each word's lines. It leaves numbers out, since a changed constant is changed behaviour.
func wordsOf(source string) map[string][]int {
	words := map[string][]int{}
	for i, line := range strings.Split(source, "\n") {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if word[0] < '0' || word[0] > '9' {
				words[word] = append(words[word], i+1)
			}
		}
	}
	return words
}
