package branching

import (
	"bytes"
	"errors"
	"hash/fnv"
	"strconv"

	"gitpf/gitstate"
)

// Larger files weigh nothing.
const maxWeighed = 4 << 20

// Scale weighs changes: the hashes of the lines added, less those of the lines removed.
// A clean merge keeps a change's weight, so it tells apart changes to the same files
// without starting a process. It finds candidates, and proves nothing.
type Scale struct {
	repo  *gitstate.Repo
	blobs map[gitstate.OID]uint64
}

// NewScale returns a Scale that reads each file once.
func NewScale(repo *gitstate.Repo) *Scale {
	return &Scale{repo: repo, blobs: map[gitstate.OID]uint64{}}
}

// Weigh returns the weight of a change.
func (s *Scale) Weigh(files []gitstate.FileChange) (string, error) {
	sum, err := s.sum(files)
	return strconv.FormatUint(sum, 16), err
}

func (s *Scale) sum(files []gitstate.FileChange) (uint64, error) {
	var sum uint64
	for _, file := range files {
		before, beforeErr := s.weight(file.Old)
		after, afterErr := s.weight(file.New)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return 0, err
		}
		sum += after - before
	}
	return sum, nil
}

func (s *Scale) weight(file gitstate.File) (uint64, error) {
	if !file.IsRegular() {
		return 0, nil
	}
	sum, known := s.blobs[file.ID]
	if known {
		return sum, nil
	}
	content, err := s.repo.Blob(string(file.ID), maxWeighed)
	if err != nil && !errors.Is(err, gitstate.ErrTooLarge) {
		return 0, err
	}
	hash := fnv.New64a()
	for line := range bytes.Lines(content) {
		hash.Reset()
		hash.Write(line)
		sum += hash.Sum64()
	}
	s.blobs[file.ID] = sum
	return sum, nil
}
