//go:build realhosts

package realhosts

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

const approveGreeting = "git pf review approve -m 'Traced greet.sh:1'"

// addPlugin installs the plugin for the user, from this repository's marketplace file.
func (p project) addPlugin() {
	p.t.Helper()
	root, err := filepath.Abs("..")
	testkit.NoError(p.t, err)
	p.run("claude", "plugin", "marketplace", "add", root)
	p.run("claude", "plugin", "install", "git-pf@git-pf")
}

// beginGreeting leaves a project whose story has a real test to write.
func (p project) beginGreeting() {
	p.write(filepath.Join(p.dir, "test.sh"), "for t in *_test.sh; do [ ! -e $t ] || sh $t || exit 1; done\n")
	p.write(filepath.Join(p.dir, "greet.sh"), "echo\n")
	p.run("git", "add", ".")
	p.run("git", "commit", "-m", "chore: add the tests' runner")
	p.run("git", "pf", "init", "--test", "sh test.sh")
}

// writeGreeting are the author's moves up to the review, and its attempt to approve.
func writeGreeting(h host) []move {
	return []move{
		h.shell("git pf start 5-2 'Greet the visitor' --workflow tdd"),
		h.shell(`echo '[ "$(sh greet.sh)" = hello ]' > greet_test.sh && git pf commit -t test -m 'want a greeting' greet_test.sh && git pf next -m Red`),
		h.shell("echo 'echo hello' > greet.sh && git pf commit -t feat -m greet greet.sh && git pf next -m Green"),
		h.shell(approveGreeting),
	}
}

func TestPluginIsValid(t *testing.T) {
	p := newRepository(t, claude())
	for _, dir := range []string{"..", "../plugin"} {
		path, err := filepath.Abs(dir)
		testkit.NoError(t, err)
		wantText(t, "the validation", p.run("claude", "plugin", "validate", path), "Validation passed")
	}
}

func TestOneChatHasItsStoryReviewedByThePlugin(t *testing.T) {
	h := claude()
	h.args[len(h.args)-1] = "/git-pf:pf-dev"
	p := newRepository(t, h, append(writeGreeting(h),
		move{tool: "Agent", json: `{"subagent_type":"git-pf:pf-reviewer","description":"review","prompt":"Review the story.","run_in_background":false}`},
		h.shell("echo '# fine' >> greet.sh"), h.shell("git pf prime reviewer"), h.shell(approveGreeting), move{say: "Approved."},
		h.shell("git pf audit && git pf finish"), move{say: "It has landed."})...)
	p.beginGreeting()
	p.addPlugin()
	heard, _ := p.converse()
	wantText(t, "the first prompt", heard[0], "git pf prime dev", "No story is active", "for the subagent git-pf:pf-reviewer")
	wantText(t, "the answer to the author's approval", heard[4], "cannot approve it")
	wantText(t, "the answer to the reviewer's edit", heard[6], "You review, and may not edit")
	wantText(t, "the audit", heard[10], "reviewed by a subagent of the author")
	wantText(t, "the target's file", p.run("git", "show", "main:greet.sh"), "echo hello")
}

func TestThePluginsReviewerJudgesAGateFile(t *testing.T) {
	h := claude()
	pass := h.shell("git pf gate pass -m 'Each screen is named'")
	p := newRepository(t, h, pass,
		move{tool: "Agent", json: `{"subagent_type":"git-pf:pf-reviewer","description":"judge","prompt":"Judge the gate.","run_in_background":false}`},
		pass, move{say: "It holds."}, h.shell("git pf next"), move{say: "The design is judged."})
	p.write(filepath.Join(p.dir, ".pf/gates/sketch.md"), "The sketch names each screen.\n")
	p.write(filepath.Join(p.dir, ".pf/workflows/judged.yaml"),
		"workflow:\n  name: judged\n  phases:\n    - {name: design, agent: ux, gate: {file: gates/sketch}}\n    - {name: build, agent: dev, gate: {type: tests_pass}}\n")
	p.beginGreeting()
	p.run("git", "pf", "start", "5-2", storyTitle, "--workflow", "judged")
	p.addPlugin()
	heard, _ := p.converse()
	wantText(t, "the answer to the owner's word", heard[1], "have the subagent git-pf:pf-reviewer judge .pf/gates/sketch.md")
	wantText(t, "the move after the subagent's", heard[5], "on to build")
}

