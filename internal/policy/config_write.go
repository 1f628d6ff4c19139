package policy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/token"

	"gitpf/internal/text"
)

// Settings are the keys that git pf writes itself.
type Settings struct {
	TestCommand, TestReport, Strategy, Target, CommitScope, CommitPrefix string
	// OnForge turns review.forge on in a first config.
	OnForge bool
	// More holds other keys, each within one section.
	More []Setting
}

// Setting is one key of a section, with its value. Section has dots for nesting.
type Setting struct{ Section, Key, Value string }

// NewConfig writes a first .pf/config.yaml.
func NewConfig(s Settings) []byte {
	line := func(key, value, example string) string {
		if value == "" {
			return "  # " + key + ": " + example + "\n"
		}
		return "  " + key + ": " + yamlText(value) + "\n"
	}
	about := "The gates run this. Write none if the project has no tests."
	if s.TestCommand == AutoCommand {
		about = "auto: the gates run the tests of each package that a change can reach. Or write one command for all."
	}
	review := ""
	if s.OnForge {
		review = "\nreview:\n  # A review of the story's pull request counts as a verdict.\n  forge: true\n"
	}
	return []byte("# Policy for git pf. Gates read it from the target branch: commit changes there.\n" +
		"test:\n" +
		"  # " + about + "\n" +
		line("command", s.TestCommand, "make test") +
		line("report", s.TestReport, "junit.xml") +
		"\nbranching:\n" +
		line("strategy", s.Strategy, "story") +
		line("target", s.Target, "main") +
		"\ncommits:\n" +
		"  # story: a subject's scope is the story's id. free: the scope is yours.\n" +
		line("scope", cmp.Or(s.CommitScope, "story"), "") +
		line("prefix", s.CommitPrefix, "chore") + review)
}

// UpdateConfig sets the settings that are not empty. It edits lines rather
// than encoding the file again, so comments, order and layout stay.
func UpdateConfig(old []byte, s Settings) ([]byte, error) {
	data := old
	for _, setting := range append([]Setting{
		{"test", "command", s.TestCommand},
		{"test", "report", s.TestReport},
		{"branching", "strategy", s.Strategy},
		{"branching", "target", s.Target},
		{"commits", "scope", s.CommitScope},
		{"commits", "prefix", s.CommitPrefix},
	}, s.More...) {
		value := strings.TrimSpace(setting.Value)
		if value == "" {
			continue
		}
		doc := open(ConfigPath, data)
		current := doc.setting(setting.Section, setting.Key)
		if current.asText() == value {
			continue
		}
		if doc.err != nil {
			return nil, doc.err
		}
		edited := strings.Join(doc.linesWith(setting.Section, setting.Key, value), "\n") + "\n"
		data = []byte(text.Mark(old) + strings.ReplaceAll(edited, "\n", text.LineEnd(old)))
		after := open(ConfigPath, data)
		if after.setting(setting.Section, setting.Key).asText() != value || after.err != nil {
			current.fail("set it to "+yamlText(value)+" in an editor", "cannot be set in a file laid out like this")
			return nil, doc.err
		}
	}
	if _, _, err := ParseConfig(data); err != nil {
		return nil, err
	}
	return data, nil
}

func (d *document) setting(section, key string) field {
	found := d.top()
	for name := range strings.SplitSeq(section+"."+key, ".") {
		found = found.get(canonical(name))
	}
	return found
}

// linesWith returns the file's lines with one key set.
func (d *document) linesWith(sectionName, key, value string) []string {
	var lines []string
	if d.source != "" {
		lines = strings.Split(strings.TrimSuffix(d.source, "\n"), "\n")
	}
	// section is the innermost one that the file has, and missing names those within it.
	section, missing := entry{value: d.root}, strings.Split(sectionName, ".")
	for ; len(missing) > 0; missing = missing[1:] {
		inner, found := section.value.find(canonical(missing[0]))
		if !found {
			break
		}
		section = inner
	}
	block := func(margin string) (added []string) {
		for _, name := range missing {
			added, margin = append(added, margin+name+":"), margin+"  "
		}
		return append(added, margin+key+": "+yamlText(value))
	}
	if section.key == "" {
		margin := ""
		if len(d.root.entries) > 0 {
			margin = indentOf(lines[d.root.entries[0].line-1])
		}
		return append(lines, block(margin)...)
	}
	old, exists := section.value.find(canonical(key))
	switch exists = exists && len(missing) == 0; {
	case section.value.flow && exists:
		before, after, _ := strings.Cut(lines[old.line-1], old.key+":")
		after = strings.TrimPrefix(strings.TrimSpace(after), old.value.written)
		lines[old.line-1] = before + key + ": " + strconv.Quote(value) + after
	case section.value.flow:
		at := section.value.line - 1
		added := strings.Join(append(missing, key), ": {") + ": " + strconv.Quote(value) + strings.Repeat("}", len(missing))
		from := max(0, strings.Index(lines[at], section.key+":"))
		lines[at] = lines[at][:from] + strings.Replace(lines[at][from:], "{", "{"+added+", ", 1)
	case exists:
		at := old.line - 1
		lines = slices.Replace(lines, at, endOfValue(lines, at), block(indentOf(lines[at]))[0]+d.commentOn(old.line))
	case len(section.value.entries) > 0:
		lines = slices.Insert(lines, section.line, block(indentOf(lines[section.value.entries[0].line-1]))...)
	default:
		margin := indentOf(lines[section.line-1])
		lines[section.line-1] = margin + section.key + ":" + d.commentOn(section.line)
		lines = slices.Insert(lines, section.line, block(margin+"  ")...)
	}
	return lines
}

// endOfValue returns the index after the last line of the value whose key is at start.
func endOfValue(lines []string, start int) int {
	end := start + 1
	for i := end; i < len(lines); i++ {
		if text := strings.TrimSpace(lines[i]); text == "" || text[0] == '#' {
			continue
		}
		if len(indentOf(lines[i])) <= len(indentOf(lines[start])) {
			break
		}
		end = i + 1
	}
	return end
}

func (d *document) commentOn(line int) string {
	for _, t := range d.tokens {
		if t.Type == token.CommentType && t.Position.Line == line {
			return " #" + t.Value
		}
	}
	return ""
}

func indentOf(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " "))]
}

// yamlText quotes all but plainly harmless text. YAML knows every escape that Go writes.
func yamlText(text string) string {
	number := strings.Trim(text, "0123456789") == "" && text[0] != '0'
	if number || onlyHas(text, " ./_-=()") && !token.IsNeedQuoted(text) && text[0] != '-' && !strings.HasPrefix(text, "...") {
		return text
	}
	return strconv.Quote(text)
}
