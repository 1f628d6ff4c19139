package forge

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

// gitHubServer is a GitHub Enterprise, held to the published description but for its errors and GraphQL.
type gitHubServer struct{ *model }

func localGitHub(t *testing.T) gitHubServer {
	described, mux := gitHubDescription(t), http.NewServeMux()
	s := gitHubServer{newModel(t, GitHub, "owner/shop", mux.ServeHTTP)}
	mux.HandleFunc("POST /api/graphql", s.graphQL)
	for route, answer := range s.endpoints() {
		method, path, _ := strings.Cut(route, " ")
		path = "/repos/{owner}/{repo}" + path
		mux.HandleFunc(method+" /api/v3"+path, func(w http.ResponseWriter, r *http.Request) {
			body := bodyOf(r)
			if err := described.checkRequest(method+" "+path, r.URL.Query(), body); err != nil || r.Header.Get("X-GitHub-Api-Version") == "" {
				t.Errorf("the request %s %s: %v", method, r.URL, err)
			}
			status, reply := failing(http.StatusNotFound, "Not Found")
			if who, known := s.caller(r); !known {
				status, reply = failing(http.StatusUnauthorized, "Bad credentials")
			} else if r.PathValue("repo") == "shop" {
				status, reply = answer(r, who, body)
			}
			parameter := "page"
			if strings.HasSuffix(path, "/activity") {
				parameter = "after"
			}
			if status < http.StatusBadRequest {
				var err error
				if reply, err = described.fullReply(method+" "+path, status, pageOf(w, r, parameter, reply)); err != nil {
					t.Errorf("the reply to %s %s: %v", method, r.URL, err)
				}
			}
			respond(w, status, reply)
		})
	}
	return s
}

func (s gitHubServer) endpoints() map[string]endpoint {
	ofPull := func(name string, answer func(*modelPull, object) any) endpoint {
		return func(r *http.Request, _ string, body object) (int, any) {
			if pull := s.numbered(r, name); pull != nil {
				return http.StatusOK, answer(pull, body)
			}
			return failing(http.StatusNotFound, "Not Found")
		}
	}
	return map[string]endpoint{
		"GET ":                              func(*http.Request, string, object) (int, any) { return http.StatusOK, s.repo("") },
		"GET /pulls":                        s.search,
		"POST /pulls":                       s.create,
		"GET /pulls/{pull_number}":          ofPull("pull_number", func(pull *modelPull, _ object) any { return s.show(pull) }),
		"PATCH /pulls/{pull_number}":        ofPull("pull_number", s.edit),
		"GET /pulls/{pull_number}/reviews":  ofPull("pull_number", s.reviews),
		"GET /pulls/{pull_number}/comments": ofPull("pull_number", s.comments),
		"GET /issues/{issue_number}/events": ofPull("issue_number", s.events),
		"GET /commits/{commit_sha}/pulls":   s.withCommit,
		"GET /activity":                     s.activity,
		"GET /collaborators/{username}/permission": func(r *http.Request, _ string, _ object) (int, any) {
			who := r.PathValue("username")
			return http.StatusOK, object{"permission": cmp.Or(s.access[who], "read"), "user": s.user(who)}
		},
	}
}

func (gitHubServer) user(who string) object {
	if who == robot {
		return object{"id": idOf(who), "login": who, "type": "Bot"}
	}
	return object{"id": idOf(who), "login": who, "type": "User"}
}

func (s gitHubServer) repo(fork string) object {
	return object{"id": 100 + len(fork), "full_name": cmp.Or(fork, s.path)}
}

func (s gitHubServer) show(pull *modelPull) object {
	shown := object{
		"number": pull.number, "node_id": fmt.Sprint("PR_", pull.number), "html_url": fmt.Sprint(s.url, "/pull/", pull.number),
		"state": "open", "draft": pull.draft, "user": s.user(pull.author), "title": pull.title, "body": orNull(pull.body),
		"head":             object{"ref": pull.head.Name, "sha": pull.tip(), "repo": s.repo(pull.head.Fork)},
		"base":             object{"ref": pull.base, "sha": s.base(), "repo": s.repo("")},
		"merge_commit_sha": cmp.Or(pull.landed, commit(0x7e57)),
	}
	if pull.closed {
		shown["state"] = "closed"
	}
	if pull.landed != "" {
		shown["merged_at"] = s.now
	}
	return shown
}

func (s gitHubServer) search(r *http.Request, _ string, _ object) (int, any) {
	var found []any
	for _, pull := range s.pulls {
		if r.FormValue("head") == strings.TrimSuffix(cmp.Or(pull.head.Fork, s.path), "/shop")+":"+pull.head.Name && (!pull.closed || r.FormValue("state") == "all") {
			found = append(found, s.show(pull))
		}
	}
	return http.StatusOK, found
}

func (s gitHubServer) create(_ *http.Request, who string, body object) (int, any) {
	head := Branch{Name: text(body, "head")}
	if forker, name, inFork := strings.Cut(head.Name, ":"); inFork {
		head = Branch{s.fork(forker), name}
	}
	pull := s.open(who, head, text(body, "base"))
	pull.draft = body["draft"] == true
	return http.StatusCreated, s.edit(pull, body)
}

