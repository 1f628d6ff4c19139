package redact

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// CodeRefused is the code of a rewrite that is no true redaction.
const CodeRefused = "REWRITE_REFUSED"

// Rule says whether one chain of a story is a true redaction of another. It only reads.
type Rule struct {
	Store gitstate.Store
	Story string
	// Signed reports whether a key in review.signers signed a commit. It is nil where no signature is needed.
	Signed func(gitstate.OID) (bool, error)
}

func (r Rule) refuse(format string, args ...any) error {
	return refusal.New(CodeRefused, "the ledger of story %s is rewritten, and by no true redaction: %s", r.Story, fmt.Sprintf(format, args...)).
		WithFix("git pf sync with the latest git pf; if the remote's ledger is the false one, set it back there")
}

// check is the rule. The chain after holds each event of the chain before, once, with its id, parents and author,
// and byte for byte but for free texts that a new record says are blanked. A signed approval is still signed, and
// the events add up to the same. What else it holds comes after those, as in any ledger that has grown.
func (r Rule) check(before, after chain, tip gitstate.OID) error {
	if after.repeats() {
		return r.refuse("it brings back text that was redacted")
	}
	named := map[gitstate.OID]bool{}
	for _, record := range newRecords(before, after) {
		for _, id := range record.names() {
			named[id] = true
		}
	}
	for _, id := range before.ids {
		if !after.has(id) {
			return r.refuse("event %s is dropped", id.Short())
		}
		for _, old := range before.versions[id] {
			if err := r.checkEvent(old, after.first(id), named[id]); err != nil {
				return err
			}
		}
	}
	was, err := story.LoadAt(r.Store, r.Story, tip)
	if err != nil {
		return nil //nolint:nilerr // What cannot be folded decides nothing, and its events were compared.
	}
	is, err := story.LoadAt(r.Store, r.Story, after.first(before.stored[tip].id).ID)
	if err != nil || !reflect.DeepEqual(outlineOf(was), outlineOf(is)) {
		return r.refuse("its events add up to something else")
	}
	return nil
}

// newRecords lists the redactions that had not been carried out in the chain before.
func newRecords(before, after chain) (records []*version) {
	for _, id := range after.ids {
		if v := after.first(id); v.names() != nil && (!before.has(id) || before.repeats()) {
			records = append(records, v)
		}
	}
	return records
}

func (r Rule) checkEvent(old, now *version, onRecord bool) error {
	if old.ID == now.ID {
		return nil
	}
	if err := r.requireAlike(old, now, now.blanks()); err != nil {
		return err
	}
	if !onRecord && !bytes.Equal(old.Payload, now.Payload) {
		return r.refuse("no record says that event %s is redacted", old.id.Short())
	}
	if needed, err := r.isSignedApproval(old); !needed || err != nil {
		return err
	}
	if signed, err := r.Signed(now.ID); signed || err != nil {
		return err
	}
	return r.refuse("approval %s is no longer signed by a key in review.signers", old.id.Short())
}

// requireAlike wants two versions of an event to be the same, once both have some blanks.
func (r Rule) requireAlike(one, other *version, b blanks) error {
	payload, message := one.with(b)
	otherPayload, otherMessage := other.with(b)
	switch id := one.id.Short(); {
	case one.Author != other.Author:
		return r.refuse("event %s has another author", id)
	case !slices.Equal(one.follows, other.follows):
		return r.refuse("event %s has another place", id)
	case !bytes.Equal(payload, otherPayload) || message != otherMessage:
		return r.refuse("event %s is changed by more than blanks", id)
	}
	return nil
}

func (r Rule) isSignedApproval(v *version) (bool, error) {
	if r.Signed == nil || !v.approves() {
		return false, nil
	}
	return r.Signed(v.ID)
}

// outline is the part of a story's state that the fold works out by comparing texts.
type outline struct {
	summary  story.Summary
	criteria int
	answers  []string
}

func outlineOf(state story.State) outline {
	o := outline{summary: state.Summary(), criteria: len(state.Card.Acceptance)}
	o.summary.Title = ""
	for _, checkpoint := range state.Checkpoints {
		answer := string(checkpoint.Status)
		if slices.Contains(checkpoint.OptionIDs(), checkpoint.Answer) {
			answer += " " + checkpoint.Answer
		}
		o.answers = append(o.answers, answer)
	}
	return o
}

// Check holds the chain at after to the rule, as a redaction of that at before.
func (r Rule) Check(before, after gitstate.OID) error {
	a, err := read(r.Store, before)
	if err != nil {
		return err
	}
	b, err := read(r.Store, after)
	if err != nil {
		return err
	}
	return r.check(a, b, before)
}

// Admit judges a push that moves a story's ledger from old, which may be empty. It reports whether that is a redaction.
// Of any other push it asks only that it brings no text back.
func (r Rule) Admit(old, pushed gitstate.OID) (redacts bool, err error) {
	after, err := read(r.Store, pushed)
	if err != nil {
		return false, nil //nolint:nilerr // Damage is no redaction, and is for doctor.
	}
	if after.repeats() {
		return false, r.refuse("it brings back text that was redacted")
	}
	if old == "" {
		return false, r.requireNoReplacedCommit(after)
	}
	if after.stored[old] != nil {
		return false, nil
	}
	before, err := read(r.Store, old)
	if err != nil || len(newRecords(before, after)) == 0 {
		return false, nil //nolint:nilerr // As above.
	}
	return true, r.check(before, after, old)
}

// requireNoReplacedCommit keeps a redacted story's old chain from coming back under another name.
func (r Rule) requireNoReplacedCommit(pushed chain) error {
	asked := map[string]bool{r.Story: true, "": true}
	for _, id := range pushed.ids {
		name := pushed.first(id).event.Story
		if asked[name] {
			continue
		}
		asked[name] = true
		other, _ := story.Load(r.Store, name)
		for _, event := range other.Events {
			if v := pushed.stored[event.ID]; v != nil && event.RewrittenAs != "" {
				return r.refuse("it brings back text that was redacted in story %s", name)
			}
		}
	}
	return nil
}

// Audit holds a ledger to the rule, against each chain that it replaced and that the store still has.
func (r Rule) Audit(tip gitstate.OID) error {
	entries, err := gitstate.History(r.Store, tip)
	if err != nil || !anyRewritten(entries) {
		return err
	}
	after := chainOf(entries)
	if len(newRecords(chain{}, after)) == 0 {
		return r.refuse("no redaction is on record")
	}
	compared := map[gitstate.OID]bool{}
	for _, id := range slices.Backward(after.ids) {
		if compared[id] || !after.first(id).isRewritten() {
			continue
		}
		before, err := read(r.Store, id)
		if err != nil {
			continue
		}
		if err := r.check(before, after, id); err != nil {
			return err
		}
		for stored := range before.stored {
			compared[stored] = true
		}
	}
	return nil
}
