package imports

import (
	"encoding/json"
	"errors"
	"fmt"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// Readable refuses a ledger of originals that is damaged, or that a newer release wrote to.
func Readable(store gitstate.Store, tip gitstate.OID) error {
	const name = "the record of imported files"
	entries, err := gitstate.History(store, tip)
	if errors.Is(err, gitstate.ErrDamaged) {
		return story.DamagedLedger(name, err)
	} else if err != nil {
		return err
	}
	if err := story.RefuseNewer(name, entries, story.Imported); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := json.Unmarshal(entry.Payload, new(manifest)); err != nil {
			return story.DamagedLedger(name, fmt.Errorf("entry %s: %w", entry.ID.Short(), err))
		}
	}
	return nil
}
