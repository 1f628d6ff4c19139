package testrun

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

// wantOnly runs the tests of some files, and compares as wantTests does.
func wantOnly(t *testing.T, command string, o Options, only string, want ...string) {
	t.Helper()
	o.Only, o.SkipLint, o.Outside = strings.Fields(only), true, t.TempDir()
	result := mustRun(t, command, o)
	wantTests(t, result, want...)
	if !result.Narrowed || !result.Passed() || result.LintSkipped || len(result.Foreign) > 0 {
		t.Fatalf("%s: %+v", command, result)
	}
}

func TestOnlyGo(t *testing.T) {
	testkit.Needs(t, "go", "make")
	files := goModule("func TestA(*testing.T) {}\nfunc TestB(*testing.T) {}")
	files["a/more_test.go"] = "package a\nimport \"testing\"\nfunc TestMore(t *testing.T) { t.Fatal() }"
	files["b/b_test.go"] = "package b\nvar _ = doesNotBuild"
	files["Makefile"] = "test:\n\tgo test -timeout 1m $$(go list ./...) -v\n"
	o := lay(t, files)
	const a = "passed example.com/m/a::"
	wantOnly(t, "make test", o, "a/a_test.go", a+"TestA", a+"TestB")
	wantOnly(t, "go test -run TestB ./...", o, "a/a_test.go", a+"TestB")
	wantOnly(t, "cd a && go test -skip TestB", o, "a/a_test.go", a+"TestA")
	wantOnly(t, "go test ./b", o, "a/a_test.go")
	o.Only = []string{"a/a_test.go", "a/more_test.go"}
	if result := mustRun(t, "go test ./a", o); result.Narrowed || len(result.Tests) != 3 {
		t.Errorf("every test was asked for; got %+v", result)
	}
}

func TestOnlyScripts(t *testing.T) {
	for runner, script := range map[string]string{
		"jest": "NODE_OPTIONS=--no-warnings jest test/", "vitest": "vitest run --globals test/", "mocha": "mocha", "node": "node --test test/*.js",
	} {
		t.Run(runner, func(t *testing.T) {
			testkit.Needs(t, "npm", runner)
			header := ""
			if runner == "node" {
				header = "const {it} = require('node:test');"
			}
			failing := header + "it('fails', () => { throw new Error() })"
			o := lay(t, tree{
				"package.json":   `{"scripts": {"test": "true && ` + script + `"}}`,
				"test/a.test.js": header + "it('a', () => { if (process.env.GIT_PF_STEERING) throw new Error() })",
				"test/b.test.js": failing, "other/c.test.js": failing,
			})
			wantOnly(t, "npm test", o, "test/a.test.js", "passed test/a.test.js::a")
			o.ScratchDir = t.TempDir() // flags with no space in them
			wantOnly(t, "npm test", o, "test/gone.test.js")
			o.Only = []string{"other/c.test.js"}
			if result := mustRun(t, "npm test", o); slices.ContainsFunc(result.Tests, func(test Test) bool { return test.File == o.Only[0] }) {
				t.Errorf("a test that the command leaves out ran: %+v", result)
			}
		})
	}
}

func TestOnlyPytest(t *testing.T) {
	testkit.Needs(t, "pytest")
	o := lay(t, tree{
		"tests/test_a.py": "class TestBase:\n    def test_a(self): pass\ndef test_slow(): assert False",
		"tests/test_b.py": "import test_a\nclass TestChild(test_a.TestBase):\n    def test_own(self): assert False",
		"tests/test_c.py": "import absent",
	})
	wantOnly(t, "PYTHONPATH=src pytest -k 'not slow' tests", o, "tests/test_a.py", "passed tests.test_a.TestBase::test_a", "passed tests.test_b.TestChild::test_a")
	wantOnly(t, "pytest tests/test_a.py", o, "tests/test_b.py")
	if result := mustRun(t, "pytest", o); len(result.Tests) != 4 || !slices.Equal(result.Unbuilt, []string{"tests/test_c.py"}) {
		t.Errorf("a collection error hides other tests: %+v", result)
	}
}

func TestOnlyCargo(t *testing.T) {
	testkit.Needs(t, "cargo")
	o := lay(t, tree{
		"Cargo.toml": "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/lib.rs": "mod inner;", "src/inner.rs": "#[test] fn unit() {}", "tests/it.rs": "#[test] fn whole() {}",
	})
	wantOnly(t, "cargo test --offline", o, "tests/it.rs", "passed it tests/it.rs::whole")
	wantOnly(t, "cargo test --offline", o, "src/inner.rs", "passed m src/lib.rs::inner/unit")
	wantOnly(t, "cargo test --offline --lib", o, "tests/it.rs")
}

func TestMavenIsNarrowedOnlyWhereItChoosesNoTests(t *testing.T) {
	const excludes = "<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration><excludes/></configuration></plugin></plugins></build>"
	for _, c := range []struct {
		command, pom, file string
		narrowed           bool
	}{
		{"mvn test", "", "ATest", true},
		{"mvn test -Dtest=BTest", "", "ATest", false},
		{"mvn test", excludes, "ATest", false},
		{"mvn test", "<parent><artifactId>elsewhere</artifactId></parent>", "ATest", false},
		{"mvn test", "", "SlowIT", false},
	} {
		file := "src/test/java/p/" + c.file + ".java"
		root := lay(t, tree{"pom.xml": "<project>" + c.pom + "</project>", file: "", "src/test/java/p/BTest.java": ""}).Root
		q := &request{project: project(root), root: root, command: c.command, only: []string{filepath.Join(root, file)}, additions: map[string]string{}}
		if narrowMaven(q); q.narrowed != c.narrowed || strings.Contains(q.additions["MAVEN_OPTS"], "p/"+c.file) != c.narrowed {
			t.Errorf("%+v: narrowed %v, with %q", c, q.narrowed, q.additions)
		}
	}
}

