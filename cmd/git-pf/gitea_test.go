package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"gitpf/internal/testkit/forgekit"
)

// giteaRepos has each script's repository.
var giteaRepos sync.Map

// cmdGitea does what people do on a real Gitea. They are owner, alice and bob, who may write, and carol.
//
//	start                      an empty repository at $GITEA_URL; $ALICE_TOKEN and so on; $GITEA_TOKEN is alice's, and git pushes with it
//	front                      $GITEA_URL now leads through a proxy, whose API is down while the file $OUTAGE exists
//	fork WHO                   at $FORK_URL
//	allow WHO ACCESS           read, write, admin or none
//	open WHO HEAD TITLE        a pull request for main; a fork's HEAD is WHO:BRANCH
//	approve WHO N
//	reject WHO N TEXT [PATH LINE TEXT]...
//	comment WHO N TEXT
//	dismiss WHOSE N
//	merge N STYLE              squash, merge, rebase, rebase-merge or fast-forward-only
//	close N
//	settle [N]                 waits until the server has taken in the first push, or the last one to a pull request
//	api WHO METHOD PATH [JSON] any request below the repository's; the reply is stdout
func cmdGitea(ts *testscript.TestScript, args []string) {
	if args[0] == "start" {
		startGitea(ts)
		return
	}
	started, found := giteaRepos.Load(ts)
	if !found {
		ts.Fatalf("gitea start comes first")
	}
	repo := started.(forgekit.Repo)
	word := func(i int) string {
		if i >= len(args) {
			ts.Fatalf("gitea %s takes more arguments", args[0])
		}
		return args[i]
	}
	number := func(i int) int {
		n, err := strconv.Atoi(word(i))
		ts.Check(err)
		return n
	}
	switch args[0] {
	case "front":
		frontGitea(ts)
	case "fork":
		ts.Setenv("FORK_URL", repo.Fork(word(1)).URL())
	case "allow":
		repo.Allow(word(1), word(2))
	case "open":
		repo.Open(word(1), word(2), word(3))
	case "approve":
		repo.Approve(word(1), number(2))
	case "reject":
		var remarks []forgekit.Remark
		for i := 4; i < len(args); i += 3 {
			remarks = append(remarks, forgekit.Remark{Path: word(i), Line: number(i + 1), Text: word(i + 2)})
		}
		repo.Reject(word(1), number(2), word(3), remarks...)
	case "comment":
		repo.Comment(word(1), number(2), word(3))
	case "dismiss":
		repo.Dismiss(word(1), number(2))
	case "merge":
		repo.Merge(number(1), word(2))
	case "close":
		repo.Close(number(1))
	case "settle":
		if repo.AwaitBranches(); len(args) > 1 {
			repo.Settle(number(1))
		}
	case "api":
		var body, reply json.RawMessage
		if len(args) > 4 {
			body = json.RawMessage(args[4])
		}
		repo.Call(word(1), word(2), word(3), body, &reply)
		fmt.Fprintf(ts.Stdout(), "%s\n", reply)
	default:
		ts.Fatalf("gitea has no verb %s", args[0])
	}
}

func frontGitea(ts *testscript.TestScript) {
	behind, err := url.Parse(ts.Getenv("GITEA_URL"))
	ts.Check(err)
	outage, proxy := ts.Getenv("WORK")+"/outage", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: behind.Scheme, Host: behind.Host})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := os.Stat(outage); err == nil && strings.HasPrefix(r.URL.Path, "/api/") {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	ts.Defer(front.Close)
	ts.Setenv("GITEA_URL", front.URL+behind.Path)
	ts.Setenv("OUTAGE", outage)
}

func startGitea(ts *testscript.TestScript) {
	repo := forgekit.NewRepo(ts.Value(testKey{}).(testscript.T))
	giteaRepos.Store(ts, repo.FailingWith(func(cause ...any) { ts.Fatalf("%s", fmt.Sprint(cause...)) }))
	ts.Setenv("GITEA_URL", repo.URL())
	ts.Setenv("GITEA_TOKEN", repo.Token(forgekit.Alice))
	for _, who := range []string{forgekit.Owner, forgekit.Alice, forgekit.Bob, forgekit.Carol} {
		ts.Setenv(strings.ToUpper(who)+"_TOKEN", repo.Token(who))
	}
	// With no token set, git can still push as alice, as it could over ssh.
	helper := fmt.Sprintf("[credential]\nhelper = \"!f() { echo username=x; echo password=${GITEA_TOKEN:-%s}; }; f\"\n", repo.Token(forgekit.Alice))
	config := ts.Getenv("HOME") + "/.gitconfig"
	ts.Check(os.WriteFile(config, []byte(ts.ReadFile(config)+helper), 0o666))
}
