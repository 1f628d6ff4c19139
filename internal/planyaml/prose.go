package planyaml

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

var (
	yamlFence = lazy.Regexp("(?i)^ {0,3}(`{3,}|~{3,})\\s*(\\w*)")
	// blockLine splits a line into its indentation with any dash, its key, and its value.
	blockLine    = lazy.Regexp(`^( *(?:- +)?)(?:([\w-]+):(?: +|$))?(.*?)\s*$`)
	quoted       = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'`)
	wholeValue   = lazy.Regexp(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[|>][-+\d]*|[*&][\w-]+)\s*(?:#.*)?$|^&[\w-]+ `)
	wholeFlow    = lazy.Regexp(`^(?:\[.*\]|\{.*\})\s*(?:#.*)?$`)
	escape       = lazy.Regexp(`\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|.)`)
	trailingNote = lazy.Regexp(`\s+#\s.*`)
	countNote    = lazy.Regexp(`^( *(?:- +)?min_lines: +\d+) +\(.*\)\s*$`)
	// strayMarkup is a lone tag or a table's row at the margin, where YAML can have neither.
	strayMarkup = lazy.Regexp(`^(?:</?[\w-]+>|\|.*\|)\s*$`)
)

// IsSection reports whether a key names one of the lists of must-haves.
func IsSection(key string) bool { return key == "truths" || key == "artifacts" || key == "keylinks" }

// Part is a range of lines that may hold YAML.
type Part struct {
	From, To int
	Fenced   bool
}

// Parts cuts a file at its --- lines and its fences, and leaves out fences of other languages.
func Parts(lines []string) []Part {
	var parts []Part
	from, closing, wanted := 0, "", true
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		fence := yamlFence.FindStringSubmatch(line)
		closes := closing != "" && fence != nil && strings.HasPrefix(fence[1], closing) && fence[2] == ""
		opens := closing == "" && fence != nil
		if line != "---" && !opens && !closes {
			continue
		}
		if wanted && from < i {
			parts = append(parts, Part{from, i, closing != ""})
		}
		if from = i + 1; opens {
			closing, wanted = fence[1], slices.Contains([]string{"", "yaml", "yml", "json"}, strings.ToLower(fence[2]))
		} else if closes {
			closing, wanted = "", true
		}
	}
	if wanted {
		parts = append(parts, Part{from, len(lines), closing != ""})
	}
	return parts
}

// QuoteProse quotes the values that plans hold as text and YAML would misread:
// those with ": ", a leading symbol, or a regular expression's backslashes.
// It blanks the lines of markup that strayed in from the plan's body, and drops a remark after a count.
func QuoteProse(lines []string) []string {
	lines = slices.Clone(lines)
	section := ""
	for i := 0; i < len(lines); i++ {
		if strayMarkup.MatchString(lines[i]) {
			lines[i] = ""
		}
		if counted := countNote.FindStringSubmatch(lines[i]); counted != nil {
			lines[i] = counted[1]
		}
		match := blockLine.FindStringSubmatch(lines[i])
		lead, key, text := match[1], match[2], match[3]
		isItem, depth := strings.Contains(lead, "-"), len(lead)
		if isItem && (section == "truths" || section == "musthaves") {
			key, text = "", strings.TrimSpace(lines[i][len(lead):])
		} else if name := normalKey(key); !isItem && (name == "musthaves" || IsSection(name) || key != "" && text == "") {
			section = name
		}
		if key == "" && !isItem || text == "" || text[0] == '#' || text[0] == '&' && !strings.Contains(text, " ") {
			continue
		}
		if key == "" {
			depth = strings.Index(lead, "-")
		}
		start, first := len(strings.TrimRight(lines[i], " \t"))-len(text), i
		for i+1 < len(lines) && continues(lines[i+1], depth) {
			i++
		}
		whole := strings.TrimSpace(text + " " + strings.Join(strings.Fields(strings.Join(lines[first+1:i+1], " ")), " "))
		switch isFlow := key != "pattern" && (wholeFlow.MatchString(whole) || strings.ContainsAny(text[:1], "[{") && key != ""); {
		case text[0] == '|' || text[0] == '>' && wholeValue.MatchString(text):
		case isFlow || wholeValue.MatchString(whole):
			for at := first; at <= i; at++ {
				lines[at] = quoted.ReplaceAllStringFunc(lines[at], keepBackslashes)
			}
		default:
			clear(lines[first+1 : i+1])
			lines[first] = lines[first][:start] + "'" + strings.ReplaceAll(trailingNote.ReplaceAllString(whole, ""), "'", "''") + "'"
		}
	}
	return lines
}

// continues reports whether a line belongs to a value that began at a depth. A key that
// is only indented too far does not: swallowing it would drop a must-have in silence.
func continues(line string, depth int) bool {
	text := strings.TrimLeft(line, " ")
	name, _, _ := strings.Cut(text, ": ")
	isKey := slices.Contains(strings.Fields("path provides contains exports min_lines from to via pattern"), name) && !strings.ContainsAny(text, ",}")
	return text == "" || len(line)-len(text) > depth && !isKey && !strings.HasPrefix(text, "- ") && text[0] != '#'
}

func keepBackslashes(literal string) string {
	if literal[0] != '"' {
		return literal
	}
	return escape.ReplaceAllStringFunc(literal, func(sequence string) string {
		if len(sequence) > 3 || strings.ContainsAny(sequence[1:], `"\/nt`) {
			return sequence
		}
		return `\` + sequence
	})
}
