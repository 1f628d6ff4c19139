package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"gitpf/internal/testkit"
)

// ciRecipes returns the files of examples/ci, by the place that each one's first line names.
func ciRecipes(t *testing.T) map[string]string {
	paths, err := filepath.Glob(filepath.Join(checkout, "examples/ci/*/*.yml"))
	testkit.NoError(t, err)
	files := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		testkit.NoError(t, err)
		files[strings.Fields(string(text))[1]] = string(text)
	}
	testkit.Equal(t, "recipes", len(files), 6)
	return files
}

// theAction is how a recipe names the Action, which has no address.
const theAction = "OWNER/REPOSITORY@COMMIT"

func TestCIRecipesPassActionlint(t *testing.T) {
	t.Parallel()
	testkit.Needs(t, "actionlint")
	p := emptyProject(t)
	p.git("init", "-q")
	// actionlint reads an Action only when it is local.
	p.check(os.CopyFS(filepath.Join(p.dir, "action"), os.DirFS(standInRelease(t).path("integrations"))))
	var workflows []string
	for name, text := range ciRecipes(t) {
		if p.write(name, strings.ReplaceAll(text, theAction, "./action")); strings.Contains(name, "/workflows/") {
			workflows = append(workflows, name)
		}
	}
	p.check(p.run("actionlint", workflows...))
}

// runner is a CI job's machine, which has no git pf.
type runner struct {
	project
	release release
	temp    string
}

func newRunner(t *testing.T, from release) runner {
	r := runner{emptyProject(t), from, t.TempDir()}
	r.env = append(r.env, "PATH="+pathWithoutOurs(),
		"RUNNER_TEMP="+r.temp, "GITHUB_PATH="+filepath.Join(r.temp, "path"), "GITHUB_STEP_SUMMARY="+filepath.Join(r.temp, "summary"))
	return r
}

type outcome struct {
	status int
	output string
}

func (o outcome) want(t *testing.T, status int, says string) {
	t.Helper()
	if o.status != status || !strings.Contains(o.output, says) {
		t.Errorf("exit status %d, want %d and %q, in\n%s", o.status, status, says, o.output)
	}
}

func (r runner) shell(script string, env ...string) outcome {
	cmd := r.command("bash", "-e", "-c", `if [ -f "$GITHUB_PATH" ]; then PATH=$(cat "$GITHUB_PATH"):$PATH; fi`+"\n"+script)
	cmd.Env = append(cmd.Env, env...)
	out, _ := cmd.CombinedOutput()
	return outcome{cmd.ProcessState.ExitCode(), string(out)}
}

type jobStep struct {
	Uses, Run string
	With      struct{ Ref string }
	Env       map[string]string
}

// workflow runs a workflow's one job for an event, given as the values of its contexts. The key "ref" is what checkout takes by default.
func (r runner) workflow(name, origin string, event map[string]string) outcome {
	var parsed struct {
		Jobs map[string]struct{ Steps []jobStep }
	}
	r.check(yaml.Unmarshal([]byte(ciRecipes(r.T)[name]), &parsed))
	return r.steps(parsed.Jobs[strings.TrimSuffix(filepath.Base(name), ".yml")].Steps, origin, event)
}

// action runs the Action's steps. The event also holds its inputs.
func (r runner) action(event map[string]string) outcome {
	var parsed struct{ Runs struct{ Steps []jobStep } }
	text, err := os.ReadFile(r.release.path("integrations/action.yml"))
	r.check(err)
	r.check(yaml.Unmarshal(text, &parsed))
	r.env = append(slices.Clone(r.env), "GITHUB_ACTION_PATH="+r.release.path("integrations"),
		"GITHUB_EVENT_NAME="+event["name"], "GITHUB_BASE_REF="+event["pull_request.base.ref"])
	return r.steps(parsed.Runs.Steps, "", event)
}

func (r runner) steps(steps []jobStep, origin string, event map[string]string) (last outcome) {
	expand := func(text string) string {
		return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(expression string) (value string) {
			for term := range strings.SplitSeq(strings.Trim(expression, "${} "), " || ") {
				value = cmp.Or(value, event[strings.TrimPrefix(term, "github.event.")])
			}
			return value
		})
	}
	for _, step := range steps {
		switch {
		case last.status != 0:
		case strings.HasPrefix(step.Uses, "actions/checkout"):
			r.checkOut(origin, cmp.Or(expand(step.With.Ref), event["ref"]))
		case step.Uses == theAction:
			last = r.action(event)
		case strings.Contains(step.Run, "${{"):
			r.Fatalf("a step expands an expression into a shell line:\n%s", step.Run)
		case step.Run != "":
			var env []string
			for key, value := range step.Env {
				env = append(env, key+"="+expand(value))
			}
			last = r.shell(step.Run, env...)
		}
	}
	return last
}

