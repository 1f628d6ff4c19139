package branching

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"slices"

	"gitpf/gitstate"
)

// Digest identifies a change without its objects, so that it can be recognised in
// a clone that never had the commits on which it was made.
type Digest struct {
	// Files is the SHA-256 of each changed path, with its mode and blob before and after.
	Files string `json:"files"`
	// Paths is a 64-bit index of the paths alone. It finds candidates, and proves nothing.
	Paths string `json:"paths"`
}

// Net adds changes up, path by path. The zero value is the empty change.
type Net struct {
	files map[string]gitstate.FileChange
	paths uint64
	// gapped is set once something else has changed a path between two of the changes.
	gapped bool
}

// Add appends changes to those so far.
func (n *Net) Add(changes []gitstate.FileChange) {
	for change := range withoutRenames(changes) {
		n.add(change)
	}
}

// withoutRenames gives a rename as a deletion and an addition.
func withoutRenames(changes []gitstate.FileChange) iter.Seq[gitstate.FileChange] {
	return func(yield func(gitstate.FileChange) bool) {
		for _, change := range changes {
			if change.Old.Path != "" && change.New.Path != "" && change.Old.Path != change.New.Path {
				if !yield(gitstate.FileChange{Old: change.Old}) {
					return
				}
				change.Old = gitstate.File{}
			}
			if !yield(change) {
				return
			}
		}
	}
}

func hashPath(path string) uint64 {
	sum := sha256.Sum256([]byte(path))
	return binary.BigEndian.Uint64(sum[:])
}

func formatPaths(hash uint64) string { return fmt.Sprintf("%016x", hash) }

func (n *Net) add(change gitstate.FileChange) {
	if n.files == nil {
		n.files = map[string]gitstate.FileChange{}
	}
	path := change.Path()
	earlier, known := n.files[path]
	if known {
		n.gapped = n.gapped || earlier.New != change.Old
		change.Old = earlier.Old
	}
	if n.files[path] = change; change.Old == change.New {
		delete(n.files, path)
	}
	if _, differs := n.files[path]; differs != known {
		n.paths ^= hashPath(path)
	}
}

// Files lists the paths that differ in the end, sorted.
func (n *Net) Files() []gitstate.FileChange {
	var files []gitstate.FileChange
	for _, path := range slices.Sorted(maps.Keys(n.files)) {
		files = append(files, n.files[path])
	}
	return files
}

// Paths is the Digest's Paths, and costs nothing to ask.
func (n *Net) Paths() string { return formatPaths(n.paths) }

// Digest is empty if the changes do not follow on from each other.
func (n *Net) Digest() Digest {
	if n.gapped {
		return Digest{}
	}
	sum := sha256.New()
	for _, file := range n.Files() {
		fmt.Fprintf(sum, "%q %s %s %s %s\n", file.Path(), file.Old.Mode, file.Old.ID, file.New.Mode, file.New.ID)
	}
	return Digest{Files: fmt.Sprintf("%x", sum.Sum(nil)), Paths: n.Paths()}
}

// DigestOf digests one change.
func DigestOf(files []gitstate.FileChange) Digest {
	var net Net
	net.Add(files)
	return net.Digest()
}
