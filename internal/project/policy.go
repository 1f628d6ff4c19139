package project

import (
	"cmp"
	"errors"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// NoWorkTree refuses a command that was run in a bare repository.
func NoWorkTree() error {
	return refusal.New("NO_WORK_TREE", "this needs a work tree, and there is none here").WithFix("run it in a checkout")
}

// Settings returns the config as it is on disk.
func (p *Project) Settings() (policy.Config, error) {
	if p.Repo.Root == "" {
		return policy.Config{}, NoWorkTree()
	}
	config, _, err := policy.OnDisk(p.Repo)
	return config, err
}

// PolicySource returns the commit whose policy rules a story: the target's, so
// that a story cannot loosen its own gates, or HEAD while the target has none.
func (p *Project) PolicySource(target string) (commit gitstate.OID, fromTarget bool, err error) {
	// The usual case needs no search of the remotes, which takes a process.
	if local, _ := p.Repo.Lookup(gitstate.BranchRef(target)); local != "" {
		if found, err := p.Repo.Lookup(gitstate.FileName(local, policy.ConfigPath)); found != "" || err != nil {
			return local, true, err
		}
	}
	tips, err := trunk.Tips(p.Repo, trunk.Present(p.Repo, target))
	if err != nil {
		return "", false, err
	}
	head, err := p.Repo.Head()
	if err != nil {
		return "", false, err
	}
	for i, candidate := range append(tips, head.Commit) {
		if found, err := p.Repo.Lookup(gitstate.FileName(candidate, policy.ConfigPath)); found != "" || err != nil {
			return candidate, i < len(tips), err
		}
	}
	return "", false, policy.NotInitialized()
}

// Config reads the policy that rules a story with the given target.
func (p *Project) Config(target string) (policy.Config, gitstate.OID, error) {
	source, fromTarget, err := p.PolicySource(target)
	if err != nil {
		return policy.Config{}, "", err
	}
	if !fromTarget {
		p.Observer.Warn("%s has no %s yet, so this branch's policy is used", target, policy.ConfigPath)
	}
	return p.AnnouncedConfig(source)
}

// ConfigFor reads the policy that rules a story. On a shared branch, which may be the target, that is the base's.
func (p *Project) ConfigFor(state story.State) (policy.Config, gitstate.OID, error) {
	if !state.Shared || state.Emergency != nil {
		return p.Config(cmp.Or(state.Trunk, state.Target))
	}
	content, err := p.Content(state)
	if err != nil {
		return policy.Config{}, "", err
	}
	config, source, err := p.AnnouncedConfig(content.Base)
	if errors.Is(err, gitstate.ErrNotFound) {
		return p.Config(state.Target) // The branch is older than the policy.
	}
	return config, source, err
}

// AnnouncedConfig reads a commit's config, warns of what it ignores, and holds this program to its "requires".
func (p *Project) AnnouncedConfig(source gitstate.OID) (policy.Config, gitstate.OID, error) {
	config, warnings, err := policy.ConfigAt(p.Repo, string(source))
	if err != nil {
		return config, source, err
	}
	for _, warning := range warnings {
		p.Observer.Warn("%s", warning)
	}
	return config, source, config.Allows(p.Version)
}

// WarnOf says which values of the workflows' files are ignored.
func (p *Project) WarnOf(workflows ...policy.Definition) {
	for _, workflow := range workflows {
		for _, warning := range workflow.Warnings {
			p.Observer.Warn("%s", warning)
		}
	}
}

// TrustedGate takes a gate's command from the policy, never from the ledger, which may have been fetched.
func (p *Project) TrustedGate(state story.State, phase string, guard story.Gate) (story.Gate, error) {
	if guard.Kind != story.Command {
		return guard, nil
	}
	_, source, err := p.ConfigFor(state)
	if err != nil {
		return guard, err
	}
	catalog, err := policy.CatalogAt(p.Repo, source)
	if err != nil {
		return guard, err
	}
	defined, _ := catalog.Get(state.Workflow.Name)
	if own, _ := defined.Phase(phase); own.Checks(story.Command) {
		return *own.Gate, nil
	}
	return guard, refusal.CannotCheck("BAD_POLICY", "the policy has no command for %s in the workflow %s, and one from the ledger is not run", phase, state.Workflow.Name).
		WithFix("restore the workflow in %s", policy.WorkflowsDir)
}
