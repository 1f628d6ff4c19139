//go:build linux

package main

import (
	"fmt"
	"strings"
	"sync"
)

// size is how much a project has of everything that a command may read.
type size struct {
	name string
	// stories are on the board, and merged of them are in the audited range.
	stories, merged int
	// events are in the active story's ledger, and files in its change.
	events, files int
	// megabytes is the agent's transcript.
	megabytes, grantEvents int
}

const (
	hookTarget       = 4
	verifyTarget     = 12
	transitionTarget = 40

	messageFile = ".git/MESSAGE"
	message     = "feat(5-2): retry failed uploads\n\nPf-Story: 5-2\nPf-Phase: green\n"
)

func (l *lab) measureDaily() {
	small := sync.OnceValue(func() repo { return l.newHistory(200, 200) })
	large := sync.OnceValue(func() repo {
		if l.large != "" {
			return repo{l, l.large}
		}
		return l.newHistory(60_000, 5000)
	})
	for _, s := range []size{{"usual", 50, 1, 10, 5, 1, 10}, {"tenfold", 500, 10, 100, 50, 10, 100}} {
		peers := sync.OnceValue(func() peerCommands { return l.setUpPeers(s) })
		for _, history := range []struct {
			name string
			make func() repo
		}{{"small", small}, {"large", large}} {
			if setting := history.name + "-" + s.name; l.settings.MatchString(setting) {
				l.compare(setting, history.make().newProject(s).daily(peers())...)
			}
		}
	}
}

// newProject clones a history, finishes some stories in it, and leaves story 5-2 in green with its proof kept.
func (r repo) newProject(s size) repo {
	origin := r.clone("origin-"+s.name, "--bare", "--single-branch", "--no-tags")
	origin.git("branch", "-M", "main").run()
	p := origin.clone("project-" + s.name)
	const filesInStory = 5
	p.writeSources(0, s.files+s.merged*filesInStory, false)
	p.write("upload/go.mod", "module upload\n\ngo 1.21\n")
	p.writeUpload("Tries", 1, 1)
	p.commitAll("add uploads")
	p.pf("init", "--test", "go test -C upload ./...").run()
	p.pf("agent", "install", "--host", "claude").run()
	p.commitAll("chore: add the agent's hooks")
	p.git("push", "-q", "--no-verify", "origin", "main").run()
	p.copyStories(origin, s.stories-s.merged-1)
	p.git("tag", "begin").run()
	for i := range s.merged {
		id, first := fmt.Sprint("1-", i+1), s.files+i*filesInStory
		p.pf("start", id, "Change the rate", "--points", "1").run()
		for file := range filesInStory {
			p.writeSources(first+file, 1, true)
			p.commitAll("feat(" + id + "): change a rate")
		}
		cited, _ := source(first, true)
		p.pf("next", "-m", "The rates are changed").run()
		p.pf("review", "approve", "-m", "Read "+cited+":1-300").run()
		p.pf("finish", "--merge").run()
	}
	p.git("push", "-q", "origin", "main").run()

	p.pf("start", "5-2", "Retry failed uploads", "--points", "3").run()
	p.writeUpload("Retries", 1, 3)
	p.commitAll("test(5-2): retry three times")
	p.pf("next", "-m", "Red for the missing retry").run()
	p.writeUpload("Retries", 3, 3)
	p.writeSources(0, s.files-2, true)
	p.commitAll("feat(5-2): retry three times")
	for p.eventCount() < s.events {
		p.pf("decide", fmt.Sprint("Decision ", p.eventCount())).run()
	}
	p.pf("check").run()
	p.beginSession(s.megabytes, s.grantEvents)
	p.write(messageFile, message)
	p.requireHooksAtWork()
	p.pf("sync").run()
	return p
}

// requireHooksAtWork gives each hook something to answer, since one that does nothing is as silent as one that passes.
func (r repo) requireHooksAtWork() {
	r.write(".git/BAD_MESSAGE", "retry\n")
	r.pf("hook", "commit-msg", ".git/BAD_MESSAGE").refusing().saying("type(scope)").run()
	r.git("rm", "-q", "--cached", "upload/retries_test.go").run()
	r.pf("hook", "pre-commit").refusing().saying("locked in red").run()
	r.git("add", "upload").run()
	r.beforeWrite(".env").saying(`"deny"`).run()
	r.pf("bell", "Mind the limit").run()
	r.agentHook("PostToolUse", "Bash", testCall).saying("Mind the limit").run()
}

