package gitstate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// NewMemoryStore returns an empty store that needs neither git nor a disk, and
// is safe for concurrent use. Its entries are by the given author.
func NewMemoryStore(name, email string) Store {
	return &memoryStore{author: name + " <" + email + ">", entries: map[OID]Entry{}, refs: map[string]OID{}}
}

type memoryStore struct {
	mu      sync.Mutex
	author  string
	entries map[OID]Entry
	refs    map[string]OID
}

func (s *memoryStore) Tip(ref string) (Tip, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refs[ref] == "" {
		return Tip{}, fmt.Errorf("%s: %w", ref, ErrNotFound)
	}
	return s.tipOf(ref), nil
}

func (s *memoryStore) tipOf(ref string) Tip {
	return Tip{Ref: ref, ID: s.refs[ref], Message: s.entries[s.refs[ref]].Message}
}

func (s *memoryStore) Tips(prefix string) ([]Tip, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var tips []Tip
	for _, ref := range slices.Sorted(maps.Keys(s.refs)) {
		if strings.HasPrefix(ref, prefix) {
			tips = append(tips, s.tipOf(ref))
		}
	}
	return tips, nil
}

func (s *memoryStore) Read(id OID) (Entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry, found := s.entries[id]
	if !found {
		return Entry{}, fmt.Errorf("%s: %w", id, ErrNotFound)
	}
	return entry.clone(), nil
}

func (s *memoryStore) Write(entry Entry) (OID, error) {
	if err := checkPayload(int64(len(entry.Payload))); err != nil {
		return "", err
	}
	entry.Author = s.author
	content := fmt.Appendf(nil, "%q %q %q %s", entry.Parents, entry.Author, entry.Message, entry.Payload)
	entry.ID = OID(plumbing.ComputeHash(plumbing.CommitObject, content).String())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries[entry.ID] = entry.clone()
	return entry.ID, nil
}

func (e Entry) clone() Entry {
	e.Parents, e.Payload = append([]OID(nil), e.Parents...), append([]byte{}, e.Payload...)
	return e
}

func (s *memoryStore) Move(ref string, from, to OID) error {
	if err := plumbing.ReferenceName(ref).Validate(); err != nil {
		return fmt.Errorf("%s: %w", ref, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refs[ref] != from {
		return fmt.Errorf("%s: %w", ref, ErrRefMoved)
	}
	s.refs[ref] = to
	return nil
}
