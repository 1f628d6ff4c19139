package flow

import (
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// NoWorkTree refuses a command that was run in a bare repository.
func NoWorkTree() error {
	return refusal.New("NO_WORK_TREE", "this needs a work tree, and there is none here").WithFix("run it in a checkout")
}

const policyFolder = ".pf"

// CheckOutPolicy brings .pf/ into a sparse checkout, where all that reads it from
// disk would otherwise see a project without a policy.
func (p *Project) CheckOutPolicy() error { return p.Repo.Widen(policyFolder, true) }

// Settings returns the config as it is on disk.
func (p *Project) Settings() (policy.Config, error) {
	if p.Repo.Root == "" {
		return policy.Config{}, NoWorkTree()
	}
	config, _, err := p.workingConfig()
	return config, err
}

// Configure changes the config on disk. It commits that, unless the commit would
// become part of a story or take the user's own edits along.
func (p *Project) Configure(settings policy.Settings, description string) error {
	path := filepath.Join(p.Repo.Root, policy.ConfigPath)
	old, err := text.ReadFile(path, policy.MaxFile)
	if err != nil {
		return err
	}
	data, err := policy.UpdateConfig(old, settings)
	if err != nil || slices.Equal(data, old) {
		return err
	}
	before, err := p.Repo.Status()
	if err != nil {
		return err
	}
	if err := gitstate.ReplaceFile(path, data, 0o666); err != nil {
		return err
	}
	return p.commitPolicy(description, []string{policy.ConfigPath}, before)
}

// commitPolicy commits policy files that were just written, where that is safe.
func (p *Project) commitPolicy(description string, paths []string, before gitstate.Status) error {
	_, inStory, _ := p.active()
	if head, _ := p.branch(); inStory || head.Branch == "" || p.Repo.Operation() != "" {
		for _, path := range paths {
			p.Observer.Warn("%s is changed, but not committed on this branch: commit it when it suits", path)
		}
		return nil
	}
	config, _, err := p.workingConfig()
	if err != nil {
		return err
	}
	return p.commitOwnFiles(config, description, p.withoutUsersEdits(paths, before))
}
