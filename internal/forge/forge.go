// Package forge talks to the host of a repository about its pull requests. It knows nothing of stories.
//
// The hosts' own Go clients are not used: each compiles patterns or templates at start-up, which every hook would pay for.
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
	// PullsFrom lists the pull requests of a branch, in any state, newest first. Gitea cannot
	// search by branch, so there a closed one is found only among the 250 that changed last.
	PullsFrom(ctx context.Context, head Branch) ([]Pull, error)
	// PullsWith lists the pull requests that the host ties to a commit of the target.
	// Gitea ties one only to the commit that is its Landed.
	PullsWith(ctx context.Context, commit gitstate.OID) ([]Pull, error)
	// Reviews lists the approvals and the requests for changes, oldest first.
	Reviews(ctx context.Context, pull Pull) ([]Review, error)
	// MayWrite reports whether a review is by a person who may write to the repository. A bot is none.
	MayWrite(ctx context.Context, review Review) (bool, error)
}

// The codes of this package's refusals.
const (
	// CodeNoForge is for a remote that is on no known host, or that the settings do not fit.
	CodeNoForge = "NO_FORGE"
	CodeNoToken = "NO_TOKEN"
	// CodeUnreachable is for a host that is down, slow, or past its rate limit.
	CodeUnreachable = "FORGE_UNREACHABLE"
	CodeRefused     = "FORGE_REFUSED"
	// CodeGarbled is for a reply that is not what the host's API gives.
	CodeGarbled = "FORGE_GARBLED"
)

// Connect finds the token for an address. It sends nothing yet.
func Connect(ctx context.Context, address Address) (Host, error) {
	token, err := findToken(ctx, address)
	if err != nil {
		return nil, err
	}
	return newHost(newClient(address, token)), nil
}

func newHost(c *client) Host {
	switch c.address.Kind {
	case GitHub:
		return &gitHub{client: c}
	case GitLab:
		return &gitLab{client: c}
	}
	return &gitea{client: c}
}

// GoneFork stands for a fork that was deleted, or that the token may not see.
const GoneFork = "(gone)"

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
	// Revise, if set, gives the title and body for a pull request that is open already.
	Revise func(open Pull) (title, body string)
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
	Number      int
	URL         string
	State       State
	Draft       bool
	Author      Account
	Head        Branch
	Base        string
	Title, Body string
	// Tip is its last commit, and Ref is where the host keeps that, even once the branch is gone.
	Tip gitstate.OID
	Ref string
	// Onto is a commit of Base that it was compared with, or "" where the host does not say.
	Onto gitstate.OID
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
	// Dismissed is set where it was dismissed or withdrawn. GitHub then no longer says whether it approved.
	Dismissed bool
	// Saw is the commit that the reviewer saw, or "" where the host cannot say.
	Saw  gitstate.OID
	Text string
	// Comments are given for a request for changes that was not dismissed.
	Comments []Comment

	byBot bool
	// official is Gitea's word that the review counted when it was given.
	official bool
}

// Comment is a reviewer's remark on a line of Saw. Line is 0 for one on the whole file, or on a removed line.
type Comment struct {
	Path string
	Line int
	Text string
}
