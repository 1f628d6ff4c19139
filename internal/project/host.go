package project

import (
	"cmp"
	"context"

	"gitpf/gitstate"
	"gitpf/internal/forge"
	"gitpf/internal/policy"
)

// Host returns the repository on its host that a remote stands for. It sends nothing yet.
// It refuses with forge.CodeNoForge or forge.CodeNoToken.
func (p *Project) Host(ctx context.Context, remote gitstate.Remote, config policy.Config) (forge.Host, error) {
	address, err := p.HostAddress(ctx, remote, config)
	if err != nil {
		return nil, err
	}
	return forge.Connect(ctx, address)
}

// HostAddress says where a remote is on its host, which takes no token.
func (p *Project) HostAddress(ctx context.Context, remote gitstate.Remote, config policy.Config) (forge.Address, error) {
	url, err := p.Repo.RemoteURL(remote)
	if err != nil {
		return forge.Address{}, err
	}
	return forge.Locate(ctx, url, forge.Kind(config.Forge.Kind), config.Forge.URL)
}

// Obtain fetches a commit of a pull request if it is not here, and moves no ref. One that was pushed over can be
// had only by its id, if at all. cause is why the last fetch failed.
func Obtain(repo *gitstate.Repo, remote gitstate.Remote, pull forge.Pull, commit gitstate.OID) (here bool, cause error) {
	if !commit.Valid() {
		return false, nil
	}
	for _, source := range []string{pull.Ref, string(commit)} {
		if source != "" && !IsCommit(repo, commit) {
			cause = cmp.Or(repo.FetchObjects(remote.Name, source), cause)
		}
	}
	return IsCommit(repo, commit), cause
}
