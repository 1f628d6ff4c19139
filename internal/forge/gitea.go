package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/lazy"
)

// gitea is Gitea 1.22 or later, or Forgejo.
type gitea struct {
	*client
	permitted lazy.Memo[Account, bool]
	assignees lazy.Memo[struct{}, []user]
}

type giteaPull struct {
	Number             int
	URL                string `json:"html_url"`
	State, Title, Body string
	Draft, Merged      bool
	User               user
	Head, Base         struct {
		// Label is the branch's name, which Ref no longer is once the branch is deleted.
		Label string
		SHA   gitstate.OID
		Repo  repository
	}
	Onto   gitstate.OID `json:"merge_base"`
	Landed gitstate.OID `json:"merge_commit_sha"`
}

func (p giteaPull) isWhole() bool {
	return p.Number > 0 && p.User.isWhole() && p.Base.Repo.isWhole() && (p.State == "open" || p.State == "closed")
}

func (p giteaPull) pull() Pull {
	pull := Pull{
		Number: p.Number, URL: p.URL, State: stateOf(p.State == "open", p.Merged), Draft: p.Draft, Author: p.User.account(),
		Head: Branch{Fork: p.Head.Repo.forkOf(p.Base.Repo), Name: p.Head.Label}, Base: p.Base.Label,
		Title: p.Title, Body: p.Body, Onto: commitOrNone(p.Onto),
		Tip: commitOrNone(p.Head.SHA), Ref: fmt.Sprintf("refs/pull/%d/head", p.Number),
	}
	if p.Draft {
		pull.Title = withoutMark(p.Title, "WIP:", "[WIP]")
	}
	if p.Merged {
		pull.Landed = commitOrNone(p.Landed)
	}
	return pull
}

func (g *gitea) Propose(ctx context.Context, proposal Proposal) (Pull, error) {
	pulls, err := g.listFrom(ctx, proposal.Head, "open")
	if err != nil {
		return Pull{}, err
	}
	open, found := proposal.toUpdate(pulls)
	body := struct {
		Title string `json:"title"`
		Body  string `json:"body"`
		Head  string `json:"head,omitempty"`
		Base  string `json:"base,omitempty"`
	}{Title: proposal.Title, Body: proposal.Body}
	if proposal.Draft {
		body.Title = "WIP: " + body.Title
	}
	method, path := http.MethodPost, g.path("/pulls")
	if found {
		method, path = http.MethodPatch, g.path("/pulls/%d", open.Number)
	} else {
		body.Head, body.Base = proposal.Head.withOwner(), proposal.Base
	}
	made, err := send[giteaPull](ctx, g.client, method, path, body)
	return made.pull(), err
}

func (g *gitea) Pull(ctx context.Context, number int) (Pull, error) {
	found, err := get[giteaPull](ctx, g.client, g.path("/pulls/%d", number))
	if err != nil {
		return Pull{}, err
	}
	return g.withOwnTip(ctx, found.pull())
}

type giteaRef struct {
	Ref    string
	Object struct{ SHA gitstate.OID }
}

func (r giteaRef) isWhole() bool { return r.Object.SHA.Valid() }

// withOwnTip is needed because Gitea gives the branch's tip, which may have moved on since the merge.
func (g *gitea) withOwnTip(ctx context.Context, pull Pull) (Pull, error) {
	if pull.State == Open && pull.Tip != "" {
		return pull, nil
	}
	path := g.path("/git/%s", pull.Ref)
	refs, err := list[giteaRef](ctx, g.client, path, nil)
	if err != nil {
		return Pull{}, err
	}
	at := slices.IndexFunc(refs, func(ref giteaRef) bool { return ref.Ref == pull.Ref })
	if at < 0 {
		return Pull{}, g.garbled(path)
	}
	pull.Tip = refs[at].Object.SHA
	return pull, nil
}

func (g *gitea) PullsFrom(ctx context.Context, head Branch) ([]Pull, error) {
	open, err := g.listFrom(ctx, head, "open")
	if err != nil {
		return nil, err
	}
	closed, err := g.listFrom(ctx, head, "closed")
	if err != nil {
		return nil, err
	}
	return from(head, append(open, closed...)), nil
}

