package imports

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/peers"
	"gitpf/internal/story"
)

// OriginalsRef is the one ledger that keeps every file that was imported.
const OriginalsRef = gitstate.LedgerPrefix + "imports/originals"

// filesPerEntry keeps an entry's list far below the largest payload.
const filesPerEntry = 1000

// Original is one version of an imported file.
type Original struct {
	Path string `json:"path"`
	// Digest is the SHA-256 of the bytes that are kept.
	Digest string `json:"digest"`
	// Object names it for git show.
	Object string    `json:"object,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// manifest is the event of an entry in OriginalsRef. The files lie beside it, by
// digest, since a path may be one that git refuses in a tree.
type manifest struct {
	Format int        `json:"format"`
	Kind   story.Kind `json:"event"`
	At     time.Time  `json:"at"`
	Files  []Original `json:"files"`
}

func attachmentPath(digest string) string { return "originals/" + digest }

// Originals lists every version that is kept, oldest first, and returns the ledger's tip.
func Originals(store gitstate.Store) ([]Original, gitstate.OID, error) {
	kept := []Original{}
	tip, err := store.Tip(OriginalsRef)
	if errors.Is(err, gitstate.ErrNotFound) {
		return kept, "", nil
	} else if err != nil {
		return nil, "", err
	}
	entries, err := gitstate.History(store, tip.ID)
	if err != nil {
		return nil, "", err
	}
	for _, entry := range entries {
		var listed manifest
		if err := json.Unmarshal(entry.Payload, &listed); err != nil {
			return nil, "", err
		}
		for _, file := range listed.Files {
			file.Object, file.At = gitstate.FileName(entry.ID, attachmentPath(file.Digest)), listed.At
			kept = append(kept, file)
		}
	}
	return kept, tip.ID, nil
}

// keepOriginals drafts the files that differ from their newest kept version.
func (b *Batch) keepOriginals(files []peers.File) error {
	kept, tip, err := Originals(b.store)
	if err != nil {
		return err
	}
	for _, original := range kept {
		b.digests[original.Path] = original.Digest
	}
	var fresh []peers.File
	for _, file := range b.shareable(files) {
		sum := sha256.Sum256(file.Data)
		if digest := hex.EncodeToString(sum[:]); b.digests[file.Path] != digest {
			b.digests[file.Path], fresh = digest, append(fresh, file)
		}
	}
	b.Originals = len(fresh)
	for chunk := range slices.Chunk(fresh, filesPerEntry) {
		listed, addition := manifest{Format: story.Format, Kind: story.Imported, At: b.event.At}, gitstate.Addition{Ref: OriginalsRef}
		for _, file := range chunk {
			digest := b.digests[file.Path]
			listed.Files = append(listed.Files, Original{Path: file.Path, Digest: digest})
			addition.Attachments = append(addition.Attachments, gitstate.Attachment{Path: attachmentPath(digest), Data: file.Data})
		}
		payload, err := json.MarshalIndent(listed, "", "  ")
		if err != nil {
			return err
		}
		addition.Entry = gitstate.Entry{Message: fmt.Sprintf("keep imported files: %d\n", len(chunk)), Payload: append(payload, '\n')}
		if tip != "" {
			addition.Entry.Parents = []gitstate.OID{tip}
		}
		b.Additions = append(b.Additions, addition)
	}
	return nil
}
