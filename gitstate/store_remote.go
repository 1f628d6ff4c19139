package gitstate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	git "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/storage/memory"
)

// ReadRemote reads a repository's ledgers into memory, without a clone and
// without its code. It finds them also where they are kept as branches.
func ReadRemote(ctx context.Context, url string) (Store, error) {
	storage := memory.NewStorage()
	remote := git.NewRemote(storage, &config.RemoteConfig{Name: "ledgers", URLs: []string{url}})
	err := remote.FetchContext(ctx, &git.FetchOptions{Tags: git.NoTags, RefSpecs: []config.RefSpec{
		"+" + LedgerPrefix + "*:" + LedgerPrefix + "*", "+" + ledgerBranches + "*:" + LedgerPrefix + "*",
	}})
	if errors.Is(err, git.NoErrAlreadyUpToDate) || errors.Is(err, transport.ErrEmptyRemoteRepository) {
		err = nil
	}
	return &memoryStore{storage: storage}, err
}

// Served returns the ledgers of a repository that is being pushed to, as they
// will be once the incoming refs are taken. It is for reading only.
func (r *Repo) Served(incoming []Ref) (Store, error) {
	refs, err := r.Refs(ledgerBranches, LedgerPrefix)
	served := servedStore{Store: r.Ledgers(), tips: map[string]OID{}}
	for _, ref := range append(refs, incoming...) {
		if name := LedgerRef(ref.Name); name != "" {
			served.tips[name] = ref.ID
		}
	}
	return served, err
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
