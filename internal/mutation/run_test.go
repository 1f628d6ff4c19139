package mutation_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitpf/internal/inspect"
	"gitpf/internal/mutation"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type files map[string]string

// project commits files on top of an ignore list, and returns the job of that commit.
func project(t *testing.T, program, command string, content files) (testkit.Repo, mutation.Job) {
	t.Helper()
	testkit.Needs(t, program)
	work := testkit.NewRepo(t)
	base := work.Commit(".gitignore", "node_modules\nbuild\n")
	for name, text := range content {
		work.Write(name, text)
	}
	work.Git("add", ".")
	work.Git("commit", "--quiet", "-m", "change")
	repo := work.Open()
	change, err := inspect.Between(repo, base, work.ID("HEAD"))
	testkit.NoError(t, err)
	return work, mutation.Job{Repo: repo, BaseTree: work.ID("HEAD~^{tree}"), Tree: work.ID("HEAD^{tree}"), Change: change, Tests: policy.Test{Command: command}}
}

func snapshot(t *testing.T, dir string) files {
	all := files{}
	testkit.NoError(t, filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(name)
		all[name] = string(data)
		return err
	}))
	return all
}

// run also checks that the repository is as it was, and that nothing is left behind.
func run(ctx context.Context, t *testing.T, job mutation.Job) (mutation.Outcome, error) {
	t.Helper()
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	before := snapshot(t, job.Repo.Root)
	outcome, err := mutation.Run(ctx, job)
	if !maps.Equal(before, snapshot(t, job.Repo.Root)) {
		t.Error("the user's repository changed")
	}
	if left, _ := filepath.Glob(filepath.Join(temp, "git-pf-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return outcome, err
}

func expect(t *testing.T, job mutation.Job, counts, mention string) {
	t.Helper()
	o, err := run(t.Context(), t, job)
	testkit.NoError(t, err)
	got := fmt.Sprintf("%d killed, %d survived, %d unbuilt, %d untried", o.Killed, o.Survived, o.Unbuilt, o.Untried)
	if said := fmt.Sprint(o.Findings, o.NotChecked); got != counts || !strings.Contains(said, mention) || len(o.Findings) != o.Survived {
		t.Errorf("got %s: %s\nwant %s: %s", got, said, counts, mention)
	}
}

func TestGo(t *testing.T) {
	_, job := project(t, "go", "go test ./...", files{
		"go.mod":      "module shop\n\ngo 1.22\n",
		"age.go":      "package shop\n\nconst Most uint8 = 255\n\nfunc Adult(age, limit int) bool { return age >= limit && limit != age*age }\n",
		"age_test.go": "package shop\n\nimport \"testing\"\n\nfunc TestAdult(t *testing.T) {\n\tif !Adult(30, 18) || Adult(3, 18) {\n\t\tt.Fail()\n\t}\n}\n",
	})
	expect(t, job, "2 killed, 1 survived, 1 unbuilt, 0 untried", `age.go:5 survived-mutant: no test fails when ">=" becomes ">" in Adult`)
}

func nodeTest(body string) string {
	return "const assert = require('assert');\nrequire('node:test')('works', () => { " + body + " });\n"
}

func TestNodeWorkspaceWithDependencies(t *testing.T) {
	work, job := project(t, "node", "mkdir -p node_modules/.cache build && touch node_modules/.cache/new build/new && node --test", files{
		"packages/age/index.js":       "\ufeffconst limit = require('limit');\r\nexports.adult = (age) => age >= limit;\r\nexports.open = true;\r\n",
		"age.test.js":                 nodeTest("assert(require('@shop/age').adult(18));"),
		"node_modules/limit/index.js": "module.exports = 18;\n", "node_modules/.cache/old": "", "node_modules/@shop/.keep": "", "build/old": "",
	})
	testkit.NoError(t, os.Symlink("../../packages/age", filepath.Join(work.Dir, "node_modules/@shop/age")))
	work.Write("age.test.js", "uncommitted work")
	expect(t, job, "1 killed, 1 survived, 0 unbuilt, 0 untried", "index.js:3 survived-mutant: no test fails when a boolean is flipped")
}

func TestAnOldBuildIsMadeAnewOrRefused(t *testing.T) {
	const source = "exports.adult = (age) => age >= 18;\n"
	_, job := project(t, "node", "node --test age.test.js", files{
		"package.json": `{"name": "age", "main": "build/age.js"}`, "age.js": source, "build/age.js": source,
		"age.test.js": nodeTest("assert(require('./build/age').adult(18));"),
	})
	_, err := run(t.Context(), t, job)
	testkit.Refused(t, err, "STALE_BUILD")
	job.Checks = []policy.Check{{Name: "build", Command: "mkdir -p build && cp age.js build/"}}
	expect(t, job, "2 killed, 0 survived, 0 unbuilt, 0 untried", "")
}

func TestHangingMutantIsKilled(t *testing.T) {
	_, job := project(t, "node", "node --test", files{
		"drain.js":      "exports.drain = (queue) => {\n  while (queue.length) {\n    queue.pop();\n  }\n};\n",
		"drain.test.js": nodeTest("require('./drain').drain(['a']);"),
	})
	expect(t, job, "1 killed, 0 survived, 0 unbuilt, 0 untried", "")
}

func TestAnotherCopyGivesNoFalseSurvivors(t *testing.T) {
	work, job := project(t, "pytest", "pytest", files{
		"src/age.py":        "def adult(age):\n    return age >= 18\n",
		"tests/test_age.py": "from age import adult\n\ndef test_adult():\n    assert adult(18)\n",
	})
	installed := t.TempDir()
	testkit.NoError(t, os.CopyFS(installed, os.DirFS(filepath.Join(work.Dir, "src"))))
	t.Setenv("PYTHONPATH", installed)
	expect(t, job, "0 killed, 0 survived, 0 unbuilt, 2 untried", "another copy")
	t.Setenv("PYTHONPATH", filepath.Join(work.Dir, "src"))
	expect(t, job, "2 killed, 0 survived, 0 unbuilt, 0 untried", "")
}

func TestFailingSuiteMutatesNothing(t *testing.T) {
	_, job := project(t, "node", "node --test", files{"a.js": "exports.on = true;\n", "a.test.js": nodeTest("assert(!require('./a').on);")})
	expect(t, job, "0 killed, 0 survived, 0 unbuilt, 1 untried", "does not pass in an unmutated copy (works fails)")
}

func TestBudgetListsWhatWasUntried(t *testing.T) {
	_, job := project(t, "sh", "grep -q 'a = 1, b = 2' a.js || sleep 600", files{"a.js": "const a = 1, b = 2;\nconst c = 3;\n"})
	job.Budget = 3 * time.Second
	expect(t, job, "0 killed, 0 survived, 0 unbuilt, 3 untried", "the time budget ran out")
}

func TestCancelCleansUp(t *testing.T) {
	_, job := project(t, "sh", "grep -q 'a = 1, b = 2' a.js", files{"a.js": "const a = 1, b = 2;\n"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job.Progress = func(done, _ int) {
		if done == 1 {
			cancel()
		}
	}
	if _, err := run(ctx, t, job); !refusal.HasCode(err, "TEST_KILLED") {
		t.Errorf("got %v", err)
	}
}
