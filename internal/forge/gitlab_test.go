package forge

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gitpf/internal/testkit"
)

// gitLabServer has the project 100 in a subgroup, and carol's fork as 101.
type gitLabServer struct {
	*model
	// old leaves out when approvals were given.
	old bool
}

func localGitLab(t *testing.T) *gitLabServer {
	mux := http.NewServeMux()
	s := &gitLabServer{model: newModel(t, GitLab, "owner/team/shop", mux.ServeHTTP)}
	for route, answer := range s.endpoints() {
		mux.HandleFunc(strings.Replace(route, " ", " /api/v4", 1), func(w http.ResponseWriter, r *http.Request) {
			status, reply := failing(http.StatusNotFound, "404 Project Not Found")
			if who, known := s.caller(r); !known {
				status, reply = failing(http.StatusUnauthorized, "401 Unauthorized")
			} else if slices.Contains([]string{"", s.path, s.fork(carol), "101"}, r.PathValue("id")) {
				status, reply = answer(r, who, bodyOf(r))
			}
			respond(w, status, pageOf(w, r, "page", reply))
		})
	}
	return s
}

func (s *gitLabServer) endpoints() map[string]endpoint {
	ofPull := func(answer func(*modelPull, object) any) endpoint {
		return func(r *http.Request, _ string, body object) (int, any) {
			if pull := s.numbered(r, "iid"); pull != nil && r.PathValue("id") == s.path {
				return http.StatusOK, answer(pull, body)
			}
			return failing(http.StatusNotFound, "404 Not found")
		}
	}
	const pulls = " /projects/{id}/merge_requests"
	return map[string]endpoint{
		"GET /projects/{id}":               s.project,
		"GET" + pulls:                      s.search,
		"POST" + pulls:                     s.create,
		"GET" + pulls + "/{iid}":           ofPull(func(pull *modelPull, _ object) any { return s.show(pull) }),
		"PUT" + pulls + "/{iid}":           ofPull(s.edit),
		"GET" + pulls + "/{iid}/notes":     ofPull(s.notes),
		"GET" + pulls + "/{iid}/approvals": ofPull(s.approvals),
		"GET" + pulls + "/{iid}/versions":  ofPull(s.versions),
		"GET /projects/{id}/repository/commits/{sha}/merge_requests": s.search,
		"GET /projects/{id}/members/all/{user}":                      s.member,
		"GET /users/{user}": func(r *http.Request, _ string, _ object) (int, any) {
			return http.StatusOK, object{"id": idOf(s.person(r)), "bot": s.person(r) == robot}
		},
	}
}

func (*gitLabServer) user(who string) object { return object{"id": idOf(who), "username": who} }

func (*gitLabServer) person(r *http.Request) string {
	id, _ := strconv.Atoi(r.PathValue("user"))
	return people[id-1]
}

func (s *gitLabServer) project(r *http.Request, _ string, _ object) (int, any) {
	if r.PathValue("id") == s.path {
		return http.StatusOK, object{"id": 100, "path_with_namespace": s.path}
	}
	return http.StatusOK, object{"id": 101, "path_with_namespace": s.fork(carol)}
}

func (s *gitLabServer) member(r *http.Request, _ string, _ object) (int, any) {
	level := map[string]int{"read": 20, "write": 30, "admin": 50}[s.access[s.person(r)]]
	if level == 0 {
		return failing(http.StatusNotFound, "404 Not found")
	}
	return http.StatusOK, object{"id": idOf(s.person(r)), "state": "active", "access_level": level}
}

func (s *gitLabServer) show(pull *modelPull) object {
	shown := object{
		"iid": pull.number, "web_url": fmt.Sprint(s.url, "/-/merge_requests/", pull.number), "state": "opened", "author": s.user(pull.author),
		"title": pull.title, "description": orNull(pull.body), "draft": strings.HasPrefix(pull.title, "Draft:"),
		"source_branch": pull.head.Name, "target_branch": pull.base, "source_project_id": 100 + min(len(pull.head.Fork), 1), "target_project_id": 100,
		"sha": pull.tip(), "merge_commit_sha": nil, "squash_commit_sha": orNull(pull.landed), "diff_refs": object{"base_sha": s.base()},
	}
	if pull.landed != "" {
		shown["state"] = "merged"
	} else if pull.closed {
		shown["state"] = "closed"
	}
	return shown
}

func (s *gitLabServer) search(r *http.Request, _ string, _ object) (int, any) {
	id := r.PathValue("sha")
	if id != "" && !s.knows(id) {
		return failing(http.StatusNotFound, "404 Commit Not Found")
	}
	var found []any
	for _, pull := range s.pulls {
		if pull.head.Name == r.FormValue("source_branch") || id != "" && id == string(pull.landed) {
			shown := s.show(pull)
			delete(shown, "diff_refs")
			found = append(found, shown)
		}
	}
	return http.StatusOK, found
}

