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
)

// gitLab is gitlab.com, or a GitLab of one's own.
type gitLab struct {
	*client
	permitted lazy.Memo[Account, bool]
	projects  lazy.Memo[string, gitLabProject]
}

type gitLabUser struct {
	ID       int64
	Username string
	Bot      bool
}

func (u gitLabUser) isWhole() bool    { return u.ID != 0 }
func (u gitLabUser) account() Account { return Account{ID: u.ID, Login: u.Username} }

type gitLabProject struct {
	ID   int64
	Path string `json:"path_with_namespace"`
}

func (p gitLabProject) isWhole() bool { return p.ID != 0 && p.Path != "" }

type gitLabPull struct {
	IID                       int
	URL                       string `json:"web_url"`
	State, Title, Description string
	Draft                     bool
	Author                    gitLabUser
	Source                    string `json:"source_branch"`
	Target                    string `json:"target_branch"`
	SourceProject             int64  `json:"source_project_id"`
	TargetProject             int64  `json:"target_project_id"`
	SHA                       gitstate.OID
	Merge                     gitstate.OID `json:"merge_commit_sha"`
	Squash                    gitstate.OID `json:"squash_commit_sha"`
	Compared                  struct {
		Base gitstate.OID `json:"base_sha"`
	} `json:"diff_refs"`
}

func (p gitLabPull) isWhole() bool {
	return p.IID > 0 && p.TargetProject != 0 && slices.Contains([]string{"opened", "locked", "merged", "closed"}, p.State)
}

func projectPath(pathOrID string) string { return "/projects/" + url.PathEscape(pathOrID) }

func (g *gitLab) project(ctx context.Context, pathOrID string) (gitLabProject, error) {
	return g.projects.Get(pathOrID, func() (gitLabProject, error) { return get[gitLabProject](ctx, g.client, projectPath(pathOrID)) })
}

func (g *gitLab) pull(ctx context.Context, p gitLabPull) (Pull, error) {
	pull := Pull{
		// One is locked while it is being merged.
		Number: p.IID, URL: p.URL, State: stateOf(p.State != "closed", p.State == "merged"), Draft: p.Draft, Author: p.Author.account(),
		Head: Branch{Name: p.Source}, Base: p.Target, Tip: commitOrNone(p.SHA), Ref: fmt.Sprintf("refs/merge-requests/%d/head", p.IID),
		Title: p.Title, Body: p.Description, Onto: commitOrNone(p.Compared.Base),
	}
	if p.Draft {
		pull.Title = withoutMark(p.Title, "Draft:", "[Draft]", "(Draft)")
	}
	if pull.State == Merged {
		// A fast-forward makes no commit.
		pull.Landed = commitOrNone(cmp.Or(p.Merge, p.Squash, p.SHA))
	}
	if p.SourceProject == p.TargetProject {
		return pull, nil
	}
	fork, err := g.project(ctx, strconv.FormatInt(p.SourceProject, 10))
	if err != nil && !answered(err, http.StatusNotFound, "") {
		return Pull{}, err
	}
	pull.Head.Fork = cmp.Or(fork.Path, GoneFork)
	return pull, nil
}

func (g *gitLab) Propose(ctx context.Context, proposal Proposal) (Pull, error) {
	pulls, err := g.PullsFrom(ctx, proposal.Head)
	if err != nil {
		return Pull{}, err
	}
	open, found := proposal.toUpdate(pulls)
	body := struct {
		Title         string `json:"title"`
		Description   string `json:"description"`
		Source        string `json:"source_branch,omitempty"`
		Target        string `json:"target_branch,omitempty"`
		TargetProject int64  `json:"target_project_id,omitempty"`
	}{Title: proposal.Title, Description: withoutQuickActions(proposal.Body)}
	if proposal.Draft {
		body.Title = "Draft: " + body.Title
	}
	method, path := http.MethodPut, g.path("/merge_requests/%d", open.Number)
	if !found {
		// It is opened in the source's project. Unless told, GitLab would aim a fork's at its parent.
		self, err := g.project(ctx, g.address.Path)
		if err != nil {
			return Pull{}, err
		}
		body.Source, body.Target, body.TargetProject = proposal.Head.Name, proposal.Base, self.ID
		method, path = http.MethodPost, projectPath(cmp.Or(proposal.Head.Fork, g.address.Path))+"/merge_requests"
	}
	made, err := send[gitLabPull](ctx, g.client, method, path, body)
	if err != nil {
		return Pull{}, err
	}
	return g.pull(ctx, made)
}

