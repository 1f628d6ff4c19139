//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// source is a file of about 300 lines. Edited, one of its functions is changed to call a new one.
func source(file int, edited bool) (name, text string) {
	templates := [][3]string{
		{"go", "package shop\n\n", "func total%[1]d(items []Item, rate int) (int, error) {\n\tsum := 0\n\tfor _, item := range items {\n\t\tif item.Price < 0 {\n\t\t\treturn 0, errNegative\n\t\t}\n\t\tsum += item.Price * rate / %[2]s\n\t}\n\treturn sum, nil\n}\n\n"},
		{"ts", "", "export function total%[1]d(items: Item[], rate: number): number {\n  let sum = 0\n  for (const item of items) {\n    if (item.price < 0) {\n      throw new RangeError('negative')\n    }\n    sum += (item.price * rate) / %[2]s\n  }\n  return sum\n}\n\n"},
		{"py", "", "def total%[1]d(items, rate):\n    \"\"\"Add the prices up.\"\"\"\n    result = 0\n    for item in items:\n        if item.price < 0:\n            raise ValueError(\"negative\")\n        result += item.price * rate / %[2]s\n    return result\n\n\n"},
	}
	template := templates[file%len(templates)]
	var body strings.Builder
	body.WriteString(template[1])
	const functions = 28
	for i := range functions + 1 {
		divisor := "100"
		if edited && i == functions/2 {
			divisor = fmt.Sprintf("total%d(items, 1000)", file*100+functions)
		}
		if edited || i < functions {
			fmt.Fprintf(&body, template[2], file*100+i, divisor)
		}
	}
	return fmt.Sprintf("src/part%d/file%d.%s", file/50, file, template[0]), body.String()
}

func (r repo) writeSources(from, count int, edited bool) {
	for file := range count {
		r.write(source(from+file, edited))
	}
}

// newHistory makes a packed repository, with no commit graph, as a fresh clone is.
func (l *lab) newHistory(commits, files int) repo {
	r := l.newRepo("history")
	r.writeSources(0, files, false)
	r.commitAll("add the sources")
	r.git("repack", "-adq").run()
	r.addCommits(commits, func(i int) string { return fmt.Sprintf("notes/%d.txt", i%20) })
	return r
}

// addCommits makes commits on the present branch that each rewrite one file. They are a minute apart.
func (r repo) addCommits(count int, file func(i int) string) {
	var stream strings.Builder
	first := time.Now().Add(-time.Duration(count) * time.Minute).Unix()
	for i := range count {
		content := fmt.Sprintf("version %d\n", i)
		fmt.Fprintf(&stream, "commit refs/added\ncommitter dev <dev@example.com> %d +0000\ndata 9\nfix: edit\n", first+60*int64(i))
		if i == 0 {
			stream.WriteString("from HEAD^0\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", file(i), len(content), content)
	}
	r.fastImport(stream.String())
	r.git("merge", "-q", "--ff-only", "refs/added").run()
	r.git("update-ref", "-d", "refs/added").run()
}

// copyStories fills a repository with copies of two real ledgers made in r. One story in ten is open.
func (r repo) copyStories(into repo, stories int) {
	r.pf("start", "SAMPLE", "Retry failed uploads").run()
	r.pf("abandon", "SAMPLE").run()
	r.git("switch", "-q", "main").run()
	const ledger = "refs/pf/stories/SAMPLE"
	var entries []string
	for _, entry := range []string{ledger + "^", ledger} {
		entries = append(entries, r.git("log", "-1", "--format=format:%B", entry).run(), r.git("show", entry+":event.json").run())
	}
	r.git("update-ref", "-d", ledger).run()

	// A branch that ends up reset is never written, which spares a file for each story.
	var stream, tips strings.Builder
	for i := range stories {
		own := strings.NewReplacer("SAMPLE", fmt.Sprint("s-", i), "sample", fmt.Sprint("s-", i))
		for at := 0; at < len(entries) && (at == 0 || i%10 != 0); at += 2 {
			message, event := own.Replace(entries[at]), own.Replace(entries[at+1])
			fmt.Fprintf(&stream, "commit refs/scratch\nmark :%d\ncommitter dev <dev@example.com> 0 +0000\ndata %d\n%s\nM 100644 inline event.json\ndata %d\n%s\n",
				i+1, len(message), message, len(event), event)
		}
		fmt.Fprintf(&stream, "reset refs/scratch\n\nget-mark :%d\n", i+1)
	}
	for i, tip := range strings.Fields(into.fastImport(stream.String())) {
		fmt.Fprintf(&tips, "%s refs/pf/stories/s-%d\n", tip, i)
	}
	into.addPackedRefs(tips.String())
}

// ledgersAs lists the ledgers for addPackedRefs, with a prefix in the place of refs/.
func (r repo) ledgersAs(prefix string) string {
	return r.git("for-each-ref", "--format=%(objectname) "+prefix+"%(refname:lstrip=1)", "refs/pf/").run()
}

// addPackedRefs takes lines of an id and a new name. A fetch would first write a file for each.
func (r repo) addPackedRefs(lines string) {
	file := strings.TrimSpace(r.git("rev-parse", "--git-path", "packed-refs").run())
	// Without a header git sorts the lines itself, and packing writes them back in order.
	packed, _ := os.ReadFile(filepath.Join(r.path, file)) // There may be none yet.
	_, earlier, _ := strings.Cut(string(packed), "\n")
	r.write(file, earlier+lines)
	r.git("pack-refs", "--all").run()
}

// lengthenLedger repeats the last event of the one ledger under a prefix.
func (r repo) lengthenLedger(prefix string, events int) {
	ref := strings.TrimSpace(r.git("for-each-ref", "--format=%(refname)", prefix).run())
	message := r.git("log", "-1", "--format=%B", ref).run()
	var stream strings.Builder
	for i := range events {
		fmt.Fprintf(&stream, "commit %s\ncommitter dev <dev@example.com> 1 +0000\ndata %d\n%s\n", ref, len(message), message)
		if i == 0 {
			fmt.Fprintf(&stream, "from %s^0\n", ref)
		}
	}
	r.fastImport(stream.String())
}
