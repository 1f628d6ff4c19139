//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

func TestKillWhileAWorktreeIsMade(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	before := sampleAt(t, "setup")
	config, err := os.ReadFile(filepath.Join(before.dir, ".pf", "config.yaml"))
	before.check(err)
	before.write(".pf/config.yaml", string(config)+"worktree:\n  setup: '[ -z \"$KILL_AT\" ] || moment setting up; touch ../set-up'\n")
	before.git("commit", "-am", "chore: set work trees up")
	before.installMoments()
	// The setup runs in a process group of its own, so its kill has to name the command's.
	before.write(".git/bin/moment", strings.Replace(momentScript, "kill -9 0", `kill -9 "$(cat "$MOMENTS.pid")" 0`, 1))
	before.write(".git/bin/git", strings.Replace(gitWrapper, "\n", "\n[ -e \"$MOMENTS.pid\" ] || echo $PPID >\"$MOMENTS.pid\"\n", 1))
	start := step{leave: []string{"pf", "start", "5-2", "Retry", "--worktree"}}
	moments, _ := before.copyFor(t).killAt(-1, start)
	if all := strings.Join(moments, "\n"); !strings.Contains(all, "checking out") || !strings.Contains(all, "setting up") {
		t.Fatalf("too few moments were found: %q", moments)
	}
	for i, moment := range moments {
		t.Run(fmt.Sprint(i+1, " ", strings.ReplaceAll(moment, "/", "-")), func(t *testing.T) {
			t.Parallel()
			p := before.copyFor(t)
			if _, killed := p.killAt(i+1, start); !killed {
				t.Fatal("the command was not killed")
			}
			said, _ := p.command("git-pf", "board").CombinedOutput()
			if strings.Contains(string(said), "doctor --fix") {
				p.git("pf", "doctor", "--fix")
				said, _ = p.command("git-pf", "board").CombinedOutput()
			}
			switch {
			case strings.Contains(string(said), "Fix: git pf start 5-2 --worktree"):
				p.git("pf", "start", "5-2", "--worktree")
			case strings.Contains(string(said), "Retry"):
				t.Fatalf("the story is started, and nothing names the way to its work tree:\n%s", said)
			default:
				_ = p.run("git-pf", "doctor", "--fix") // The start below shows whether that mended it.
				p.git(start.leave...)
			}
			there := p
			there.dir = filepath.Join(p.dir+"-worktrees", "5-2")
			if left := there.git("status", "--porcelain"); left != "" {
				t.Errorf("the work tree is not whole:\n%s", left)
			}
			_, err := os.Stat(filepath.Join(there.dir, "..", "set-up"))
			p.check(err)
			there.check(walk(there.run, there.dir, "red", "green"))
			p.git("pf", "worktree", "remove", "5-2")
		})
	}
}
