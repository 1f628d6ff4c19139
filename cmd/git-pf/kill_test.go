//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gitpf/internal/testkit"
)

// The moments of a kill are counted rather than timed, so that a failure repeats. There is
// one after each git command that changes refs or files, one while git holds the locks
// of each ref update, and one in the middle of checking each file out, in the work tree or the private checkout.
const (
	momentScript = `#!/bin/sh
[ -n "$KILL_AT" ] || exit 0
echo "$*" >>"$MOMENTS"
[ "$(wc -l <"$MOMENTS")" -ne "$KILL_AT" ] || kill -9 0
`
	gitWrapper = `#!/bin/sh
for word; do
	case $word in update-ref | symbolic-ref | notes | switch | checkout-index | reset | merge | fetch)
		"$REAL_GIT" "$@"
		status=$?
		moment "after git $word"
		exit $status
	esac
done
exec "$REAL_GIT" "$@"
`
	transactionHook = `#!/bin/sh
[ -n "$KILL_AT" ] && [ "$1" = prepared ] || exit 0
read -r old new ref
moment "locking $ref"
`
	smudgeFilter = `[ -z "$KILL_AT" ] || moment checking out %f; cat`
)

func TestKillAtAnyMoment(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	for _, scenario := range []struct {
		name, phase string
		targetMoves bool
	}{
		{"start", "setup", false},
		{"next", "green", false},
		{"review", "review", false},
		{"finish", "finish", false},
		{"finish onto a target that moved", "finish", true},
	} {
		t.Run(scenario.name, func(t *testing.T) {
			t.Parallel()
			before, step := sampleAt(t, scenario.phase), honestSteps()[stepIndex(scenario.phase)]
			before.check(step.commit(before.run, before.dir))
			if scenario.targetMoves {
				before.git("switch", "main")
				before.write("NEWS", "Uploads are faster.\n")
				before.write("README", "Uploads files.\n")
				before.git("add", "NEWS", "README")
				before.git("commit", "-m", "docs: add the news and a README")
				before.git("switch", "-")
			}
			before.installMoments()
			moments, _ := before.copyFor(t).killAt(-1, step)
			if len(moments) < 4 {
				t.Fatalf("too few moments were found: %q", moments)
			}
			for i, moment := range moments {
				t.Run(fmt.Sprint(i+1, " ", strings.ReplaceAll(moment, "/", "-")), func(t *testing.T) {
					t.Parallel()
					p := before.copyFor(t)
					if _, killed := p.killAt(i+1, step); !killed {
						t.Fatal("the command was not killed")
					}
					p.git("fsck", "--strict", "--no-dangling")
					p.goOnToDone(step)
					p.requireLanded(scenario.targetMoves)
				})
			}
		})
	}
}

func (p project) installMoments() {
	p.write(".git/bin/moment", momentScript)
	p.write(".git/bin/git", gitWrapper)
	p.write(".git/hooks/reference-transaction", transactionHook)
	p.write(".git/info/attributes", "* filter=moment\n")
	p.git("config", "filter.moment.smudge", smudgeFilter)
}

// killAt runs a step's command in a process group of its own, which is killed at the nth moment.
func (p project) killAt(n int, s step) (moments []string, killed bool) {
	realGit, err := exec.LookPath("git")
	p.check(err)
	log := filepath.Join(p.dir, ".git", "moments")
	cmd := p.command("git-pf", s.leave[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(cmd.Env, fmt.Sprint("KILL_AT=", n), "MOMENTS="+log, "REAL_GIT="+realGit,
		"PATH="+filepath.Join(p.dir, ".git", "bin")+":"+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	killed = cmd.ProcessState != nil && cmd.ProcessState.ExitCode() == -1
	if err != nil && !killed {
		p.Fatalf("%v\n%s", err, out)
	}
	passed, err := os.ReadFile(log)
	p.check(err)
	return strings.Split(strings.TrimSpace(string(passed)), "\n"), killed
}

// goOnToDone does what a user would after a crash: try again, mend what is named, and carry on.
func (p project) goOnToDone(interrupted step) {
	const mend = "git pf doctor --fix"
	next := honestSteps()[stepIndex(interrupted.phase)+1].phase
	for tries := 0; p.phase() != next; tries++ {
		refused := p.ask(interrupted.leave[1:]...).Error
		if tries > 1 || refused.Code != "" && refused.Fix != mend {
			p.Fatalf("trying again in %s: %v", p.phase(), refused)
		}
		if refused.Fix == mend {
			p.git("pf", "doctor", "--fix")
		}
	}
	if out, _ := p.command("git-pf", "board").CombinedOutput(); strings.Contains(string(out), "Fix: "+mend) {
		p.git("pf", "doctor", "--fix")
	}
	p.check(walk(p.run, p.dir, next, "done"))
}

// phase names the story's place as walk does.
func (p project) phase() string {
	switch board := p.ask("board"); {
	case board.Error.Code != "":
		p.Fatalf("board: %v", board.Error)
		return ""
	case len(board.Stories) == 0:
		return "setup"
	case board.Stories[0].Status == "done":
		return "done"
	default:
		return board.Stories[0].Phase
	}
}

func (p project) requireLanded(targetMoved bool) {
	p.requireSound("main", "red", "green", "review", "finish")
	if got := p.ask("status", "5-2"); got.Status != "done" {
		p.Errorf("the story is %s, in %s", got.Status, got.Phase)
	}
	if branches := p.git("branch"); branches != "* main" {
		p.Errorf("the branches are:\n%s", branches)
	}
	if merges := p.git("rev-list", "--count", "--merges", "main"); merges != "1" {
		p.Errorf("main has %s merges, want 1", merges)
	}
	if !strings.Contains(p.git("show", "main:upload.sh"), "for attempt") {
		p.Error("main lacks the story's work")
	}
	if targetMoved {
		p.git("cat-file", "-e", "main:NEWS")
	}
	if err := p.run("git-pf", "doctor"); err != nil {
		p.Errorf("doctor: %v", err)
	}
}
