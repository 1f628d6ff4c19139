package gitstate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"
)

// NewMemoryStore returns an empty store that needs neither git nor a disk, and
// is safe for concurrent use. Its entries are by the given author.
func NewMemoryStore(name, email string) Store {
	return &memoryStore{storage: memory.NewStorage(), name: name, email: email}
}

type memoryStore struct {
	mu          sync.Mutex
	storage     *memory.Storage
	name, email string
}

func (s *memoryStore) Tip(ref string) (Tip, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.storage.Reference(plumbing.ReferenceName(ref))
	if err != nil {
		return Tip{}, fmt.Errorf("%s: %w", ref, ErrNotFound)
	}
	return s.tipOf(found), nil
}

func (s *memoryStore) tipOf(ref *plumbing.Reference) Tip {
	tip := Tip{Ref: ref.Name().String(), ID: OID(ref.Hash().String())}
	if commit, err := gitobject.GetCommit(s.storage, ref.Hash()); err == nil {
		tip.Message = commit.Message
	}
	return tip
}

func (s *memoryStore) Tips(prefix string) ([]Tip, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var tips []Tip
	for name, ref := range s.storage.ReferenceStorage {
		if strings.HasPrefix(name.String(), prefix) {
			tips = append(tips, s.tipOf(ref))
		}
	}
	slices.SortFunc(tips, func(a, b Tip) int { return strings.Compare(a.Ref, b.Ref) })
	return tips, nil
}

func (s *memoryStore) Read(id OID) (Entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	commit, err := gitobject.GetCommit(s.storage, plumbing.NewHash(string(id)))
	if err != nil {
		return Entry{}, fmt.Errorf("%s: %w", id, ErrNotFound)
	}
	file, err := commit.File(payloadFile)
	if err != nil {
		return Entry{}, fmt.Errorf("%s:%s: %w", id, payloadFile, ErrNotFound)
	}
	if err := checkPayload(file.Size); err != nil {
		return Entry{}, err
	}
	payload, err := file.Contents()
	entry := Entry{ID: id, Author: commit.Author.String(), Message: commit.Message, Payload: []byte(payload)}
	for _, parent := range commit.ParentHashes {
		entry.Parents = append(entry.Parents, OID(parent.String()))
	}
	return entry, err
}

func (s *memoryStore) Write(entry Entry) (OID, error) {
	if err := checkPayload(int64(len(entry.Payload))); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	blob, tree, commit := &plumbing.MemoryObject{}, &plumbing.MemoryObject{}, &plumbing.MemoryObject{}
	blob.SetType(plumbing.BlobObject)
	_, blobErr := blob.Write(entry.Payload)
	treeErr := (&gitobject.Tree{Entries: []gitobject.TreeEntry{{Name: payloadFile, Mode: filemode.Regular, Hash: blob.Hash()}}}).Encode(tree)

	author := gitobject.Signature{Name: s.name, Email: s.email, When: time.Now()}
	fields := gitobject.Commit{Author: author, Committer: author, Message: entry.Message, TreeHash: tree.Hash()}
	for _, parent := range entry.Parents {
		fields.ParentHashes = append(fields.ParentHashes, plumbing.NewHash(string(parent)))
	}
	if err := errors.Join(blobErr, treeErr, fields.Encode(commit)); err != nil {
		return "", err
	}
	for _, encoded := range []*plumbing.MemoryObject{blob, tree, commit} {
		if _, err := s.storage.SetEncodedObject(encoded); err != nil {
			return "", err
		}
	}
	return OID(commit.Hash().String()), nil
}

func (s *memoryStore) Move(ref string, from, to OID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := plumbing.ReferenceName(ref)
	if err := name.Validate(); err != nil {
		return fmt.Errorf("%s: %w", ref, err)
	}
	var current OID
	if found, err := s.storage.Reference(name); err == nil {
		current = OID(found.Hash().String())
	}
	if current != from {
		return fmt.Errorf("%s: %w", ref, ErrRefMoved)
	}
	return s.storage.SetReference(plumbing.NewHashReference(name, plumbing.NewHash(string(to))))
}
