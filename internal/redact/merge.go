package redact

import (
	"cmp"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// Merge returns a tip with the events and the redactions of two ledgers of a story, or ""
// if neither was redacted or they are unrelated. It keeps the commits of theirs where it can.
func (w Rewriter) Merge(ours, theirs gitstate.OID) (gitstate.OID, error) {
	here, errHere := gitstate.History(w.Store, ours)
	there, errThere := gitstate.History(w.Store, theirs)
	if cmp.Or(errHere, errThere) != nil || !anyRewritten(here) && !anyRewritten(there) {
		return "", nil //nolint:nilerr // Damage is dealt with as in any other ledger.
	}
	a, b := chainOf(here), chainOf(there)
	if !slices.ContainsFunc(a.ids, b.has) {
		return "", nil
	}
	d := draftOf(chainOf(there, here))
	// Nothing is written, let alone signed, for two sides that tell an event differently.
	for _, id := range d.ids {
		for _, other := range d.versions[id][1:] {
			if err := w.requireAlike(d.first(id), other, *d.blanks[id]); err != nil {
				return "", err
			}
		}
	}
	source := d.blankLateQuotes()
	stored, err := w.write(d)
	if err != nil {
		return "", err
	}
	ourLast, theirLast := a.stored[ours].id, b.stored[theirs].id
	tip := stored[theirLast]
	if !b.has(ourLast) && a.has(theirLast) {
		tip = stored[ourLast]
	} else if !b.has(ourLast) {
		if tip, err = w.Store.Write(gitstate.JoinEntry(stored[ourLast], tip)); err != nil {
			return "", err
		}
	}
	if source != "" {
		state, err := story.LoadAt(w.Store, w.Story, tip)
		if err != nil {
			return "", err
		}
		record := w.NewEvent(state, story.Redacted, "Events that were written meanwhile had copied the text.")
		record.Redaction = d.record(source)
		if state, err = story.Write(w.Store, state, record); err != nil {
			return "", err
		}
		tip = state.Tip
	}
	merged, err := read(w.Store, tip)
	if err != nil {
		return "", err
	}
	if err := cmp.Or(w.check(a, merged, ours), w.check(b, merged, theirs)); err != nil {
		return "", err
	}
	return tip, nil
}

// blankLateQuotes blanks the copies that the redacting clone had not seen, and returns an event that they copied, if any did.
// What was taken out shows where two versions of an event differ, so no record needs a digest of it.
func (d draft) blankLateQuotes() (source gitstate.OID) {
	removed := map[gitstate.OID][]string{}
	for id, versions := range d.versions {
		for _, v := range versions {
			for i, t := range v.texts {
				if d.blanks[id].texts[i] && t.value != story.Blank {
					removed[id] = append(removed[id], t.value)
				}
			}
		}
	}
	for _, id := range d.ids {
		if marked := len(d.marked); len(removed[id]) > 0 {
			unaware := d.unaware(id)
			if d.blankQuotes(removed[id], func(other gitstate.OID) bool { return unaware[other] }); len(d.marked) > marked {
				source = cmp.Or(source, id)
			}
		}
	}
	return source
}
