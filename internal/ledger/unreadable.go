package ledger

import (
	"encoding/json"
	"errors"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// The codes of refusals to read a ledger.
const (
	CodeDamaged     = "DAMAGED_LEDGER"
	CodeNewerFormat = "NEWER_FORMAT"
)

// Damaged is the refusal to read a ledger that needs repair.
func Damaged(name string, cause error) error {
	return refusal.CannotCheck(CodeDamaged, "%s cannot be read: %v", name, cause).WithFix("git pf doctor --fix")
}

// History reads a ledger's entries, parents first, and refuses one with a gap.
func History(store gitstate.Store, name string, tip gitstate.OID) ([]gitstate.Entry, error) {
	entries, err := gitstate.History(store, tip)
	if errors.Is(err, gitstate.ErrDamaged) {
		return nil, Damaged(name, err)
	}
	return entries, err
}

// refuseNewer finds an entry that a later release wrote: one of a higher format, or of a kind that is not known.
func (d Definition[Event, State]) refuseNewer(id string, entries ...gitstate.Entry) error {
	for _, entry := range entries {
		// These are read alone, since a newer event may not fit this release's shape.
		var event struct {
			Format int    `json:"format"`
			Kind   string `json:"event"`
		}
		_ = json.Unmarshal(entry.Payload, &event)
		switch {
		case event.Format > d.Format:
			return refusal.CannotCheck(CodeNewerFormat, "%s is stored in format %d, and this git pf reads up to %d", d.Name(id), event.Format, d.Format).
				WithFix("upgrade git pf")
		case event.Format > 0 && event.Kind != "" && !d.Knows(event.Kind):
			return refusal.CannotCheck(CodeNewerFormat, "%s has a %.40q event, which a newer git pf wrote", d.Name(id), event.Kind).WithFix("upgrade git pf")
		}
	}
	return nil
}
