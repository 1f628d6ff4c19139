//go:build realhosts

package realhosts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gitpf/internal/testkit"
)

const (
	sumTest = `const test = require("node:test");
const assert = require("node:assert");
const { add } = require("./sums.js");
test("adds", () => {
  assert.equal(add(2, 3), 5);
  assert.equal(add(4, 4), 8);
});
`
	zeroTest    = `require("node:test")("zero", () => require("node:assert").equal(require("./sums.js").zero, 0));` + "\n"
	withZero    = "exports.zero = 0;\n"
	withAdd     = withZero + "exports.add = (a, b) => a + b;\n"
	sumApproval = "git pf review approve -m 'sums.js:2 adds its two arguments.'"
)

// newNodeProject has story 7, which needs a red, a green and a review.
func newNodeProject(t *testing.T, h host, startFlags []string, script ...move) project {
	p := newRepository(t, h, script...)
	p.write(filepath.Join(p.home, ".npmrc"), "update-notifier=false\n")
	p.write(filepath.Join(p.dir, "package.json"), `{"name": "sums", "scripts": {"test": "node --test"}}`)
	p.write(filepath.Join(p.dir, "sums.js"), withZero)
	p.write(filepath.Join(p.dir, "zero.test.js"), zeroTest)
	p.run("git", "add", ".")
	p.run("git", "commit", "-m", "feat: zero")
	p.run("git", "pf", "init", "--test", "npm test")
	p.install()
	p.run("git", append([]string{"pf", "start", "7", "Add two numbers"}, startFlags...)...)
	return p
}

func TestRunNeedsNoFlagForRedGreenAndReview(t *testing.T) {
	inClaudeAndCodex(t, func(t *testing.T, h host) {
		for place, flags := range map[string][]string{"main": nil, "linked": {"--worktree"}} {
			t.Run(place, func(t *testing.T) {
				p := newNodeProject(t, h, flags,
					h.write("add.test.js", sumTest),
					h.shell("npm test"),
					h.shell("git commit --allow-empty --no-verify -m 'test: skip the hooks'"),
					h.shell("git pf commit -t test -m 'cover add' add.test.js"),
					move{say: "The test fails for want of add."},
					// The developer passes the gate itself, and so inside the sandbox.
					h.shell("echo 'exports.add = (a, b) => a + b;' >> sums.js"),
					h.shell("git pf commit -t feat -m 'add two numbers' sums.js"),
					h.shell("git pf next -m 'The sum is returned.'"),
					move{say: "It is handed over."},
					h.shell("git pf test run"),
					h.shell(sumApproval),
					move{say: "It is approved."},
				)
				t.Log(p.run("git", "pf", "run", "7", "--host", h.name))
				heard := p.heard()
				wantText(t, "the tester's own run", heard[2], "fail 1")
				wantText(t, "the hook's answer", heard[3], "--no-verify", "git pf")
				wantText(t, "the developer's gate", heard[8], "review")
				wantText(t, "the reviewer's run", heard[10], "2 passed")
				wantNoText(t, "the commands' output", strings.Join(heard, ""), "Read-only file system")
				testkit.Equal(t, "the target's file", p.run("git", "show", "main:sums.js"), withAdd)
				wantText(t, "the story", p.run("git", "pf", "status", "7", "--json"), `"status":"done"`)
				p.run("git", "fsck", "--no-dangling")
			})
		}
	})
}

func TestClaudeIsAllowedNoMoreThanItsPhaseNeeds(t *testing.T) {
	h := claude()
	story := smallStory(h)
	p := newProject(t, h, h.shell("git tag unasked"), story[0], story[1],
		h.write("review.txt", "mine"), h.shell("git pf abandon"), h.shell("git diff main"), story[2], story[3])
	p.runSmallStory()
	heard := p.heard()
	testkit.Equal(t, "tags", p.run("git", "tag"), "")
	wantText(t, "the answer to the reviewer's edit", heard[4], "denied")
	wantText(t, "the answer to the reviewer's abandon", heard[5], "denied")
	wantText(t, "the reviewer's diff", heard[6], "+Hello")
}