func (s gitHubServer) edit(pull *modelPull, body object) any {
	pull.title, pull.body = text(body, "title"), text(body, "body")
	return s.show(pull)
}

func (s gitHubServer) graphQL(w http.ResponseWriter, r *http.Request) {
	query := text(bodyOf(r), "query")
	for _, pull := range s.pulls {
		if strings.Contains(query, fmt.Sprintf(`pullRequestId: "PR_%d"`, pull.number)) && strings.Contains(query, "markPullRequestReadyForReview") {
			pull.draft = false
			respond(w, http.StatusOK, object{"data": object{"markPullRequestReadyForReview": object{"pullRequest": object{"isDraft": false}}}})
			return
		}
	}
	respond(w, http.StatusOK, object{"errors": []any{object{"message": "Drafts are not supported here"}}})
}

func (s gitHubServer) withCommit(r *http.Request, _ string, _ object) (int, any) {
	id := r.PathValue("commit_sha")
	if !s.knows(id) {
		return failing(http.StatusUnprocessableEntity, "No commit found for SHA: "+id)
	}
	// The same commit is in a pull request of another repository in the network.
	elsewhere := s.show(s.pulls[0])
	elsewhere["base"].(object)["repo"] = s.repo("upstream/shop")
	found := []any{elsewhere}
	for _, pull := range s.pulls {
		if string(pull.landed) == id {
			found = append(found, s.show(pull))
		}
	}
	return http.StatusOK, found
}

func (s gitHubServer) reviews(pull *modelPull, _ object) any {
	all := []any{object{"id": 1, "state": "PENDING", "user": s.user(bob), "commit_id": pull.tip()}}
	for _, review := range pull.reviews {
		shown := object{"id": review.id, "user": s.user(review.who), "state": review.state, "body": review.text, "commit_id": review.saw, "submitted_at": review.at}
		for _, push := range pull.versions {
			if push.forced && push.at.After(review.at) && review.state == "APPROVED" {
				shown["commit_id"] = push.after
			}
		}
		if review.dismissed {
			shown["state"] = "DISMISSED"
		}
		all = append(all, shown)
	}
	return all
}

func (s gitHubServer) comments(pull *modelPull, _ object) any {
	var all []any
	for _, review := range pull.reviews {
		for i, remark := range review.remarks {
			all = append(all, object{
				"id": review.id + i, "pull_request_review_id": review.id, "path": remark.Path, "body": remark.Text, "side": "RIGHT", "subject_type": "line",
				"original_line": remark.Line, "original_commit_id": review.saw, "line": remark.Line + 7, "commit_id": pull.tip(),
			})
		}
	}
	return all
}

func (s gitHubServer) events(pull *modelPull, _ object) any {
	var all []any
	for _, push := range pull.versions {
		if push.forced {
			all = append(all, object{"event": "head_ref_force_pushed", "created_at": push.at})
		}
	}
	return all
}

func (s gitHubServer) activity(r *http.Request, _ string, _ object) (int, any) {
	var all []any
	for _, push := range s.pushes {
		if "refs/heads/"+push.head.Name == r.FormValue("ref") && r.FormValue("direction") == "asc" {
			all = append(all, object{"before": push.before, "after": push.after, "timestamp": push.at})
		}
	}
	return http.StatusOK, all
}

func TestGitHubCountsNoBot(t *testing.T) {
	t.Parallel()
	s := localGitHub(t)
	c, pull := s.proposed()
	s.Approve(robot, 1)
	c.stands("a bot's approval", pull)
}

func TestGitHubReportsAnErrorInAGraphQLReply(t *testing.T) {
	t.Parallel()
	c, pull := localGitHub(t).proposed()
	_, err := c.host().Propose(t.Context(), Proposal{Head: pull.Head, Base: "main", Title: "x", Draft: true})
	testkit.Refused(t, err, CodeRefused)
}

func TestWhatWasSeenBeforeAForcePush(t *testing.T) {
	t.Parallel()
	minute := func(n int) time.Time { return time.Unix(int64(n)*60, 0) }
	none, a, b, c := commit(0), commit(1), commit(2), commit(3)
	pushes := []gitHubPush{{none, a, minute(1)}, {a, b, minute(3)}, {b, c, minute(5)}, {c, a, minute(7)}}
	for what, row := range map[string]struct {
		at         int
		says, want gitstate.OID
	}{
		"not moved": {4, b, b}, "moved": {4, c, b}, "moved back to an old commit": {4, a, b}, "on a page that was behind": {6, b, b},
		"in the second of the push": {5, c, b}, "the record ends too soon": {8, a, ""}, "the record begins too late": {0, a, ""},
	} {
		testkit.Equal(t, what, seenBefore(Review{At: minute(row.at), Saw: row.says}, pushes), row.want)
	}
}

func TestALoginThatPassedToSomeoneElseMayNotWrite(t *testing.T) {
	t.Parallel()
	may, err := newHost(localGitHub(t).client(alice)).MayWrite(t.Context(), Review{By: Account{ID: 77, Login: bob}})
	testkit.NoError(t, err)
	testkit.Equal(t, "may write", may, false)
}
