package gitstate

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
)

// Ledgers returns the store that keeps ledgers in the repository itself.
func (r *Repo) Ledgers() Store { return diskStore{repo: r} }

type diskStore struct {
	repo *Repo
	// ahead holds the entries that were read before they were asked for.
	ahead map[OID]Entry
}

func (s diskStore) Tip(ref string) (Tip, error) {
	commit, err := s.repo.Commit(ref)
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrTooLarge) {
		commit.ID, err = s.repo.Resolve(ref)
	}
	if errors.Is(err, ErrNotFound) && strings.HasPrefix(ref, LedgerPrefix) {
		if lost := s.repo.pointsAt(ref); lost != "" {
			return Tip{Ref: ref, ID: lost}, nil
		}
	}
	return Tip{Ref: ref, ID: commit.ID, Message: commit.Message}, err
}

func (s diskStore) Tips(prefix string) ([]Tip, error) {
	out, err := s.repo.read("for-each-ref", "--format=%(refname)%00%(objectname)%00%(contents)%00", prefix)
	if Refused(err) {
		return s.tipsOneByOne(prefix)
	} else if err != nil {
		return nil, err
	}
	var tips []Tip
	for record := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(record) == 3 {
			tips = append(tips, Tip{Ref: strings.TrimPrefix(record[0], "\n"), ID: OID(record[1]), Message: record[2]})
		}
	}
	return tips, nil
}

// tipsOneByOne goes on past a lost object, at which git's listing ends.
func (s diskStore) tipsOneByOne(prefix string) ([]Tip, error) {
	refs, err := s.repo.Refs(prefix)
	tips := make([]Tip, len(refs))
	for i, ref := range refs {
		commit, _ := s.repo.Commit(string(ref.ID)) // Who reads the ledger learns what is wrong.
		tips[i] = Tip{Ref: ref.Name, ID: ref.ID, Message: commit.Message}
	}
	return tips, err
}

func (s diskStore) Read(id OID) (Entry, error) {
	if entry, found := s.ahead[id]; found {
		return entry, nil
	}
	commit, err := s.repo.Commit(string(id))
	if err != nil {
		return Entry{}, err
	}
	payload, err := s.repo.Blob(string(id)+":"+payloadFile, MaxPayload)
	return entryOf(commit, payload), err
}

func entryOf(commit Commit, payload []byte) Entry {
	return Entry{ID: commit.ID, Parents: commit.Parents, Author: commit.Author, Message: commit.Message, Payload: payload}
}

func (s diskStore) Write(entry Entry) (OID, error) {
	var settings sync.WaitGroup
	settings.Go(func() { _, _ = s.repo.Settings() }) // The commit needs them, and reports a failure.
	tree, err := s.repo.payloadTree(entry.Payload)
	if settings.Wait(); err != nil {
		return "", err
	}
	return s.repo.WriteCommit(tree, entry.Parents, entry.Message)
}

func (r *Repo) payloadTree(payload []byte) (OID, error) {
	if err := checkPayload(int64(len(payload))); err != nil {
		return "", err
	}
	// The second git starts up while the first one works.
	listing, list := io.Pipe()
	stored := make(chan error, 1)
	go func() {
		blob, err := r.oid(call{args: []string{"hash-object", "-w", "--no-filters", "--stdin"}, stdin: string(payload)})
		if err == nil {
			_, _ = io.WriteString(list, "100644 blob "+string(blob)+"\t"+payloadFile+"\n") // If it has ended, it says why.
		}
		_ = list.Close()
		stored <- err
	}()
	tree, err := r.oid(call{args: []string{"mktree"}, input: listing})
	_ = listing.Close()
	return tree, cmp.Or(<-stored, err)
}

func (s diskStore) Move(ref string, from, to OID) error {
	return s.repo.UpdateRef(ref, from, to, "append")
}
