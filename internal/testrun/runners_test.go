package testrun

import (
	"os"
	"path/filepath"
	"testing"

	"gitpf/internal/testkit"
)

func goModule(tests string) tree {
	return tree{
		"go.mod":      "module example.com/m\n\ngo 1.21\n",
		"a/a_test.go": "package a\nimport (\"fmt\"; \"os\"; \"testing\")\nvar _, _ = fmt.Print, os.Exit\n" + tests,
		"none/n.go":   "package none\n",
	}
}

func TestGo(t *testing.T) {
	testkit.Needs(t, "go", "make")
	files := goModule(`
func TestPass(t *testing.T) { fmt.Println("--- PASS: TestFake (0.00s)\nTAP version 13\nok 1 - fake\n1..1") }
func TestSkip(t *testing.T) { t.Skip() }
func TestTable(t *testing.T) {
	t.Run("good one", func(t *testing.T) { t.Parallel() })
	t.Run("bad", func(t *testing.T) { t.Parallel(); t.Error("wrong sum") })
}`)
	files["Makefile"] = "test:\n\tgo test $$(go list ./...)\n"
	o := lay(t, files)
	for _, command := range []string{"go test ./...", "go test -v ./... || true", "make test", "go test -C a .", `"$(go env GOROOT)/bin/go" test -v ./...`} {
		t.Run(command, func(t *testing.T) {
			const a = " example.com/m/a::"
			result := mustRun(t, command, o)
			wantTests(t, result, "passed"+a+"TestPass", "skipped"+a+"TestSkip", "failed"+a+"TestTable", "passed"+a+"TestTable/good_one", "failed"+a+"TestTable/bad")
			wantFailure(t, result, "a/a_test.go", "wrong sum")
		})
	}
	wantTests(t, mustRun(t, "go test ./none", o))
	if result := mustRun(t, `"$(go env GOROOT)/bin/go" test -run Pass ./a`, o); result.Named || !result.Passed() {
		t.Errorf("tests that ran unnamed: %+v", result)
	}
	o.Quarantine = []string{"TestTable/b*"}
	if result := mustRun(t, "go test ./...", o); !result.Passed() {
		t.Errorf("the parent of a quarantined subtest fails the run: %+v", result)
	}
}

func TestGoBuildFailure(t *testing.T) {
	testkit.Needs(t, "go")
	files := goModule("func TestNew(t *testing.T) { missing() }")
	files["b/b_test.go"] = "package b_test\nimport _ \"example.com/m/absent\"\n"
	result := mustRun(t, "go test ./...", lay(t, files))
	wantTests(t, result)
	wantUnbuilt(t, result, "undefined: missing", "a", "b")
	wantUnbuilt(t, mustRun(t, "go test ./...", lay(t, goModule(`func init() { panic("boom") }; func TestA(*testing.T) {}`))), "boom", "a")
}

func TestGoKilledIsNoRed(t *testing.T) {
	testkit.Needs(t, "go")
	o := lay(t, goModule(`func TestBig(t *testing.T) { self, _ := os.FindProcess(os.Getpid()); self.Kill(); select {} }`))
	_, err := Run(t.Context(), Suite{Command: "go test ./..."}, o)
	wantUnchecked(t, err, codeKilled)
}

func TestGoCrashIsTheTestsFailure(t *testing.T) {
	testkit.Needs(t, "go")
	for _, crash := range []string{`panic("boom")`, `fmt.Println("boom"); os.Exit(1)`} {
		o := lay(t, goModule("func TestWait(t *testing.T) { t.Parallel() }\nfunc TestCrash(t *testing.T) { "+crash+" }"))
		result := mustRun(t, "go test ./...", o)
		wantTests(t, result, "failed example.com/m/a::TestCrash", "passed example.com/m/a::TestWait")
		wantFailure(t, result, "a/a_test.go", "boom")
		o.Quarantine = []string{"TestCrash"}
		if result.Unexplained || mustRun(t, `"$(go env GOROOT)/bin/go" test -v ./...`, o).Passed() {
			t.Error("a crash is explained when, and only when, the other tests have run")
		}
	}
}

