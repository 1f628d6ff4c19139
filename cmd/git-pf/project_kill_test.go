//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/testkit"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestARoadmapEntersTheBacklogOnceWhateverKillsIt(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	before := emptyProject(t)
	script, err := txtar.ParseFile("testdata/script/plan_new_project.txtar")
	before.check(err)
	before.git("init", "--template=")
	before.git("pf", "plan", "new", "recipes", "--project")
	folders, err := filepath.Glob(filepath.Join(before.dir, ".pf/plans/*"))
	before.check(err)
	folder := ".pf/plans/" + filepath.Base(folders[0])
	for _, file := range script.Files {
		if file.Name == "brief.md" || file.Name == "roadmap.md" {
			before.write(folder+"/"+file.Name, string(file.Data))
		}
	}
	before.git("pf", "commit", "-t", "docs", "-m", "plan it", folder)
	before.git("pf", "next", "--on", "skip-research", "-m", "Discussed")
	before.git("pf", "next", "-m", "Planned")
	before.git("pf", "review", "approve", "-m", "Read "+folder+"/roadmap.md:3")
	before.git("pf", "checkpoint", "resolve", "go")
	before.installMoments()

	backlog := func(p project) string {
		return p.git("for-each-ref", "--format=%(refname) [%(parent)] %(subject)", "refs/pf/milestones", "refs/pf/epics", "refs/pf/stories/1-*")
	}
	whole, next := before.copyFor(t), step{leave: []string{"pf", "next"}}
	moments, _ := whole.killAt(-1, next)
	want := backlog(whole)
	if strings.Count(want, "[]") != 5 || len(moments) < 5 {
		t.Fatalf("moments: %q\n%s", moments, want)
	}
	for i, moment := range moments {
		p := before.copyFor(t)
		if _, killed := p.killAt(i+1, next); !killed {
			t.Fatalf("%s: the command was not killed", moment)
		}
		if refused := p.ask("next").Error; refused.Fix == "git pf doctor --fix" {
			_ = p.run("git-pf", "doctor", "--fix") // It also finds no test command.
			p.ask("next")
		}
		if got, phase := backlog(p), p.ask("status").Phase; got != want || phase != "finish" {
			t.Errorf("killed %s, then in %s:\n%s", moment, phase, got)
		}
	}
}
