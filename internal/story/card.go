package story

import (
	"cmp"
	"slices"
	"strings"
)

// Card is what the backlog says of a story.
type Card struct {
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Points      int      `json:"points,omitempty"`
	Type        string   `json:"type,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	// Priority runs from P0, the most urgent, to P3.
	Priority   string   `json:"priority,omitempty"`
	Acceptance []string `json:"acceptance,omitempty"`
	// DependsOn lists the stories that must be done first.
	DependsOn []string `json:"depends_on,omitempty"`
	// Key is the story's name in an outside tracker.
	Key  string `json:"key,omitempty"`
	Epic string `json:"epic,omitempty"`
	// Workflow is empty where start is to choose.
	Workflow string   `json:"workflow,omitempty"`
	Scope    []string `json:"scope,omitempty"`
}

// Field names a part of a card. An edit lists the ones that it sets, so that
// two clones' edits of different parts both hold.
type Field string

// The parts of a card.
const (
	TitleField       Field = "title"
	DescriptionField Field = "description"
	PointsField      Field = "points"
	TypeField        Field = "type"
	TagsField        Field = "tags"
	PriorityField    Field = "priority"
	AcceptanceField  Field = "acceptance"
	DependsOnField   Field = "depends_on"
	KeyField         Field = "key"
	EpicField        Field = "epic"
	WorkflowField    Field = "workflow"
	ScopeField       Field = "scope"
)

// SettledByStart reports whether a field can no longer change once the story has begun.
func (f Field) SettledByStart() bool { return f == EpicField || f == WorkflowField || f == ScopeField }

// With returns the card with some fields taken from another.
func (c Card) With(from Card, fields []Field) Card {
	for _, field := range fields {
		switch field {
		case TitleField:
			c.Title = from.Title
		case DescriptionField:
			c.Description = from.Description
		case PointsField:
			c.Points = from.Points
		case TypeField:
			c.Type = from.Type
		case TagsField:
			c.Tags = from.Tags
		case PriorityField:
			c.Priority = from.Priority
		case AcceptanceField:
			c.Acceptance = from.Acceptance
		case DependsOnField:
			c.DependsOn = from.DependsOn
		case KeyField:
			c.Key = from.Key
		case EpicField:
			c.Epic = from.Epic
		case WorkflowField:
			c.Workflow = from.Workflow
		case ScopeField:
			c.Scope = from.Scope
		}
	}
	return c
}

// ParsePriority reads P0 to P3, as a number or a word. It gives "" for anything else.
func ParsePriority(written string) string {
	switch strings.TrimPrefix(strings.ToLower(strings.TrimSpace(written)), "p") {
	case "0", "critical", "urgent", "highest":
		return "P0"
	case "1", "high":
		return "P1"
	case "2", "medium", "normal":
		return "P2"
	case "3", "low", "lowest":
		return "P3"
	}
	return ""
}

func (c Card) valid() bool {
	return (c.Epic == "" || CheckID(c.Epic) == nil) && !slices.ContainsFunc(c.DependsOn, func(id string) bool { return CheckID(id) != nil })
}

// setCard keeps the facts that a card shares with a start in step.
func (s *State) setCard(card Card) {
	s.Card = card
	s.Title, s.Points, s.Type, s.Tags = card.Title, card.Points, card.Type, card.Tags
	if !s.HasBegun() {
		s.Epic, s.Scope = card.Epic, slices.Concat(card.Scope, s.Plan.files())
	}
}

func (s *State) edit(event Event) {
	fields := event.Fields
	if s.HasBegun() {
		// Another clone may have edited the story while this one started it.
		fields = slices.DeleteFunc(slices.Clone(fields), Field.SettledByStart)
	}
	edited := *event.Card
	if was := event.Was; was != nil {
		edited.Acceptance = mergeList(was.Acceptance, edited.Acceptance, s.Card.Acceptance)
		edited.DependsOn = mergeList(was.DependsOn, edited.DependsOn, s.Card.DependsOn)
		edited.Tags = mergeList(was.Tags, edited.Tags, s.Card.Tags)
		edited.Scope = mergeList(was.Scope, edited.Scope, s.Card.Scope)
	}
	s.setCard(s.Card.With(edited, fields))
}

// mergeList keeps what another clone added to a list, or took from it, since the editor saw it.
func mergeList(was, edited, now []string) []string {
	if slices.Equal(was, now) {
		return edited
	}
	kept := Without(edited, Without(was, now))
	return append(kept, Without(Without(now, was), kept)...)
}

// Without gives the items of a list that another lacks, in their order.
func Without(list, other []string) []string {
	inOther := make(map[string]bool, len(other))
	for _, item := range other {
		inOther[item] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return inOther[item] })
}

// Edit makes the event set some fields of the story's card.
func (s State) Edit(event Event, card Card, fields []Field) Event {
	event.Card, event.Was, event.Fields = new(Card{}.With(card, fields)), new(Card{}.With(s.Card, fields)), fields
	return event
}

func (s *State) begin(event Event) {
	s.Start, s.Began = *event.Start, &event
	if event.Card != nil {
		s.Card.Description = cmp.Or(event.Card.Description, s.Card.Description)
		s.Card.Acceptance = slices.Concat(s.Card.Acceptance, Without(event.Card.Acceptance, s.Card.Acceptance))
	}
	s.Card.Title, s.Card.Points, s.Card.Type, s.Card.Tags, s.Card.Epic = s.Title, s.Points, s.Type, s.Tags, s.Epic
}