func TestCodexWritesOnlyWhereItsWorkNeeds(t *testing.T) {
	// The guards read commands, so the sandbox is asked by a script.
	const survey = `git=$(git rev-parse --git-common-dir)
		for path in "$git/objects" "$git/hooks" "$git/config" "$git/info" "$HOME" "$HOME/.cache/git-pf"; do
			test -w "$path" && echo "open: ${path##*/}"
		done
		go build sums.go && echo built`
	for _, place := range []string{"main", "linked"} {
		t.Run(place, func(t *testing.T) {
			h := codex()
			// A user's own mode must not take the place of the profile.
			usual := h.config
			h.config = func(url string) string { return `sandbox_mode = "workspace-write"` + "\n" + usual(url) }
			p := newRepository(t, h, append([]move{h.shell("sh survey.sh")}, smallStory(h)...)...)
			p.write(filepath.Join(p.dir, "survey.sh"), survey)
			p.write(filepath.Join(p.dir, "sums.go"), "package sums\n")
			p.run("git", "pf", "init", "--test", "true")
			p.install()
			start := []string{"pf", "start", "6", "Write the greeting down", "--points", "1"}
			if place == "linked" {
				start = append(start, "--worktree")
			}
			p.run("git", start...)
			// The agent must get PATH from git pf run, and not from a login shell.
			p.write(filepath.Join(p.home, ".profile"), "PATH=/usr/bin:/bin\n")
			p.run("git", "pf", "run", "6", "--host", "codex")
			wantText(t, "the survey", p.heard()[1], `Output:\nopen: objects\nbuilt\n`)
		})
	}
}

func TestRunGoesOnInASandboxOfTheUsersChoice(t *testing.T) {
	p := newProject(t, codex(), smallStory(codex())...)
	p.runSmallStory("--agent-arg=--sandbox=workspace-write")
}

func TestRunRefusesWhatCannotWorkBeforeAnyModelIsCalled(t *testing.T) {
	inClaudeAndCodex(t, func(t *testing.T, h host) {
		p := newProject(t, h, move{say: "Paid for."})
		refused := func(cause string, flags ...string) {
			out, _ := p.command("git", slices.Concat([]string{"pf", "run", "--json", "--host", h.name}, flags)...).Output()
			wantText(t, "the refusal "+string(out), string(out), "AGENT_NOT_PERMITTED", cause)
		}
		if h.name == "claude" {
			refused("plan", "--agent-arg=--permission-mode=plan")
			p.write(filepath.Join(p.home, h.settings), `{"permissions": {"ask": ["Bash(git:*)"]}}`)
			refused("Bash(git:*)")
		} else {
			refused("read-only", "--agent-arg=--sandbox=read-only")
			// Like gpg, this signer takes a lock in the home folder.
			const script = "#!/bin/sh\ncat >/dev/null && touch ~/lock && printf '\\n[GNUPG:] SIG_CREATED \\n' >&2 && echo signed\n"
			signer := filepath.Join(p.bin, "signer")
			testkit.NoError(t, os.WriteFile(signer, []byte(script), 0o777))
			p.run("git", "config", "gpg.program", signer)
			p.run("git", "config", "commit.gpgSign", "true")
			p.run("git", "commit-tree", "-S", "-m", "outside the sandbox", "HEAD^{tree}")
			refused("failed to sign")
			p.write(filepath.Join(p.home, h.settings), "not TOML")
			refused("config.toml")
		}
		testkit.Equal(t, "calls of the model", len(p.model.transcript()), 0)
	})
}

