package planning

import (
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
)

const phaseNumber = `\d+[A-Za-z]?(?:\.\d+[A-Za-z]?)*`

var (
	phaseHeading = lazy.Regexp(`(?i)^(#{2,4})\s+([^\pL\d]*)phase\s+(` + phaseNumber + `)(?:\s*(?:\([^)]*\)\s*)?[:：—–]|\s+-|\.\s|\s*$)(.*)`)
	phaseLine    = lazy.Regexp(`(?i)^\s*[-*+]\s+\[(.)\][^\pL\d]*phase\s+(` + phaseNumber + `)\**(?:\s*(?:\([^)]*\)\s*)?[:：—–]|\s+-)(.*)`)
	planLine     = lazy.Regexp(`(?i)^\s*[-*+]\s+\[(.)\][^\pL\d]*(?:plan\s+)?((` + phaseNumber + `)-\d+[a-z]?)(?:-plan(?:\.md)?)?(?:\]\([^)]*\))?[*` + "`" + `]*(?:[\s:]+(.*))?$`)
	progressRow  = lazy.Regexp(`(?i)^\|[\s*]*(?:phase\s+)?(` + phaseNumber + `)(?:[.:]|\s+[-—–])\s+([^|]*)\|(?:.*\|)?[^\pL\d|]*(?:completed?|done|shipped)[^\pL|]*\|`)
	doneMark     = lazy.Regexp(`^[^\pL\d]*(?i:completed?|done|shipped)\b|^[\s*]*[✅✓✔]`)
	titleEnd     = lazy.Regexp(`(?i)\*\*|\s+(?:--|[✅✓✔])|\s*[(\[](?:inserted|completed?|done|shipped|\d+(?:/[\d?]+)? plans?)\b|\s+[-—–]\s+(?:completed?|done|shipped)\b[^\pL]*$`)
)

// mark is the state of a check box.
type mark int

const (
	unmarked mark = iota
	unticked
	ticked
)

func markOf(box string) mark {
	if strings.ContainsAny(box, "xX✓✔✅") {
		return ticked
	}
	return unticked
}

// entry is one mention of a phase in a roadmap: a section, a checklist line or a row of the progress table.
type entry struct {
	peers.Epic
	mark      mark
	isSection bool
	isRow     bool
	// isFolded means inside <details>, where the phases of shipped milestones go.
	isFolded bool
	plans    []listedPlan
}

// listedPlan is a plan's line in a roadmap.
type listedPlan struct {
	id, title string
	mark      mark
	from      archived
}

// parseRoadmap lists the mentions of phases in the order of the text.
func parseRoadmap(text string) []*entry {
	var (
		entries []*entry
		section *entry
		body    []string
		level   int
		folded  bool
		latest  = map[string]*entry{}
	)
	add := func(e *entry) *entry {
		e.isFolded, latest[keyOf(e.ID)] = folded, e
		entries = append(entries, e)
		return e
	}
	endSection := func() {
		if section != nil {
			section.readBody(body)
		}
		section, body = nil, nil
	}
	for read := range peers.EachLine(text) {
		line, trimmed, depth := read.Text, strings.TrimSpace(read.Text), read.Level
		switch {
		case read.Code:
		case strings.HasPrefix(trimmed, "<details"), strings.HasPrefix(trimmed, "</details"):
			endSection()
			folded = !strings.Contains(trimmed, "</details")
		case depth > 0:
			if m := phaseHeading.FindStringSubmatch(trimmed); m != nil {
				endSection()
				section, level = add(sectionOf(m[2], m[3], m[4])), depth
				continue
			} else if depth <= level {
				endSection()
			}
		case strings.HasPrefix(trimmed, "|"):
			if m := progressRow.FindStringSubmatch(trimmed); m != nil {
				add(&entry{Epic: peers.Epic{ID: m[1], Title: titleOf(m[2])}, mark: ticked, isRow: true})
			}
		default:
			if m := phaseLine.FindStringSubmatch(line); m != nil {
				add(checklistEntry(m[1], m[2], m[3]))
			} else if m := planLine.FindStringSubmatch(line); m != nil && latest[keyOf(m[3])] != nil {
				owner := latest[keyOf(m[3])]
				owner.plans = append(owner.plans, listedPlan{id: m[2], title: strings.TrimLeft(m[4], " -—–:"), mark: markOf(m[1])})
			}
		}
		if section != nil {
			body = append(body, line)
		}
	}
	endSection()
	return entries
}

func sectionOf(before, id, rest string) *entry {
	e := &entry{Epic: peers.Epic{ID: id, Title: titleOf(rest)}, isSection: true}
	if _, after, _ := strings.Cut(rest, e.Title); doneMark.MatchString(before) || doneMark.MatchString(after) {
		e.mark = ticked
	}
	return e
}

// checklistEntry reads "Title** - what it is for".
func checklistEntry(box, id, rest string) *entry {
	e := &entry{Epic: peers.Epic{ID: id, Title: titleOf(rest)}, mark: markOf(box)}
	_, after, _ := strings.Cut(rest, e.Title)
	if !strings.HasPrefix(after, "**") {
		for _, dash := range []string{" - ", " — ", " – "} {
			if title, purpose, found := strings.Cut(e.Title, dash); found {
				e.Title, after = title, purpose
			}
		}
	}
	if after = strings.Trim(after, " *-—–:"); !strings.HasPrefix(after, "(") && !doneMark.MatchString(after) {
		e.Context = after
	}
	return e
}

func titleOf(text string) string {
	text = strings.TrimLeft(text, " \t*-")
	if end := titleEnd.FindStringIndex(text); end != nil {
		text = text[:end[0]]
	}
	return strings.TrimSpace(text)
}
