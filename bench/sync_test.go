//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkIdleSync holds a sync with nothing to do against a fetch of the same ledgers, which also finds nothing.
func BenchmarkIdleSync(b *testing.B) {
	for _, stories := range []int{10, 10_000} {
		b.Run(fmt.Sprint(stories, " stories"), func(b *testing.B) {
			p, origin, plain := newProject(b), b.TempDir(), b.TempDir()
			p.run(p.binary, "init", "--test", "true")
			p.run("git", "clone", "-q", "--bare", ".", origin)
			p.run("git", "remote", "add", "origin", origin)
			p.importStories(origin, stories)
			if first := p.output(p.binary, "sync"); !strings.Contains(first, "fetched") || strings.Contains(first, "damaged") {
				b.Fatalf("the stories did not arrive sound: %s", first)
			}

			// The floor has a clone of its own, so that our tracking refs do not slow it.
			floor := []string{"git", "-C", plain, "fetch", "-q", "origin", "refs/pf/*:refs/pf/*"}
			p.run("git", "clone", "-q", origin, plain)
			p.run(floor...)
			p.run("git", "-C", plain, "pack-refs", "--all")
			p.compare(b, floor, "sync")
		})
	}
}

// importStories fills a repository with copies of two real ledgers. One story in ten is open.
func (p *project) importStories(repo string, stories int) {
	p.run(p.binary, "start", "SAMPLE", "Retry failed uploads")
	p.run(p.binary, "abandon", "SAMPLE")
	p.run("git", "switch", "-q", "main")
	const ledger = "refs/pf/stories/SAMPLE"
	var entries []string
	for _, entry := range []string{ledger + "^", ledger} {
		entries = append(entries, p.output("git", "log", "-1", "--format=format:%B", entry), p.output("git", "show", entry+":event.json"))
	}
	p.run("git", "update-ref", "-d", ledger)

	var stream strings.Builder
	for i := range stories {
		id := fmt.Sprint("s-", i)
		own := strings.NewReplacer("SAMPLE", id, "sample", id)
		for at := 0; at < len(entries) && (at == 0 || i%10 != 0); at += 2 {
			message, event := own.Replace(entries[at]), own.Replace(entries[at+1])
			fmt.Fprintf(&stream, "commit refs/pf/stories/%s\ncommitter dev <dev@example.com> 0 +0000\ndata %d\n%s\nM 100644 inline event.json\ndata %d\n%s\n",
				id, len(message), message, len(event), event)
		}
	}
	load := p.command("git", "-C", repo, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	if out, err := load.CombinedOutput(); err != nil {
		p.b.Fatalf("git fast-import: %v\n%s", err, out)
	}
	p.run("git", "-C", repo, "pack-refs", "--all")
}

func (p *project) output(args ...string) string {
	p.b.Helper()
	out, err := p.command(args...).Output()
	if err != nil {
		p.b.Fatalf("%q: %v", args, err)
	}
	return string(out)
}
