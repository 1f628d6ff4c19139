//go:build unix

package main

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"gitpf/internal/testkit"
)

var (
	crashes   = flag.Int("crashes", 1, "how often each writing command is killed, and how often it meets a full disk")
	crashSeed = flag.Uint64("crash-seed", 1, "picks the moments of the kills, and the room that is left on the disk")
)

// A writer is a command that records something, with what it needs in the sample.
type writer struct {
	phase, command string
	prepare        func(project)
}

func writers() []writer {
	edit := func(p project) { p.write("upload.sh", "# Half done.\n") }
	work := func(phase string) func(project) {
		return func(p project) { p.check(honestSteps()[stepIndex(phase)].commit(p.run, p.dir)) }
	}
	after := func(command string) func(project) {
		return func(p project) { p.git(strings.Fields(command)...) }
	}
	return []writer{
		{"setup", "init --strategy phase", nil},
		{"setup", "start 5-2 Retry --points 3", nil},
		{"setup", "start 5-2 Retry --worktree", nil},
		{"setup", "milestone finish v1.0.0", after("pf milestone start v1.0.0")},
		{"setup", "story add 5-3 Later", nil},
		{"setup", "epic add 7 Lists --context Notes --milestone v1.0.0", nil},
		{"setup", "rename epics/7 8", func(p project) {
			p.git("pf", "epic", "add", "7", "Lists")
			p.git("pf", "story", "add", "7-1", "Sort")
		}},
		{"setup", "grant add --tool Bash --scope ls --type always --reason Look", nil},
		{"setup", "import", func(p project) {
			p.write(".planning/config.json", `{"git": {"branching_strategy": "phase"}}`)
			p.write(".planning/ROADMAP.md", "# Roadmap\n\n### Phase 1: Uploads\n**Goal**: Files arrive.\n")
			for i := range 5 {
				p.write(fmt.Sprintf(".pi/todos/%d.md", i), `{"title": "Retry uploads", "status": "open"}`)
			}
			p.git("add", ".")
			p.git("commit", "-m", "docs: plan")
		}},
		{"red", "next -m Red", work("red")},
		{"red", "decide Retry", nil},
		{"red", "task add Retry", nil},
		{"red", "checkpoint resolve done", after("pf checkpoint add --type human-action Sign")},
		{"red", "scope add docs --reason Needed", nil},
		{"red", "rename 5-2 5-9", nil},
		{"red", "abandon --reason Later", nil},
		{"green", "commit -t feat -m retry upload.sh", edit},
		{"green", "pause", edit},
		{"green", "resume 5-2", func(p project) { edit(p); p.git("pf", "pause") }},
		{"green", "next -m Green", work("green")},
		{"review", "review approve -m upload.sh:4", nil},
		{"review", "review reject -m upload.sh:4", nil},
		{"review", "reopen --to green --reason Again", nil},
		{"review", "sync", func(p project) {
			p.git("init", "--bare", "--template=", ".git/origin.git")
			p.git("remote", "add", "origin", ".git/origin.git")
			p.git("pf", "story", "add", "5-3", "Later")
			p.git("pf", "sync")
			p.git("update-ref", "-d", "refs/pf/stories/5-3")
			p.git("update-ref", "refs/pf/stories/5-2", "refs/pf/stories/5-2^")
			p.git("update-ref", "-d", "refs/pf-remotes/origin/pf/stories/5-3")
		}},
		{"finish", "finish", nil},
		{"finish", "finish --squash", nil},
	}
}

// A mishap runs a command in a copy of the project, and reports whether it was cut short.
// took is how long the command takes when nothing goes wrong.
type mishap func(t *testing.T, before project, args []string, took time.Duration, chance *rand.Rand) (after project, struck bool)

func TestNothingIsLostToAKillOrAFullDisk(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	samples := map[string]project{}
	sample := sampleAt(t, "setup")
	for i, step := range honestSteps()[:stepIndex("done")] {
		if i > 0 {
			sample = sample.copyFor(t)
			sample.check(walk(sample.run, sample.dir, honestSteps()[i-1].phase, step.phase))
		}
		samples[step.phase] = sample
	}
	for _, w := range writers() {
		t.Run(strings.ReplaceAll(w.command, "/", "-"), func(t *testing.T) {
			t.Parallel()
			before, args := samples[w.phase].copyFor(t), strings.Fields(w.command)
			if w.prepare != nil {
				w.prepare(before)
			}
			calm := before.copyFor(t)
			began := time.Now()
			calm.check(calm.run("git-pf", args...))
			took, want := time.Since(began), calm.outcome()
			if want == before.outcome() {
				t.Fatalf("the command leaves no trace in:\n%s", want)
			}
			for name, strike := range map[string]mishap{"kill": killAtRandom, "full disk": fillDisk} {
				stream := fnv.New64a()
				fmt.Fprint(stream, name, w.command)
				chance := rand.New(rand.NewPCG(*crashSeed, stream.Sum64()))
				for range *crashes {
					t.Run(name, func(t *testing.T) {
						// A command may end before the moment, or need less room than was left.
						for range 20 {
							if p, struck := strike(t, before, args, took, chance); struck {
								p.goOnTo(want, args)
								return
							}
							took /= 2
						}
						t.Skip("the command was never cut short")
					})
				}
			}
		})
	}
}

