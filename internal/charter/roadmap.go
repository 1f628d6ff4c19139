package charter

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
)

// Kind is what a heading of a roadmap opens.
type Kind string

// A milestone holds epics, and an epic stories.
const (
	Milestone Kind = "milestone"
	Epic      Kind = "epic"
	Story     Kind = "story"
)

// Item is a milestone, an epic or a story.
type Item struct {
	Kind      Kind
	ID, Title string
	Line      int
	// Parent is a story's epic or an epic's milestone, and may be nil.
	Parent *Item
	// Text is what is written under the heading, besides the fields.
	Text, Goal string
	Points     int
	// Criteria are an epic's success or a story's acceptance.
	Criteria     []string
	Requirements []Requirement
	DependsOn    []*Item

	level        int
	needs, meets []mention
}

func (i *Item) String() string { return string(i.Kind) + " " + i.ID }

// mention is an id, and the line that gives it.
type mention struct {
	id   string
	line int
}

// Roadmap has its items in the order of the text.
type Roadmap struct {
	Path  string
	Items []*Item
}

var (
	itemHeading = lazy.Regexp(`(?i)^(milestone|epic|story)\s+(\S+?)(?:\s*[:：]|\s+[-–—]|\.\s|$)\s*(.*)`)
	// nearHeading is one that was surely meant to open an item.
	nearHeading = lazy.Regexp(`(?i)^\PL*(milestone|epic|story)(?:\s*[:：]|\s*\S*\d|$)`)
	fieldLine   = lazy.Regexp(`(?i)^\s*(?:[-*+]\s+)?[*_]*(goal|requirements|depends[ _-]on|dependencies|points|success|acceptance)(?: criteria)?[*_]*\s*[:：](?:\*\*|__)?\s*(.*)`)
	aside       = lazy.Regexp(`\([^()]*\)`)
)

// ReadRoadmap reads a roadmap, and holds it against the brief.
func ReadRoadmap(document Document, brief Brief) (Roadmap, []Fault) {
	p, roadmap := open(document), Roadmap{Path: document.Path}
	var within []*Item
	var body []peers.Line
	var current *Item
	finish := func() {
		if current != nil {
			p.readBody(current, body)
		}
		current, body = nil, nil
	}
	for _, line := range p.lines {
		item := p.itemAt(line)
		if item == nil && (line.Level == 0 || current != nil && line.Level > current.level) {
			body = append(body, line)
			continue
		}
		finish()
		within = slices.DeleteFunc(within, func(outer *Item) bool { return endsAt(outer, item, line) })
		if current = item; item != nil {
			if last := len(within) - 1; last >= 0 && depth(within[last].Kind) == depth(item.Kind)-1 {
				item.Parent = within[last]
			}
			within, roadmap.Items = append(within, item), append(roadmap.Items, item)
		}
	}
	finish()
	// What a form still lacks would only repeat these.
	if len(p.faults) > 0 {
		return roadmap, p.found()
	}
	uncovered := p.check(roadmap, brief)
	return roadmap, append(p.found(), uncovered...)
}

func depth(kind Kind) int { return slices.Index([]Kind{Milestone, Epic, Story}, kind) }

// endsAt reports whether a heading closes an item. next is what the heading opens, or nil.
func endsAt(outer, next *Item, heading peers.Line) bool {
	if next == nil {
		return heading.Level <= outer.level
	}
	return depth(next.Kind) <= depth(outer.Kind) || heading.Level < outer.level
}

func (p *page) itemAt(line peers.Line) *Item {
	// Markdown wants a space after the marks, and without this an item would be lost unseen.
	if bare := strings.TrimSpace(line.Text); line.Level == 0 {
		if !line.Code && strings.HasPrefix(bare, "#") && nearHeading.MatchString(bare) {
			p.fault(line.Number, "a heading needs a space after its # marks")
		}
		return nil
	}
	title := titleOf(line)
	parts := itemHeading.FindStringSubmatch(strings.TrimLeftFunc(title, func(r rune) bool { return !unicode.IsLetter(r) }))
	if parts != nil {
		return &Item{Kind: Kind(strings.ToLower(parts[1])), ID: plain(parts[2]), Title: parts[3], Line: line.Number, level: line.Level}
	}
	if near := nearHeading.FindStringSubmatch(title); near != nil {
		p.fault(line.Number, "write this heading as \"%s ID: TITLE\"", near[1])
	}
	return nil
}

