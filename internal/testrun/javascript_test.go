package testrun

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gitpf/internal/testkit"
)

// layScripts lets a project require the packages that are installed beside a program, and keeps tools from calling home.
func layScripts(t *testing.T, beside string, files tree) Options {
	t.Helper()
	testkit.Needs(t, beside)
	program, _ := exec.LookPath(beside)
	o := lay(t, files)
	o.Timeout = 2 * time.Minute
	o.Env = append(o.Env, "NODE_PATH="+filepath.Dir(filepath.Dir(program)), "DO_NOT_TRACK=1", "TURBO_TELEMETRY_DISABLED=1",
		"TURBO_NO_UPDATE_NOTIFIER=1", "DENO_NO_UPDATE_CHECK=1", "DENO_DIR="+t.TempDir(), "npm_config_update_notifier=false")
	return o
}

func TestEveryRunnerOfAWorkspaceIsNamed(t *testing.T) {
	testkit.Needs(t, "npm", "jest", "vitest", "mocha", "make")
	files := tree{
		"package.json": `{"workspaces": ["p/*"], "scripts": {"test": "npm run all && true", "all": "npm test --workspaces"}}`,
		"Makefile":     "test:\n\tnpm test\n",
	}
	var want []string
	for name, script := range map[string]string{"jest": "jest", "vitest": "vitest --globals", "mocha": "mocha", "node": "NODE_OPTIONS=--no-warnings node --test"} {
		header := map[string]string{"node": "const {it} = require('node:test');"}[name]
		files["p/"+name+"/package.json"] = `{"name": "with-` + name + `", "scripts": {"test": "` + script + `"}}`
		files["p/"+name+"/test/a.test.js"] = header + "it('same', () => {})"
		want = append(want, "passed p/"+name+"/test/a.test.js::same")
	}
	o := layScripts(t, "jest", files)
	wantTests(t, mustRun(t, "make test", o), want...)
	wantOnly(t, "make test", o, "p/mocha/test/a.test.js", "passed p/mocha/test/a.test.js::same")
}

func TestPrintedNamesCountBesideAReporters(t *testing.T) {
	testkit.Needs(t, "mocha", "cargo")
	o := layScripts(t, "tape", tree{
		"test/a.js": "it('a', () => {})", "b.js": "require('tape')('b', (t) => { t.pass('b'); t.end() })",
		"Cargo.toml": "[package]\nname = \"m\"\nversion = \"0.1.0\"\n", "src/lib.rs": "#[test] fn c() {}",
		"node_modules/uvu/bin.js": "console.log('1 passed')",
	})
	wantTests(t, mustRun(t, "mocha && cargo test --offline --lib", o), "passed test/a.js::a", "passed m src/lib.rs::c")
	if result := mustRun(t, "mocha && node b.js | sed 's/^/web: /'", o); !result.Named || len(result.Tests) != 2 {
		t.Errorf("tape is hidden: %+v", result)
	}
	if result := mustRun(t, "mocha && node node_modules/uvu/bin.js", o); result.Named || !result.Passed() {
		t.Errorf("one runner's names pass for all: %+v", result)
	}
}

func TestARunnerThatATestStartsIsLeftAlone(t *testing.T) {
	testkit.Needs(t, "jest")
	const starts = `it('outer', () => {
  const assert = require('assert'), { status, stdout } = require('child_process').spawnSync('mocha', ['fixture.js'], { env: process.env });
  assert.match(status + ' ' + stdout, /^1 [^]*1 failing/);
})`
	o := layScripts(t, "mocha", tree{
		"package.json": "{}", "fixture.js": "it('inner', () => { throw new Error() })", "a.test.js": starts,
		"node.js":   "const {it} = require('node:test');" + starts,
		"inside.js": "it('outer', (done) => { new (require('mocha'))().addFile('fixture.js').run((failures) => done(failures - 1)) })",
	})
	for command, file := range map[string]string{"jest": "a.test.js", "mocha -t 0 a.test.js": "a.test.js", "node --test node.js": "node.js", "mocha -t 0 inside.js": "inside.js"} {
		for _, o.Only = range [][]string{nil, {file}} {
			wantTests(t, mustRun(t, command, o), "passed "+file+"::outer")
		}
	}
}

