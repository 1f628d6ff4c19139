package charter

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

// Requirement is one thing that the brief asks for.
type Requirement struct {
	ID, Text string
	line     int
}

// Brief says what is to be built.
type Brief struct {
	Path         string
	Requirements []Requirement
}

var requirementItem = lazy.Regexp("^[*_`]*(\\pL[\\pL\\d.-]*\\d)[*_`]*(?:[:.)]|\\s+[-–—])[*_\\s]*(\\S.*)")

// ReadBrief reads a project's brief.
func ReadBrief(document Document) (Brief, []Fault) {
	p, brief := open(document), Brief{Path: document.Path}
	for _, name := range []string{"Problem", "Users", "Out of scope"} {
		p.section(name)
	}
	lines, margin := p.section("Requirements"), -1
	for _, line := range lines {
		item, indent := listItem.FindStringSubmatch(line.Text), len(line.Text)-len(strings.TrimLeft(line.Text, " \t"))
		if line.Code || isBlank(line) {
			continue
		}
		// What is indented under an item goes on with it.
		if last := len(brief.Requirements) - 1; last >= 0 && indent > margin && (item == nil || !requirementItem.MatchString(item[1])) {
			brief.Requirements[last].Text += " " + strings.TrimSpace(line.Text)
			continue
		} else if item == nil {
			continue
		}
		margin = indent
		parts := requirementItem.FindStringSubmatch(item[1])
		if parts == nil {
			p.fault(line.Number, "this requirement has no id, as in \"- R1: text\"")
		} else if earlier, taken := brief.requirement(parts[1]); taken {
			p.fault(line.Number, "requirement %s is on line %d already", parts[1], earlier.line)
		} else {
			brief.Requirements = append(brief.Requirements, Requirement{parts[1], strings.TrimSpace(parts[2]), line.Number})
		}
	}
	if lines != nil && margin < 0 {
		p.fault(lines[0].Number, "no requirement is listed, as in \"- R1: text\"")
	}
	return brief, p.found()
}

func (b Brief) requirement(id string) (Requirement, bool) {
	at := slices.IndexFunc(b.Requirements, func(r Requirement) bool { return strings.EqualFold(r.ID, id) })
	if at < 0 {
		return Requirement{}, false
	}
	return b.Requirements[at], true
}

// CheckResearch finds the faults of a project's research.
func CheckResearch(document Document) []Fault {
	p := open(document)
	for _, name := range []string{"Recommendation", "Risks", "Sources"} {
		p.section(name)
	}
	return p.found()
}
