// Package project is the core that every feature builds on: the policy, the active story, its change, the lock, and Record.
package project

import (
	"io/fs"
	"os"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
	"gitpf/internal/story"
)

// Project is a repository, seen from one of its work trees.
type Project struct {
	Repo     *gitstate.Repo
	Observer check.Observer
	// Version is this program's, for the policy's "requires".
	Version string
	// Command is the first word of the command that runs, by which a hook may have announced its caller.
	Command string
	Person  Person
	// ActsFor is the agent session in whose name events are recorded, if not the caller's.
	ActsFor  string
	Store    gitstate.Store
	reviewer Caller
	doubted  map[gitstate.OID]bool
}

// Open finds the project that holds dir. The caller must Close it.
func Open(dir string, observer check.Observer, version string) (*Project, error) {
	return open(gitstate.Open, dir, observer, version)
}

// OpenQuickly is Open for a command that runs often, and has nothing to do with git's hooks.
func OpenQuickly(dir string, observer check.Observer, version string) (*Project, error) {
	return open(gitstate.OpenQuickly, dir, observer, version)
}

func open(find func(string) (*gitstate.Repo, error), dir string, observer check.Observer, version string) (*Project, error) {
	repo, err := find(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Repo: repo, Observer: observer, Version: version}
	p.Store = repo.MaskSecrets(p.WarnMasked)
	return p, nil
}

// WarnMasked tells the user that a text was not recorded as given.
func (p *Project) WarnMasked() {
	p.Observer.Warn("what looks like a secret is recorded as %s, since the record is shared", secret.Masked)
}

// Close lets the repository go.
func (p *Project) Close() { p.Repo.Close() }

// Branch returns the branch that is checked out, and refuses any other state.
func (p *Project) Branch() (gitstate.Head, error) {
	head, err := p.Repo.Head()
	switch {
	case err != nil:
		return head, err
	case p.Repo.Root == "":
		return head, NoWorkTree()
	case head.Commit == "":
		return head, refusal.New("UNBORN_HEAD", "this branch has no commits yet").WithFix(`git commit --allow-empty -m "first commit"`)
	}
	if operation := p.Repo.Operation(); operation != "" {
		return head, refusal.New("OPERATION_IN_PROGRESS", "a git %s is in progress", operation).
			WithFix("git %[1]s --continue, or git %[1]s --abort", operation)
	}
	if head.Branch == "" {
		return head, refusal.New("DETACHED_HEAD", "HEAD is detached").WithFix("git switch BRANCH")
	}
	return head, nil
}

// NewEvent begins an event by the owner of the story's phase.
func (p *Project) NewEvent(state story.State, kind story.Kind, text string) story.Event {
	caller := p.Caller()
	return story.Event{
		Kind: kind, At: time.Now().UTC().Truncate(time.Millisecond), Agent: state.Current().Agent,
		Session: caller.Session, AgentID: caller.Agent, ByReviewer: caller.Reviewer, Phase: state.Phase, Text: text,
	}
}

// Files is the work tree, or nil in a bare repository.
func (p *Project) Files() fs.FS {
	if p.Repo.Root == "" {
		return nil
	}
	return os.DirFS(p.Repo.Root)
}
