package setup

import (
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/text"
)

const policyFolder = ".pf"

// CheckOutPolicy brings .pf/ into a sparse checkout, where all that reads it from
// disk would otherwise see a project without a policy.
func CheckOutPolicy(p *project.Project) error { return p.Repo.Widen(policyFolder, true) }

// Configure changes the config on disk. It commits that, unless the commit would
// become part of a story or take the user's own edits along.
func Configure(p *project.Project, settings policy.Settings, description string) error {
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
	return commitPolicy(p, description, []string{policy.ConfigPath}, before)
}

// commitPolicy commits policy files that were just written, where that is safe.
func commitPolicy(p *project.Project, description string, paths []string, before gitstate.Status) error {
	_, inStory, _ := p.Active()
	if head, _ := p.Branch(); inStory || head.Branch == "" || p.Repo.Operation() != "" {
		for _, path := range paths {
			p.Observer.Warn("%s is changed, but not committed on this branch: commit it when it suits", path)
		}
		return nil
	}
	config, _, err := policy.OnDisk(p.Repo)
	if err != nil {
		return err
	}
	return commitOwnFiles(p, config, description, withoutUsersEdits(p, paths, before))
}
