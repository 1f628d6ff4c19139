package checkout

import (
	"context"

	"gitpf/gitstate"
)

// Folder is the user's work tree, as one command sees it. Its ignored files
// are listed once, since that walks the whole project and its dependencies.
type Folder struct {
	repo    *gitstate.Repo
	ignored *ignored
	// dependencies holds every file of theirs.
	dependencies map[string]source
}

// Of looks at nothing yet.
func Of(repo *gitstate.Repo) *Folder { return &Folder{repo: repo} }

func (f *Folder) listIgnored() (ignored, error) {
	if f.ignored == nil {
		found, err := sortIgnored(f.repo)
		if err != nil {
			return found, err
		}
		f.ignored = &found
	}
	return *f.ignored, nil
}

func (f *Folder) surveyDependencies(ctx context.Context) (map[string]source, error) {
	found, err := f.listIgnored()
	if err == nil && f.dependencies == nil {
		f.dependencies, err = survey(ctx, f.repo.Root, found.dependencies)
	}
	return f.dependencies, err
}
