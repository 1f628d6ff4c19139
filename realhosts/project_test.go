//go:build realhosts

package realhosts

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"gitpf/internal/testkit"
)

const storyTitle = "Greet the visitor"

// project is a repository with an open story and git pf installed for one host.
type project struct {
	t         *testing.T
	host      host
	model     *model
	dir, home string
	// bin holds git-pf, and comes first on PATH.
	bin string
}

func newProject(t *testing.T, h host, script ...move) project {
	p := newRepository(t, h, script...)
	p.run("git", "pf", "init", "--test", "true")
	p.install()
	p.run("git", "pf", "start", "5-2", storyTitle)
	return p
}

// newRepository has one empty commit, and nothing of git pf's.
func newRepository(t *testing.T, h host, script ...move) project {
	if _, err := exec.LookPath(h.name); err != nil {
		testkit.Missing(t, "the npm package "+h.npmPackage)
	}
	p := project{t: t, host: h, model: newModel(t, script), dir: newFolder(t), home: newFolder(t), bin: newFolder(t)}
	testkit.NoError(t, os.Link(binary, filepath.Join(p.bin, "git-pf")))
	p.write(filepath.Join(p.home, h.settings), h.config(p.model.url))
	// Codex starts a login shell, in which /etc/profile may set PATH anew.
	p.write(filepath.Join(p.home, ".profile"), "export PATH='"+p.path()+"'\n")
	p.write(filepath.Join(p.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")

	p.run("git", "init", "--quiet", "--initial-branch=main")
	p.run("git", "commit", "--allow-empty", "-m", "chore: begin")
	return p
}

// install commits the host's hooks, with all else that is new, and trusts them.
func (p project) install() {
	p.run("git", "pf", "agent", "install", "--host", p.host.name)
	p.run("git", "add", ".")
	p.run("git", "commit", "--allow-empty", "-m", "chore: install the agent's hooks")
	if p.host.trust != nil {
		p.host.trust(p)
	}
}

// newFolder is inside a folder of its own, which also takes the work trees that are made beside it.
func newFolder(t *testing.T) string {
	parent, err := os.MkdirTemp(filepath.Dir(binary), "")
	testkit.NoError(t, err)
	dir := filepath.Join(parent, "folder")
	testkit.NoError(t, os.Mkdir(dir, 0o777))
	return dir
}

func (p project) write(path, content string) {
	p.t.Helper()
	testkit.NoError(p.t, os.MkdirAll(filepath.Dir(path), 0o777))
	testkit.NoError(p.t, os.WriteFile(path, []byte(content), 0o666))
}

func (p project) path() string { return p.bin + string(os.PathListSeparator) + os.Getenv("PATH") }

// command inherits nothing but PATH, and has the model's server for its proxy.
func (p project) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	p.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = p.dir, 5*time.Second
	cmd.Env = append(p.host.env(p.model.url),
		"HOME="+p.home, "PWD="+p.dir, "PATH="+p.path(), "GIT_CONFIG_NOSYSTEM=1",
		"HTTP_PROXY="+p.model.url, "HTTPS_PROXY="+p.model.url, "NO_PROXY=127.0.0.1")
	return cmd
}

func (p project) run(program string, args ...string) string {
	p.t.Helper()
	var stderr strings.Builder
	cmd := p.command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("%s %s: %v\n%s%s", program, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

// converse runs the host to its end. It returns what the model heard before each move,
// and the session's id as the host itself reports it.
func (p project) converse() (heard []string, session string) {
	p.t.Helper()
	var first map[string]json.RawMessage
	testkit.NoError(p.t, json.NewDecoder(strings.NewReader(p.run(p.host.name, p.host.args...))).Decode(&first))
	testkit.NoError(p.t, json.Unmarshal(first[p.host.sessionField], &session))
	return p.heard(), session
}

// heard needs the whole script to have been played.
func (p project) heard() []string {
	p.t.Helper()
	heard := p.model.transcript()
	for turn, news := range heard {
		p.t.Logf("before move %d: %s", turn, news[max(0, len(news)-700):])
	}
	if len(heard) < len(p.model.script) {
		p.t.Fatalf("the host stopped after %d of %d moves", len(heard), len(p.model.script))
	}
	return heard
}

// start leaves the host running until the test ends, and returns its input and output.
func (p project) start(args ...string) (io.WriteCloser, *bufio.Reader) {
	p.t.Helper()
	cmd := p.command(p.host.name, args...)
	input, err := cmd.StdinPipe()
	testkit.NoError(p.t, err)
	output, err := cmd.StdoutPipe()
	testkit.NoError(p.t, err)
	testkit.NoError(p.t, cmd.Start())
	p.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return input, bufio.NewReader(output)
}

// converseWithServer prompts a server of OpenCode's. That never exits, so the
// conversation counts as over once the model has been left alone for a while.
func (p project) converseWithServer() []string {
	p.t.Helper()
	_, output := p.start("serve", "--hostname", "127.0.0.1", "--port", freePort(p.t))
	url, listening := "", false
	for !listening {
		line, err := output.ReadString('\n')
		testkit.NoError(p.t, err)
		_, url, listening = strings.Cut(strings.TrimSpace(line), "listening on ")
	}
	p.run(p.host.name, "run", "--attach", url, prompt)
	for calls := 0; calls < len(p.model.transcript()) && calls <= mostCalls; time.Sleep(8 * time.Second) {
		calls = len(p.model.transcript())
	}
	return p.heard()
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.NoError(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
