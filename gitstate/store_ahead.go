package gitstate

import (
	"iter"
	"slices"
)

const (
	ledgersAtOnce = 500
	maxAhead      = 64 << 20
)

// ReadAhead gives each tip with a store to read its ledger from. That store answers as
// the given one does, and sooner: git reads the next ledgers while the caller works on these.
func ReadAhead(store Store, tips []Tip) iter.Seq2[Tip, Store] {
	return func(yield func(Tip, Store) bool) {
		batches := slices.Collect(slices.Chunk(tips, ledgersAtOnce))
		ready, stop := make(chan Store), make(chan struct{})
		go func() {
			defer close(ready)
			for _, batch := range batches {
				ids := make([]OID, len(batch))
				for i, tip := range batch {
					ids[i] = tip.ID
				}
				select {
				case ready <- readAhead(store, ids...):
				case <-stop:
					return
				}
			}
		}()
		defer func() {
			close(stop)
			for range ready { //nolint:revive // The repository may be closed only once the reading has ended.
			}
		}()
		for _, batch := range batches {
			from := <-ready
			for _, tip := range batch {
				if !yield(tip, from) {
					return
				}
			}
		}
	}
}

// readAhead reports no failure: Read meets whatever was not read here, and says what is wrong with it.
func readAhead(store Store, tips ...OID) Store {
	if masking, wraps := store.(maskingStore); wraps {
		masking.Store = readAhead(masking.Store, tips...)
		return masking
	}
	disk, onDisk := store.(diskStore)
	if !onDisk {
		return store
	}
	unread := slices.DeleteFunc(slices.Clone(tips), func(tip OID) bool {
		_, found := disk.ahead[tip]
		return found || !tip.Valid()
	})
	if len(unread) > 0 {
		disk.ahead = disk.repo.readEntries(unread)
	}
	return disk
}

// readEntries reads what the tips reach, until one entry is past a limit, or all of them together are.
// Each exchange with git brings a generation of commits, and the payloads of their children.
func (r *Repo) readEntries(wanted []OID) map[OID]Entry {
	entries, asked, room := map[OID]Entry{}, map[OID]bool{}, int64(maxAhead)
	var children []Commit
	for len(wanted)+len(children) > 0 && len(asked) <= MaxEntries {
		var names []string
		for _, child := range children {
			names = append(names, FileName(child.Tree, payloadFile))
		}
		for _, id := range wanted {
			if !asked[id] && id.Valid() {
				asked[id], names = true, append(names, string(id))
			}
		}
		objects := r.askAll(names, func(found object) bool {
			room -= found.size
			return found.size <= MaxPayload && room >= 0
		})
		var commits []Commit
		wanted = nil
		for i, found := range objects {
			if i < len(children) && found.kind == "blob" {
				entries[children[i].ID] = entryOf(children[i], found.data)
			} else if i >= len(children) && found.kind == "commit" {
				if commit := parseCommit(found); commit.Tree.Valid() {
					commits, wanted = append(commits, commit), append(wanted, commit.Parents...)
				}
			}
		}
		if children = commits; len(objects) < len(names) {
			break
		}
	}
	return entries
}
