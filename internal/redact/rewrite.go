package redact

import (
	"bytes"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// Rewriter writes redacted chains. It moves no ref.
type Rewriter struct {
	Rule
	// Replace stores an entry in the place of the one with its ID.
	Replace func(gitstate.Entry, gitstate.Signing) (gitstate.OID, error)
	// NewEvent begins the record of a redaction.
	NewEvent func(story.State, story.Kind, string) story.Event
}

// draft is a chain with the blanks that it is to have.
type draft struct {
	chain
	blanks  map[gitstate.OID]*blanks
	choices []string
	// marked holds the events that get a blank which none of their versions has.
	marked map[gitstate.OID]bool
}

// draftOf begins with every blank that some version has.
func draftOf(c chain) draft {
	d := draft{chain: c, blanks: map[gitstate.OID]*blanks{}, choices: c.choices(), marked: map[gitstate.OID]bool{}}
	for id, versions := range c.versions {
		all := versions[0].blanks()
		for _, v := range versions[1:] {
			its := v.blanks()
			all.title = all.title || its.title
			for i := range min(len(all.texts), len(its.texts)) {
				all.texts[i] = all.texts[i] || its.texts[i]
			}
		}
		d.blanks[id] = &all
	}
	return d
}

// blankQuotes blanks each text that quotes a removed one, in some events.
func (d draft) blankQuotes(removed []string, in func(gitstate.OID) bool) {
	for _, id := range d.ids {
		if !in(id) {
			continue
		}
		v, b := d.first(id), d.blanks[id]
		for i, t := range v.texts {
			if !b.texts[i] && !isChoice(t, d.choices) && (slices.Contains(removed, t.value) || quotes(t.value, removed)) {
				b.texts[i], d.marked[id] = true, true
			}
		}
	}
}

// blankTitles blanks a title in the trailers once every event that gave it has lost it.
func (d draft) blankTitles() {
	kept := map[string]bool{}
	for id, versions := range d.versions {
		for _, v := range versions {
			for i, t := range v.texts {
				if t.path == "start.title" || t.path == "card.title" {
					kept[t.value] = kept[t.value] || !d.blanks[id].texts[i]
				}
			}
		}
	}
	for id, b := range d.blanks {
		stays, given := kept[d.first(id).title]
		b.title = b.title || given && !stays
	}
}

// record names an event, and all others that are marked.
func (d draft) record(event gitstate.OID) *story.Redaction {
	return &story.Redaction{Event: event, Copies: slices.DeleteFunc(slices.Clone(d.ids), func(id gitstate.OID) bool { return !d.marked[id] || id == event })}
}

// write stores a draft, and maps each event to its commit. Of the commits that are as wanted already, the first is kept.
func (w Rewriter) write(d draft) (map[gitstate.OID]gitstate.OID, error) {
	d.blankTitles()
	stored := map[gitstate.OID]gitstate.OID{}
	for _, id := range d.ids {
		v := d.first(id)
		payload, message := v.with(*d.blanks[id])
		var parents []gitstate.OID
		for _, parent := range v.follows {
			parents = append(parents, stored[parent])
		}
		if at := slices.IndexFunc(d.versions[id], func(v *version) bool {
			return bytes.Equal(v.Payload, payload) && v.message == message && slices.Equal(v.Parents, parents)
		}); at >= 0 {
			stored[id] = d.versions[id][at].ID
			continue
		}
		// An approval is signed only if a signer had signed it, or redacting would mint one.
		signing := gitstate.SignIfSet
		if signed, err := w.isSignedApproval(v); err != nil {
			return nil, err
		} else if signed {
			signing = gitstate.SignAlways
		} else if v.approves() {
			signing = gitstate.SignNever
		}
		if !strings.Contains(message, "\n\n") {
			message += "\n"
		}
		message += "\n" + story.FirstIDKey + ": " + string(id) + "\n"
		var err error
		if stored[id], err = w.Replace(gitstate.Entry{ID: v.ID, Parents: parents, Payload: payload, Message: message}, signing); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

// wordsOf lists the texts that redacting an event takes out.
func (c chain) wordsOf(event gitstate.OID) (removed []string) {
	choices := c.choices()
	for _, t := range c.first(event).texts {
		if t.value != story.Blank && !isChoice(t, choices) {
			removed = append(removed, t.value)
		}
	}
	return removed
}

// blank writes a ledger again without some texts of an event. It returns the story, and the
// record that the caller must add to it, which has no kind if the ledger held none of them.
func (w Rewriter) blank(tip, event gitstate.OID, removed []string, reason string) (state story.State, record story.Event, err error) {
	c, err := read(w.Store, tip)
	if err != nil {
		return state, record, err
	}
	d := draftOf(c)
	if d.blankQuotes(removed, c.has); len(d.marked) == 0 {
		return state, record, nil
	}
	stored, err := w.write(d)
	if err != nil {
		return state, record, err
	}
	if state, err = story.LoadAt(w.Store, w.Story, stored[c.stored[tip].id]); err != nil {
		return state, record, err
	}
	record = w.NewEvent(state, story.Redacted, reason)
	record.Redaction = d.record(event)
	return state, record, nil
}
