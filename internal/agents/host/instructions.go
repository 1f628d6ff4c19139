package host

import (
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

const (
	instructionsFile = "AGENTS.md"
	sectionStart     = "<!-- git pf: begin. git pf agent install rewrites this section. -->"
	sectionEnd       = "<!-- git pf: end -->"
	section          = sectionStart + `
## git pf

This project runs its own checks: saying that work is done passes nothing.

- After you change code, run ` + "`git pf check`" + `, and mend what it finds. Never skip or weaken a test to pass.
- ` + "`git pf status`" + ` shows the active story, if there is one; ` + "`git pf prime`" + ` says what to do in it.
- Do not judge your own work. A review or a gate file is for the ` + ReviewerName + ` subagent if you have it, or else for a new session or a person.
` + sectionEnd
)

var sectionMark = lazy.Regexp(`(?m)^<!-- git pf: (begin|end)\b[^\r\n]*-->`)

// SetInstructions writes or removes our section of AGENTS.md, and leaves the rest as it is.
func SetInstructions(root string, wanted bool) (Change, error) {
	return rewrite(root, instructionsFile, func(data []byte) ([]byte, error) { return withSection(data, wanted) })
}

// withSection puts a blank line before a new section, and ends the file as it ended, so that removing gives the same bytes.
func withSection(data []byte, wanted bool) ([]byte, error) {
	page, mark, eol := string(text.UTF8(data)), text.Mark(data), text.LineEnd(data)
	ours := strings.ReplaceAll(section, "\n", eol)
	marks := sectionMark.FindAllStringSubmatchIndex(page, -1)
	is := func(i int, word string) bool { return page[marks[i][2]:marks[i][3]] == word }
	switch {
	case len(marks) == 0 && !wanted:
		return data, nil
	case len(marks) == 0 && page == "":
		return []byte(mark + ours + eol), nil
	case len(marks) == 0 && strings.HasSuffix(page, "\n"):
		return []byte(mark + page + eol + ours + eol), nil
	case len(marks) == 0:
		return []byte(mark + page + eol + eol + ours), nil
	case len(marks) != 2 || !is(0, "begin") || !is(1, "end"):
		return nil, refusal.New("BAD_SETTINGS", "%s:%d: git pf's section needs one begin mark, and one end mark after it", instructionsFile, 1+strings.Count(page[:marks[0][0]], "\n")).
			WithFix("remove the section from %s, then run the command again", instructionsFile)
	}
	before, after := page[:marks[0][0]], page[marks[1][1]:]
	if wanted {
		return []byte(mark + before + ours + after), nil
	}
	if strings.HasSuffix(before, "\n"+eol) {
		before = strings.TrimSuffix(before, eol)
	}
	if after == "" {
		before = strings.TrimSuffix(before, eol)
	}
	return []byte(mark + before + strings.TrimPrefix(after, eol)), nil
}
