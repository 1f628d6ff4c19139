package gitstate

import (
	"errors"
	"fmt"
)

// Limits of a ledger. A store refuses to write or read past them.
const (
	MaxPayload = 8 << 20
	MaxEntries = 100_000
	maxTotal   = 256 << 20
)

const payloadFile = "event.json"

// Entry is one commit of a ledger.
type Entry struct {
	ID      OID
	Parents []OID
	// Author is "Name <email>". A store fills it in.
	Author  string
	Message string
	Payload []byte
}

// Tip is a ledger's newest entry, without its payload.
type Tip struct {
	Ref     string
	ID      OID
	Message string
}

// Store keeps ledgers: append-only chains of entries, each under a ref.
type Store interface {
	// Tip gives ErrNotFound if there is no such ref. A tip that is no readable commit has no message.
	Tip(ref string) (Tip, error)
	// Tips lists the refs under a prefix that ends in a slash, sorted by name.
	Tips(prefix string) ([]Tip, error)
	// Read gives ErrNotFound for a missing entry or payload, and ErrTooLarge past MaxPayload.
	Read(id OID) (Entry, error)
	// Write stores an entry that no ref reaches yet.
	Write(entry Entry) (OID, error)
	// Move sets a ref that is at from, or gives ErrRefMoved. An empty from creates it.
	Move(ref string, from, to OID) error
}

// History reads every entry that tip reaches, parents before children. The order
// depends on the entries alone, so it is the same in every clone.
func History(store Store, tip OID) ([]Entry, error) {
	type visit struct {
		entry      Entry
		nextParent int
	}
	store = readAhead(store, tip)
	var history []Entry
	var path []visit
	seen, total := map[OID]bool{}, 0
	enter := func(id OID) error {
		if seen[id] {
			return nil
		}
		if seen[id] = true; len(seen) > MaxEntries {
			return fmt.Errorf("%w: it has over %d entries", ErrDamaged, MaxEntries)
		}
		entry, err := store.Read(id)
		if errors.Is(err, ErrNotFound) || errors.Is(err, ErrTooLarge) {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if total += len(entry.Payload) + len(entry.Message); total > maxTotal {
			return fmt.Errorf("%w: it holds over %d MB", ErrDamaged, maxTotal>>20)
		}
		path = append(path, visit{entry: entry})
		return err
	}

	err := enter(tip)
	for err == nil && len(path) > 0 {
		top := &path[len(path)-1]
		if top.nextParent == len(top.entry.Parents) {
			history, path = append(history, top.entry), path[:len(path)-1]
			continue
		}
		top.nextParent++
		err = enter(top.entry.Parents[top.nextParent-1])
	}
	return history, err
}

func checkPayload(size int64) error {
	if size > MaxPayload {
		return fmt.Errorf("the event is %w: %d bytes, over the limit of %d", ErrTooLarge, size, MaxPayload)
	}
	return nil
}
