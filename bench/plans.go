//go:build linux

package main

import (
	"fmt"
	"strings"
)

// planFile is where git status does not see it.
const planFile = ".git/01-01-PLAN.md"

// largePlans measures plan add at the usual size, at ten times that, and near the limits.
func (l *lab) largePlans() (rows []comparison) {
	const task = "<task type=\"auto\">\n  <name>Retry %d</name>\n  <verify>go test ./...</verify>\n</task>\n"
	prose := func(kb int) string {
		const line = "Give up after three tries, and tell who asked.\n"
		return fmt.Sprintf(task, 0) + "<context>\n" + strings.Repeat(line, kb*1000/len(line)) + "</context>\n"
	}
	criteria := func(count int) string {
		return fmt.Sprintf(task, 0) + "<success_criteria>\n" + numbered("- Case %d\n", count) + "</success_criteria>\n"
	}
	for _, kind := range []struct {
		unit  string
		plan  func(size int) string
		sizes []int
	}{
		{"tasks", func(count int) string { return numbered(task, count) }, []int{5, 50}},
		{"KB", prose, []int{10, 100, 900, 9000}},
		{"million blank lines", func(millions int) string { return strings.Repeat("\n", millions*1e6) + fmt.Sprintf(task, 0) }, []int{9}},
		{"criteria", criteria, []int{10, 100, 6000, 60_000}},
	} {
		for _, size := range kind.sizes {
			ours := l.replanning(kind.plan(size))
			rows = append(rows, comparison{name: fmt.Sprintf("plan add, %d %s", size, kind.unit), ours: ours, floor: ours.in.git("hash-object", planFile), floorName: "hash-object"})
		}
	}
	return rows
}

// replanning adds a plan to a story that began on a draft, in which every criterion was worded otherwise.
func (l *lab) replanning(plan string) call {
	const ref = "refs/pf/stories/01-01"
	r := l.newRepo("plan")
	r.pf("init", "--test", "true").run()
	r.write(planFile, "# Draft\n"+strings.ReplaceAll(plan, "- Case", "- Try"))
	r.pf("plan", "add", planFile).run()
	r.pf("start", "01-01").run()
	drafted := r.resolve(ref)
	r.write(planFile, plan)
	return r.pf("plan", "add", planFile).after(func() { r.git("update-ref", ref, drafted).run() })
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}
