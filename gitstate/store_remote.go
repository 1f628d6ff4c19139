package gitstate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ReadRemote hands a repository's ledgers to read, without a clone and without its code. It finds them
// also where they are kept as branches. They lie in a temporary folder for as long as read runs.
func ReadRemote(ctx context.Context, url string, read func(Store) error) error {
	dir, err := os.MkdirTemp("", "git-pf-remote-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	r, err := unopened(".")
	if err != nil {
		return err
	}
	defer r.Close()
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	r.env = append(DetachedEnv(), "GIT_DIR="+dir)
	refs, err := r.fetchAllLedgers(ctx, url)
	if err != nil {
		return err
	}
	return read(r.serving(refs))
}

// fetchAllLedgers makes the repository, with the remote's kind of ids. It writes no refs, whose names may clash on this disk.
func (r *Repo) fetchAllLedgers(ctx context.Context, url string) (refs []Ref, err error) {
	out, err := r.run(call{ctx: ctx, args: []string{"ls-remote", "--refs", "--", url, ledgerBranches + "*", LedgerPrefix + "*"}})
	var wanted strings.Builder
	for line := range strings.Lines(out) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); OID(id).Valid() && LedgerRef(name) != "" {
			refs = append(refs, Ref{Name: name, ID: OID(id)})
			wanted.WriteString(id + "\n")
		}
	}
	if err != nil || len(refs) == 0 {
		return nil, err
	}
	format := "sha1"
	if len(refs[0].ID) == 2*sha256.Size {
		format = "sha256"
	}
	if _, err := r.read("init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return nil, err
	}
	_, err = r.run(call{ctx: ctx, args: slices.Concat(fetchArgs, []string{"--stdin", "--", url}), stdin: wanted.String()})
	return refs, err
}

// Served returns the ledgers of a repository that is being pushed to, as they
// will be once the incoming refs are taken. It is for reading only.
func (r *Repo) Served(incoming []Ref) (Store, error) {
	refs, err := r.Refs(ledgerBranches, LedgerPrefix)
	return r.serving(append(refs, incoming...)), err
}

func (r *Repo) serving(refs []Ref) Store {
	served := servedStore{Store: r.Ledgers(), tips: map[string]OID{}}
	for _, ref := range refs {
		if name := LedgerRef(ref.Name); name != "" {
			served.tips[name] = ref.ID
		}
	}
	return served
}

type servedStore struct {
	Store
	tips map[string]OID
}

func (s servedStore) Tip(ref string) (Tip, error) {
	if s.tips[ref] == "" {
		return Tip{}, fmt.Errorf("%s: %w", ref, ErrNotFound)
	}
	tip, err := s.Store.Tip(string(s.tips[ref]))
	tip.Ref = ref
	return tip, err
}

func (s servedStore) Tips(prefix string) ([]Tip, error) {
	var tips []Tip
	for _, ref := range slices.Sorted(maps.Keys(s.tips)) {
		if !strings.HasPrefix(ref, prefix) {
			continue
		}
		tip, err := s.Tip(ref)
		if err != nil {
			return nil, err
		}
		tips = append(tips, tip)
	}
	return tips, nil
}

// WithoutCredentials makes a remote's URL fit to be shown.
func WithoutCredentials(remote string) string {
	if parsed, err := url.Parse(remote); err == nil && strings.HasPrefix(parsed.Scheme, "http") {
		parsed.User = nil
		return parsed.String()
	}
	return remote
}
