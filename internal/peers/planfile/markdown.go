package planfile

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
)

var (
	bullet      = lazy.Regexp(`^\s*(?:[-*+]|\d+[.)]) +(?:\[[ xX]\] +)?`)
	planLabel   = lazy.Regexp(`(?i)^(?:quick task|quick|plan|phase)\b[\w .-]{0,20}?(?::| [—–-]) +`)
	sentenceEnd = lazy.Regexp(`[\pL\d)` + "`" + `]{2}\.(?:\s+\p{Lu}|\s*$)|\n\s*(?:\n|[-*] |\d+\. |\**(?:Purpose|Output)\b)`)
	entryTag    = lazy.Regexp(`</?(?:file|criterion|item)>`)
	pathNote    = lazy.Regexp(`\s+(?:\(.*\)|(?:#|--|[—–]) .*)$`)
)

// heading is the file's title, without a label such as "Plan 02-01:".
func heading(page string) string {
	for line := range peers.EachLine(page) {
		if line.Level == 1 {
			return planLabel.ReplaceAllString(line.Title, "")
		}
	}
	return ""
}

// sectionAt gives the text under the first heading that starts with one of the names, and the heading's line.
func sectionAt(page string, names ...string) (string, int) {
	spaced := strings.NewReplacer("_", " ", "-", " ", ":", " ")
	var found peers.Line
	var text strings.Builder
	for line := range peers.EachLine(page) {
		if found.Level == 0 {
			if line.Level > 0 && slices.ContainsFunc(names, func(name string) bool {
				return strings.HasPrefix(spaced.Replace(strings.ToLower(line.Title))+" ", name+" ")
			}) {
				found = line
			}
			continue
		}
		if line.Level > 0 && line.Level <= found.Level || !line.Code && (strings.TrimRight(line.Text, " \t") == "---" || strings.HasPrefix(line.Text, "<task")) {
			break
		}
		text.WriteString("\n" + line.Text)
	}
	return text.String(), found.Number
}

func section(page string, names ...string) string {
	text, _ := sectionAt(page, names...)
	return strings.TrimSpace(text)
}

func firstSentence(text string) string {
	if end := sentenceEnd.FindStringIndex(text); end != nil {
		last, _, _ := strings.Cut(text[end[0]:end[1]], "\n")
		last, _, _ = strings.Cut(last, ".")
		text = text[:end[0]] + last
	}
	return strings.TrimRight(strings.TrimLeft(strings.ReplaceAll(text, "**", ""), "# "), ": ")
}

// listItems gives the entries of a Markdown list, or the lines of a text that has none.
func listItems(text string) []string {
	isList := false
	for line := range strings.Lines(text) {
		isList = isList || bullet.MatchString(line)
	}
	var items []string
	var item strings.Builder
	inItem := false
	for line := range strings.Lines(text) {
		switch mark := bullet.FindString(line); {
		case strings.TrimSpace(line) == "":
			inItem = false
		case !isList || mark != "":
			item.Reset()
			item.WriteString(strings.TrimSpace(line[len(mark):]))
			items, inItem = append(items, item.String()), true
		case inItem:
			item.WriteString(" " + strings.TrimSpace(line))
			items[len(items)-1] = item.String()
		}
	}
	return items
}

// paths drops what is written around file names: bullets, backticks and notes such as "(new)".
func paths(written []string) []string {
	var clean []string
	for _, name := range written {
		name = pathNote.ReplaceAllString(bullet.ReplaceAllString(strings.TrimSpace(name), ""), "")
		if name = strings.TrimPrefix(strings.Trim(name, "` "), "./"); !saysNothing(name) {
			clean = append(clean, name)
		}
	}
	return clean
}

// dedent removes the indentation that the lines of a tag's text share.
func dedent(text string) string {
	first, others, _ := strings.Cut(text, "\n")
	shared := len(text)
	for line := range strings.SplitSeq(others, "\n") {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			shared = min(shared, len(line)-len(rest))
		}
	}
	var dedented strings.Builder
	dedented.WriteString(first)
	for line := range strings.SplitSeq(others, "\n") {
		dedented.WriteString("\n" + line[min(shared, len(line)):])
	}
	return strings.TrimSpace(dedented.String())
}