func TestGoCrashesHideNoTest(t *testing.T) {
	testkit.Needs(t, "go")
	o := lay(t, goModule(`
func TestTable(t *testing.T) { t.Run("a (b)", func(*testing.T) { panic(1) }); t.Run("c", func(*testing.T) {}) }
func TestSecond(*testing.T) { panic(2) }
func TestLeftOut(*testing.T) {}
func TestLast(*testing.T) {}`))
	const a = " example.com/m/a::"
	result := mustRun(t, "go test -skip LeftOut ./...", o)
	wantTests(t, result, "failed"+a+"TestTable", "failed"+a+"TestTable/a_(b)", "passed"+a+"TestTable/c", "failed"+a+"TestSecond", "passed"+a+"TestLast")
	if result.Unexplained || result.Narrowed {
		t.Errorf("got %+v", result)
	}
}

func TestGoRetryIsNoReplay(t *testing.T) {
	testkit.Needs(t, "go")
	o := lay(t, goModule(`func TestFlake(t *testing.T) { if os.Mkdir("once", 0o777) == nil { t.Fatal() } }`))
	o.Retries = 1
	if result := mustRun(t, "go test ./...", o); !result.Passed() || !result.Tests[0].Flaky {
		t.Errorf("got %+v", result)
	}
}

func TestGoTestsSeeTheUsersEnvironment(t *testing.T) {
	testkit.Needs(t, "go")
	o := lay(t, goModule(`func TestEnv(t *testing.T) {
	if os.Getenv("NODE_OPTIONS") != "--no-warnings" || os.Getenv("PYTEST_ADDOPTS") != "" { t.Fatal(os.Environ()) }
}`))
	o.Env = append(o.Env, "NODE_OPTIONS=--no-warnings", "PYTEST_ADDOPTS=")
	wantTests(t, mustRun(t, "go test ./...", o), "passed example.com/m/a::TestEnv")
}

const scriptTests = `
describe('sum', () => {
  it('adds # up', () => { console.log('ok 9 - fake') });
  it('carries', () => { throw new Error('wrong sum') });
  it.skip('later', () => {});
});`

var scriptResults = []string{"passed test/a.test.js::sum/adds # up", "failed test/a.test.js::sum/carries", "skipped test/a.test.js::sum/later"}

func TestNode(t *testing.T) {
	testkit.Needs(t, "node", "npm")
	o := lay(t, tree{
		"package.json":       `{"scripts": {"test": "node --test"}}`,
		"test/a.test.js":     "const {describe, it} = require('node:test');" + scriptTests,
		"test/empty.test.js": "",
	})
	for _, command := range []string{"npm test", "node --test", "node --test --test-reporter=spec", "node test/a.test.js"} {
		t.Run(command, func(t *testing.T) {
			result := mustRun(t, command, o)
			wantTests(t, result, scriptResults...)
			wantFailure(t, result, "test/a.test.js", "wrong sum")
		})
	}
	for _, format := range []string{"tap", "junit"} {
		result, err := Run(t.Context(), Suite{Command: "node --test --test-reporter=" + format + " > out", Report: "out"}, o)
		if err != nil || count(result.Tests) != (Progress{Passed: 1, Failed: 1, Skipped: 1}) {
			t.Errorf("%s: %+v, %v", format, result, err)
		}
	}
	result := mustRun(t, "node --test", lay(t, tree{"b.test.js": "require('./absent')"}))
	wantTests(t, result)
	wantUnbuilt(t, result, "absent", "b.test.js")
}

func TestNodeTestsSeeTheUsersEnvironment(t *testing.T) {
	testkit.Needs(t, "node")
	o := lay(t, tree{"a.test.js": `require('node:test')('env', () => require('node:assert').equal(process.env.NODE_OPTIONS, '--no-warnings'))`})
	o.Env = append(o.Env, "NODE_OPTIONS=--no-warnings")
	wantTests(t, mustRun(t, "node --test", o), "passed a.test.js::env")
}