func (g *gitea) listFrom(ctx context.Context, head Branch, state string) ([]Pull, error) {
	const mostClosed = 250
	filter := url.Values{"state": {state}}
	if state == "closed" {
		filter.Set("sort", "recentupdate")
	}
	all, err := listUntil(ctx, g.client, g.path("/pulls"), filter, func(read []giteaPull) bool { return state == "closed" && len(read) >= mostClosed })
	if err != nil {
		return nil, err
	}
	var pulls []Pull
	for _, found := range all {
		if pull := found.pull(); pull.Head.is(head) {
			if pull, err = g.withOwnTip(ctx, pull); err != nil {
				return nil, err
			}
			pulls = append(pulls, pull)
		}
	}
	return pulls, nil
}

func (g *gitea) PullsWith(ctx context.Context, commit gitstate.OID) ([]Pull, error) {
	found, err := get[giteaPull](ctx, g.client, g.path("/commits/%s/pull", commit))
	if answered(err, http.StatusNotFound, "") {
		return nil, g.seesPulls(ctx)
	} else if err != nil {
		return nil, err
	}
	pull, err := g.withOwnTip(ctx, found.pull())
	if err != nil {
		return nil, err
	}
	return []Pull{pull}, nil
}

// seesPulls tells "there is none" from "you may not look", which Gitea words alike.
func (g *gitea) seesPulls(ctx context.Context) error {
	_, err := listUntil(ctx, g.client, g.path("/pulls"), url.Values{"limit": {"1"}}, func([]giteaPull) bool { return true })
	return err
}

// giteaReview leaves out "stale": whether the content changed is for git to say.
type giteaReview struct {
	ID                  int64
	URL                 string `json:"html_url"`
	User                user
	State, Body         string
	Commit              gitstate.OID `json:"commit_id"`
	At                  time.Time    `json:"submitted_at"`
	Dismissed, Official bool
	Comments            int `json:"comments_count"`
}

func (r giteaReview) isWhole() bool { return r.ID != 0 && !r.At.IsZero() }

type giteaComment struct {
	ID         int64
	Path, Body string
	// Position is the line in the new file, and 0 for a removed one.
	Position int
}

func (c giteaComment) isWhole() bool { return c.ID != 0 }

func (g *gitea) Reviews(ctx context.Context, pull Pull) ([]Review, error) {
	all, err := list[giteaReview](ctx, g.client, g.path("/pulls/%d/reviews", pull.Number), nil)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b giteaReview) int { return cmp.Compare(a.ID, b.ID) })
	var reviews []Review
	for _, r := range all {
		if r.State != "APPROVED" && r.State != "REQUEST_CHANGES" {
			continue
		}
		review := Review{
			ID: strconv.FormatInt(r.ID, 10), URL: r.URL, By: r.User.account(), At: r.At.UTC(), Approves: r.State == "APPROVED",
			Dismissed: r.Dismissed, Saw: commitOrNone(r.Commit), Text: r.Body, official: r.Official,
			byBot: r.User.ID <= 0, // Actions, and deleted users.
		}
		if !review.Approves && !review.Dismissed && r.Comments > 0 {
			if review.Comments, err = g.comments(ctx, pull, r.ID); err != nil {
				return nil, err
			}
		}
		reviews = append(reviews, review)
	}
	return reviews, nil
}

func (g *gitea) comments(ctx context.Context, pull Pull, review int64) ([]Comment, error) {
	all, err := list[giteaComment](ctx, g.client, g.path("/pulls/%d/reviews/%d/comments", pull.Number, review), nil)
	slices.SortFunc(all, func(a, b giteaComment) int { return cmp.Compare(a.ID, b.ID) })
	var comments []Comment
	for _, c := range all {
		comments = append(comments, Comment{Path: c.Path, Line: c.Position, Text: c.Body})
	}
	return comments, err
}

// MayWrite has two ways, since only an admin may ask for another's permission, and the answer leaves out
// what a team may do to code alone. Any token sees that a review counted, and who can still be assigned.
func (g *gitea) MayWrite(ctx context.Context, review Review) (bool, error) {
	if review.byBot {
		return false, nil
	}
	permitted, err := g.permitted.Get(review.By, func() (bool, error) {
		found, err := permissionOf(ctx, g.client, review.By)
		if answered(err, http.StatusForbidden, "Only admins") {
			return false, nil
		}
		return found.letsWrite(review.By), err
	})
	if err != nil || permitted || !review.official {
		return permitted, err
	}
	assignees, err := g.assignees.Get(struct{}{}, func() ([]user, error) { return list[user](ctx, g.client, g.path("/assignees"), nil) })
	return slices.ContainsFunc(assignees, func(u user) bool { return u.ID == review.By.ID }), err
}
