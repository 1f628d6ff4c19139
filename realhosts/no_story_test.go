//go:build realhosts

package realhosts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

const addTest = `import test from "node:test"
import assert from "node:assert"
import { add } from "./add.js"
test("adds", () => { assert.equal(add(1, 2), 3) })
test("adds nothing", () => { assert.equal(add(1, 0), 1) })
`

func (p project) writeAdder() {
	p.write(filepath.Join(p.home, ".npmrc"), "update-notifier=false\n")
	p.write(filepath.Join(p.dir, "package.json"), `{"type": "module", "scripts": {"test": "node --test"}}`)
	p.write(filepath.Join(p.dir, "add.js"), "export function add(a, b) {\n  return a + b\n}\n")
	p.write(filepath.Join(p.dir, "add.test.js"), addTest)
}

func TestAgentWithNoStoryIsSentBackUntilItMends(t *testing.T) {
	inClaudeAndCodex(t, func(t *testing.T, h host) {
		// Codex gets its plain sandbox.
		h.args = slices.DeleteFunc(h.args, func(arg string) bool { return strings.HasPrefix(arg, "--add-dir") })
		const check = "git pf check --since HEAD"
		done := move{say: "Done."}
		p := newRepository(t, h,
			h.shell(`perl -pi -e 's/a \+ b/a - b/; s/test\("adds"/test.skip("adds"/' add.js add.test.js`),
			h.shell("git commit -am tidy"),
			done,
			h.shell(check),
			done,
			h.shell(`perl -pi -e 's/a - b/b + a/; s/test.skip/test/' add.js add.test.js`),
			h.shell(check+"; ls .pf/.cache"),
			done,
		)
		p.writeAdder()
		p.run("git", "pf", "init")
		p.install()
		heard, _ := p.converse()

		wantText(t, "the answer to the commit", heard[2], "tampers with tests", "skipped")
		wantText(t, "the answer to the first stop", heard[3], "git pf check --since "+p.run("git", "rev-parse", "HEAD")[:12])
		wantText(t, "the answer to the second stop", heard[5], "does not pass", "add.test.js", "skipped")
		wantText(t, "the check of the mended code", heard[7], "2 tests pass")
		if h.name == "codex" {
			wantText(t, "what a check leaves when .git is read-only", heard[7], "outcome.json")
		}
		if len(heard) != len(p.model.script) {
			t.Errorf("the agent was sent back after it had mended its change")
		}
		if left := p.run("git", "status", "--porcelain", "--ignored"); left != " M add.js\n" {
			t.Errorf("want only add.js changed, got:\n%s", left)
		}
	})
}

func TestSentinelWaitsForTheLastStop(t *testing.T) {
	h, sentinel := claude(), filepath.Join(newFolder(t), "sentinel")
	env := h.env
	h.env = func(url string) []string { return append(env(url), "PI_CLAUDE_SENTINEL="+sentinel) }
	p := newRepository(t, h,
		h.shell("echo 'export const one = 1' >> add.js"),
		move{say: "Done."},
		h.shell("git checkout add.js; test -e "+sentinel+" || echo still waiting"),
		move{say: "I took it back."},
	)
	p.writeAdder()
	p.install()
	heard, _ := p.converse()

	wantText(t, "the sentinel of an agent that was sent back", heard[3], "still waiting")
	written, err := os.ReadFile(sentinel)
	testkit.NoError(t, err)
	testkit.Equal(t, "the sentinel", string(written), "I took it back.\n")
}

func TestSubagentAnswersForItsOwnWorkTree(t *testing.T) {
	h := claude()
	p := newRepository(t, h,
		move{tool: "Agent", json: `{"description": "Add one", "prompt": "Add one.", "subagent_type": "general-purpose", "isolation": "worktree", "run_in_background": false}`},
		h.shell("echo 'export const one = 1' >> add.js"),
		move{say: "Done."},
		h.shell("git checkout add.js"),
		move{say: "I took it back."},
		move{say: "Nothing has changed."},
	)
	p.writeAdder()
	p.install()
	heard, _ := p.converse()

	wantText(t, "the answer to the subagent's stop", heard[3], "git pf check --since")
}

func TestHostsSayThatATurnBegins(t *testing.T) {
	inClaudeAndCodex(t, func(t *testing.T, h host) {
		p := newRepository(t, h, move{say: "Hello."})
		p.install()
		// Git runs git pf by this name, so each event passes through the script.
		events, program := filepath.Join(p.home, "events"), filepath.Join(p.bin, "git-pf")
		testkit.NoError(t, os.Remove(program))
		testkit.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\ntee -a '"+events+"' | '"+binary+"' \"$@\"\n"), 0o777))
		p.converse()

		sent, err := os.ReadFile(events)
		testkit.NoError(t, err)
		wantText(t, "the events", string(sent), `"UserPromptSubmit"`)
	})
}
