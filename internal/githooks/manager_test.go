package githooks

import (
	"slices"
	"strings"
	"testing"
)

// useHusky9 lays out shims that, like husky's, run the tracked script with sh -e.
func (p sandbox) useHusky9() {
	for _, hook := range supportedHooks {
		p.write(".husky/_/"+hook, "#!/bin/sh\ntest -f .husky/"+hook+" || exit 0\nsh -e .husky/"+hook+` "$@"`)
	}
	p.sh("git config core.hooksPath .husky/_")
}

func TestHuskyScriptsKeepTheirMeaning(t *testing.T) {
	const theirs = `echo theirs >>"$LOG"`
	for name, script := range map[string]string{
		"no last newline": theirs,
		"crlf":            "# lint\r\n" + theirs + " #\r\n",
		"exit":            "#!/bin/sh\n" + theirs + "\nexit 0\n",
		"exec":            "exec " + theirs + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.useHusky9()
			p.write(".husky/commit-msg", script)
			before := p.snapshot()
			outcome := p.install(commitHooks...)
			if outcome.Manager != "husky" || !slices.Equal(outcome.Changed, []string{".husky/commit-msg", ".husky/prepare-commit-msg"}) {
				t.Fatalf("%+v", outcome)
			}
			p.sh(commit)
			p.ran(ownPrepare, ownMessage, "theirs")
			p.refused("REFUSE=commit-msg "+commit, "refused commit-msg")
			p.uninstallRestores(before, commitHooks...)
		})
	}
}

func TestHuskyScriptStillGetsInputAndCanFail(t *testing.T) {
	p := newProject(t)
	p.useHusky9()
	p.write(".husky/pre-push", "grep refs/heads/main && false\n")
	p.install("pre-push")
	p.refused(commit+"; git init -q --bare ../remote; git push -q ../remote main", "refs/heads/main")
	p.ran(ownPush)
}

func TestHusky8RunsOurLineOnce(t *testing.T) {
	p := newProject(t)
	p.write(".husky/_/husky.sh", `test -n "$inner" || { inner=1 exec sh -e "$0" "$@"; }`)
	p.write(".husky/commit-msg", "#!/bin/sh\n"+huskyPreamble+logs("theirs"))
	p.sh("git config core.hooksPath .husky")
	before := p.snapshot()
	p.install(commitHooks...)
	p.sh(commit)
	p.ran(ownPrepare, ownMessage, "theirs")
	p.uninstallRestores(before, commitHooks...)
}

func TestHuskyWithoutItsShimsNamesTheCommand(t *testing.T) {
	p := newProject(t)
	p.sh("mkdir .husky; git config core.hooksPath .husky/_")
	p.install("commit-msg")
	if report := p.report("commit-msg"); report.Active || report.Fix != "npx husky" {
		t.Fatalf("%+v", report)
	}
}

// savedAs gives a file in the forms that people save it in.
func savedAs(text string) []string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return []string{text, strings.TrimSpace(text), crlf, "\ufeff" + strings.TrimSpace(crlf)}
}

func TestYAMLIsJoinedAndRestored(t *testing.T) {
	p := newProject(t)
	for file, texts := range map[string][]string{
		"lefthook.yml": {
			"", "# only a comment\n",
			"---\n# ours\ncommit-msg:   # why\n    commands:\n        lint:\n            run: |\n                lint {1}\n                # end\n\n# last\n",
			"source_dir: tools\n\"pre-push\":\n  scripts:\n    \"a.sh\":\n      runner: bash\npre-commit:\n  jobs:\n  - run: lint\n",
		},
		preCommitConfig: {
			"repos:\n-   repo: meta  # why\n    hooks:\n    -   id: identity\n\n# last\nfail_fast: true\n",
			"ci:\n  skip: [a]\nrepos:\n  - repo: meta\n    hooks:\n      - id: identity\n",
			"fail_fast: true\n",
		},
	} {
		for _, text := range texts {
			for _, content := range savedAs(text) {
				p.write(file, content)
				before := p.snapshot()
				hooks := supportedHooks[:4]
				if file != preCommitConfig {
					hooks = supportedHooks
				}
				if outcome := p.install(hooks...); len(outcome.Warnings) > 0 || !slices.Contains(outcome.Changed, file) {
					t.Fatalf("%q: %+v", content, outcome)
				}
				for _, hook := range hooks {
					if !managerInUse(Site{Root: p.root}).joined(hook) {
						t.Fatalf("%s is missing from:\n%s", hook, p.read(file))
					}
				}
				p.uninstallRestores(before, hooks...)
			}
		}
		p.sh("rm " + file)
	}
}

func TestUninstallKeepsWhatTheUserAddedUnderOurKeys(t *testing.T) {
	p := newProject(t)
	p.write("lefthook.yml", "")
	p.install("commit-msg")
	const theirs = "  commands:\n    lint:\n      run: lint\n"
	p.write("lefthook.yml", p.read("lefthook.yml")+theirs)
	_, err := Uninstall(siteAt(p.root), []string{"commit-msg"})
	if got := p.read("lefthook.yml"); err != nil || got != "commit-msg:"+lineMark+"\n"+theirs {
		t.Fatal(got, err)
	}
}

func TestConfigThatCannotBeEditedStillGetsAHook(t *testing.T) {
	for _, config := range [][2]string{
		{"lefthook.yml", "commit-msg: {commands: {a: {run: lint}}}\n"},
		{"lefthook.yml", "base: &base\n  scripts:\n    a.sh:\n      runner: sh\ncommit-msg:\n  <<: *base\n"},
		{"lefthook.yml", "broken: [\n"},
		{"lefthook.toml", "[pre-commit]\n"},
		{preCommitConfig, "repos: []\n"},
	} {
		p := newProject(t)
		p.write(config[0], config[1])
		if outcome := p.install("commit-msg"); len(outcome.Changed) > 0 || len(outcome.Warnings) != 1 {
			t.Fatalf("%q: %+v", config, outcome)
		}
		p.sh(commit)
		p.ran(ownMessage)
	}
}

func TestPreCommitAdoptingOurStubDoesNotRunUsTwice(t *testing.T) {
	p := newProject(t)
	p.write(preCommitConfig, "repos:\n")
	p.install("commit-msg", "pre-push")
	p.sh("cd .git/hooks; mv commit-msg commit-msg.legacy; mv pre-push pre-push.legacy")
	for _, hook := range []string{"commit-msg", "pre-push"} {
		p.write(".git/hooks/"+hook, "#!/bin/sh\n# File generated by pre-commit\n\"$0.legacy\" \"$@\"\n")
		if !p.report(hook).Active {
			t.Fatalf("%+v", p.report(hook))
		}
	}
	p.sh(commit + "; git init -q --bare ../remote; git push -q ../remote main")
	p.ran(ownPush) // commit-msg is left to the configured entry
}

func TestLefthookScript(t *testing.T) {
	p := newProject(t)
	p.write("lefthook.yml", "")
	p.write("a path/MSG", "")
	p.install(commitHooks...)
	const run = "sh .lefthook/prepare-commit-msg/git-pf.sh a path/MSG message"
	p.sh(run)
	p.ran(ownPrepare)
	if output := p.sh("rm ../bin/git-pf; " + run); output != "git pf is not on PATH, so its hooks were skipped\n" {
		t.Fatalf("want one warning, got %q", output)
	}
}
