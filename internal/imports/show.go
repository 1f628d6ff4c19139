package imports

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// Kept lists every version of the files that were imported, oldest first.
func Kept(p *project.Project) ([]Original, error) {
	all, err := loadOriginals(p.Store)
	return all.kept, err
}

// Find returns the newest version of an imported file, or the one whose digest begins with name.
func Find(p *project.Project, name string) (Original, []byte, error) {
	const shortestDigest = 7
	kept, err := Kept(p)
	if err != nil {
		return Original{}, nil, err
	}
	for _, original := range slices.Backward(kept) {
		if original.Path == path.Clean(filepath.ToSlash(name)) || len(name) >= shortestDigest && strings.HasPrefix(original.Digest, name) {
			data, err := p.Repo.Blob(original.Object, peers.MaxFile)
			return original, data, err
		}
	}
	return Original{}, nil, refusal.New("UNKNOWN_ORIGINAL", "no file %.200q was imported", name).WithFix("git pf import show")
}
