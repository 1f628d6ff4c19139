package gitstate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Ref is a ref and where it points.
type Ref struct {
	Name string
	ID   OID
	// Replaces lets a push rewrite the remote's ref, if it is still at this id.
	Replaces OID
}

// Refs lists the refs that have one of the names, or lie under one. It reads no object.
func (r *Repo) Refs(prefixes ...string) ([]Ref, error) {
	out, err := r.read(append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, prefixes...)...)
	var refs []Ref
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs = append(refs, Ref{Name: name, ID: OID(id)})
	}
	return refs, err
}

// RefUpdate moves a ref from one id to another. An empty From creates it.
type RefUpdate struct {
	Name     string
	From, To OID
	// Forced moves it from wherever it is.
	Forced bool
}

// UpdateRefs makes all the updates or none, in one process.
func (r *Repo) UpdateRefs(updates []RefUpdate, reason string) error {
	if len(updates) == 0 {
		return nil
	}
	var commands strings.Builder
	for _, u := range updates {
		switch {
		case u.Forced:
			fmt.Fprintf(&commands, "update %s\x00%s\x00\x00", u.Name, u.To)
		case u.From == "":
			fmt.Fprintf(&commands, "create %s\x00%s\x00", u.Name, u.To)
		default:
			fmt.Fprintf(&commands, "update %s\x00%s\x00%s\x00", u.Name, u.To, u.From)
		}
	}
	return r.change(call{args: []string{"update-ref", "--no-deref", "-m", "pf: " + reason, "--create-reflog", "--stdin", "-z"}, stdin: commands.String()})
}

// PackRefsIfPiledUp packs all refs once many loose ones lie under a prefix, since
// those slow every push and fetch. The caller must hold the lock: an update
// beside a running pack-refs can be lost.
func (r *Repo) PackRefsIfPiledUp(prefix string) error {
	const pile = 256
	dir, err := os.Open(filepath.Join(r.CommonDir, prefix))
	if err != nil {
		return nil //nolint:nilerr // There are no loose refs, as always with reftable.
	}
	names, _ := dir.Readdirnames(pile)
	if err := dir.Close(); err != nil || len(names) < pile {
		return err
	}
	_, err = r.read("pack-refs", "--all")
	return err
}