func TestWatchModeRunsOnce(t *testing.T) {
	for _, command := range []string{"jest --watchAll", "vitest watch --globals", "mocha -w", "mocha --parallel", "node --test --watch test/a.test.js", "node like-react-scripts.js"} {
		t.Run(command, func(t *testing.T) {
			testkit.Needs(t, strings.Fields(command)[0])
			files := tree{"package.json": "{}", "test/a.test.js": scriptTests, "like-react-scripts.js": "require('jest').run(['--watch'])"}
			if strings.HasPrefix(command, "node --test") {
				files["test/a.test.js"] = "const {describe, it} = require('node:test');" + scriptTests
			}
			wantTests(t, mustRun(t, command, layScripts(t, "jest", files)), scriptResults...)
		})
	}
}

func TestMochaSetUpFailsItsTests(t *testing.T) {
	o := layScripts(t, "mocha", tree{"test/a.js": `describe('a', () => {
  beforeEach(() => { throw new Error('no cart') });
  it('one', () => {}); it('left out', () => {}); describe('b', () => { it('two', () => {}) });
}); it('free', () => {})`})
	result := mustRun(t, "mocha -i -g left", o)
	wantTests(t, result, "failed test/a.js::a/one", "failed test/a.js::a/b/two", "passed test/a.js::free")
	wantFailure(t, result, "test/a.js", "no cart")
}

func TestTaskRunnersReplayNothing(t *testing.T) {
	testkit.Needs(t, "npm", "mocha", "git")
	for program, command := range map[string]string{"turbo": "turbo run test --cache=local:rw", "nx": "nx run-many -t test"} {
		t.Run(program, func(t *testing.T) {
			o := layScripts(t, program, tree{
				"package.json":      `{"name": "top", "packageManager": "npm@10.0.0", "workspaces": ["web"]}`,
				"package-lock.json": `{"lockfileVersion": 3, "packages": {}}`, ".gitignore": ".turbo\n.nx\n",
				"turbo.json": `{"tasks": {"test": {}}}`, "nx.json": `{"targetDefaults": {"test": {"cache": true}}}`,
				"web/package.json": `{"name": "web", "scripts": {"test": "mocha"}}`,
				"web/test/a.js":    "it('a', () => {})", "web/test/b.js": "it('b', () => {})",
			})
			byHand := func() string {
				run := exec.Command("sh", "-c", "git init -q && "+command)
				run.Dir, run.Env = o.Root, append(slices.Clone(o.Env), "NX_DAEMON=false")
				output, err := run.CombinedOutput()
				if err != nil {
					t.Fatalf("%v: %s", err, output)
				}
				return string(output)
			}
			o.ScratchDir = t.TempDir()
			wantOnly(t, "git init -q && "+command, o, "web/test/a.js", "passed web/test/a.js::a")
			if output := byHand(); !strings.Contains(output, "2 passing") {
				t.Errorf("the narrowed run was replayed: %s", output)
			}
			wantTests(t, mustRun(t, command, o), "passed web/test/a.js::a", "passed web/test/b.js::b")
		})
	}
}

