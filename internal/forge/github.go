package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
)

const gitHubVersion = "2022-11-28"

// gitHub is github.com, or GitHub Enterprise.
type gitHub struct {
	*client
	permitted lazy.Memo[Account, bool]
	self      lazy.Memo[struct{}, repository]
}

type gitHubPull struct {
	Number             int
	Node               string `json:"node_id"`
	URL                string `json:"html_url"`
	State, Title, Body string
	Draft              bool
	User               user
	Head, Base         struct {
		Ref  string
		SHA  gitstate.OID
		Repo repository
	}
	MergedAt time.Time `json:"merged_at"`
	// Landed is only a trial merge until there is a real one.
	Landed gitstate.OID `json:"merge_commit_sha"`
}

func (p gitHubPull) isWhole() bool {
	return p.Number > 0 && p.Head.SHA.Valid() && p.Base.Repo.isWhole() && (p.State == "open" || p.State == "closed")
}

func (p gitHubPull) pull() Pull {
	pull := Pull{
		Number: p.Number, URL: p.URL, State: stateOf(p.State == "open", !p.MergedAt.IsZero()), Draft: p.Draft, Author: p.User.account(),
		Head: Branch{Fork: p.Head.Repo.forkOf(p.Base.Repo), Name: p.Head.Ref}, Base: p.Base.Ref,
		Title: p.Title, Body: p.Body, Onto: commitOrNone(p.Base.SHA),
		Tip: p.Head.SHA, Ref: fmt.Sprintf("refs/pull/%d/head", p.Number),
	}
	if pull.State == Merged {
		pull.Landed = commitOrNone(p.Landed)
	}
	return pull
}

// repository has the name and id of today, whatever the remote still calls it.
func (g *gitHub) repository(ctx context.Context) (repository, error) {
	return g.self.Get(struct{}{}, func() (repository, error) { return get[repository](ctx, g.client, g.path("")) })
}

func (g *gitHub) Propose(ctx context.Context, proposal Proposal) (Pull, error) {
	pulls, err := g.PullsFrom(ctx, proposal.Head)
	if err != nil {
		return Pull{}, err
	}
	open, found := proposal.toUpdate(pulls)
	body := struct {
		Title    string `json:"title"`
		Body     string `json:"body"`
		Head     string `json:"head,omitempty"`
		HeadRepo string `json:"head_repo,omitempty"`
		Base     string `json:"base,omitempty"`
		Draft    bool   `json:"draft,omitempty"`
	}{Title: proposal.Title, Body: proposal.Body}
	if !found {
		body.Head, body.HeadRepo, body.Base, body.Draft = proposal.Head.withOwner(), proposal.Head.Fork, proposal.Base, proposal.Draft
		made, err := send[gitHubPull](ctx, g.client, http.MethodPost, g.path("/pulls"), body)
		return made.pull(), err
	}
	updated, err := send[gitHubPull](ctx, g.client, http.MethodPatch, g.path("/pulls/%d", open.Number), body)
	if err == nil && updated.Draft != proposal.Draft {
		updated.Draft, err = proposal.Draft, g.setDraft(ctx, updated.Node, proposal.Draft)
	}
	return updated.pull(), err
}

// setDraft does what the REST API cannot.
func (g *gitHub) setDraft(ctx context.Context, node string, draft bool) error {
	mutation := "markPullRequestReadyForReview"
	if draft {
		mutation = "convertPullRequestToDraft"
	}
	got, err := g.do(ctx, http.MethodPost, strings.TrimSuffix(g.address.api(), "/v3")+"/graphql", struct {
		Query string `json:"query"`
	}{fmt.Sprintf("mutation { %s(input: {pullRequestId: %q}) { pullRequest { isDraft } } }", mutation, node)})
	if said := complaint(got.body); err == nil && said != "" {
		return refusal.CannotCheck(CodeRefused, "%s refused %s: %s", g.address.Site.Host, mutation, g.quotable(said)).WithFix("do it on the pull request's page")
	}
	return err
}

func (g *gitHub) Pull(ctx context.Context, number int) (Pull, error) {
	found, err := get[gitHubPull](ctx, g.client, g.path("/pulls/%d", number))
	return found.pull(), err
}

func (g *gitHub) PullsFrom(ctx context.Context, head Branch) ([]Pull, error) {
	self, err := g.repository(ctx)
	if err != nil {
		return nil, err
	}
	// Without an owner, the filter is ignored.
	filter := url.Values{"state": {"all"}, "head": {Branch{Fork: cmp.Or(head.Fork, self.FullName), Name: head.Name}.withOwner()}}
	pulls, err := g.listPulls(ctx, g.path("/pulls"), filter)
	return from(head, pulls), err
}

func (g *gitHub) PullsWith(ctx context.Context, commit gitstate.OID) ([]Pull, error) {
	pulls, err := g.listPulls(ctx, g.path("/commits/%s/pulls", commit), nil)
	if answered(err, http.StatusUnprocessableEntity, "No commit found") {
		return nil, nil
	}
	return pulls, err
}

// listPulls leaves out those of other repositories in the network of forks, whose numbers mean something else here.
func (g *gitHub) listPulls(ctx context.Context, path string, filter url.Values) ([]Pull, error) {
	self, err := g.repository(ctx)
	if err != nil {
		return nil, err
	}
	all, err := list[gitHubPull](ctx, g.client, path, filter)
	var pulls []Pull
	for _, found := range all {
		if found.Base.Repo.ID == self.ID {
			pulls = append(pulls, found.pull())
		}
	}
	return pulls, err
}

