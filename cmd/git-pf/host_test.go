package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// cmdHost serves the bare repository shop.git at $HOST_URL, with as much of GitHub and GitLab as one pull request needs.
// Bob has approved the commit that the file "approved" names, at the time after it. While the file "outsider" exists, GitHub does not say who may write.
// The contract of each host is tested in internal/forge.
func cmdHost(ts *testscript.TestScript, args []string) {
	git, err := exec.LookPath("git")
	ts.Check(err)
	h := &oneHost{dir: ts.MkAbs(args[0])}
	mux := http.NewServeMux()
	mux.Handle("/api/", h)
	mux.Handle("/owner/", &cgi.Handler{
		Path: git, Root: "/owner", Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + h.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=alice"},
	})
	server := httptest.NewServer(mux)
	ts.Defer(server.Close)
	ts.Setenv("HOST_URL", server.URL+"/owner/shop.git")
}

type oneHost struct {
	sync.Mutex
	dir, branch string
}

func (h *oneHost) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(h.dir, name)) // A missing file is an answer too.
	return strings.TrimSpace(string(content))
}

func (h *oneHost) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.Lock()
	defer h.Unlock()
	if r.Method == http.MethodPost {
		var asked struct {
			Head   string
			Source string `json:"source_branch"`
		}
		_ = json.NewDecoder(r.Body).Decode(&asked) // Without a branch, no reply is whole.
		h.branch = asked.Head + asked.Source
	}
	last := path.Base(r.URL.Path)
	if r.Header.Get("Authorization") != "Bearer token-of-alice" || last == "permission" && h.read("outsider") != "" {
		http.Error(w, `{"message": "Must have push access to view collaborator permission."}`, http.StatusForbidden)
		return
	}
	_, _ = w.Write([]byte(h.reply(r.Method, last)))
}

// reply has the fields of both hosts.
func (h *oneHost) reply(method, last string) string {
	const (
		repo  = `{"id": 9, "full_name": "owner/shop", "path_with_namespace": "owner/shop"}`
		alice = `{"id": 1, "login": "alice", "username": "alice"}`
		bob   = `{"id": 2, "login": "bob", "username": "bob", "type": "User", "state": "active", "access_level": 30}`
	)
	tip := h.read("shop.git/refs/heads/" + h.branch)
	approved, at, _ := strings.Cut(h.read("approved"), " ")
	state := `"state": "open"`
	if h.read("kind") == "gitlab" {
		state = `"state": "opened"`
	}
	pull := fmt.Sprintf(`{"number": 1, "iid": 1, %s, "html_url": "https://git.example.com/1", "web_url": "https://git.example.com/1",
		"user": %s, "author": %[2]s, "head": {"ref": %q, "sha": %q, "repo": %s}, "base": {"ref": "main", "repo": %[5]s},
		"source_branch": %[3]q, "sha": %[4]q, "target_branch": "main", "source_project_id": 9, "target_project_id": 9}`, state, alice, h.branch, tip, repo)
	listIf := func(known, item string) string {
		if known == "" {
			return "[]"
		}
		return "[" + item + "]"
	}
	switch last {
	case "shop":
		return repo
	case "pulls", "merge_requests":
		if method == http.MethodGet {
			return listIf(h.branch, pull)
		}
		return pull
	case "1":
		return pull
	case "2":
		return bob
	case "permission":
		return `{"permission": "write", "user": ` + bob + `}`
	case "reviews":
		return listIf(approved, `{"id": 5, "state": "APPROVED", "user": `+bob+`, "commit_id": "`+approved+`", "submitted_at": `+at+`}`)
	case "notes":
		return listIf(approved, `{"id": 5, "system": true, "body": "approved this merge request", "author": `+bob+`, "created_at": `+at+`}`)
	case "approvals":
		return `{"approved_by": ` + listIf(approved, `{"user": `+bob+`}`) + `}`
	case "versions":
		return listIf(approved, `{"head_commit_sha": "`+approved+`", "created_at": "2000-01-01T00:00:00Z"}`)
	}
	return "[]"
}