func TestPlaywright(t *testing.T) {
	const header = "const {test} = require('@playwright/test');"
	files := tree{
		"playwright.config.js": "module.exports = {retries: 1, workers: 1, projects: [{name: 'api'}]}",
		"b.spec.js":            header + "test('b', () => {})",
		"a.spec.js": header + `test.describe('sum', () => {
  test('carries', () => { throw new Error('wrong sum') });
  test('flakes', ({}, info) => { if (!info.retry) throw new Error() });
  test.skip('later', () => {});
})`,
	}
	o := layScripts(t, "playwright", files)
	result := mustRun(t, "playwright test", o)
	wantTests(t, result, "failed a.spec.js::api/sum/carries", "passed a.spec.js::api/sum/flakes", "skipped a.spec.js::api/sum/later", "passed b.spec.js::api/b")
	wantFailure(t, result, "a.spec.js", "wrong sum")
	if !result.Tests[1].Flaky {
		t.Errorf("a pass on a retry is not flaky: %+v", result.Tests)
	}
	wantOnly(t, "playwright test --project api", o, "b.spec.js", "passed b.spec.js::api/b")
	files["a.spec.js"] = "require('./absent')"
	wantUnbuilt(t, mustRun(t, "playwright test", layScripts(t, "playwright", files)), "absent", "a.spec.js")
}

func TestBun(t *testing.T) {
	files := tree{"package.json": `{"scripts": {"test": "bun test --watch"}}`, "test/a.test.js": scriptTests, "web/b.test.js": "it('b', () => {})"}
	o := layScripts(t, "bun", files)
	for _, command := range []string{"bun run test", "bun test a.test; cd web && bun test"} {
		result := mustRun(t, command, o)
		wantTests(t, result, append(slices.Clone(scriptResults), "passed web/b.test.js::b")...)
		wantFailure(t, result, "test/a.test.js", "wrong sum")
	}
	wantOnly(t, "bun run test", o, "web/b.test.js", "passed web/b.test.js::b")
	wantOnly(t, "bun test", o, "package.json")
	if result := mustRun(t, "PYTEST_CURRENT_TEST=outer bun test", o); len(result.Tests) > 0 {
		t.Errorf("a runner that a test starts is named: %+v", result)
	}
	wantTests(t, mustRun(t, "bun test", layScripts(t, "bun", nil)))
	files["test/a.test.js"] = "require('./absent')"
	wantUnbuilt(t, mustRun(t, "bun test", layScripts(t, "bun", files)), "absent", "test/a.test.js")
}

func TestDeno(t *testing.T) {
	if strings.HasPrefix(os.TempDir(), "/dev/") { // which Deno opens only with every permission
		t.Setenv("TMPDIR", "/tmp")
	}
	trace := t.TempDir()
	files := tree{
		"deno.json": `{"tasks": {"first": "echo", "test": {"description": "All", "dependencies": ["first"], "command": "deno test --watch --allow-read=b_test.ts"}}}`,
		"b_test.ts": "Deno.test('b', () => { Deno.readFileSync('b_test.ts'); Deno.writeTextFileSync(" + strconv.Quote(filepath.Join(trace, "log")) + ", '') })",
		"a_test.ts": `Deno.test('sum', async (t) => { await t.step('adds', () => {}); await t.step('carries', () => { throw new Error('wrong sum') }) });
Deno.test.ignore('later', () => {});`,
	}
	o := layScripts(t, "deno", files)
	o.Trace = trace
	detected, _ := Detect(o.Root)
	result := mustRun(t, detected.Command, o)
	wantTests(t, result, "failed a_test.ts::sum", "passed a_test.ts::sum/adds", "failed a_test.ts::sum/carries", "skipped a_test.ts::later", "passed b_test.ts::b")
	wantFailure(t, result, "a_test.ts", "wrong sum")
	for _, command := range []string{detected.Command, "deno test -A", "deno test -R"} {
		wantOnly(t, command, o, "b_test.ts", "passed b_test.ts::b")
	}
	if ran := mustRun(t, "deno run b_test.ts", o); !ran.Passed() {
		t.Errorf("the preload disturbs Deno: %s", ran.Output)
	}
	if result.Untraced || !mustRun(t, "deno task --quiet test-absent || true", o).Untraced {
		t.Error("only a task that cannot be seen into leaves the run untraced")
	}
	for source, mention := range map[string]string{"import {absent} from './b_test.ts'; absent();": "absent", "throw new Error('boom')": "boom"} {
		files["a_test.ts"] = source
		wantUnbuilt(t, mustRun(t, "deno test -A", layScripts(t, "deno", files)), mention, "a_test.ts")
	}
}

