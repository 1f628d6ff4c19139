package setup

import (
	"gitpf/gitstate"
	"gitpf/internal/project"
)

// InitIfEmpty sets up a repository that has no branch yet, since a story needs a commit to begin from.
// The user's files stay as they are, staged or not.
func InitIfEmpty(p *project.Project) error {
	head, err := p.Repo.Head()
	if err != nil || head.Commit != "" || p.Repo.Root == "" {
		return err
	}
	if others, err := p.Repo.Refs(gitstate.BranchRef("")); err != nil || len(others) > 0 {
		return err
	}
	if err := p.Repo.CommitNothing("chore: begin the project"); err != nil {
		return err
	}
	if _, err := Init(p, InitRequest{}); err != nil {
		return err
	}
	p.Observer.Done("this repository had no commit: it has an empty one now, and git pf init was run")
	return nil
}
