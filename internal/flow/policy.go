package flow

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// maxPolicyFile is above the policy package's own limit, which has the better message.
const maxPolicyFile = 4 << 20

// policySource returns the commit whose policy rules a story: the target's, so
// that a story cannot loosen its own gates, or HEAD while the target has none.
func (p *Project) policySource(target string) (commit gitstate.OID, fromTarget bool, err error) {
	// The usual case needs no search of the remotes, which takes a process.
	if local, _ := p.Repo.Lookup(gitstate.BranchRef(target)); local != "" {
		if found, err := p.Repo.Lookup(gitstate.FileName(local, policy.ConfigPath)); found != "" || err != nil {
			return local, true, err
		}
	}
	tips, err := p.targetTips(p.presentTarget(target))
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
	return "", false, notInitialized()
}

const codeNotInitialized = "NOT_INITIALIZED"

func notInitialized() error {
	return refusal.New(codeNotInitialized, "%s is not committed here", policy.ConfigPath).WithFix("git pf init")
}

// config reads the policy that rules a story with the given target.
func (p *Project) config(target string) (policy.Config, gitstate.OID, error) {
	source, fromTarget, err := p.policySource(target)
	if err != nil {
		return policy.Config{}, "", err
	}
	if !fromTarget {
		p.Observer.Warn("%s has no %s yet, so this branch's policy is used", target, policy.ConfigPath)
	}
	return p.announcedConfig(source)
}

// configFor reads the policy that rules a story. On a shared branch, which may be the target, that is the base's.
func (p *Project) configFor(state story.State) (policy.Config, gitstate.OID, error) {
	if !state.Shared {
		return p.config(cmp.Or(state.Trunk, state.Target))
	}
	content, err := p.content(state)
	if err != nil {
		return policy.Config{}, "", err
	}
	config, source, err := p.announcedConfig(content.Base)
	if errors.Is(err, gitstate.ErrNotFound) {
		return p.config(state.Target) // The branch is older than the policy.
	}
	return config, source, err
}

func (p *Project) announcedConfig(source gitstate.OID) (policy.Config, gitstate.OID, error) {
	config, warnings, err := p.configAt(string(source))
	if err != nil {
		return config, source, err
	}
	for _, warning := range warnings {
		p.Observer.Warn("%s", warning)
	}
	return config, source, config.Allows(p.Version)
}

// configAt gives gitstate.ErrNotFound if the commit has no config.
func (p *Project) configAt(commit string) (policy.Config, []string, error) {
	data, err := p.Repo.Blob(commit+":"+policy.ConfigPath, maxPolicyFile)
	if err != nil {
		return policy.Config{}, nil, err
	}
	return policy.ParseConfig(data)
}

// workingConfig reads the config as it is on disk, committed or not.
func (p *Project) workingConfig() (policy.Config, []string, error) {
	data, err := text.ReadFile(filepath.Join(p.Repo.Root, policy.ConfigPath), policy.MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return policy.Config{}, nil, notInitialized()
	} else if err != nil {
		return policy.Config{}, nil, err
	}
	return policy.ParseConfig(data)
}

func (p *Project) catalogAt(commit gitstate.OID) (policy.Catalog, error) {
	files, err := p.workflowFiles(commit)
	if err != nil {
		return policy.Catalog{}, err
	}
	return policy.LoadWorkflows(files)
}

func (p *Project) workflowFiles(commit gitstate.OID) ([]policy.File, error) {
	entries, err := p.Repo.Files(commit, policy.WorkflowsDir)
	if err != nil {
		return nil, err
	}
	var files []policy.File
	for _, entry := range entries {
		if !entry.IsRegular() || !isYAML(entry.Path) {
			continue
		}
		data, err := p.Repo.Blob(string(entry.ID), maxPolicyFile)
		if err != nil {
			return nil, err
		}
		files = append(files, policy.File{Path: entry.Path, Data: data})
	}
	return files, nil
}

// Workflows reads the workflows as they are on disk, so that one can be checked while it is written.
func (p *Project) Workflows() (policy.Catalog, error) {
	var files []policy.File
	root := os.DirFS(p.Repo.Root)
	err := fs.WalkDir(root, policy.WorkflowsDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !isYAML(name) {
			return err
		}
		data, err := text.Read(root, name, policy.MaxFile)
		files = append(files, policy.File{Path: name, Data: data})
		return err
	})
	if err != nil && p.Repo.Root != "" && !errors.Is(err, fs.ErrNotExist) {
		return policy.Catalog{}, err
	}
	return policy.LoadWorkflows(files)
}

// WarnOf says which values of the workflows' files are ignored.
func (p *Project) WarnOf(workflows ...policy.Definition) {
	for _, workflow := range workflows {
		for _, warning := range workflow.Warnings {
			p.Observer.Warn("%s", warning)
		}
	}
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

func isPolicy(name string) bool {
	return name == policy.ConfigPath || strings.HasPrefix(name, policy.WorkflowsDir+"/")
}

// trustedGate takes a gate's command from the policy, never from the ledger, which may have been fetched.
func (p *Project) trustedGate(state story.State, guard story.Gate) (story.Gate, error) {
	if guard.Kind != story.Command {
		return guard, nil
	}
	_, source, err := p.configFor(state)
	if err != nil {
		return guard, err
	}
	catalog, err := p.catalogAt(source)
	if err != nil {
		return guard, err
	}
	defined, _ := catalog.Get(state.Workflow.Name)
	if phase, _ := defined.Phase(state.Phase); phase.Checks(story.Command) {
		return *phase.Gate, nil
	}
	return guard, refusal.CannotCheck("BAD_POLICY", "the policy has no command for %s in the workflow %s, and one from the ledger is not run", state.Phase, state.Workflow.Name).
		WithFix("restore the workflow in %s", policy.WorkflowsDir)
}
