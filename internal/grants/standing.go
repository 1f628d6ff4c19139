package grants

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/internal/tool"
	"gitpf/internal/trunk"
)

// Standing is what rules an agent in this work tree now.
type Standing struct {
	// Story is the active one, or zero.
	Story story.Summary
	// Presets are the scopes that the story's phase grants. Deny beats them, and every grant.
	Presets, Deny []tool.Rule
	Guard         policy.Guard
	// Settings is the config on disk, for what loosens no check.
	Settings policy.Config
}

// StandingOf is quick enough for a hook. What can allow comes from the target, never from
// the ledger or the work tree. On an error, the result holds the defaults and no presets.
func StandingOf(p *project.Project) (Standing, error) {
	var standing Standing
	onDisk, readErr := text.ReadFile(filepath.Join(p.Repo.Root, policy.ConfigPath), policy.MaxFile)
	settings, _, settingsErr := policy.ParseConfig(onDisk)
	if errors.Is(readErr, text.ErrTooLarge) {
		settingsErr = readErr
	}
	if settingsErr == nil {
		standing.Settings, standing.Deny = settings, settings.Grants.Deny
	} else {
		standing.Settings, _, _ = policy.ParseConfig(nil)
	}
	summary, found, err := p.Active()
	if err != nil {
		return standing, err
	}
	if found {
		standing.Story = summary
	} else if errors.Is(readErr, fs.ErrNotExist) && !trunk.MayHavePolicy(p.Repo) {
		return standing, nil
	}
	source, err := standingSource(p, standing)
	if refusal.HasCode(err, policy.CodeNotInitialized, "NO_TARGET") {
		return standing, settingsErr
	} else if err != nil {
		return standing, err
	}
	committed, err := p.Repo.Blob(gitstate.FileName(source, policy.ConfigPath), policy.MaxBlob)
	trusted := settings
	if err == nil && !bytes.Equal(committed, onDisk) {
		trusted, _, err = policy.ParseConfig(committed)
		standing.Deny = slices.Concat(standing.Deny, trusted.Grants.Deny)
	}
	if standing.Guard = trusted.Guard; err != nil || settingsErr != nil {
		return standing, errors.Join(err, settingsErr)
	}
	if found {
		standing.Presets, err = presets(p, source, summary)
	}
	return standing, err
}

// standingSource returns the commit whose policy counts. A branch may name any target, even
// itself, so an unusual name is believed only from the repository's default branch.
func standingSource(p *project.Project, standing Standing) (gitstate.OID, error) {
	target := standing.Settings.Branching.Target
	if target != "main" && target != "master" {
		usual, err := trunk.Guess(p.Repo, "")
		if err != nil {
			return "", err
		}
		if config, _, err := policy.ConfigAt(p.Repo, gitstate.BranchRef(usual)); err == nil {
			target = cmp.Or(config.Branching.Target, usual)
		}
	}
	source, _, err := p.PolicySource(cmp.Or(target, standing.Story.Target))
	return source, err
}

func presets(p *project.Project, source gitstate.OID, summary story.Summary) ([]tool.Rule, error) {
	if folder, err := p.Repo.Lookup(gitstate.FileName(source, policy.WorkflowsDir)); folder == "" {
		return nil, err
	}
	files, err := policy.WorkflowFiles(p.Repo, source)
	if err != nil {
		return nil, err
	}
	return policy.Presets(files, summary.Workflow, summary.Phase)
}
