package flow

import (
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
)

// maxPolicyFile is above the policy package's own limit, which has the better message.
const maxPolicyFile = 4 << 20

// policySource returns the commit whose policy rules a story: the target's, so
// that a story cannot loosen its own gates, or HEAD while the target has none.
func (p *Project) policySource(target string) (commit gitstate.OID, fromTarget bool, err error) {
	tips, err := p.targetTips(target)
	if err != nil {
		return "", false, err
	}
	head, err := p.Repo.Head()
	if err != nil {
		return "", false, err
	}
	for i, candidate := range append(tips, head.Commit) {
		if found, err := p.Repo.Lookup(string(candidate) + ":" + policy.ConfigPath); found != "" || err != nil {
			return candidate, i < len(tips), err
		}
	}
	return "", false, notInitialized()
}

func notInitialized() error {
	return refusal.New("NOT_INITIALIZED", "%s is not committed here", policy.ConfigPath).WithFix("git pf init")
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
	data, err := os.ReadFile(filepath.Join(p.Repo.Root, policy.ConfigPath))
	if errors.Is(err, fs.ErrNotExist) {
		return policy.Config{}, nil, notInitialized()
	} else if err != nil {
		return policy.Config{}, nil, err
	}
	return policy.ParseConfig(data)
}

func (p *Project) catalogAt(commit gitstate.OID) (policy.Catalog, error) {
	entries, err := p.Repo.Files(commit, policy.WorkflowsDir)
	if err != nil {
		return policy.Catalog{}, err
	}
	var files []policy.File
	for _, entry := range entries {
		if !entry.IsRegular() || !isYAML(entry.Path) {
			continue
		}
		data, err := p.Repo.Blob(string(entry.ID), maxPolicyFile)
		if err != nil {
			return policy.Catalog{}, err
		}
		files = append(files, policy.File{Path: entry.Path, Data: data})
	}
	return policy.LoadWorkflows(files)
}

// Workflows reads the workflows as they are on disk, so that one can be checked while it is written.
func (p *Project) Workflows() (policy.Catalog, error) {
	var files []policy.File
	root := os.DirFS(p.Repo.Root)
	err := fs.WalkDir(root, policy.WorkflowsDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !isYAML(name) {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files = append(files, policy.File{Path: name, Data: data})
		return err
	})
	if err != nil && p.Repo.Root != "" && !errors.Is(err, fs.ErrNotExist) {
		return policy.Catalog{}, err
	}
	return policy.LoadWorkflows(files)
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

func isPolicy(name string) bool {
	return name == policy.ConfigPath || strings.HasPrefix(name, policy.WorkflowsDir+"/")
}
