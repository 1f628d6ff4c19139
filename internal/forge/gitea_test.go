package forge

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/forgekit"
)

type giteaWorld struct {
	forgekit.Repo
	t      *testing.T
	work   testkit.Repo
	forked forgekit.Repo
	first  gitstate.OID
	pushes int
}

func realGitea(t *testing.T) world {
	w := &giteaWorld{Repo: forgekit.NewRepo(t), t: t, work: testkit.NewRepo(t)}
	w.first = w.work.Commit("file", "start\n")
	w.work.Git("push", w.URLFor(alice), "main")
	w.AwaitBranches()
	return w
}

func (w *giteaWorld) client(who string) *client { return clientOf(w.t, Gitea, w.URL(), w.Token(who)) }
func (w *giteaWorld) base() gitstate.OID        { return w.first }

func (w *giteaWorld) push(head Branch, amend bool) gitstate.OID {
	if amend {
		w.work.Git("reset", "--hard", "HEAD~")
	}
	w.pushes++
	tip, to := w.work.Commit("file", fmt.Sprintf("push\n%d\n", w.pushes)), w.URLFor(alice)
	if head.Fork != "" {
		to = w.forked.URLFor(carol)
	}
	w.work.Git("push", "--force", to, "HEAD:refs/heads/"+head.Name)
	return tip
}

func (w *giteaWorld) deleteBranch(name string) {
	w.Call(alice, http.MethodDelete, "/branches/"+url.PathEscape(name), nil, nil)
}

func (w *giteaWorld) fork(who string) string {
	w.forked = w.Fork(who)
	return w.forked.Path
}

// A page can be short or empty, since others' unsent reviews are taken out of it.
func TestGiteaReadsPastHiddenReviews(t *testing.T) {
	t.Parallel()
	c := served(t, Gitea, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Total-Count", "5")
		if r.FormValue("page") != "3" {
			fmt.Fprint(w, `[]`)
			return
		}
		fmt.Fprint(w, `[{"id": 5, "state": "REQUEST_CHANGES", "user": {"id": 2}, "commit_id": "--upload-pack=x", "submitted_at": "2026-01-01T00:00:00Z"}]`)
	})
	reviews, err := newHost(c).Reviews(t.Context(), Pull{Number: 1})
	testkit.NoError(t, err)
	if len(reviews) != 1 || reviews[0].Saw != "" {
		t.Errorf("got %+v, want one review, of no known commit", reviews)
	}
}
