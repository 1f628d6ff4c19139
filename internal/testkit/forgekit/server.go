// Package forgekit gives tests a real Gitea on the loopback interface, and does there what people do on a host.
package forgekit

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// The people on the server. Owner owns each repository, Alice and Bob may write to it, and Carol may only read.
const (
	Owner = "owner"
	Alice = "alice"
	Bob   = "bob"
	Carol = "carol"
)

const password = "only-for-tests-1"

// settings keep Gitea from calling out. Its pages are short, so that every list is paged.
const settings = `RUN_USER = %[3]s
WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$2$32
DISABLE_WEBHOOKS = true
[api]
MAX_RESPONSE_ITEMS = 2
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[packages]
ENABLED = false
[mirror]
ENABLED = false
[oauth2]
ENABLED = false
[log]
LEVEL = Warn
`

// tether ends the server and removes its files once its input closes, which is when the tests end, however they do.
const tether = `"$0" web --config "$HOME/app.ini" >"$HOME/log" 2>&1 </dev/null & read -r _; kill -9 $!; wait; rm -rf "$HOME"`

type server struct {
	url    string
	tokens map[string]string
	leash  io.Closer
}

var shared = sync.OnceValues(start)

func start() (*server, error) {
	dir, err := os.MkdirTemp("", "git-pf-gitea-")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	listener.Close()
	program, err := exec.LookPath("gitea")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("sh", "-c", tether)
	user, program, err := asOrdinaryUser(cmd, dir, program)
	if err != nil {
		return nil, err
	}
	cmd.Args, cmd.Dir = append(cmd.Args, program), dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "USER=" + user, "GITEA_WORK_DIR=" + dir}
	config := filepath.Join(dir, "app.ini")
	s := &server{url: fmt.Sprintf("http://127.0.0.1:%d", port), tokens: map[string]string{}}
	s.leash, err = cmd.StdinPipe()
	// Gitea adds its own secrets to the file.
	if err = errors.Join(err, os.WriteFile(config, fmt.Appendf(nil, settings, dir, port, user), 0o666), handOver(config), cmd.Start()); err != nil {
		return nil, err
	}
	if err := eventually(func() error { return s.call("", http.MethodGet, "/version", nil, nil) }); err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "log"))
		return nil, fmt.Errorf("gitea did not start: %w\n%s", err, log)
	}
	// The first to sign up is the site's admin, which none of the people is to be.
	for _, name := range []string{"root", Owner, Alice, Bob, Carol} {
		if err := s.signUp(name); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *server) signUp(name string) error {
	response, err := http.PostForm(s.url+"/user/sign_up", url.Values{"user_name": {name}, "email": {name + "@example.com"}, "password": {password}, "retype": {password}})
	if err != nil {
		return err
	}
	response.Body.Close()
	var token struct{ SHA1 string }
	err = s.call(name, http.MethodPost, "/users/"+name+"/tokens", fields{"name": "tests", "scopes": []string{"write:repository"}}, &token)
	s.tokens[name] = token.SHA1
	return err
}

// eventually waits for what the server does in the background.
func eventually(try func() error) error {
	deadline := time.Now().Add(90 * time.Second)
	for {
		if err := try(); err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