func (r runner) checkOut(origin, ref string) {
	r.git("init", "-q")
	r.git("remote", "add", "origin", origin)
	r.git("fetch", "-q", "origin")
	r.git("fetch", "-q", "origin", ref)
	r.git("checkout", "-q", "--detach", "FETCH_HEAD")
}

func (r runner) pipeline(origin, ref string, env ...string) outcome {
	var parsed struct{ Audit struct{ Script []string } }
	r.check(yaml.Unmarshal([]byte(ciRecipes(r.T)[".gitlab-ci.yml"]), &parsed))
	r.checkOut(origin, ref)
	return r.shell(strings.Join(parsed.Audit.Script, "\n"), env...)
}

// hosted is a project on a host, and a fork of it. Pull request 1 is an approved story. 2 comes from the fork's main,
// has no approval, and exempts itself. In unsynced, 3 is that story without its ledger.
type hosted struct {
	origin, fork, unsynced string
	commits                map[string]string
}

func layOutHost(t *testing.T, installer string) hosted {
	p := sampleAt(t, "setup")
	p.check(p.run("cp", installer, ".pf/install.sh"))
	p.git("add", ".")
	p.git("commit", "-qm", "ci: install git pf")
	h := hosted{filepath.Join(t.TempDir(), "origin"), filepath.Join(t.TempDir(), "fork"), filepath.Join(t.TempDir(), "unsynced"), map[string]string{}}
	for _, bare := range []string{h.origin, h.fork, h.unsynced} {
		p.git("clone", "-q", "--bare", ".", bare)
	}
	publish := func(name, to string, refs ...string) {
		h.commits[name] = p.git("rev-parse", "HEAD")
		for _, ref := range refs {
			p.git("push", "-q", "--no-verify", to, "HEAD:"+ref)
		}
	}
	p.check(walk(p.run, p.dir, "setup", "finish"))
	p.git("push", "-q", "--no-verify", h.origin, "refs/pf/*:refs/pf/*")
	publish("story", h.origin, "refs/heads/story", "refs/pull/1/head")
	publish("story", h.unsynced, "refs/pull/3/head")

	p.git("config", "core.hooksPath", t.TempDir())
	p.git("switch", "-qd", "main")
	publish("main", h.origin, "refs/heads/odd$(false)name")
	p.write(".pf/config.yaml", "test:\n  command: sh upload_test.sh\naudit:\n  exempt: ['**']\n")
	p.write("extra.sh", "extra() {\n\techo \"$1\"\n}\n")
	p.git("add", ".")
	p.git("commit", "-qm", "feat: add extra")
	publish("fork", h.fork, "refs/heads/main")
	publish("fork", h.origin, "refs/pull/2/head")

	p.git("switch", "-qd", "main")
	p.git("merge", "-q", "--no-ff", h.commits["fork"])
	publish("fork merged", h.origin, "refs/pull/2/merge")
	p.git("switch", "-qd", "main")
	p.git("merge", "-q", "--no-ff", h.commits["story"])
	publish("queue 1", h.origin, "refs/pull/1/merge", "refs/heads/gh-readonly-queue/main/pr-1-"+h.commits["main"])
	p.git("merge", "-q", "--squash", h.commits["fork"])
	p.git("commit", "-qm", "feat: add extra (#2)")
	publish("queue 2", h.origin, "refs/heads/gh-readonly-queue/main/pr-2-"+h.commits["queue 1"])
	return h
}

