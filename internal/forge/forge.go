// Package forge talks to the host of a repository about its pull requests. It knows nothing of stories.
package forge

import (
	"context"
	"time"

	"gitpf/gitstate"
)

// Host is one repository on GitHub, GitLab or Gitea. No answer, or a refusal, is an error that exits 3.
type Host interface {
	// Propose opens the pull request of a branch, or updates the one that is open.
	Propose(ctx context.Context, proposal Proposal) (Pull, error)
	Pull(ctx context.Context, number int) (Pull, error)
	// PullsFrom lists the pull requests of a branch, in any state, newest first.
	PullsFrom(ctx context.Context, head Branch) ([]Pull, error)
	// PullsWith lists the pull requests that the host ties to a commit of the target.
	PullsWith(ctx context.Context, commit gitstate.OID) ([]Pull, error)
	// Reviews lists the approvals and the requests for changes, oldest first.
	Reviews(ctx context.Context, pull Pull) ([]Review, error)
	MayWrite(ctx context.Context, who Account) (bool, error)
}

// Branch is a branch of this repository, or of a fork of it.
type Branch struct {
	// Fork is the fork's path on the host, such as "owner/name", or "".
	Fork string
	Name string
}

// Account is a user of the host.
type Account struct {
	ID    int64
	Login string
}

// Proposal is what a pull request is to say.
type Proposal struct {
	Head        Branch
	Base        string
	Title, Body string
	Draft       bool
}

// State is where a pull request stands.
type State string

// The states of a pull request.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

// Pull is a pull request, or GitLab's merge request.
type Pull struct {
	Number int
	URL    string
	State  State
	Draft  bool
	Author Account
	Head   Branch
	Base   string
	// Tip is its last commit, and Ref is where the host keeps that, even once the branch is gone.
	Tip gitstate.OID
	Ref string
	// Landed is the last commit that its merge put on Base.
	Landed gitstate.OID
}

// Review is one person's verdict on one commit.
type Review struct {
	// ID tells it from every other review of the pull request, and never changes.
	ID       string
	URL      string
	By       Account
	At       time.Time
	Approves bool
	// Dismissed is set where it was dismissed or withdrawn.
	Dismissed bool
	// Saw is the commit that the reviewer saw, or "" where the host cannot say.
	Saw      gitstate.OID
	Text     string
	Comments []Comment
}

// Comment is a reviewer's remark on a line of Saw. Line is 0 for one on the whole file, or on a removed line.
type Comment struct {
	Path string
	Line int
	Text string
}