func (r repo) writeUpload(name string, is, wanted int) {
	file := "upload/" + strings.ToLower(name)
	r.write(file+".go", fmt.Sprintf("package upload\n\nfunc %s(files int) int {\n\treturn files * %d\n}\n", name, is))
	r.write(file+"_test.go", fmt.Sprintf("package upload\n\nimport \"testing\"\n\nfunc Test%[1]s(t *testing.T) {\n"+
		"\tif got := %[1]s(1); got != %[2]d {\n\t\tt.Errorf(\"got %%d\", got)\n\t}\n}\n", name, wanted))
}

func (r repo) eventCount() int {
	return strings.Count(r.git("rev-list", "refs/pf/stories/5-2").run(), "\n")
}

func (r repo) daily(peers peerCommands) []comparison {
	likeLog := func(name string, ours call, target float64, peers []peer) comparison {
		return comparison{name: name, ours: ours, floor: r.git("log", "-1"), floorName: "log -1", target: target, peers: peers}
	}
	likeDiff := func(name string, ours call, of string, peers []peer) comparison {
		return comparison{name: name, ours: ours, floor: r.git("diff", of), floorName: "diff", target: verifyTarget, peers: peers}
	}
	backToGreen := r.snapshot()
	stageEdit := sync.OnceFunc(func() {
		backToGreen()
		r.write("upload/backoff.go", "package upload\n\nfunc pauseBeforeRetry(try int) int {\n\treturn 1 << try\n}\n")
		r.git("add", "upload").run()
	})
	stageTest := sync.OnceFunc(func() {
		stageEdit()
		r.writeUpload("Waits", 2, 2)
		r.git("add", "upload/waits_test.go").run()
	})
	commitEdit := sync.OnceFunc(func() {
		stageEdit()
		r.git("rm", "-qf", "--ignore-unmatch", "upload/waits_test.go").run()
		r.git("clean", "-qf", "upload").run()
		r.commitAll("feat(5-2): back off")
	})
	return []comparison{
		likeLog("agent hook, before a command", r.beforeCommand(), hookTarget, peers.hook),
		likeLog("agent hook, before a write", r.beforeWrite("upload/retry.go"), hookTarget, nil),
		likeLog("agent hook, after a command", r.agentHook("PostToolUse", "Bash", testCall), hookTarget, nil),
		likeLog("commit-msg", r.pf("hook", "commit-msg", messageFile), hookTarget, peers.message),
		likeLog("status", r.pf("status").saying("green"), hookTarget, peers.status),
		likeLog("status, started by git", r.git("pf", "status").saying("green"), 0, nil),
		likeDiff("verify", r.pf("verify", "--json").saying(`"gaps":[]`), "main...HEAD", peers.verify),
		{
			name: "board", ours: r.pf("board").saying("5-2"), peers: peers.board,
			floor: r.git("for-each-ref", "--format=%(contents)", "refs/pf/stories/"), floorName: "for-each-ref",
		},
		{name: "audit", ours: r.pf("audit", "begin..main").saying("story 1-1: approved"), floor: r.git("log", "-p", "begin..main"), floorName: "log -p"},
		r.idleSync(),
		// These change the repository, so they come last.
		likeLog("next, proof kept", r.pf("next", "-m", "Retries three times").saying("review").after(backToGreen), transitionTarget, peers.transition),
		likeDiff("pre-commit, one file", r.pf("hook", "pre-commit").after(stageEdit), "--cached", nil),
		likeDiff("pre-commit, and a test", r.pf("hook", "pre-commit").after(stageTest), "--cached", nil),
		likeDiff("verify wiring, unused code", r.pf("verify", "wiring").saying("pauseBeforeRetry").after(commitEdit), "main...HEAD", nil),
		likeLog("agent hook, no story, before a command", r.withNoStory(r.beforeCommand()), hookTarget, nil),
		likeLog("agent hook, no story, before a write", r.withNoStory(r.beforeWrite("upload/tries.go")), hookTarget, nil),
	}
}

// snapshot returns what puts the story's refs back where they are now.
func (r repo) snapshot() (restore func()) {
	refs := r.git("for-each-ref", "--format=update %(refname) %(objectname)", "refs/pf/stories/5-2", "refs/heads/feature/5-2*", "refs/notes/pf").run()
	return func() { r.git("update-ref", "--stdin").given(refs).run() }
}

// idleSync holds a sync with nothing to do against a fetch of the same ledgers, which also finds nothing.
func (r repo) idleSync() comparison {
	// The floor has a clone of its own, so that our tracking refs do not slow it.
	origin := repo{r.lab, strings.TrimSpace(r.git("remote", "get-url", "origin").run())}
	plain := origin.clone("plain", "--no-checkout")
	plain.addPackedRefs(origin.ledgersAs("refs/"))
	fetch := plain.git("fetch", "-q", "origin", "refs/pf/*:refs/pf/*")
	return comparison{name: "sync, nothing to do", ours: r.pf("sync").saying("in step"), floor: fetch, floorName: "fetch"}
}
