package setup

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/imports"
	"gitpf/internal/policy"
	"gitpf/internal/project"
)

// importPolicyToTheEnd is importPolicy that also completes one which was cut short. It
// saves what was uncommitted beforehand, to tell the files that it wrote from the user's.
func importPolicyToTheEnd(p *project.Project, sources []imports.Source, result *Imported) error {
	if result.DryRun {
		return importPolicy(p, sources, result)
	}
	path := p.Repo.WorktreePath("importing.json")
	if err := completeImport(p, path, sources); err != nil {
		return err
	}
	before, err := p.Repo.Status()
	if err != nil {
		return err
	}
	saved, err := json.Marshal(before)
	if err != nil {
		return err
	}
	if err := gitstate.WriteLocal(path, saved); err != nil {
		return err
	}
	if err := importPolicy(p, sources, result); err != nil {
		return err
	}
	return os.Remove(path)
}

// completeImport commits the files that an import left, and removes those of which it wrote only a part.
func completeImport(p *project.Project, journal string, sources []imports.Source) error {
	var before gitstate.Status
	saved, _ := os.ReadFile(journal)
	began, err := os.Stat(journal)
	if err != nil || json.Unmarshal(saved, &before) != nil {
		return nil //nolint:nilerr // No import was under way.
	}
	now, err := p.Repo.Status()
	if err != nil {
		return err
	}
	isLeft := func(name string) bool {
		info, err := os.Lstat(filepath.Join(p.Repo.Root, name))
		return err == nil && gitstate.LockFile{Created: info.ModTime()}.MadeRightAfter(began.ModTime()) &&
			(slices.Contains(now.Modified, name) || slices.Contains(now.Untracked, name))
	}
	var left []string
	if isLeft(policy.ConfigPath) {
		left = append(left, policy.ConfigPath)
	}
	for _, source := range sources {
		for _, file := range source.Policy {
			if !filepath.IsLocal(file.Path) || !isLeft(file.Path) {
				continue
			}
			path := filepath.Join(p.Repo.Root, file.Path)
			switch there, err := os.ReadFile(path); {
			case err != nil:
				return err
			case bytes.Equal(there, file.Data):
				left = append(left, file.Path)
			case bytes.HasPrefix(file.Data, there):
				if err := os.Remove(path); err != nil {
					return err
				}
			}
		}
	}
	if len(left) == 0 {
		return nil
	}
	return commitPolicy(p, "import settings into git pf", left, before)
}