// withoutQuickActions keeps a line such as "/merge" text: GitLab obeys one that begins with the slash.
func withoutQuickActions(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r", ""), "\n/", "\n /")
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "/") {
		return `\` + trimmed
	}
	return text
}

func (g *gitLab) Pull(ctx context.Context, number int) (Pull, error) {
	found, err := get[gitLabPull](ctx, g.client, g.path("/merge_requests/%d", number))
	if err != nil {
		return Pull{}, err
	}
	return g.pull(ctx, found)
}

func (g *gitLab) PullsFrom(ctx context.Context, head Branch) ([]Pull, error) {
	pulls, err := g.listPulls(ctx, g.path("/merge_requests"), url.Values{"state": {"all"}, "source_branch": {head.Name}})
	return from(head, pulls), err
}

func (g *gitLab) PullsWith(ctx context.Context, commit gitstate.OID) ([]Pull, error) {
	pulls, err := g.listPulls(ctx, g.path("/repository/commits/%s/merge_requests", commit), nil)
	if answered(err, http.StatusNotFound, "Commit Not Found") {
		return nil, nil
	}
	return pulls, err
}

func (g *gitLab) listPulls(ctx context.Context, path string, filter url.Values) ([]Pull, error) {
	all, err := list[gitLabPull](ctx, g.client, path, filter)
	if err != nil {
		return nil, err
	}
	var pulls []Pull
	for _, found := range all {
		// Only this has diff_refs.
		pull, err := g.Pull(ctx, found.IID)
		if err != nil {
			return nil, err
		}
		pulls = append(pulls, pull)
	}
	return pulls, nil
}

type gitLabNote struct {
	ID               int64
	Body             string
	Author           gitLabUser
	At               time.Time `json:"created_at"`
	System, Internal bool
	Position         struct {
		Path string       `json:"new_path"`
		Line int          `json:"new_line"`
		Head gitstate.OID `json:"head_sha"`
	}
}

func (n gitLabNote) isWhole() bool { return n.ID != 0 && !n.At.IsZero() }

type gitLabVersion struct {
	Head gitstate.OID `json:"head_commit_sha"`
	At   time.Time    `json:"created_at"`
}

func (v gitLabVersion) isWhole() bool { return !v.At.IsZero() }

type gitLabApprovals struct {
	By []struct {
		User gitLabUser
		// At is missing on an older GitLab.
		At time.Time `json:"approved_at"`
	} `json:"approved_by"`
}

func (a gitLabApprovals) isWhole() bool { return a.By != nil }

// noteLag is how long after an approval GitLab is taken to write its note, which a background job does.
const noteLag = time.Minute

// Reviews are pieced together, since GitLab has no such object. Its own notes say who gave a verdict
// and when, the approvals say which still hold, and the versions say what was there to be seen.
func (g *gitLab) Reviews(ctx context.Context, pull Pull) ([]Review, error) {
	path := g.path("/merge_requests/%d", pull.Number)
	notes, err := list[gitLabNote](ctx, g.client, path+"/notes", url.Values{"order_by": {"created_at"}, "sort": {"asc"}})
	if err != nil {
		return nil, err
	}
	approvals, err := get[gitLabApprovals](ctx, g.client, path+"/approvals")
	if err != nil {
		return nil, err
	}
	versions, err := list[gitLabVersion](ctx, g.client, path+"/versions", nil)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(versions, func(a, b gitLabVersion) int { return a.At.Compare(b.At) })
	var reviews []Review
	remarks := map[int64][]gitLabNote{}
	for i, note := range notes {
		by := note.Author.ID
		review := Review{ID: strconv.FormatInt(note.ID, 10), URL: fmt.Sprintf("%s#note_%d", pull.URL, note.ID), By: note.Author.account(), At: note.At.UTC()}
		switch {
		case note.approves():
			during, holds := approvals.given(note)
			again := slices.ContainsFunc(notes[i+1:], func(later gitLabNote) bool { return later.approves() && later.Author.ID == by })
			review.Approves, review.Dismissed, review.Saw = true, !holds || again, versionSeen(versions, during)
		case note.System && note.Body == "requested changes":
			review.Saw = versionSeen(versions, span{note.At, note.At})
			addRemarks(&review, remarks[by])
		default:
			// An internal note is not for a ledger, which everyone can read.
			if !note.System && !note.Internal {
				remarks[by] = append(remarks[by], note)
			}
			continue
		}
		delete(remarks, by)
		reviews = append(reviews, review)
	}
	return reviews, nil
}

func (n gitLabNote) approves() bool { return n.System && n.Body == "approved this merge request" }

type span struct{ from, to time.Time }

// given says between which times a note's approval was given, and whether it holds.
func (a gitLabApprovals) given(note gitLabNote) (given span, holds bool) {
	given = span{note.At.Add(-noteLag), note.At}
	for _, approval := range a.By {
		switch {
		case approval.User.ID != note.Author.ID:
		case approval.At.IsZero():
			return given, true
		case !approval.At.After(note.At.Add(time.Second)): // A later one is another, whose note is still to come.
			return span{approval.At, approval.At}, true
		}
	}
	return given, false
}

// versionSeen is the commit that the merge request had all through a span, or "".
func versionSeen(versions []gitLabVersion, during span) (seen gitstate.OID) {
	for _, version := range versions {
		switch {
		case version.At.After(during.to):
		case version.At.Before(during.from) || seen == "":
			seen = version.Head
		case version.Head != seen:
			return ""
		}
	}
	return commitOrNone(seen)
}

// addRemarks gives a request for changes what its reviewer wrote since their last verdict.
func addRemarks(review *Review, notes []gitLabNote) {
	for _, note := range notes {
		if note.Position.Path == "" {
			review.Text = strings.TrimSpace(review.Text + "\n\n" + note.Body)
			continue
		}
		// GitLab moves a position along with later pushes.
		if note.Position.Head != review.Saw {
			note.Position.Line = 0
		}
		review.Comments = append(review.Comments, Comment{Path: note.Position.Path, Line: note.Position.Line, Text: note.Body})
	}
}

type gitLabMember struct {
	ID    int64
	State string
	Level int `json:"access_level"`
}

func (m gitLabMember) isWhole() bool { return m.ID != 0 && m.State != "" }

func (g *gitLab) MayWrite(ctx context.Context, review Review) (bool, error) {
	const developer = 30
	return g.permitted.Get(review.By, func() (bool, error) {
		member, err := get[gitLabMember](ctx, g.client, g.path("/members/all/%d", review.By.ID))
		if answered(err, http.StatusNotFound, "") {
			// That says "no member" only if the project can be seen.
			_, err = g.project(ctx, g.address.Path)
			return false, err
		}
		if err != nil || member.Level < developer || member.State != "active" {
			return false, err
		}
		// An access token is a member too, and the author may hold it.
		who, err := get[gitLabUser](ctx, g.client, fmt.Sprintf("/users/%d", review.By.ID))
		return err == nil && !who.Bot, err
	})
}
