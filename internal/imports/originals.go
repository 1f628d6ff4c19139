package imports

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/peers"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

const (
	// RefPrefix is where the ledgers of imports live.
	RefPrefix = gitstate.LedgerPrefix + "imports/"
	// OriginalsRef is the one ledger that keeps every file that was imported.
	OriginalsRef = RefPrefix + originalsID
	originalsID  = "originals"
)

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

// manifest is the event of an entry in the ledger of imported files. The files lie beside it as originals/DIGEST, since a path may be one that git
// refuses in a tree.
type manifest struct {
	Format int `json:"format"`
	// Kind is `import` or `join`.
	Kind  story.Kind `json:"event"`
	At    time.Time  `json:"at"`
	Files []Original `json:"files"`

	id gitstate.OID
}

// format is the last storage format that changed a manifest.
const format = 2

func attachmentPath(digest string) string { return "originals/" + digest }

// archive is every version that is kept, oldest first.
type archive struct {
	kept []Original
	tip  gitstate.OID
}

var originals = ledger.Definition[manifest, archive]{
	Prefix: RefPrefix,
	Name:   func(string) string { return "the record of imported files" },
	Format: format,
	Knows:  isKnown,
	Complete: func(listed *manifest, entry gitstate.Entry) (int, error) {
		// Only the files count, so an entry needs neither a format nor a kind.
		if listed.id = entry.ID; listed.Format > 0 && listed.Kind != "" && !isKnown(string(listed.Kind)) {
			return listed.Format, errors.New("its kind is not known")
		}
		return max(listed.Format, 1), nil
	},
	Fold: func(_ string, tip gitstate.OID, manifests []manifest) (archive, error) {
		kept := []Original{}
		for _, listed := range manifests {
			for _, file := range listed.Files {
				file.Object, file.At = gitstate.FileName(listed.id, attachmentPath(file.Digest)), listed.At
				kept = append(kept, file)
			}
		}
		return archive{kept, tip}, nil
	},
}

func isKnown(kind string) bool { return kind == string(story.Imported) || kind == string(story.Joined) }

func loadOriginals(store gitstate.Store) (archive, error) {
	all, err := originals.Load(store, originalsID)
	if errors.Is(err, gitstate.ErrNotFound) {
		return archive{kept: []Original{}}, nil
	}
	return all, err
}

// Readable refuses a ledger of originals that is damaged, or that a newer release wrote to.
func Readable(p *project.Project, id string, tip gitstate.OID) (err error) {
	if id == originalsID {
		_, err = originals.LoadAt(p.Store, id, tip)
	}
	return err
}

// keepOriginals drafts the files that differ from their newest kept version.
func (b *Batch) keepOriginals(files []peers.File) error {
	all, err := loadOriginals(b.store)
	if err != nil {
		return err
	}
	for _, original := range all.kept {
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
		listed, addition := manifest{Format: format, Kind: story.Imported, At: b.event.At}, gitstate.Addition{Ref: OriginalsRef}
		for _, file := range chunk {
			digest := b.digests[file.Path]
			listed.Files = append(listed.Files, Original{Path: file.Path, Digest: digest})
			addition.Attachments = append(addition.Attachments, gitstate.Attachment{Path: attachmentPath(digest), Data: file.Data})
		}
		if addition.Entry, err = originals.Draft(all.tip, listed); err != nil {
			return err
		}
		addition.Entry.Message = fmt.Sprintf("keep imported files: %d\n", len(chunk))
		b.Additions = append(b.Additions, addition)
	}
	return nil
}
