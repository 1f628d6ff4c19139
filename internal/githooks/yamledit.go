package githooks

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"gitpf/internal/text"
)

// YAML is edited as lines, because encoding a parsed document again would
// reformat it. Callers parse the result before they save it.

func decodeYAML(content string, into any) error {
	return yaml.Unmarshal([]byte(text.Decode([]byte(content))), into)
}

// block is the range of lines that hold a key's value, and the indent of its entries.
type block struct{ start, end, indent int }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func holdsData(line string) bool {
	text := strings.TrimSpace(line)
	return text != "" && !strings.HasPrefix(text, "#") && text != "---" && text != "..."
}

func isListItem(line string) bool { return strings.HasPrefix(strings.TrimSpace(line)+" ", "- ") }

func (l *lines) document() block {
	first := slices.IndexFunc(l.text, holdsData)
	if first < 0 {
		return block{len(l.text), len(l.text), 0}
	}
	end := len(l.text)
	for !holdsData(l.text[end-1]) {
		end--
	}
	return block{first, end, indentOf(l.text[first])}
}

// under returns the block that belongs to the key or list item on line at.
func (l *lines) under(at int) block {
	indent := indentOf(l.text[at])
	found := block{at + 1, at + 1, indent + 2}
	for i := at + 1; i < len(l.text); i++ {
		line := l.text[i]
		if !holdsData(line) {
			continue
		}
		// A list may stand at the same indent as its key.
		flushList := indentOf(line) == indent && isListItem(line) && !isListItem(l.text[at])
		if indentOf(line) <= indent && !flushList {
			break
		}
		if found.end == found.start {
			found.indent = indentOf(line)
		}
		found.end = i + 1
	}
	return found
}

// descend returns the block of key within parent, adding the key if it is missing.
func (l *lines) descend(parent block, key string) (block, error) {
	for i := parent.start; i < parent.end; i++ {
		name, value, _ := strings.Cut(strings.TrimSpace(l.text[i]), ":")
		if indentOf(l.text[i]) != parent.indent || strings.Trim(name, `"' `) != key {
			continue
		}
		words := strings.Fields(value)
		if len(words) > 0 && !strings.HasPrefix(words[0], "#") {
			return block{}, errLayout // flow style, or an anchor that other keys share
		}
		return l.under(i), nil
	}
	if slices.ContainsFunc(l.text[parent.start:parent.end], func(line string) bool {
		return indentOf(line) == parent.indent && strings.HasPrefix(strings.TrimSpace(line), "<<")
	}) {
		return block{}, errLayout // a new key would hide the one merged in
	}
	at := l.endOf(parent)
	l.insert(at, parent.indent, key+":")
	return l.under(at), nil
}

// endOf is where a new entry goes: after deeper comments, which may be a script's last lines.
func (l *lines) endOf(parent block) int {
	end := parent.end
	for i := end; i < len(l.text) && !holdsData(l.text[i]); i++ {
		if strings.TrimSpace(l.text[i]) != "" && indentOf(l.text[i]) > parent.indent {
			end = i + 1
		}
	}
	return end
}

// removeMarked drops the lines that we added in within, except for keys under
// which the user has since put entries.
func (l *lines) removeMarked(within block) {
	for i := within.end - 1; i >= within.start; i-- {
		if children := l.under(i); isMarked(l.text[i]) && children.start == children.end {
			l.text = slices.Delete(l.text, i, i+1)
		}
	}
}
