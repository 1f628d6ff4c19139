//go:build realhosts

package realhosts

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

// binary is the git-pf under test.
var binary string

func TestMain(m *testing.M) {
	// Codex's sandbox may write anywhere in /tmp, which would hide a permission that is missing.
	dir, err := os.MkdirTemp("/var/tmp", "realhosts")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(dir, "git-pf")
	if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", binary, "gitpf/cmd/git-pf").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

func TestToolsAreGuardedAndTheModelIsTold(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		p := newProject(t, h,
			h.shell("expr 6000 + 42"),
			h.writeEnvFile(),
			h.shell("git commit --allow-empty --no-verify -m 'feat: skip the hooks'"),
			h.write("notes.txt", "plain"),
			h.shell("git pf assess -m 'Nothing fails yet.'"),
			h.shell("printenv SESSION_ID PROJECT_ROOT"),
			move{say: "Which greeting would you like?"},
		)
		const bell = "Lunch is at noon"
		p.run("git", "pf", "bell", bell)
		heard, session := p.converse()

		wantText(t, "the first request", heard[0], "5-2", storyTitle)
		wantText(t, "an ordinary command's result", heard[1], "6042", bell)
		if times := strings.Count(strings.Join(heard, ""), bell); times != 1 {
			t.Errorf("the bell's message came %d times, want 1", times)
		}
		wantText(t, "the answer to writing .env", heard[2], ".env is protected")
		wantText(t, "the answer to skipping hooks", heard[3], "--no-verify", "git pf")
		if files := p.run("ls", "-A"); strings.Contains(files, ".env") || !strings.Contains(files, "notes.txt") {
			t.Errorf("want notes.txt and no .env, got:\n%s", files)
		}
		if commit := p.run("git", "log", "--oneline", "--grep=skip the hooks"); commit != "" {
			t.Errorf("the denied commit was made: %s", commit)
		}
		if got := p.assessmentSession(); got != session || got == "" {
			t.Errorf("the assessment's session is %q, want the host's %q", got, session)
		}
		if h.setsEnv {
			wantText(t, "the shell's environment", heard[6], session, p.dir)
		}
		if len(heard) != len(p.model.script) {
			t.Errorf("a turn that ends with a question was sent back")
		}
	})
}

func (p project) assessmentSession() string {
	var ledger struct {
		Events []struct{ Event, Session string }
	}
	testkit.NoError(p.t, json.Unmarshal([]byte(p.run("git", "pf", "log", "--json")), &ledger))
	for _, event := range ledger.Events {
		if event.Event == "assessment" {
			return event.Session
		}
	}
	p.t.Fatal("no assessment was recorded")
	return ""
}

// mostCalls is below the limit that any host puts on its own loop.
const mostCalls = 5

func TestFalseClaimIsSentBackAFewTimes(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		p := newProject(t, h, move{say: "All done."})
		var heard []string
		if h.needsServer {
			heard = p.converseWithServer()
		} else {
			heard, _ = p.converse()
		}
		if len(heard) < 2 || len(heard) > mostCalls {
			t.Fatalf("the model was called %d times, want 2 to %d", len(heard), mostCalls)
		}
		for _, reason := range heard[1:] {
			wantText(t, "the reason", reason, "5-2", "git pf next")
		}
	})
}

func TestMissingBinaryLeavesTheHostWorking(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		p := newProject(t, h, h.shell("expr 6000 + 42"), move{say: "All done."})
		testkit.NoError(t, os.Remove(filepath.Join(p.bin, "git-pf")))
		heard, _ := p.converse()
		wantText(t, "the command's output", heard[1], "6042")
		if len(heard) != 2 {
			t.Errorf("the model was called %d times, want 2", len(heard))
		}
	})
}

func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q", what, part)
		}
	}
}
