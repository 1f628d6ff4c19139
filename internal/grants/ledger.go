package grants

import (
	"errors"
	"fmt"
	"slices"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

const sealKey = "Pf-Seal"

// Ledger is this clone's, as it was when opened. Who changes it holds the lock from before Open.
type Ledger struct {
	// Origin goes into the events that are written, and its time is taken for now.
	Origin Origin
	// Written are the events that were added since Open.
	Written []Event

	store gitstate.Store
	clone Clone
	tip   gitstate.OID
	last  Event
}

// Open reads one entry, unless somebody else has written to the ledger.
func Open(store gitstate.Store, clone Clone, origin Origin) (*Ledger, error) {
	l := &Ledger{Origin: origin, store: store, clone: clone}
	if clone.ID == "" {
		return l, nil
	}
	tip, err := store.Tip(clone.Ref())
	if errors.Is(err, gitstate.ErrNotFound) {
		return l, nil
	} else if err != nil {
		return nil, err
	}
	l.tip = tip.ID
	if entry, err := store.Read(tip.ID); err == nil {
		if l.last, err = definition.Decode(clone.ID, entry); refusal.From(err) != nil {
			return nil, err
		} else if err == nil && l.isSealed(entry) {
			return l, nil
		}
	}
	// A plain git fetch can bring in what others appended on a remote.
	own, err := l.Events()
	if err == nil {
		l.last, err = definition.Fold(clone.ID, l.tip, own)
	}
	return l, err
}

// seal covers the parents, so that an old state cannot be appended again.
func (l *Ledger) seal(entry gitstate.Entry) string {
	return l.clone.digest("seal", fmt.Sprint(entry.Parents), string(entry.Payload))
}

func (l *Ledger) isSealed(entry gitstate.Entry) bool {
	return slices.Contains(commits.ParseTrailers(entry.Message), commits.Trailer{Key: sealKey, Value: l.seal(entry)})
}

// Events reads all that this clone wrote, oldest first.
func (l *Ledger) Events() ([]Event, error) {
	if l.tip == "" {
		return nil, nil
	}
	entries, err := ledger.History(l.store, "this clone's grants", l.tip)
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, entry := range entries {
		if !l.isSealed(entry) {
			continue
		}
		event, err := definition.Decode(l.clone.ID, entry)
		if err != nil {
			return nil, err
		}
		events = append(events, event)
	}
	return events, nil
}

// Live lists the pending requests and the grants in force, oldest first.
func (l *Ledger) Live() []Grant { return append([]Grant{}, l.last.State.Live...) }

// claimedBy is Live for another clone's ledger: what its tip says, which nothing here can prove.
func claimedBy(store gitstate.Store, id string, tip gitstate.OID) ([]Grant, error) {
	entry, err := store.Read(tip)
	if err != nil {
		return nil, err
	}
	event, err := definition.Decode(id, entry)
	return append([]Grant{}, event.State.Live...), err
}

// Readable refuses a ledger with a gap, and another clone's whose tip says nothing. In its own, a clone passes over what it did not write.
func Readable(p *project.Project, id string, tip gitstate.OID) error {
	if !IsRef(RefPrefix + id) {
		return nil
	}
	name := project.LedgerName(RefPrefix + id)
	entries, err := ledger.History(p.Store, name, tip)
	if err != nil {
		return err
	}
	if _, err = definition.Decode(id, entries[len(entries)-1]); !errors.Is(err, gitstate.ErrDamaged) {
		return err
	} else if isOwn(p, id) {
		return nil
	}
	return ledger.Damaged(name, err)
}

func isOwn(p *project.Project, id string) bool {
	clone, _ := ReadClone(ClonePath(p))
	return id == clone.ID
}

// AfterRepair has this clone's grants reconsidered if the ledger that was set back is its own, and says so.
func AfterRepair(p *project.Project, id string) (string, error) {
	if !isOwn(p, id) {
		return "", nil
	}
	own, err := Read(p)
	if err != nil {
		return "", err
	}
	return "; its grants wait for approval again", own.Reconsider()
}

// Reconsider makes every grant a request again. It is for a ledger that has lost entries, which may have ended some.
func (l *Ledger) Reconsider() error {
	after := l.draft()
	if len(after.Live) == 0 {
		return nil
	}
	for i, g := range after.Live {
		after.Live[i] = Grant{ID: g.ID, Request: g.Request, Status: Pending, RequestedAt: g.RequestedAt}
	}
	after.Spends = nil
	return l.write(requested, after, after.Live...)
}

// draft is a copy of the state to change.
func (l *Ledger) draft() state {
	s := l.last.State
	return state{Live: slices.Clone(s.Live), Spends: slices.Clone(l.recentSpends()), Imported: slices.Clone(s.Imported)}
}

func (l *Ledger) write(what kind, after state, about ...Grant) error {
	event := Event{Format: format, Kind: what, Number: l.last.Number + 1, Origin: l.Origin, Grants: about, State: after}
	entry, err := definition.Draft(l.tip, event)
	if err != nil {
		return err
	}
	message := event.message()
	message.Trailers = message.Trailers.With(sealKey, l.seal(entry))
	entry.Message = message.String()
	if event.ID, err = definition.Append(l.store, l.clone.ID, entry); err != nil {
		return err
	}
	l.tip, l.last, l.Written = event.ID, event, append(l.Written, event)
	return nil
}