func TestTAPBesideANamedRunner(t *testing.T) {
	testkit.Needs(t, "jest", "mocha")
	const prints = `it('a', () => { process.stdout.write('1..1\nnot ok 1 printed\n') })`
	o := layScripts(t, "tape", tree{
		"package.json": "{}", "a.test.js": prints, "node.js": "const {it} = require('node:test');" + prints,
		"tape.js": "require('tape')('a', (t) => { t.pass('b'); t.end() })", "tap.sh": "echo 1..1; echo ok 1 shell",
	})
	for command, want := range map[string]string{
		"jest": "a.test.js::a", "mocha -R tap a.test.js": "a.test.js::a", "node --test node.js": "node.js::a", "node tape.js": "a/b",
	} {
		wantTests(t, mustRun(t, command+" && sh tap.sh", o), "passed "+want, "passed shell")
	}
}

func TestTapeNamesakesInTwoPackages(t *testing.T) {
	o := layScripts(t, "tape", tree{
		"a/t.js": "require('tape')('same', (t) => { t.pass('so'); t.end() })", "b/t.js": "require('tape')('same', (t) => { t.fail('so'); t.end() })",
	})
	wantTests(t, mustRun(t, "cd a && node t.js && cd ../b && node t.js", o), "passed a::same/so", "failed b::same/so")
}

func TestARunnerThatAnotherLanguagesTestStartsIsLeftAlone(t *testing.T) {
	for command, files := range map[string]tree{
		"ruby a_test.rb":      {"a_test.rb": "require 'minitest/autorun'\nclass A < Minitest::Test; def test_a; assert system('sh inner.sh'); end; end"},
		"phpunit ATest.php":   {"ATest.php": `<?php class ATest extends PHPUnit\Framework\TestCase { function testA() { system('sh inner.sh', $s); $this->assertSame(0, $s); } }`},
		"python3 -m unittest": {"test_a.py": "import os, unittest\nclass A(unittest.TestCase):\n    def test_a(self): self.assertEqual(os.system('sh inner.sh'), 0)"},
		"mix test": {
			"mix.exs": `defmodule P do use Mix.Project; def project, do: [app: :p, version: "0.1.0"] end`, "test/test_helper.exs": "ExUnit.start()",
			"test/a_test.exs": `defmodule ATest do use ExUnit.Case; test "a" do assert {_, 0} = System.cmd("sh", ["inner.sh"]) end end`,
		},
	} {
		t.Run(command, func(t *testing.T) {
			testkit.Needs(t, strings.Fields(command)[0])
			files["inner.sh"] = "! node --test node.js && ! mocha mocha.js"
			files["mocha.js"] = "it('inner', () => { throw new Error() })"
			files["node.js"] = "const {it} = require('node:test');" + files["mocha.js"]
			o := layScripts(t, "mocha", files)
			for _, o.SkipLint = range []bool{false, true} {
				if result := mustRun(t, command, o); !result.Passed() || len(result.Tests) != 1 {
					t.Errorf("%+v", result)
				}
			}
		})
	}
}

func TestDenoTestsOwnPermissionsAreASandbox(t *testing.T) {
	for options, want := range map[string]bool{"{permissions: 'none'}": true, "{}": false} {
		o := layScripts(t, "deno", tree{"a_test.ts": "Deno.test('a', " + options + ", () => {})"})
		o.Trace = t.TempDir()
		if result := mustRun(t, "deno test -A --no-check", o); !result.Passed() || result.Sandboxed != want {
			t.Errorf("%s: %+v", options, result)
		}
	}
}
