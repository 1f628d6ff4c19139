package wiring

import (
	"bytes"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
)

const maxPlanSize = 1 << 20

var (
	namesMustHaves   = lazy.Regexp(`(?im)^[ {]*"?(?:must[_-]?haves|truths|artifacts|key[_-]?links)"?\s*:`)
	mustHavesHeading = lazy.Regexp(`(?i)^#+ +must[ _-]?haves:?\s*$`)
	bullet           = lazy.Regexp(`^\s*(?:[-*+]|\d+[.)]) +(?:\[[ xX]\] +)?`)
	yamlFence        = lazy.Regexp("(?i)^ {0,3}(`{3,}|~{3,})\\s*(\\w*)")
	// blockLine splits a line into its indentation with any dash, its key, and its value.
	blockLine    = lazy.Regexp(`^( *(?:- +)?)(?:([\w-]+):(?: +|$))?(.*?)\s*$`)
	quoted       = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'`)
	wholeValue   = lazy.Regexp(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[|>][-+\d]*|[*&][\w-]+)\s*(?:#.*)?$|^&[\w-]+ `)
	wholeFlow    = lazy.Regexp(`^(?:\[.*\]|\{.*\})\s*(?:#.*)?$`)
	escape       = lazy.Regexp(`\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|.)`)
	trailingNote = lazy.Regexp(`\s+#\s.*`)
)

// yamlOf finds the YAML in a file. Lines before it are left blank, so that errors name the right one.
func yamlOf(data []byte) (string, error) {
	if len(data) > maxPlanSize {
		return "", errorAt(bytes.Count(data[:maxPlanSize], []byte("\n"))+1, "the file is over 1 MB")
	}
	file, problem := review.Decode("", data)
	if file == nil {
		return "", errorAt(1, "%s", problem)
	}
	lines := strings.Split(file.Text, "\n")
	parts := slices.DeleteFunc(yamlParts(lines), func(p part) bool {
		return !namesMustHaves().MatchString(strings.Join(lines[p.from:p.to], "\n"))
	})
	switch {
	case len(parts) == 0 && strings.HasPrefix(strings.TrimSpace(file.Text), "{"):
		return file.Text, nil
	case len(parts) == 0 && slices.ContainsFunc(lines, mustHavesHeading().MatchString):
		return strings.Join(quoteProse(listUnderHeading(lines)), "\n") + "\n", nil
	case len(parts) == 0:
		return "", errorAt(1, "there are no truths, artifacts or key_links")
	// After front matter, a fence is an example.
	case len(parts) > 1 && (parts[0].fenced || !parts[1].fenced):
		return "", errorAt(parts[1].from+1, "a second set of must-haves starts here")
	}
	return strings.Repeat("\n", parts[0].from) + strings.Join(quoteProse(lines[parts[0].from:parts[0].to]), "\n") + "\n", nil
}

// listUnderHeading turns the Markdown list under a "must_haves" heading into truths.
func listUnderHeading(lines []string) []string {
	heading := slices.IndexFunc(lines, mustHavesHeading().MatchString)
	list := append(make([]string, heading), "truths:")
	for _, line := range lines[heading+1:] {
		switch {
		case strings.HasPrefix(line, "#") && strings.Index(line, " ") <= strings.Index(lines[heading], " "):
			return list
		case bullet().MatchString(line):
			line = bullet().ReplaceAllString(line, "- ")
		case !strings.HasPrefix(line, " "):
			line = ""
		}
		list = append(list, line)
	}
	return list
}

type part struct {
	from, to int
	fenced   bool
}

// yamlParts cuts a file at its --- lines and its fences, and leaves out fences of other languages.
func yamlParts(lines []string) []part {
	var parts []part
	from, closing, wanted := 0, "", true
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		fence := yamlFence().FindStringSubmatch(line)
		closes := closing != "" && fence != nil && strings.HasPrefix(fence[1], closing) && fence[2] == ""
		opens := closing == "" && fence != nil
		if line != "---" && !opens && !closes {
			continue
		}
		if wanted {
			parts = append(parts, part{from, i, closing != ""})
		}
		if from = i + 1; opens {
			closing, wanted = fence[1], slices.Contains([]string{"", "yaml", "yml", "json"}, strings.ToLower(fence[2]))
		} else if closes {
			closing, wanted = "", true
		}
	}
	if wanted {
		parts = append(parts, part{from, len(lines), closing != ""})
	}
	return parts
}

// quoteProse quotes the values that plans hold as text and YAML would misread:
// those with ": ", a leading symbol, or a regular expression's backslashes.
func quoteProse(lines []string) []string {
	lines = slices.Clone(lines)
	section := ""
	for i := 0; i < len(lines); i++ {
		match := blockLine().FindStringSubmatch(lines[i])
		lead, key, text := match[1], match[2], match[3]
		isItem, depth := strings.Contains(lead, "-"), len(lead)
		if isItem && (section == "truths" || section == "musthaves") {
			key, text = "", strings.TrimSpace(lines[i][len(lead):])
		} else if name := normalKey(key); !isItem && (name == "musthaves" || slices.Contains(sections, name) || key != "" && text == "") {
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
		switch isFlow := key != "pattern" && (wholeFlow().MatchString(whole) || strings.ContainsAny(text[:1], "[{") && key != ""); {
		case text[0] == '|' || text[0] == '>' && wholeValue().MatchString(text):
		case isFlow || wholeValue().MatchString(whole):
			for at := first; at <= i; at++ {
				lines[at] = quoted().ReplaceAllStringFunc(lines[at], keepBackslashes)
			}
		default:
			clear(lines[first+1 : i+1])
			lines[first] = lines[first][:start] + "'" + strings.ReplaceAll(trailingNote().ReplaceAllString(whole, ""), "'", "''") + "'"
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
	return escape().ReplaceAllStringFunc(literal, func(sequence string) string {
		if len(sequence) > 3 || strings.ContainsAny(sequence[1:], `"\/nt`) {
			return sequence
		}
		return `\` + sequence
	})
}
