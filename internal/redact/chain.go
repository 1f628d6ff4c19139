package redact

import (
	"encoding/json"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/story"
)

// version is a ledger commit. A redaction gives an event a new one, under the same id.
type version struct {
	gitstate.Entry
	id gitstate.OID
	// follows has the ids of the parents' events, and message lacks the trailer that gives id.
	follows        []gitstate.OID
	message, title string
	texts          []text
	event          story.Event
}

func (v *version) isRewritten() bool { return v.id != v.ID }

// approves is so of an emergency landing too, whose signature stands for an approval's.
func (v *version) approves() bool {
	return v.event.Verdict == story.Approved || v.event.Landing != nil && v.event.Landing.Emergency
}

// names lists the events that this one records as redacted.
func (v *version) names() []gitstate.OID {
	if v.event.Kind != story.Redacted || v.event.Redaction == nil {
		return nil
	}
	return append([]gitstate.OID{v.event.Redaction.Event}, v.event.Redaction.Copies...)
}

// chain is the commits of one or more ledgers of a story.
type chain struct {
	// ids has parents first.
	ids      []gitstate.OID
	versions map[gitstate.OID][]*version
	stored   map[gitstate.OID]*version
}

func chainOf(entries ...[]gitstate.Entry) chain {
	c := chain{versions: map[gitstate.OID][]*version{}, stored: map[gitstate.OID]*version{}}
	for _, entry := range slices.Concat(entries...) {
		if c.stored[entry.ID] != nil {
			continue
		}
		v := &version{Entry: entry, texts: textsOf(entry.Payload)}
		v.id, v.message = story.Identify(entry)
		v.title = commits.ParseTrailers(v.message).Get(strings.Trim(titleTrailer, "\n: "))
		_ = json.Unmarshal(entry.Payload, &v.event) // The fold reports an event that cannot be read.
		for _, parent := range entry.Parents {
			v.follows = append(v.follows, c.stored[parent].id)
		}
		if !c.has(v.id) {
			c.ids = append(c.ids, v.id)
		}
		c.versions[v.id], c.stored[v.ID] = append(c.versions[v.id], v), v
	}
	return c
}

func read(store gitstate.Store, tip gitstate.OID) (chain, error) {
	entries, err := gitstate.History(store, tip)
	if err != nil {
		return chain{}, err
	}
	return chainOf(entries), nil
}

func (c chain) has(id gitstate.OID) bool { return len(c.versions[id]) > 0 }

func (c chain) first(id gitstate.OID) *version { return c.versions[id][0] }

// repeats reports whether the chain holds an event both as it was and as it was redacted.
func (c chain) repeats() bool { return len(c.stored) > len(c.ids) }

// unaware returns the events that do not follow every redaction of one.
func (c chain) unaware(redacted gitstate.OID) map[gitstate.OID]bool {
	unaware := map[gitstate.OID]bool{}
	for _, record := range c.ids {
		if !slices.Contains(c.first(record).names(), redacted) {
			continue
		}
		follows := map[gitstate.OID]bool{}
		for _, id := range c.ids {
			follows[id] = id == record || slices.ContainsFunc(c.first(id).follows, func(parent gitstate.OID) bool { return follows[parent] })
			unaware[id] = unaware[id] || !follows[id]
		}
	}
	return unaware
}

// choices lists the answers that pick an option, and so are no free text.
func (c chain) choices() []string {
	choices := []string{story.Go, story.OnRevise}
	for _, id := range c.ids {
		for _, checkpoint := range c.first(id).event.Checkpoints {
			choices = append(choices, checkpoint.OptionIDs()...)
		}
	}
	return choices
}

func isChoice(t text, choices []string) bool {
	return t.path == "outcomes.answer" && slices.Contains(choices, t.value)
}

func anyRewritten(entries []gitstate.Entry) bool {
	return slices.ContainsFunc(entries, func(entry gitstate.Entry) bool {
		id, _ := story.Identify(entry)
		return id != entry.ID
	})
}

// Related reports whether two ledgers have an event in common, whatever was redacted in them.
func Related(store gitstate.Store, one, other gitstate.OID) bool {
	a, _ := read(store, one)
	b, _ := read(store, other)
	return slices.ContainsFunc(a.ids, b.has)
}
