//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// measureGrowth looks for cost that grows faster than the job, at sizes far beyond the usual.
func (l *lab) measureGrowth() {
	for _, setting := range []struct {
		name  string
		build func() []comparison
	}{
		{"long-session", l.longSession}, {"wide-change", l.wideChanges},
		{"stories-10k", func() []comparison { return l.manyStories(10_000) }}, {"stories-100k", func() []comparison { return l.manyStories(100_000) }},
		{"long-audit", l.longAudits}, {"import", l.largeImport}, {"plans", l.largePlans},
	} {
		if l.settings.MatchString(setting.name) {
			l.compare(setting.name, setting.build()...)
		}
	}
}

func (l *lab) longSession() []comparison {
	r := l.newRepo("session")
	r.pf("init", "--test", "true").run()
	r.pf("start", "5-2", "Retry failed uploads", "--points", "3").run()
	r.beginSession(100, 10_000)
	return []comparison{{name: "agent hook, 100 MB transcript", ours: r.beforeCommand(), floor: r.git("log", "-1"), floorName: "log -1", target: hookTarget}}
}

func (l *lab) wideChanges() (rows []comparison) {
	for _, files := range []int{500, 5000} {
		r := l.newRepo("wide")
		for _, edited := range []bool{false, true} {
			r.writeSources(0, files, edited)
			r.commitAll("change")
		}
		rows = append(rows, comparison{
			name: fmt.Sprintf("verify, %d files", files), ours: r.pf("verify", "--range", "HEAD~1..HEAD"),
			floor: r.git("diff", "HEAD~1..HEAD"), floorName: "diff", target: verifyTarget,
		})
	}
	return rows
}

// manyStories holds the daily commands at many stories against the same at 10.
func (l *lab) manyStories(stories int) (rows []comparison) {
	few, many := l.withStories(10), l.withStories(stories)
	const story, target, statsTarget = "feature/5-2-retry-failed-uploads", 1.5, 3
	push := func(r repo, from, to, old string) call {
		return r.pf("hook", "pre-push", "origin").given(fmt.Sprintf("HEAD %s refs/heads/%s %s\n", r.resolve(from), to, old))
	}
	for _, c := range []struct {
		name, branch string
		call         func(r repo) call
	}{
		{"status", story, func(r repo) call { return r.pf("status") }},
		{"commit-msg", story, func(r repo) call { return r.pf("hook", "commit-msg", messageFile) }},
		{"pre-commit", story, func(r repo) call { return r.pf("hook", "pre-commit") }},
		{"agent hook", story, func(r repo) call { return r.agentHook("PreToolUse", "Bash", testCall) }},
		{"pre-push, a new event", story, func(r repo) call {
			return push(r, story, story, r.resolve("main")).after(func() { r.pf("decide", time.Now().String()).run() })
		}},
		{"pre-push, no new event", story, func(r repo) call { return push(r, story, story, r.resolve("main")) }},
		{"status, no story", "topic", func(r repo) call { return r.pf("status").refusing() }},
		{"agent hook, no story", "topic", func(r repo) call { return r.agentHook("PreToolUse", "Bash", testCall) }},
		{"pre-push, no story", "topic", func(r repo) call { return push(r, "topic", "topic", strings.Repeat("0", 40)) }},
		{"pre-push to the target", "main", func(r repo) call { return push(r, "main", "main", r.resolve("main")) }},
		{"post-merge", "main", func(r repo) call { return r.pf("hook", "post-merge", "0") }},
	} {
		rows = append(rows, comparison{
			name: c.name, ours: c.call(many).on(c.branch), floor: c.call(few).on(c.branch), floorName: "at 10", target: target,
		})
	}
	many.pf("sync").run()
	list := many.git("for-each-ref", "--format=%(contents)", "refs/pf/stories/")
	return append(rows,
		comparison{name: "board --json", ours: many.pf("board", "--json"), floor: list, floorName: "for-each-ref"},
		comparison{name: "stats", ours: many.pf("stats").saying("abandoned"), floor: many.pf("board"), floorName: "board", target: statsTarget},
		many.idleSync())
}

func (c call) on(branch string) call {
	then := c.before
	return c.after(func() {
		c.in.git("switch", "-q", branch).run()
		if then != nil {
			then()
		}
	})
}

func (l *lab) withStories(stories int) repo {
	r := l.newRepo("stories")
	r.pf("init", "--test", "true").run()
	r.pf("agent", "install", "--host", "claude").run()
	r.copyStories(r, stories)
	r.git("remote", "add", "origin", r.clone("origin", "--mirror").path).run()
	r.git("fetch", "-q", "origin").run()
	r.addPackedRefs(r.ledgersAs("refs/pf-remotes/origin/"))
	r.pf("sync").run()
	r.git("branch", "topic").run()
	r.pf("start", "5-2", "Retry failed uploads", "--points", "3").run()
	r.write(messageFile, message)
	return r
}

// largeImport holds an import of 10,000 stories, a file each, against one of 1,000.
func (l *lab) largeImport() []comparison {
	importing := func(stories int) call {
		from, into := l.folder("todos"), l.folder("import")
		for i := range stories {
			status := "closed"
			if i%10 == 0 {
				status = "open"
			}
			from.write(fmt.Sprintf(".pi/todos/%08x.md", i),
				fmt.Sprintf("{\"title\": \"Retry upload %d\", \"tags\": [\"net\"], \"status\": %q}\n\nGive up after three tries.\n", i, status))
		}
		return into.pf("import", from.path).after(func() {
			must(os.RemoveAll(filepath.Join(into.path, ".git")))
			into.git("init", "-q").run()
		})
	}
	return []comparison{{name: "import, 10,000 stories", ours: importing(10_000), floor: importing(1000), floorName: "at 1,000"}}
}
