package flow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
	"gitpf/internal/text"
)

// maxPausedFile is the largest file that pause searches for secrets.
const maxPausedFile = 16 << 20

// workInProgress picks what pause commits. Nobody has looked at it, so it leaves out,
// by name, whatever might not be meant for others.
func (p *Project) workInProgress(id string) (paths []string, err error) {
	if err := p.requireResolved([]string{""}); err != nil {
		return nil, err
	}
	status, err := p.Repo.Status()
	if err != nil {
		return nil, err
	}
	fresh, err := gate.NewSinceStart(p.Repo, id, status.Untracked)
	if err != nil {
		return nil, err
	}
	var present []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(status.Modified, fresh)))) {
		if _, err := os.Lstat(filepath.Join(p.Repo.Root, name)); err == nil {
			present = append(present, name)
		} else {
			paths = append(paths, name)
		}
	}
	ignored, err := p.Repo.IgnoredAmong(present)
	if err != nil {
		return nil, err
	}
	for _, name := range present {
		reason, err := p.whyNotPaused(name, ignored[name])
		if err != nil {
			return nil, err
		} else if reason != "" {
			p.Observer.Warn("%s, so it is not committed", reason)
		} else {
			paths = append(paths, strings.TrimSuffix(name, "/"))
		}
	}
	inside, err := gate.NewInSubmodules(p.Repo, id)
	for _, name := range inside {
		p.Observer.Warn("%s is in a submodule, so it is not committed", name)
	}
	return paths, err
}

// whyNotPaused returns "" for a path on disk that may be committed.
func (p *Project) whyNotPaused(name string, ignored bool) (string, error) {
	if p.Repo.HoldsRepository(name) {
		err := gate.RequireShareable(p.Repo, name)
		if refused := refusal.From(err); refused != nil {
			return refused.Message, nil
		}
		return "", err
	}
	if ignored {
		// One that git rm --cached has let go of is committed as removed.
		if tracked, err := p.Repo.Lookup(gitstate.FileName(gitstate.Index, name)); tracked == "" {
			return "", err
		}
		return name + " is ignored", nil
	}
	// A test's keys are made to be committed.
	fixture := strings.Contains(strings.ToLower(name), "testdata/")
	if secret.MayBeIn(name) && !fixture {
		return name + " may hold secrets", nil
	}
	path := filepath.Join(p.Repo.Root, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return "", err
	} else if info.Size() > maxPausedFile {
		return name + " is too large to search for secrets", nil
	}
	data, err := os.ReadFile(path)
	found := secret.In(text.Decode(data))
	if len(found) == 0 {
		return "", err
	}
	committed, _ := p.Repo.Blob("HEAD:"+name, maxPausedFile) // A new file has no earlier text.
	known := text.Decode(committed)
	if slices.ContainsFunc(found, func(s string) bool {
		return !strings.Contains(known, s) && (!fixture || !strings.HasPrefix(s, "-----BEGIN"))
	}) {
		return name + " holds a secret", nil
	}
	return "", nil
}
