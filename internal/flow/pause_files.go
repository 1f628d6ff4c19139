package flow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
	"gitpf/internal/text"
)

// maxPausedFile is the largest file that pause searches for secrets.
const maxPausedFile = 16 << 20

// workInProgress picks what pause commits. Nobody has looked at it, so it leaves out,
// by name, whatever might not be meant for others.
func workInProgress(p *project.Project, id string) ([]string, error) {
	status, err := p.Repo.Status()
	if err != nil {
		return nil, err
	}
	fresh, err := check.NewSinceStart(p.Repo, id, status.Untracked)
	if err != nil {
		return nil, err
	}
	paths, withheld, err := sift(p, slices.Concat(status.Modified, fresh))
	if err != nil {
		return nil, err
	}
	if err := requireResolved(p, paths); err != nil {
		return nil, err
	}
	warnWithheld(p, withheld)
	inside, err := check.NewInSubmodules(p.Repo, id)
	for _, name := range inside {
		p.Observer.Warn("%s is in a submodule, so it is not committed", name)
	}
	return paths, err
}

// sift parts files that nobody has picked into those to commit, and the reasons for withholding the others.
func sift(p *project.Project, names []string) (paths, withheld []string, err error) {
	var present []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if _, err := os.Lstat(filepath.Join(p.Repo.Root, name)); err == nil {
			present = append(present, name)
		} else {
			paths = append(paths, name)
		}
	}
	ignored, err := p.Repo.IgnoredAmong(present)
	if err != nil {
		return nil, nil, err
	}
	formerly, err := p.Repo.StagedRenames()
	if err != nil {
		return nil, nil, err
	}
	for _, name := range present {
		reason, err := whyNotPaused(p, name, ignored[name])
		if err != nil {
			return nil, nil, err
		} else if reason == "" {
			paths = append(paths, strings.TrimSuffix(name, "/"))
			continue
		}
		withheld = append(withheld, reason)
		// Half a rename would take the file off the branch.
		if at := slices.Index(paths, formerly[name]); at >= 0 {
			paths = slices.Delete(paths, at, at+1)
			withheld = append(withheld, "the removal of "+formerly[name]+" is half of a rename")
		}
	}
	return paths, withheld, nil
}

func warnWithheld(p *project.Project, reasons []string) {
	for _, reason := range reasons {
		p.Observer.Warn("%s, so it is not committed", reason)
	}
}

// withoutWithheld replaces folders by their changed files, if a new file in one is to be withheld.
func withoutWithheld(p *project.Project, paths []string) ([]string, error) {
	if !anyFolder(p, paths) {
		return paths, nil
	}
	status, err := p.Repo.Status()
	if err != nil {
		return nil, err
	}
	elsewhere := func(name string) bool { return !gitstate.Covers(paths, name) || slices.Contains(paths, name) }
	taken, withheld, err := sift(p, slices.DeleteFunc(status.Untracked, elsewhere))
	if err != nil || len(withheld) == 0 {
		return paths, err
	}
	warnWithheld(p, withheld)
	named := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return isFolder(p, name) && (name == "" || !p.Repo.HoldsRepository(name)) })
	if taken = slices.Concat(taken, slices.DeleteFunc(status.Modified, elsewhere), named); len(taken) == 0 {
		return nil, refusal.New("NOTHING_TO_COMMIT", "all that has changed there is withheld").WithFix("name a file by itself, if it may be shared")
	}
	return taken, nil
}

func isFolder(p *project.Project, name string) bool {
	info, err := os.Lstat(filepath.Join(p.Repo.Root, name))
	return err == nil && info.IsDir()
}

// howToPutAway advises on uncommitted work, which pause may withhold.
func howToPutAway(p *project.Project, status gitstate.Status) string {
	all := slices.Concat(status.Modified, status.Untracked)
	paths, withheld, err := sift(p, all)
	if err != nil || len(paths) > 0 || len(withheld) == 0 {
		return "git pf pause"
	}
	fix := "git stash; or, if it may be shared, git pf commit -t TYPE -m TEXT PATH"
	if len(status.Modified) == 0 {
		fix = "list it in .gitignore, or move it away"
	} else if p.Repo.HoldsRepository(all[0]) {
		fix = "commit and push the work in it, then git pf pause"
	}
	return fix + " (pause leaves it out: " + withheld[0] + ")"
}

// whyNotPaused returns "" for a path on disk that may be committed.
func whyNotPaused(p *project.Project, name string, ignored bool) (string, error) {
	if p.Repo.HoldsRepository(name) {
		err := check.RequireShareable(p.Repo, name)
		if refused := refusal.From(err); refused != nil {
			return refused.Message, nil //nolint:nilerr // The refusal is the reason asked for.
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
		if known, err := p.Repo.Lookup("HEAD:" + name); known == "" || secret.IsEnvOrKeys(name) {
			return name + " may hold secrets", err
		}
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

func anyFolder(p *project.Project, paths []string) bool {
	return slices.ContainsFunc(paths, func(name string) bool { return isFolder(p, name) })
}
