//go:build linux

package main

import (
	"fmt"
	"strings"
)

// auditedRange is the shape of a history. Half of its stories are merged over a
// target that has moved, and the rest rebased by a host. All edit one file too.
type auditedRange struct {
	stories, commits int
	// uncovered puts the commits after the stories, not in them.
	uncovered bool
}

func (l *lab) longAudits() (rows []comparison) {
	for _, a := range []auditedRange{{4, 100, false}, {4, 1000, false}, {16, 1000, false}, {40, 1000, false}, {4, 100, true}, {4, 1000, true}, {4, 10000, true}} {
		audit := a.build(l)
		name := fmt.Sprintf("%d stories, %d commits", a.stories, a.commits)
		if a.uncovered {
			name += " bare"
		}
		rows = append(rows, comparison{name: name, ours: audit, floor: audit.in.git("log", "-p", "begin..main"), floorName: "log -p"})
	}
	return rows
}

// build returns the audit of such a range.
func (a auditedRange) build(l *lab) call {
	r := l.newRepo("audit")
	var lines []string
	for i := range 3 * a.stories {
		lines = append(lines, fmt.Sprintf("line %d\n", i))
	}
	r.write("shared.txt", strings.Join(lines, ""))
	r.commitAll("add a list")
	r.pf("init", "--test", "true", "--no-hooks").run()
	r.git("tag", "begin").run()
	for i := range a.stories {
		id := fmt.Sprint(i + 1)
		r.pf("start", id, "work", "--points", "1").run()
		r.write("shared.txt", strings.Replace(strings.Join(lines, ""), lines[3*i], "story "+id+"\n", 1))
		r.commitAll("fix: edit the list")
		if !a.uncovered {
			r.addCommits(a.commits/a.stories, func(int) string { return "story" + id + ".txt" })
		}
		r.pf("next", "-m", "done").run()
		r.pf("review", "approve", "-m", fmt.Sprintf("read shared.txt:%d and story%s.txt:1", 3*i+1, id)).run()
		r.git("switch", "-q", "main").run()
	}
	for i := range a.stories {
		branch := fmt.Sprintf("feature/%d-work", i+1)
		if 2*i < a.stories {
			r.git("merge", "-q", "--no-ff", "-m", "Merge "+branch, branch).run()
			continue
		}
		r.git("rebase", "-q", "--no-keep-empty", "main", branch).run()
		r.git("switch", "-q", "main").run()
		r.git("merge", "-q", "--ff-only", branch).run()
	}
	audit := r.pf("audit", "begin..main")
	if a.uncovered {
		r.addCommits(a.commits, func(int) string { return "shared.txt" })
		return audit.refusing().saying("uncovered")
	}
	return audit.saying("story 1: approved")
}