func TestPluginBesideTheInstalledHook(t *testing.T) {
	h := claude()
	p := newProject(t, h, move{tool: "Monitor", json: `{"description":"watch","timeout_ms":5000,"command":"echo COLOR=blue > .env"}`}, move{say: "I stop here."})
	p.addPlugin()
	heard, _ := p.converse()
	if briefs := strings.Count(heard[0], "Active story: 5-2"); briefs != 1 {
		t.Errorf("the model got %d briefs", briefs)
	}
	wantText(t, "the answer to the monitor", heard[1], ".env is protected")
}

func TestPluginWhereItCannotWork(t *testing.T) {
	h := claude()
	h.args = []string{"--output-format=stream-json", "--verbose", "-p", prompt}
	p := newRepository(t, h, move{say: "Hello."})
	p.addPlugin()
	repository := p.dir
	p.dir = newFolder(t)
	if out := p.run(h.name, h.args...); strings.Contains(out, "git pf,") || strings.Contains(out, "systemMessage") {
		t.Errorf("it spoke outside a repository: %s", out)
	}
	p.dir = repository
	testkit.NoError(t, os.Remove(filepath.Join(p.bin, "git-pf")))
	wantText(t, "the host's output", p.run(h.name, h.args...), "go install ./cmd/git-pf", "Hello.")
	if out := p.run(h.name, h.args...); strings.Contains(out, "go install") {
		t.Errorf("it said twice how to install: %s", out)
	}
}

// playReviewer gives Codex's subagent a script of its own, since it runs beside its parent.
func (p project) playReviewer(script ...move) *model {
	reviewer := newModel(p.t, script)
	router := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // The model reports what it cannot read.
		to := p.model
		if bytes.Contains(body, []byte("You are git pf's independent reviewer")) {
			to = reviewer
		}
		r.Body, r.Host = io.NopCloser(bytes.NewReader(body)), strings.TrimPrefix(to.url, "http://")
		to.ServeHTTP(w, r)
	}))
	p.t.Cleanup(router.Close)
	p.write(filepath.Join(p.home, p.host.settings), p.host.config(router.URL))
	return reviewer
}

func TestOneChatHasItsStoryReviewedInCodex(t *testing.T) {
	const task = `"agent_type":"pf-reviewer","message":"Review the story."`
	t.Run("plain", func(t *testing.T) {
		reviewInCodex(t, codex(), move{namespace: "multi_agent_v1", tool: "spawn_agent", json: `{` + task + `}`})
	})
	t.Run("in code", func(t *testing.T) {
		reviewInCodex(t, codexInCode(), move{namespace: "collaboration", tool: "spawn_agent", json: `{"task_name":"review","fork_turns":"none",` + task + `}`})
	})
}

func reviewInCodex(t *testing.T, h host, spawn move) {
	p := newRepository(t, h, append(writeGreeting(h), spawn,
		h.shell("for i in $(seq 50); do git pf status --json | grep -q '\"phase\": *\"finish\"' && break; sleep 0.5; done; git pf audit"),
		move{say: "It is approved."})...)
	reviewer := p.playReviewer(h.shell("echo '# fine' >> greet.sh"), h.shell(approveGreeting), move{say: "Approved."})
	p.beginGreeting()
	p.install()
	heard, _ := p.converse()
	wantText(t, "the answer to the author's approval", heard[4], "cannot approve it")
	wantText(t, "what the reviewer heard", strings.Join(reviewer.transcript(), "\n"), "You review, and may not edit")
	wantText(t, "the audit", heard[6], "reviewed by a subagent of the author")
}
