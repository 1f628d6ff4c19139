//go:build realhosts

package realhosts

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const addTest = `import test from "node:test"
import assert from "node:assert"
import { add } from "./add.js"
test("adds", () => { assert.equal(add(1, 2), 3) })
test("adds nothing", () => { assert.equal(add(1, 0), 1) })
`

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
		p.write(filepath.Join(p.home, ".npmrc"), "update-notifier=false\n")
		p.write(filepath.Join(p.dir, "package.json"), `{"type": "module", "scripts": {"test": "node --test"}}`)
		p.write(filepath.Join(p.dir, "add.js"), "export function add(a, b) {\n  return a + b\n}\n")
		p.write(filepath.Join(p.dir, "add.test.js"), addTest)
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