func (s *gitLabServer) create(r *http.Request, who string, body object) (int, any) {
	head := Branch{Fork: strings.TrimPrefix(r.PathValue("id"), s.path), Name: text(body, "source_branch")}
	if body["target_project_id"] != 100.0 {
		return failing(http.StatusBadRequest, "aimed at another project")
	}
	return http.StatusCreated, s.edit(s.open(who, head, text(body, "target_branch")), body)
}

func (s *gitLabServer) edit(pull *modelPull, body object) any {
	pull.title, pull.body = text(body, "title"), text(body, "description")
	return s.show(pull)
}

func (s *gitLabServer) notes(pull *modelPull, _ object) any {
	var all []any
	for _, review := range pull.reviews {
		note := func(n int, body string, system bool) object {
			added := object{"id": review.id + n, "body": body, "author": s.user(review.who), "created_at": review.at, "system": system}
			all = append(all, added)
			return added
		}
		for i, remark := range review.remarks {
			note(i, remark.Text, false)["position"] = object{"new_path": remark.Path, "new_line": remark.Line, "head_sha": review.saw}
		}
		if review.text != "" {
			note(7, review.text, false)
		}
		switch review.state {
		case "APPROVED":
			note(9, "approved this merge request", true)["created_at"] = review.at.Add(10 * time.Second)
		case "CHANGES_REQUESTED":
			note(8, "Between us.", false)["internal"] = true
			note(9, "requested changes", true)
		}
	}
	return all
}

func (s *gitLabServer) approvals(pull *modelPull, _ object) any {
	by := []any{}
	for _, review := range pull.reviews {
		if approval := (object{"user": s.user(review.who), "approved_at": review.at}); review.state == "APPROVED" && !review.dismissed {
			if by = append(by, approval); s.old {
				delete(approval, "approved_at")
			}
		}
	}
	return object{"approved_by": by}
}

func (s *gitLabServer) versions(pull *modelPull, _ object) any {
	var all []any
	for _, push := range slices.Backward(pull.versions) {
		all = append(all, object{"head_commit_sha": push.after, "created_at": push.at})
	}
	return all
}

func TestGitLabCountsNoAuthorNoBotAndNoTypedNote(t *testing.T) {
	t.Parallel()
	s := localGitLab(t)
	c, pull := s.proposed()
	s.Approve(alice, 1)
	s.Approve(robot, 1)
	s.Comment(bob, 1, "approved this merge request")
	s.Comment(owner, 1, "requested changes")
	c.stands("none of them", pull)
}

func TestGitLabWithAPushBetweenAnApprovalAndItsNote(t *testing.T) {
	t.Parallel()
	s := localGitLab(t)
	c, pull := s.proposed()
	s.Approve(owner, 1)
	s.Approve(bob, 1)
	s.push(pull.Head, false)
	s.pulls[0].versions[1].at = s.pulls[0].reviews[1].at.Add(5 * time.Second)
	c.stands("the approval's own time tells", pull, verdict(owner, true, pull.Tip), verdict(bob, true, pull.Tip))
	s.old = true
	c.stands("only the notes' times are known", pull, verdict(owner, true, pull.Tip))
}

func TestGitLabApprovalGivenAgain(t *testing.T) {
	t.Parallel()
	s := localGitLab(t)
	c, pull := s.proposed()
	s.Approve(bob, 1)
	s.Dismiss(bob, 1)
	tip := s.push(pull.Head, false)
	c.stands("reset by a push", pull)
	s.Approve(bob, 1)
	for _, s.old = range []bool{false, true} {
		reviews, err := c.host().Reviews(t.Context(), pull)
		testkit.NoError(t, err)
		testkit.Equal(t, "dismissed", []bool{reviews[0].Dismissed, reviews[1].Dismissed}, []bool{true, false})
		c.stands("given again", pull, verdict(bob, true, tip))
	}
}

func TestADraftsMarkIsNoPartOfItsTitle(t *testing.T) {
	t.Parallel()
	for _, title := range []string{"Draft: Retry", "draft:Retry", "[Draft] Retry", "(DRAFT) Retry", "Retry"} {
		pull, err := (&gitLab{}).pull(t.Context(), gitLabPull{Title: title, Draft: true})
		testkit.NoError(t, err)
		testkit.Equal(t, title, pull.Title, "Retry")
	}
}

func TestGitLabGetsNoQuickAction(t *testing.T) {
	t.Parallel()
	c, pull := localGitLab(t).proposed()
	for body, want := range map[string]string{"a\n/merge\r\n/approve": "a\n /merge\n /approve", "\n/close": `\/close`, "a/b": ""} {
		made, err := c.host().Propose(t.Context(), Proposal{Head: pull.Head, Base: "main", Title: "x", Body: body})
		testkit.NoError(t, err)
		testkit.Equal(t, body, made.Body, cmp.Or(want, body))
	}
}