func killAtRandom(t *testing.T, before project, args []string, took time.Duration, chance *rand.Rand) (project, bool) {
	p := before.copyFor(t)
	cmd := p.command("git-pf", args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// With a pipe, Wait also waits for every process that was started.
	cmd.Stdout = &strings.Builder{}
	p.check(cmd.Start())
	moment := time.Duration(chance.Float64() * float64(took))
	time.Sleep(moment)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It may have ended.
	_ = cmd.Wait()
	t.Logf("killed after %v of %v", moment, took)
	return p, cmd.ProcessState.ExitCode() == -1
}

// fillDisk leaves a few pages free on a small file system. Where none can be mounted, it limits the size of files.
func fillDisk(t *testing.T, before project, args []string, _ time.Duration, chance *rand.Rand) (project, bool) {
	p, pages := emptyProject(t), chance.IntN(1+chance.IntN(24))
	work := filepath.Dir(p.dir)
	mounted := exec.Command("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", work).Run() == nil
	if mounted {
		t.Cleanup(func() { p.check(exec.Command("umount", "-l", work).Run()) })
		_, err := isolate(work)
		p.check(err)
	}
	p.check(os.CopyFS(p.dir, os.DirFS(before.dir)))
	cmd := p.command("sh", append([]string{"-c", `trap '' XFSZ; ulimit -f "$0"; exec git-pf "$@"`, fmt.Sprint(pages / 4)}, args...)...)
	if mounted {
		ballast := filepath.Join(p.dir, ".git", "ballast")
		if os.WriteFile(ballast, make([]byte, 8<<20), 0o666) == nil {
			t.Fatal("the disk is not full")
		}
		info, err := os.Stat(ballast)
		p.check(err)
		p.check(os.Truncate(ballast, info.Size()-int64(pages*os.Getpagesize())))
		defer os.Remove(ballast)
		cmd = p.command("git-pf", args...)
	}
	out, err := cmd.CombinedOutput()
	t.Logf("mounted: %v, with %d pages free: %v\n%s", mounted, pages, err, out)
	return p, err != nil || strings.Contains(string(out), "No space left") || strings.Contains(string(out), "too large")
}

// goOnTo does what a user would: ask the doctor, and run the command again if it did not happen.
func (p project) goOnTo(want string, args []string) {
	if p.run("git-pf", "doctor") != nil {
		p.check(p.run("git-pf", "doctor", "--fix"))
	}
	if p.outcome() != want {
		again := p.run("git-pf", args...)
		if got := p.outcome(); got != want {
			p.Fatalf("trying again gave %v, and left\n%s\nwant\n%s", again, got, want)
		}
		p.check(p.run("git-pf", "doctor"))
	}
	p.git("fsck", "--strict", "--no-dangling")
}

var cloneID = regexp.MustCompile(`grants/\w+`)

// outcome is all that a command leaves, without times and ids: each ledger's events, each branch's
// files and handoffs, the number of notes, and the work tree. An assessment that was given twice counts once.
func (p project) outcome() string {
	var lines []string
	for line := range strings.Lines(p.git("for-each-ref", "--format=%(refname) %(tree)", "refs/heads", "refs/tags", "refs/pf")) {
		ref, tree, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(ref, "refs/pf/") {
			tree = ""
		}
		events := strings.Fields(p.git("log", "--topo-order", "--format=%(trailers:key=Pf-Event,key=Pf-To,valueonly,separator=%x2C)", ref))
		events = slices.CompactFunc(events, func(a, b string) bool { return a == "assessment" && b == a })
		lines = append(lines, fmt.Sprint(cloneID.ReplaceAllString(ref, "grants"), " ", tree, events))
	}
	notes := len(strings.Fields(p.git("notes", "--ref=pf", "list"))) / 2
	trees := strings.Count(p.git("worktree", "list", "--porcelain"), "worktree ")
	status, _, _ := strings.Cut(p.git("status", "--porcelain", "--branch"), "...")
	return fmt.Sprintf("%s\n%d notes, %d work trees\n%s", strings.Join(lines, "\n"), notes, trees, status)
}