type gitHubReview struct {
	ID          int64
	URL         string `json:"html_url"`
	User        user
	State, Body string
	Commit      gitstate.OID `json:"commit_id"`
	At          time.Time    `json:"submitted_at"`
}

func (r gitHubReview) isWhole() bool { return r.ID != 0 && r.State != "" }

func (g *gitHub) Reviews(ctx context.Context, pull Pull) ([]Review, error) {
	all, err := list[gitHubReview](ctx, g.client, g.path("/pulls/%d/reviews", pull.Number), nil)
	if err != nil {
		return nil, err
	}
	var reviews []Review
	for _, r := range all {
		if r.State == "APPROVED" || r.State == "CHANGES_REQUESTED" || r.State == "DISMISSED" {
			reviews = append(reviews, Review{
				ID: strconv.FormatInt(r.ID, 10), URL: r.URL, By: r.User.account(), At: r.At.UTC(), Approves: r.State == "APPROVED",
				Dismissed: r.State == "DISMISSED", Saw: commitOrNone(r.Commit), Text: r.Body, byBot: r.User.Type != "User",
			})
		}
	}
	slices.SortStableFunc(reviews, func(a, b Review) int { return a.At.Compare(b.At) })
	if err := g.addComments(ctx, pull, reviews); err != nil {
		return nil, err
	}
	if err := g.undoForcePushes(ctx, pull, reviews); err != nil {
		return nil, err
	}
	return reviews, nil
}

type gitHubComment struct {
	ID               int64
	Review           int64 `json:"pull_request_review_id"`
	Path, Body, Side string
	Subject          string       `json:"subject_type"`
	Line             int          `json:"original_line"`
	Commit           gitstate.OID `json:"original_commit_id"`
}

func (c gitHubComment) isWhole() bool { return c.ID != 0 }

func (g *gitHub) addComments(ctx context.Context, pull Pull, reviews []Review) error {
	rejects := func(review Review) bool { return !review.Approves && !review.Dismissed }
	if !slices.ContainsFunc(reviews, rejects) {
		return nil
	}
	all, err := list[gitHubComment](ctx, g.client, g.path("/pulls/%d/comments", pull.Number), nil)
	for _, c := range all {
		at := slices.IndexFunc(reviews, func(review Review) bool { return review.ID == strconv.FormatInt(c.Review, 10) && rejects(review) })
		if at < 0 {
			continue
		}
		if c.Side == "LEFT" || c.Subject == "file" || c.Commit != reviews[at].Saw {
			c.Line = 0
		}
		reviews[at].Comments = append(reviews[at].Comments, Comment{Path: c.Path, Line: c.Line, Text: c.Body})
	}
	return err
}

type gitHubEvent struct {
	Event string
	At    time.Time `json:"created_at"`
}

func (e gitHubEvent) isWhole() bool { return e.Event != "" }

type gitHubPush struct {
	Before, After gitstate.OID
	At            time.Time `json:"timestamp"`
}

func (p gitHubPush) isWhole() bool { return p.Before.Valid() && p.After.Valid() && !p.At.IsZero() }

// undoForcePushes is needed because GitHub may move an approval to the commit of a later force push.
// The branch's own record of pushes says what was there at the time.
func (g *gitHub) undoForcePushes(ctx context.Context, pull Pull, reviews []Review) error {
	if !slices.ContainsFunc(reviews, func(review Review) bool { return review.Approves }) {
		return nil
	}
	events, err := list[gitHubEvent](ctx, g.client, g.path("/issues/%d/events", pull.Number), nil)
	if err != nil {
		return err
	}
	var pushes []gitHubPush
	for i, review := range reviews {
		if !review.Approves || !slices.ContainsFunc(events, func(e gitHubEvent) bool { return e.Event == "head_ref_force_pushed" && !e.At.Before(review.At) }) {
			continue
		}
		if pushes == nil && pull.Head.Fork != GoneFork {
			path := repoPath(cmp.Or(pull.Head.Fork, g.address.Path)) + "/activity"
			pushes, err = list[gitHubPush](ctx, g.client, path, url.Values{"ref": {"refs/heads/" + pull.Head.Name}, "direction": {"asc"}})
			if err != nil && (pull.Head.Fork == "" || !answered(err, http.StatusNotFound, "")) {
				return err
			}
		}
		reviews[i].Saw = seenBefore(review, pushes)
	}
	return nil
}

// seenBefore trusts a review's own commit unless that came with a later push.
// Then the review was moved, from what the next push replaced.
func seenBefore(review Review, pushes []gitHubPush) gitstate.OID {
	next := slices.IndexFunc(pushes, func(push gitHubPush) bool { return !push.At.Before(review.At) })
	switch {
	case next < 0 || strings.Trim(string(pushes[next].Before), "0") == "":
		return ""
	case slices.ContainsFunc(pushes[next:], func(push gitHubPush) bool { return push.After == review.Saw }):
		return pushes[next].Before
	}
	return review.Saw
}

func (g *gitHub) MayWrite(ctx context.Context, review Review) (bool, error) {
	if review.byBot {
		return false, nil
	}
	return g.permitted.Get(review.By, func() (bool, error) {
		found, err := permissionOf(ctx, g.client, review.By)
		if answered(err, http.StatusNotFound, "is not a user") {
			return false, nil
		} else if answered(err, http.StatusForbidden, "") {
			// As for an outside contributor, whom no second try would help.
			return false, refusal.CannotCheck(CodeNoToken, "this token may not ask who can write to %s, so no review can be counted", g.address).
				WithFix("leave it to a maintainer, or use a token with push access")
		}
		return found.letsWrite(review.By), err
	})
}
