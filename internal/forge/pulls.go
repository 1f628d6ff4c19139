package forge

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"gitpf/gitstate"
)

// user and repository are alike on GitHub and Gitea.
type user struct {
	ID          int64
	Login, Type string
}

func (u user) isWhole() bool    { return u.ID != 0 }
func (u user) account() Account { return Account{ID: u.ID, Login: u.Login} }

type repository struct {
	ID       int64
	FullName string `json:"full_name"`
}

func (r repository) isWhole() bool { return r.ID != 0 && r.FullName != "" }

// forkOf names r where it is not base.
func (r repository) forkOf(base repository) string {
	if r.ID == base.ID {
		return ""
	}
	return cmp.Or(r.FullName, GoneFork)
}

type permission struct {
	Permission string
	User       user
}

func (p permission) isWhole() bool { return p.Permission != "" }

// letsWrite also compares the id, since a login can pass to someone else.
func (p permission) letsWrite(who Account) bool {
	return p.User.ID == who.ID && slices.Contains([]string{"write", "admin", "owner"}, p.Permission)
}

func repoPath(path string) string {
	owner, name, _ := strings.Cut(path, "/")
	return "/repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name)
}

func permissionOf(ctx context.Context, c *client, who Account) (permission, error) {
	return get[permission](ctx, c, c.path("/collaborators/%s/permission", url.PathEscape(who.Login)))
}

// withOwner is how GitHub and Gitea name a fork's branch.
func (b Branch) withOwner() string {
	if owner, _, inFork := strings.Cut(b.Fork, "/"); inFork {
		return owner + ":" + b.Name
	}
	return b.Name
}

func (b Branch) is(other Branch) bool {
	return b.Name == other.Name && strings.EqualFold(b.Fork, other.Fork)
}

// from keeps the pull requests of a branch, newest first.
func from(head Branch, pulls []Pull) []Pull {
	pulls = slices.DeleteFunc(pulls, func(pull Pull) bool { return !pull.Head.is(head) })
	slices.SortFunc(pulls, func(a, b Pull) int { return b.Number - a.Number })
	return pulls
}

// toUpdate picks the open pull request that a proposal is for. A branch may have one for each
// target; one for another target is someone's own choice, and is left alone. The proposal is revised for it.
func (p *Proposal) toUpdate(pulls []Pull) (Pull, bool) {
	for _, pull := range pulls {
		if pull.State == Open && pull.Base == p.Base {
			if p.Revise != nil {
				p.Title, p.Body = p.Revise(pull)
			}
			return pull, true
		}
	}
	return Pull{}, false
}

// withoutMark takes from a title the word that makes it a draft, which people type too.
func withoutMark(title string, marks ...string) string {
	for _, mark := range marks {
		if len(title) >= len(mark) && strings.EqualFold(title[:len(mark)], mark) {
			return strings.TrimSpace(title[len(mark):])
		}
	}
	return title
}

// commitOrNone keeps whatever else a host calls a commit away from git's command line.
func commitOrNone(id gitstate.OID) gitstate.OID {
	if !id.Valid() {
		return ""
	}
	return id
}

func stateOf(open, merged bool) State {
	switch {
	case merged:
		return Merged
	case open:
		return Open
	}
	return Closed
}
