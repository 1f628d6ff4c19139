package gitstate

import (
	"slices"
	"strings"
	"sync"
)

// FileChange is one path's difference between two trees. Old is empty for an
// added file, and New for a deleted one.
type FileChange struct {
	Old File
	New File
}

// Path returns where the file is now, or was before it was deleted.
func (c FileChange) Path() string {
	if c.New.Path != "" {
		return c.New.Path
	}
	return c.Old.Path
}

// IsRegular reports whether the entry is a file, rather than a link, a submodule or nothing.
func (f File) IsRegular() bool { return strings.HasPrefix(f.Mode, "100") }

var rawDiffArgs = []string{"-r", "-z", "--raw", "--no-abbrev", "--find-renames", "-l1000", "--ignore-submodules=none"}

// lastDiff spares a process where two checks in a row ask about the same change.
type lastDiff struct {
	sync.Mutex
	from, to OID
	changes  []FileChange
}

// Diff compares two commits or trees, and follows renames.
func (r *Repo) Diff(from, to OID) ([]FileChange, error) {
	r.diffed.Lock()
	defer r.diffed.Unlock()
	if from.Valid() && to.Valid() && r.diffed.from == from && r.diffed.to == to {
		return slices.Clone(r.diffed.changes), nil
	}
	out, err := r.read(append(append([]string{"diff-tree"}, rawDiffArgs...), string(from), string(to), "--")...)
	changes := parseRawDiff(fields(out))
	if err == nil {
		r.diffed.from, r.diffed.to, r.diffed.changes = from, to, slices.Clone(changes)
	}
	return changes, err
}

// Staged compares a commit or tree with the index.
func (r *Repo) Staged(from OID) ([]FileChange, error) {
	out, err := r.read(append(append([]string{"diff-index", "--cached", "--ita-invisible-in-index"}, rawDiffArgs...), string(from), "--")...)
	return parseRawDiff(fields(out)), err
}

func parseRawDiff(rest []string) []FileChange {
	var changes []FileChange
	for len(rest) >= 2 {
		// ":oldmode newmode oldid newid status", then one path, or two for a rename.
		meta := strings.Fields(strings.TrimPrefix(rest[0], ":"))
		change := FileChange{Old: File{rest[1], meta[0], OID(meta[2])}, New: File{rest[1], meta[1], OID(meta[3])}}
		rest = rest[2:]
		switch meta[4][0] {
		case 'A':
			change.Old = File{}
		case 'D':
			change.New = File{}
		case 'R':
			change.New.Path, rest = rest[0], rest[1:]
		case 'U':
			continue
		}
		changes = append(changes, change)
	}
	return changes
}