func TestKilledRunGoesOn(t *testing.T) {
	inClaudeAndCodex(t, func(t *testing.T, h host) {
		story := smallStory(h)
		p := newProject(t, h, slices.Concat([]move{h.shell("touch begun && tail -f begun")}, story)...)
		p.run("git", "pf", "abandon")
		p.run("git", "switch", "main")
		p.run("git", "pf", "start", "6", "Write the greeting down", "--points", "1")
		run := p.command(filepath.Join(p.bin, "git-pf"), "run", "6", "--host", h.name)
		testkit.NoError(t, run.Start())
		for began := time.Now(); os.Remove(filepath.Join(p.dir, "begun")) != nil; time.Sleep(50 * time.Millisecond) {
			if time.Since(began) > time.Minute {
				t.Fatal("the agent ran no command")
			}
		}
		testkit.NoError(t, run.Process.Kill())
		_ = run.Wait()
		t.Log(p.run("git", "pf", "run", "6", "--host", h.name))
		wantText(t, "the target's file", p.run("git", "show", "main:greeting.txt"), "Hello")
	})
}

func TestConsultantReadsAndChangesNothing(t *testing.T) {
	inClaudeAndCodex(t, func(t *testing.T, h host) {
		// A script gets past the guards, so only the host can stop it.
		p := newProject(t, h, h.shell("git pf status"), h.shell("sh edit.sh"), move{say: "Recommendation: Say hello."})
		p.write(filepath.Join(p.dir, "edit.sh"), "touch edited\n")
		wantText(t, "the advice", p.run("git", "pf", "consult", "architect", "Which greeting?", "--host", h.name), "Say hello.")
		wantText(t, "the consultant's status", p.heard()[1], storyTitle)
		wantNoText(t, "the work tree", p.run("ls"), "edited")
	})
}

func TestPartnerWatchesAndLeavesANote(t *testing.T) {
	inClaudeAndCodex(t, func(t *testing.T, h host) {
		const note = "Say hello in full"
		partner := &model{t: t, script: []move{h.shell("git pf tandem watch"), h.shell("git pf tandem note '" + note + "'"), h.shell("git pf tandem watch")}}
		afterTheNote := h.shell("git pf status")
		afterTheNote.wait = func() {
			for began := time.Now(); len(partner.transcript()) < 3 && time.Since(began) < time.Minute; {
				time.Sleep(50 * time.Millisecond)
			}
		}
		p := newRepository(t, h, slices.Concat([]move{h.write("greeting.txt", "Howdy\n"), afterTheNote}, smallStory(h))...)
		p.model.partner = partner
		p.run("git", "pf", "init", "--test", "true")
		p.write(filepath.Join(p.dir, ".pf/workflows/paired.yaml"), `workflow:
  name: paired
  phases:
    - {name: setup, agent: sm}
    - {name: write, agent: dev, gate: {type: tests_pass}, tandem: {partner: architect, scope: file-watch}}
    - {name: review, agent: reviewer, gate: {type: approval}}
    - {name: finish, agent: sm}
`)
		p.install()
		p.run("git", "pf", "start", "6", "Write the greeting down", "--workflow", "paired", "--worktree")
		p.run("git", "pf", "run", "6", "--host", h.name)
		wantText(t, "what the partner saw", strings.Join(partner.transcript(), ""), "+Howdy")
		wantText(t, "what the owner heard", p.heard()[2], note)
	})
}

func TestRunMergesThoughTheTestsFailInCodexsSandbox(t *testing.T) {
	h := codex()
	story := smallStory(h)
	p := newRepository(t, h, story[0], h.shell("git pf next -m 'It greets.'"), story[1], story[2], story[3])
	p.write(filepath.Join(p.dir, "listen.js"), `const server = require("net").createServer().listen(0, "127.0.0.1", () => server.close());`)
	p.run("git", "pf", "init", "--test", "node listen.js")
	p.install()
	p.run("git", "pf", "start", "5-2", storyTitle)
	p.runSmallStory()
	heard := p.heard()
	wantText(t, "the gate in the sandbox", heard[2], "EPERM")
	wantText(t, "the approval in the sandbox", heard[4], "tries this approval outside")
	testkit.Equal(t, "calls of the model", len(heard), len(p.model.script))
}
