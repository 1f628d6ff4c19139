//go:build linux

package bench

import "testing"

func BenchmarkActiveStory(b *testing.B) {
	p := newProject(b)
	p.run(p.binary, "init", "--test", "true")
	p.run(p.binary, "start", "5-2", "Retry failed uploads", "--points", "3")
	p.write(".git/MESSAGE", "feat(5-2): retry failed uploads\n\nPf-Story: 5-2\nPf-Phase: red\n")
	floor := []string{"git", "log", "-1"}

	b.Run("status", func(b *testing.B) { p.compare(b, floor, "status") })
	b.Run("commit-msg", func(b *testing.B) { p.compare(b, floor, "hook", "commit-msg", ".git/MESSAGE") })
}
