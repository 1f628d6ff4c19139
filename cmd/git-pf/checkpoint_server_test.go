//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"gitpf/internal/testkit"
)

// The server is a child of its script, so that it outlives a stop that reaches the script alone.
const serverScript = `echo "started with [$GH_TOKEN]" >>../starts
case $(cat ../mode) in
dies) echo no database; exit 7 ;;
silent) echo still building; exec 3>../alive; sleep 600 & echo up >&3; wait ;;
*) node -e 'process.stdin.on("end", process.exit).resume(); require("http").createServer((_, r) => r.end()).listen(%d, "127.0.0.1")'; exit ;;
esac
`

// withServer gives a story whose checkpoint 1 has a URL that the policy's server answers.
func withServer(t *testing.T, timeout string) (p project, address string) {
	t.Helper()
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("this needs the script command of Linux")
	}
	testkit.Needs(t, "node", "script")
	p = sampleAt(t, "setup")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	p.check(err)
	p.check(free.Close())
	config, err := os.ReadFile(filepath.Join(p.dir, ".pf/config.yaml"))
	p.check(err)
	p.write(".pf/config.yaml", string(config)+"server: {command: sh ../server.sh, timeout: "+timeout+"}\n")
	p.write("../server.sh", fmt.Sprintf(serverScript, free.Addr().(*net.TCPAddr).Port))
	p.write("../mode", "dies")
	p.git("commit", "--no-verify", "-am", "chore: name the server")
	p.git("pf", "start", "1", "A page")
	said := p.says("checkpoint", "add", "--type", "human-verify", "Page", "--url", "http://"+free.Addr().String())
	if !strings.Contains(said, "exited 7") || !strings.Contains(said, "no database") || strings.Contains(said, "Verification Required") {
		t.Fatal(said)
	}
	return p, free.Addr().String()
}

func (p project) says(args ...string) string {
	command := p.command("git-pf", args...)
	command.Env = append(command.Env, "GH_TOKEN=made-up")
	said, _ := command.CombinedOutput()
	return string(said)
}

func answers(address string) bool {
	response, err := http.Get("http://" + address)
	return err == nil && response.Body.Close() == nil
}

func TestTheServerIsUpWhileAPersonLooks(t *testing.T) {
	p, address := withServer(t, "2m")
	p.write("../mode", "serves")
	if said := p.says("checkpoint", "list"); !strings.Contains(said, "Verification Required") || !strings.Contains(said, "resolve 1 on a terminal") || answers(address) {
		t.Errorf("still up: %t\n%s", answers(address), said)
	}

	// One that somebody else started is used, and left.
	own, err := net.Listen("tcp", address)
	p.check(err)
	theirs := http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})}
	go func() { _ = theirs.Serve(own) }()
	if said := p.says("checkpoint", "list"); !strings.Contains(said, "Verification Required") || !answers(address) {
		t.Error(said)
	}
	p.check(theirs.Close())
	if starts, _ := os.ReadFile(filepath.Join(p.dir, "../starts")); string(starts) != strings.Repeat("started with []\n", 2) {
		t.Errorf("starts: %q", starts)
	}

	terminal := p.command("script", "-qec", "git pf checkpoint resolve", "/dev/null")
	keys, err := terminal.StdinPipe()
	p.check(err)
	screen, err := terminal.StdoutPipe()
	p.check(err)
	p.check(terminal.Start())
	for lines := bufio.NewScanner(screen); lines.Scan() && !strings.Contains(lines.Text(), "╚"); {
		t.Log(lines.Text())
	}
	upWhenAsked := answers(address)
	_, err = io.WriteString(keys, "approved\n")
	p.check(err)
	rest, _ := io.ReadAll(screen)
	if err := terminal.Wait(); err != nil || !upWhenAsked || answers(address) || !strings.Contains(string(rest), "checkpoint 1: approved") {
		t.Errorf("%v, up when asked: %t\n%s", err, upWhenAsked, rest)
	}
}

func TestAServerThatNeverAnswersIsStopped(t *testing.T) {
	for _, signal := range []syscall.Signal{0, syscall.SIGINT, syscall.SIGKILL} {
		t.Run(fmt.Sprint(int(signal)), func(t *testing.T) {
			timeout := "2m"
			if signal == 0 {
				timeout = "2s"
			}
			p, _ := withServer(t, timeout)
			p.write("../mode", "silent")
			// The server and its child hold the pipe open, so its end shows that both are gone.
			pipe := filepath.Join(p.dir, "..", "alive")
			p.check(syscall.Mkfifo(pipe, 0o600))
			var said strings.Builder
			resolve := p.command("git-pf", "checkpoint", "resolve", "approved")
			resolve.Stderr = &said
			p.check(resolve.Start())
			alive, err := os.Open(pipe)
			p.check(err)
			defer alive.Close()
			_, err = bufio.NewReader(alive).ReadString('\n')
			p.check(err)
			p.check(resolve.Process.Signal(signal))
			if resolve.Wait() == nil || signal == 0 && !strings.Contains(said.String(), "still building") {
				t.Error(said.String())
			}
			_, err = io.ReadAll(alive)
			p.check(err)
		})
	}
}
