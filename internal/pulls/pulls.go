// Package pulls ties stories to pull requests: it opens them, and takes their reviews in as verdicts.
package pulls

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/forge"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// route is the way of a story to its host. The two remotes differ for a fork.
type route struct {
	target     string
	into, from gitstate.Remote
}

// routeOf follows git's own settings: where the target is pulled from, and where the branch is pushed to.
func routeOf(p *project.Project, state story.State, config policy.Config) (r route, err error) {
	remotes, err := p.Repo.Remotes()
	if err != nil {
		return r, err
	}
	named := func(key string) string {
		if setting, _ := p.Repo.Setting(key); slices.Contains(remotes, setting.Value) {
			return setting.Value
		}
		return ""
	}
	r.target = trunk.Of(p.Repo, state)
	if r.into, err = trunk.Remote(p.Repo, named("branch."+r.target+".remote"), config); err != nil {
		return r, err
	}
	usual, err := trunk.Remote(p.Repo, "", config)
	if err != nil {
		usual = r.into
	}
	r.from, err = trunk.Remote(p.Repo, cmp.Or(named("branch."+state.Branch+".pushRemote"), named("remote.pushDefault"), usual.Name), config)
	return r, err
}

// connect returns the target's host, and the branch as that knows it. It sends nothing yet.
func connect(ctx context.Context, p *project.Project, config policy.Config, r route, branch string) (forge.Host, forge.Branch, error) {
	head := forge.Branch{Name: branch}
	into, err := p.HostAddress(ctx, r.into, config)
	if err != nil {
		return nil, head, err
	}
	if r.from != r.into {
		from, err := p.HostAddress(ctx, r.from, config)
		switch {
		case err != nil:
			return nil, head, err
		case from.Site != into.Site:
			return nil, head, refusal.CannotCheck(forge.CodeNoForge, "%s is pushed to %s, which is not on the host of %s", branch, r.from, r.into).
				WithFix("git config branch.%s.pushRemote %s", refusal.ShellWord(branch), refusal.ShellWord(r.into.Name))
		case !strings.EqualFold(from.Path, into.Path):
			head.Fork = from.Path
		}
	}
	host, err := forge.Connect(ctx, into)
	return host, head, err
}

func cannotAsk(err error) bool { return refusal.HasCode(err, forge.CodeNoForge, forge.CodeNoToken) }