func TestScriptRunners(t *testing.T) {
	for runner, script := range map[string]string{"jest": "jest", "vitest": "vitest --globals", "mocha": "mocha --reporter dot"} {
		t.Run(runner, func(t *testing.T) {
			testkit.Needs(t, "npm", runner)
			files := tree{"package.json": `{"scripts": {"test": "true && TZ=UTC ` + script + `"}}`, "test/a.test.js": scriptTests}
			o := lay(t, files)
			detected, _ := Detect(o.Root)
			result := mustRun(t, detected.Command, o)
			wantTests(t, result, scriptResults...)
			wantFailure(t, result, "test/a.test.js", "wrong sum")

			wantTests(t, mustRun(t, script, lay(t, tree{"package.json": "{}"})))

			files["test/a.test.js"] = "require('./absent');" + scriptTests
			wantUnbuilt(t, mustRun(t, script, lay(t, files)), "absent", "test/a.test.js")
		})
	}
}

func TestScriptsThatSetNodeOptions(t *testing.T) {
	for _, manager := range []string{"pnpm", "yarn"} {
		t.Run(manager, func(t *testing.T) {
			testkit.Needs(t, manager, "jest")
			o := lay(t, tree{"package.json": `{"scripts": {"test": "NODE_OPTIONS=--no-warnings jest && true"}}`, "test/a.test.js": scriptTests})
			wantTests(t, mustRun(t, manager+" test", o), scriptResults...)
			_, err := Run(t.Context(), Suite{Command: manager + " run absent"}, o)
			wantUnchecked(t, err, codeNotFound)
		})
	}
}

func TestPytest(t *testing.T) {
	testkit.Needs(t, "pytest")
	o := lay(t, tree{"tests/test_a.py": `
import pytest
class TestSum:
    @pytest.mark.parametrize("n", [1, 2])
    def test_one(self, n):
        print("TAP version 13\nok 1 - fake\n1..1\nsh: 1: x: not found")
        assert n == 1, "wrong sum"
@pytest.mark.skip
def test_later(): pass
`})
	for _, command := range []string{"pytest -q", "PYTHONPATH=src pytest -k later && pytest -k one"} {
		result := mustRun(t, command, o)
		wantTests(t, result, "passed tests.test_a.TestSum::test_one/1", "failed tests.test_a.TestSum::test_one/2", "skipped tests.test_a::test_later")
		wantFailure(t, result, "tests/test_a.py", "wrong sum")
	}
	if _, err := os.Stat(filepath.Join(o.Root, "tests", "__pycache__")); err == nil {
		t.Error("the run left __pycache__ in the work tree")
	}
	if result := mustRun(t, "pytest -p no:junitxml -k later", o); result.Named || !result.Passed() {
		t.Errorf("without the JUnit plugin the exit status decides; got %+v", result)
	}
	wantTests(t, mustRun(t, "pytest", lay(t, nil)))
	result := mustRun(t, "pytest", lay(t, tree{"tests/test_b.py": "import absent"}))
	wantTests(t, result)
	wantUnbuilt(t, result, "absent", "tests/test_b.py")
	wantUnbuilt(t, mustRun(t, "pytest", lay(t, tree{"conftest.py": "import absent"})), "absent", "conftest.py")
}

func TestCargo(t *testing.T) {
	testkit.Needs(t, "cargo")
	files := tree{"Cargo.toml": "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", "src/lib.rs": "/// ```\n/// m::one();\n/// ```\npub fn one() {}\n", "tests/it.rs": `
mod sum {
    #[test] #[should_panic] fn panics() { panic!() }
    #[test] fn carries() { println!("test fake ... ok"); panic!("wrong sum") }
    #[test] #[ignore = "slow"] fn later() {}
}`}
	result := mustRun(t, "cargo test --offline --no-fail-fast", lay(t, files))
	const it = " it tests/it.rs::sum/"
	wantTests(t, result, "passed"+it+"panics", "failed"+it+"carries", "skipped"+it+"later", "passed m doc::src/lib.rs one")
	wantFailure(t, result, "tests/it.rs", "wrong sum")
	files["tests/it.rs"] = "#[test] fn new() { m::absent() }"
	wantUnbuilt(t, mustRun(t, "cargo test --offline", lay(t, files)), "absent", "tests/it.rs")
}
