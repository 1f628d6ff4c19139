package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"gitpf/internal/testkit"
)

func TestEightAgentsFinishAtOnce(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	const agents = 8
	p := sampleAt(t, "setup")
	p.git("tag", "begin")
	file := func(i int) string { return fmt.Sprintf("page%d.md", i) }
	agent := func(i int) project {
		return project{T: t, dir: filepath.Join(p.dir+"-worktrees", strconv.Itoa(i)), env: p.env}
	}
	together := func(call func(i int) answer) {
		t.Helper()
		for i, got := range atOnce(agents, call) {
			if got.Error.Code != "" {
				t.Fatalf("agent %d: %v", i, got.Error)
			}
		}
	}

	together(func(i int) answer {
		return p.ask("start", strconv.Itoa(i), "Add a page", "--type", "docs", "--worktree")
	})
	ports := map[string]bool{}
	for i := range agents {
		agent(i).write(file(i), "A page.\n")
		ports[agent(i).git("pf", "env")] = true
	}
	if len(ports) != agents {
		t.Errorf("ports are shared: %v", ports)
	}
	together(func(i int) answer { return agent(i).ask("commit", "-t", "docs", "-m", "add a page", file(i)) })
	together(func(i int) answer { return agent(i).ask("next", "-m", "Written") })
	together(func(i int) answer { return agent(i).ask("review", "approve", "-m", "Read "+file(i)+":1") })
	together(func(i int) answer { return agent(i).ask("finish", []string{"--merge", "--squash"}[i%2]) })

	for i := range agents {
		p.git("cat-file", "-e", "main:"+file(i))
		if got := p.ask("status", strconv.Itoa(i)).Status; got != "done" {
			t.Errorf("story %d is %s", i, got)
		}
	}
	if landings := p.git("rev-list", "--count", "--first-parent", "begin..main"); landings != strconv.Itoa(agents) {
		t.Errorf("main has %s landings, want %d", landings, agents)
	}
	if dirty := p.git("status", "--porcelain"); dirty != "" {
		t.Errorf("main's checkout is not clean:\n%s", dirty)
	}
	p.git("pf", "audit", "begin..main")
}