// readBody takes an item's fields. A value goes on until a blank line, or as long as its list does.
func (p *page) readBody(item *Item, lines []peers.Line) {
	var text []peers.Line
	for at := 0; at < len(lines); at++ {
		name, first := fieldOf(lines[at])
		if name == "" {
			if lines[at].Code || !underline.MatchString(lines[at].Text) {
				text = append(text, lines[at])
			}
			continue
		}
		number, values, inList := lines[at].Number, []string{}, false
		if first != "" {
			values = append(values, first)
		}
		for afterBlank := false; at+1 < len(lines); at++ {
			next := lines[at+1]
			other, _ := fieldOf(next)
			listed, indented := listItem.FindStringSubmatch(next.Text), strings.TrimLeft(next.Text, " \t") != next.Text
			if isBlank(next) {
				afterBlank = true
				continue
			}
			continues := len(values) == 0 || !afterBlank && (name == "goal" || inList || indented) || inList && indented
			if other != "" || next.Level > 0 || next.Code || !continues && (listed == nil || !inList && (afterBlank || first != "")) {
				break
			}
			switch {
			case listed != nil:
				values, inList = append(values, strings.TrimSpace(listed[1])), true
			case len(values) == 0:
				values = append(values, strings.TrimSpace(next.Text))
			default:
				values[len(values)-1] += " " + strings.TrimSpace(next.Text)
			}
			afterBlank = false
		}
		p.setField(item, name, values, number)
	}
	item.Text = peers.Join(text)
}

// fieldOf reads "Name: value", or a heading that is a field's name.
func fieldOf(line peers.Line) (name, value string) {
	text := line.Text
	if line.Level > 0 {
		text = strings.TrimSuffix(titleOf(line), ":") + ":"
	}
	parts := fieldLine.FindStringSubmatch(text)
	if parts == nil || line.Code {
		return "", ""
	}
	return strings.ToLower(parts[1]), strings.TrimSpace(parts[2])
}

func (p *page) setField(item *Item, name string, values []string, line int) {
	joined := strings.Join(values, " ")
	switch {
	case item.Kind == Milestone && name == "goal":
	case item.Kind == Milestone, item.Kind == Epic && name == "points", item.Kind == Story && (name == "goal" || name == "requirements"):
		p.fault(line, "%s cannot have %q", item, name)
	case name == "goal":
		item.Goal = joined
	case name == "success" || name == "acceptance":
		item.Criteria = append(item.Criteria, values...)
	case name == "requirements":
		item.meets = append(item.meets, mentions(values, line)...)
	case name == "points":
		var err error
		if item.Points, err = strconv.Atoi(plain(joined)); err != nil || item.Points < 0 {
			p.fault(line, "points are a whole number, not %.40q", joined)
		}
	default:
		item.needs = append(item.needs, mentions(values, line)...)
	}
}

// mentions reads "Epic 1 (why), 2 and 3". Any other word is taken for an id, so that none is passed over.
func mentions(values []string, line int) (found []mention) {
	filler := strings.Fields("none nothing n/a - – — and & epic epics story stories")
	for word := range strings.FieldsFuncSeq(aside.ReplaceAllString(strings.Join(values, " "), " "), func(r rune) bool { return strings.ContainsRune(",; \t", r) }) {
		if word = plain(strings.TrimRight(word, ".")); word != "" && !slices.Contains(filler, strings.ToLower(word)) {
			found = append(found, mention{word, line})
		}
	}
	return found
}
