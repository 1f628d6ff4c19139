//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// history is the shape of an audited range. Half of its stories are merged over a
// target that has moved, and the rest rebased by a host. All edit one file too.
type history struct {
	stories, commits int
	// uncovered puts the commits after the stories, not in them.
	uncovered bool
}

// BenchmarkAudit counts the git processes of an audit, and fails if they grow with the commits.
func BenchmarkAudit(b *testing.B) {
	counts := map[history]int{}
	for _, h := range []history{
		{4, 100, false}, {4, 1000, false}, {8, 1000, false}, {16, 1000, false}, {4, 100, true}, {4, 1000, true},
	} {
		b.Run(fmt.Sprintf("stories=%d/commits=%d/uncovered=%t", h.stories, h.commits, h.uncovered), func(b *testing.B) {
			p := newProject(b)
			h.build(p)
			for b.Loop() {
				counts[h] = p.auditProcesses(h.uncovered)
			}
			b.ReportMetric(float64(counts[h]), "git-processes")
			if fewer, ran := counts[history{h.stories, 100, h.uncovered}]; ran && counts[h] > fewer {
				b.Errorf("%d processes for %d commits, and %d for 100", counts[h], h.commits, fewer)
			}
		})
	}
}

func (h history) build(p *project) {
	var lines []string
	for i := range 3 * h.stories {
		lines = append(lines, fmt.Sprintf("line %d\n", i))
	}
	p.write("shared.txt", strings.Join(lines, ""))
	p.run("git", "add", ".")
	p.run("git", "commit", "-qm", "add a list")
	p.run(p.binary, "init", "--test", "true", "--no-hooks")
	p.run("git", "tag", "begin")
	for i := range h.stories {
		id := fmt.Sprint(i + 1)
		p.run(p.binary, "start", id, "work", "--points", "1")
		p.write("shared.txt", strings.Replace(strings.Join(lines, ""), lines[3*i], "story "+id+"\n", 1))
		p.run("git", "commit", "-qam", "fix: edit the list")
		if !h.uncovered {
			p.addCommits(h.commits/h.stories, "story"+id+".txt")
		}
		p.run(p.binary, "next", "-m", "done")
		p.run(p.binary, "review", "approve", "-m", "read shared.txt:1")
		p.run("git", "switch", "-q", "main")
	}
	for i := range h.stories {
		branch := fmt.Sprintf("feature/%d-work", i+1)
		if 2*i < h.stories {
			p.run("git", "merge", "-q", "--no-ff", "-m", "Merge "+branch, branch)
			continue
		}
		p.run("git", "rebase", "-q", "--no-keep-empty", "main", branch)
		p.run("git", "switch", "-q", "main")
		p.run("git", "merge", "-q", "--ff-only", branch)
	}
	if h.uncovered {
		p.addCommits(h.commits, "shared.txt")
	}
}

// addCommits makes commits on the present branch that each rewrite one file.
func (p *project) addCommits(count int, file string) {
	var stream strings.Builder
	for i := range count {
		content := fmt.Sprintf("version %d\n", i)
		stream.WriteString("commit refs/added\ncommitter dev <dev@example.com> 1 +0000\ndata 9\nfix: edit\n")
		if i == 0 {
			stream.WriteString("from HEAD^0\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", file, len(content), content)
	}
	importer := p.command("git", "fast-import", "--quiet", "--force")
	importer.Stdin = strings.NewReader(stream.String())
	if out, err := importer.CombinedOutput(); err != nil {
		p.b.Fatalf("git fast-import: %v\n%s", err, out)
	}
	p.run("git", "merge", "-q", "--ff-only", "refs/added")
}

func (p *project) auditProcesses(fails bool) int {
	trace := filepath.Join(p.b.TempDir(), "trace")
	audit := p.command(p.binary, "audit", "begin..main")
	audit.Env = append(audit.Environ(), "GIT_TRACE2_EVENT="+trace)
	if out, err := audit.CombinedOutput(); (err != nil) != fails || fails && !bytes.Contains(out, []byte("uncovered")) {
		p.b.Fatalf("audit: %v\n%s", err, out)
	}
	events, err := os.ReadFile(trace)
	if err != nil {
		p.b.Fatal(err)
	}
	return bytes.Count(events, []byte(`"event":"start"`))
}