func TestCIRecipes(t *testing.T) {
	t.Parallel()
	testkit.Needs(t, "curl")
	served := standInRelease(t)
	h := layOutHost(t, served.path("install.sh"))
	pull := func(number, tip, target string) map[string]string {
		return map[string]string{
			"name": "pull_request", "repository.default_branch": "main", "ref": "refs/pull/" + number + "/merge",
			"pull_request.number": number, "pull_request.head.sha": h.commits[tip], "pull_request.base.ref": target,
		}
	}
	queue := func(base, tip string) map[string]string {
		return map[string]string{
			"name": "merge_group", "repository.default_branch": "main", "ref": h.commits[tip],
			"merge_group.base_ref": "refs/heads/main", "merge_group.base_sha": h.commits[base], "merge_group.head_sha": h.commits[tip],
		}
	}
	on := func(name, origin string, event map[string]string) func(runner) outcome {
		return func(r runner) outcome { return r.workflow(name, origin, event) }
	}
	action := func(tip string, event map[string]string) func(runner) outcome {
		return func(r runner) outcome {
			r.checkOut(h.origin, h.commits[tip])
			return r.action(event)
		}
	}
	gitLab := func(origin, project, tip, kind, base string) func(runner) outcome {
		return func(r runner) outcome {
			return r.pipeline(origin, h.commits[tip], "CI_PROJECT_ID="+project, "CI_MERGE_REQUEST_PROJECT_ID=10", "CI_MERGE_REQUEST_IID=1",
				"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main", "CI_MERGE_REQUEST_EVENT_TYPE="+kind, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA="+h.commits[base])
		}
	}
	const gitHub, gitea, check = ".github/workflows/audit.yml", ".gitea/workflows/audit.yml", ".github/workflows/check.yml"
	const passed, uncovered = "story 5-2: approved", "uncovered: no approval covers \"feat: add extra"
	for _, c := range []struct {
		name          string
		job           func(runner) outcome
		status        int
		says, summary string
	}{
		{"GitHub, a branch", on(gitHub, h.origin, pull("1", "story", "main")), 0, passed, ""},
		{"GitHub, a target's name stays text", on(gitHub, h.origin, pull("1", "story", "odd$(false)name")), 0, passed, ""},
		{"GitHub, a fork", on(gitHub, h.origin, pull("2", "fork", "main")), 1, uncovered, ""},
		{"GitHub, a fork's own ledger", on(gitHub, h.unsynced, pull("3", "story", "main")), 3, "ledger of story 5-2 is missing", ""},
		{"GitHub, a queue", on(gitHub, h.origin, queue("main", "queue 1")), 0, passed, ""},
		{"GitHub, a fork in a queue", on(gitHub, h.origin, queue("queue 1", "queue 2")), 1, uncovered, ""},
		{"GitHub, a queue names all that it holds", on(gitHub, h.origin, queue("queue 1", "queue 2")), 1, "--pull 1 --pull 2 ", ""},
		{"Gitea, a branch", on(gitea, h.origin, pull("1", "story", "main")), 0, passed, ""},
		{"Gitea, a fork", on(gitea, h.origin, pull("2", "fork", "main")), 1, uncovered, ""},
		{"GitLab, a branch", gitLab(h.origin, "10", "story", "detached", ""), 0, passed, ""},
		{"GitLab, in a fork", gitLab(h.fork, "11", "fork", "detached", ""), 1, "cannot audit itself", ""},
		{"GitLab, a fork in the parent", gitLab(h.origin, "10", "fork", "detached", ""), 1, uncovered, ""},
		{"GitLab, a train", gitLab(h.origin, "10", "queue 1", "merge_train", "main"), 0, passed, ""},
		{"GitLab, a fork in a train", gitLab(h.origin, "10", "queue 2", "merge_train", "queue 1"), 1, uncovered, ""},
		{"check, a branch", on(check, h.origin, pull("1", "story", "main")), 0, "", "passed"},
		{"check, a fork", on(check, h.origin, pull("2", "fork", "main")), 1, "::error file=extra.sh", "| block | extra.sh"},
		{"check, a queue", on(check, h.origin, queue("queue 1", "queue 2")), 1, "::error file=extra.sh", "| block | extra.sh"},
		{"the Action, with the branch and not its merge", action("story", pull("1", "story", "odd$(false)name")), 0, "name..HEAD", "passed"},
		{"the Action, on a push", action("fork", map[string]string{"name": "push"}), 2, "Set the input base", ""},
		{"the Action, on the target's own files", action("main", map[string]string{"name": "pull_request_target", "pull_request.base.ref": "main"}), 2, "Set the input base", ""},
		{"the Action, given a base and tests", action("fork", map[string]string{"inputs.base": "HEAD~1", "inputs.test": "sh ./upload_test.sh"}), 1, "--test sh ./upload_test.sh", "| block | extra.sh"},
		{"the Action, only to install", action("fork", map[string]string{"inputs.check": "false"}), 0, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t, served)
			c.job(r).want(t, c.status, c.says)
			if summary, _ := os.ReadFile(filepath.Join(r.temp, "summary")); !strings.Contains(string(summary), c.summary) {
				t.Errorf("the job summary lacks %q:\n%s", c.summary, summary)
			}
		})
	}
}
