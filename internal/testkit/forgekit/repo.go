package forgekit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"gitpf/internal/testkit"
)

// Repo is a test's own public repository, empty at first. A verb that fails ends the test.
type Repo struct {
	// Path is "owner/name".
	Path   string
	server *server
	fatal  func(...any)
}

var repos atomic.Int64

// NewRepo makes a repository on the one server that all tests of a binary share.
func NewRepo(t testkit.T) Repo {
	testkit.Needs(t, "gitea")
	s, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	name := fmt.Sprintf("shop%d", repos.Add(1))
	r := Repo{Path: Owner + "/" + name, server: s, fatal: t.Fatal}
	r.must(s.call(Owner, http.MethodPost, "/user/repos", fields{"name": name, "default_branch": "main"}, nil))
	r.Allow(Alice, "write")
	r.Allow(Bob, "write")
	return r
}

// URL is the repository's address, with no credentials.
func (r Repo) URL() string { return r.server.url + "/" + r.Path + ".git" }

// URLFor is an address with which a person can push.
func (r Repo) URLFor(who string) string {
	return strings.Replace(r.URL(), "://", "://"+who+":"+r.Token(who)+"@", 1)
}

// Token is a person's token, with the scope write:repository alone.
func (r Repo) Token(who string) string { return r.server.tokens[who] }

// Allow gives a person "read", "write" or "admin" access, or "none".
func (r Repo) Allow(who, access string) {
	if access == "none" {
		r.Call(Owner, http.MethodDelete, "/collaborators/"+who, nil, nil)
		return
	}
	r.Call(Owner, http.MethodPut, "/collaborators/"+who, fields{"permission": access}, nil)
}

// Fork makes a person's fork.
func (r Repo) Fork(who string) Repo {
	r.Call(who, http.MethodPost, "/forks", fields{}, nil)
	r.Path = who + strings.TrimPrefix(r.Path, Owner)
	return r
}

// Open opens a pull request for main, and returns its number. The head of a fork's is "person:branch".
func (r Repo) Open(who, head, title string) int {
	var pull struct{ Number int }
	r.AwaitBranches()
	r.Call(who, http.MethodPost, "/pulls", fields{"head": head, "base": "main", "title": title}, &pull)
	return pull.Number
}

// AwaitBranches waits until the server has noticed the first push.
func (r Repo) AwaitBranches() {
	r.must(eventually(func() error { return r.call(Owner, http.MethodGet, "/pulls", nil, nil) }))
}

// Remark is a comment on a line of the new file.
type Remark struct {
	Path string `json:"path"`
	Line int    `json:"new_position"`
	Text string `json:"body"`
}

// Approve approves a pull request as it is now.
func (r Repo) Approve(who string, pull int) { r.review(who, pull, "APPROVED", "Fine.", nil) }

// Reject requests changes.
func (r Repo) Reject(who string, pull int, text string, remarks ...Remark) {
	r.review(who, pull, "REQUEST_CHANGES", text, remarks)
}

// Comment gives a review with no verdict.
func (r Repo) Comment(who string, pull int, text string) { r.review(who, pull, "COMMENT", text, nil) }

func (r Repo) review(who string, pull int, verdict, text string, remarks []Remark) {
	r.Settle(pull)
	r.Call(who, http.MethodPost, fmt.Sprintf("/pulls/%d/reviews", pull), fields{"event": verdict, "body": text, "comments": remarks}, nil)
}

// Settle waits until an open pull request has taken in the last push to its branch.
func (r Repo) Settle(pull int) {
	r.must(eventually(func() error {
		var now struct {
			State string
			Head  struct{ SHA string }
		}
		var refs []struct{ Object struct{ SHA string } }
		r.Call(Owner, http.MethodGet, fmt.Sprintf("/pulls/%d", pull), nil, &now)
		r.Call(Owner, http.MethodGet, fmt.Sprintf("/git/refs/pull/%d/head", pull), nil, &refs)
		if now.State == "open" && refs[0].Object.SHA != now.Head.SHA {
			return fmt.Errorf("pull request %d is not at %s", pull, now.Head.SHA)
		}
		return nil
	}))
}

// Dismiss has the owner dismiss a person's last verdict.
func (r Repo) Dismiss(whose string, pull int) {
	last := 0
	for page := 1; ; page++ {
		var reviews []struct {
			ID    int
			State string
			User  struct{ Login string }
		}
		if r.Call(Owner, http.MethodGet, fmt.Sprintf("/pulls/%d/reviews?page=%d", pull, page), nil, &reviews); len(reviews) == 0 {
			break
		}
		for _, review := range reviews {
			if review.User.Login == whose && review.State != "COMMENT" {
				last = max(last, review.ID)
			}
		}
	}
	r.Call(Owner, http.MethodPost, fmt.Sprintf("/pulls/%d/reviews/%d/dismissals", pull, last), fields{"message": "Dismissed."}, nil)
}

// Merge has the owner merge by "squash", "merge", "rebase", "rebase-merge" or "fast-forward-only". The branch stays.
func (r Repo) Merge(pull int, style string) {
	r.Settle(pull)
	if style == "fast-forward-only" {
		r.Call(Owner, http.MethodPatch, "", fields{"has_pull_requests": true, "allow_fast_forward_only_merge": true}, nil)
	}
	var err error
	r.must(eventually(func() error {
		if err = r.call(Owner, http.MethodPost, fmt.Sprintf("/pulls/%d/merge", pull), fields{"Do": style}, nil); err != nil && strings.Contains(err.Error(), "try again later") {
			return err
		}
		return nil
	}))
	r.must(err)
}

// Close closes a pull request unmerged.
func (r Repo) Close(pull int) {
	r.Call(Owner, http.MethodPatch, fmt.Sprintf("/pulls/%d", pull), fields{"state": "closed"}, nil)
}

// Call is any other request about the repository. The body and the reply are JSON, and may be nil.
func (r Repo) Call(who, method, path string, body, reply any) {
	r.must(r.call(who, method, path, body, reply))
}

func (r Repo) call(who, method, path string, body, reply any) error {
	return r.server.call(who, method, "/repos/"+r.Path+path, body, reply)
}

// FailingWith returns the repository with another way to end the test.
func (r Repo) FailingWith(fatal func(...any)) Repo {
	r.fatal = fatal
	return r
}

func (r Repo) must(err error) {
	if err != nil {
		r.fatal(err)
	}
}

type fields map[string]any

func (s *server) call(who, method, path string, body, reply any) error {
	content, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, s.url+"/api/v1"+path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if who != "" {
		request.SetBasicAuth(who, password)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	said, err := io.ReadAll(response.Body)
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s as %s: %s: %s", method, path, who, response.Status, said)
	case err != nil || reply == nil || len(said) == 0:
		return err
	}
	return json.Unmarshal(said, reply)
}
