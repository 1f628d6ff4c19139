package gitstate

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// Reading ahead costs two processes, and saves two exchanges with git for each entry.
const (
	longLedger    = 100
	manyLedgers   = 16
	ledgersAtOnce = 1000
	maxAhead      = 64 << 20
)

// ReadAhead gives each tip with a store to read its ledger from. That store answers as
// the given one does, and sooner where there are many ledgers.
func ReadAhead(store Store, tips []Tip) iter.Seq2[Tip, Store] {
	return func(yield func(Tip, Store) bool) {
		for batch := range slices.Chunk(tips, ledgersAtOnce) {
			from := store
			if len(batch) >= manyLedgers {
				ids := make([]OID, len(batch))
				for i, tip := range batch {
					ids[i] = tip.ID
				}
				from = readAhead(store, ids...)
			}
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
	var unread strings.Builder
	for _, tip := range tips {
		if _, found := disk.ahead[tip]; !found && tip.Valid() {
			unread.WriteString(string(tip) + "\n")
		}
	}
	if unread.Len() > 0 {
		ids, _ := disk.repo.run(call{args: []string{"rev-list", fmt.Sprint("--max-count=", MaxEntries), "--stdin"}, stdin: unread.String()})
		disk.ahead = disk.repo.streamEntries(strings.Fields(ids))
	}
	return disk
}

// streamEntries reads entries until one is past a limit, or all of them together are.
func (r *Repo) streamEntries(ids []string) map[OID]Entry {
	reader, err := r.newReader("--batch", "--buffer")
	if err != nil {
		return nil
	}
	defer reader.abort()
	var requests strings.Builder
	for _, id := range ids {
		requests.WriteString(id + "\n" + id + ":" + payloadFile + "\n")
	}
	// Git answers while it is still being asked, and either pipe may fill.
	go func() {
		_, _ = io.WriteString(reader.requests, requests.String())
		_ = reader.requests.Close()
	}()

	entries, room := make(map[OID]Entry, len(ids)), int64(maxAhead)
	next := func(limit int64) (found object, ok bool) {
		found, err := reader.header()
		if room -= found.size; err != nil || found.size > limit || room < 0 {
			return found, false
		} else if found.id != "" {
			found.data, err = reader.content(found.size)
		}
		return found, err == nil
	}
	for range ids {
		commit, ok := next(maxCommitSize)
		if !ok {
			break
		}
		payload, ok := next(MaxPayload)
		if !ok {
			break
		}
		if commit.kind == "commit" && payload.kind == "blob" {
			entries[commit.id] = entryOf(parseCommit(commit), payload.data)
		}
	}
	return entries
}