func TestSkipLint(t *testing.T) {
	testkit.Needs(t, "node", "jest", "python3", "gofmt")
	o := lay(t, tree{
		"node_modules/eslint/bin/eslint.js": "process.exit(1)", "node_modules/typescript/bin/tsc": "process.exit(1)",
		"flake8.py": "raise SystemExit(1)", "ugly.go": "package   ugly",
		"starts-lint.js": "require('child_process').execSync('node node_modules/eslint/bin/eslint.js')",
		"package.json":   `{"jest": {"coverageThreshold": {"global": {"functions": 100}}}}`,
		"a.js":           "exports.unused = () => {}", "a.test.js": "it('a', () => { require('./a') })",
	})
	for command, isLint := range map[string]bool{
		"node node_modules/eslint/bin/eslint.js .": true, "python3 -m flake8": true, `test -z "$(gofmt -l .)"`: true, "jest --coverage": true,
		"node node_modules/typescript/bin/tsc": false, "node starts-lint.js": false, `test -z "$(gofmt <ugly.go)"`: false,
	} {
		for _, o.SkipLint = range []bool{false, true} {
			if result, skipped := mustRun(t, command, o), isLint && o.SkipLint; result.Passed() != skipped || result.LintSkipped != skipped {
				t.Errorf("%s, SkipLint %v: %+v", command, o.SkipLint, result)
			}
		}
	}
}

func TestNodeTellsOfForeignCode(t *testing.T) {
	testkit.Needs(t, "node")
	o := lay(t, tree{"a.test.js": `require('node:test')('a', async () => {
  const at = (name) => require('path').join(process.env.THERE, name);
  require(at('a.js')); require(at('node_modules/dep/index.js')); require('fs').readFileSync(at('data.txt'));
  await import(require('url').pathToFileURL(at('b.mjs')));
  require('child_process').execFileSync('node', [at('child')]);
})`})
	o.Outside = lay(t, tree{"a.js": "", "b.mjs": "", "child": "", "data.txt": "", "node_modules/dep/index.js": ""}).Root
	o.Env = append(o.Env, "THERE="+o.Outside)
	if result := mustRun(t, "node --test", o); !result.Passed() || !slices.Equal(result.Foreign, []string{"a.js", "b.mjs", "child"}) {
		t.Errorf("got %+v", result)
	}
}

func TestRunInsideARun(t *testing.T) {
	testkit.Needs(t, "python3")
	outer := lay(t, nil)
	outer.SkipLint = true
	files, err := newScratch(outer.ScratchDir)
	if err != nil {
		t.Fatal(err)
	}
	defer files.close()
	q, err := (&attempt{options: outer, place: place{root: outer.Root, dir: outer.Root}}).ask(files)
	if err != nil {
		t.Fatal(err)
	}
	inner := lay(t, tree{"flake8.py": "print('linted')"})
	inner.Env, inner.Outside = q.env, t.TempDir()
	if result := mustRun(t, "python3 -m flake8", inner); strings.TrimSpace(result.Output) != "linted" {
		t.Errorf("got %+v", result)
	}
}

func TestPythonImportsTheCheckout(t *testing.T) {
	testkit.Needs(t, "python3")
	o := lay(t, tree{"src/listed.py": "WHERE = 'checkout'", "src/hidden.py": "WHERE = 'checkout'", "check.py": `
import builtins, importlib.util, os, runpy, subprocess, sys
import listed, mapped
assert listed.WHERE == mapped.WHERE == "checkout" and builtins.CUSTOMIZED
assert not importlib.util.find_spec("new")
if len(sys.argv) == 1:
    subprocess.run([sys.executable, "check.py", "child"], check=True)
else:
    runpy.run_path(os.path.join(os.environ["THERE"], "script.py"))
`})
	o.Outside = lay(t, tree{"src/listed.py": "WHERE = 'user'", "src/hidden.py": "WHERE = 'user'", "src/new.py": "", "script.py": ""}).Root
	elsewhere := lay(t, tree{"custom/sitecustomize.py": "import builtins; builtins.CUSTOMIZED = True"}).Root
	if output, err := exec.Command("python3", "-m", "venv", "--without-pip", elsewhere).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	sites, _ := filepath.Glob(filepath.Join(elsewhere, "lib", "*", "site-packages"))
	install := &scratch{dir: sites[0]}
	if err := install.write(map[string]string{"editable.pth": filepath.Join(o.Outside, "src") + "\nimport finder\n", "finder.py": `
import importlib.util, os, sys
MAPPING = {"mapped": os.path.join(os.environ["THERE"], "src", "hidden.py")}
class Finder:
    @classmethod
    def find_spec(cls, name, *_):
        return importlib.util.spec_from_file_location(name, MAPPING[name]) if name in MAPPING else None
sys.meta_path.append(Finder)
`}); err != nil {
		t.Fatal(err)
	}
	o.Env = append(o.Env, "THERE="+o.Outside, "VENV="+elsewhere, "PYTHONPATH="+filepath.Join(elsewhere, "custom"))
	if result := mustRun(t, `"$VENV/bin/python" check.py`, o); !result.Passed() || !slices.Equal(result.Foreign, []string{"script.py"}) {
		t.Errorf("got %+v", result)
	}
}
