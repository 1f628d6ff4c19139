package commits_test

import (
	"strings"
	"testing"

	"gitpf/commits"
)

func TestDraftWithScope(t *testing.T) {
	for file, want := range map[string]string{
		"feat: x":                             "feat(5-2): x",
		"Fix!: a: b!  \r\n\r\nfix: body\r\n":  "Fix(5-2)!: a: b!  \r\n\r\nfix: body\r\n",
		"\ufeff\n# fix: x\n  fix: x\n# end\n": "\n# fix: x\n  fix(5-2): x\n# end\n",
		"revert: x\n":                         "revert(5-2): x\n",
	} {
		if got := withScope(file); got != want {
			t.Errorf("%q became %q, want %q", file, got, want)
		}
	}
	for _, file := range []string{
		"", "# feat: x\n", "feat: \n", "feat(api): x", "feat(5-2): x", "feat(): x", "wip: x", "did work\n\nfeat: x",
		"fixup! feat: x", "squash! feat: x", `Revert "feat: x"`, "Merge branch 'a: b'",
	} {
		if got := withScope(file); got != file {
			t.Errorf("%q became %q", file, got)
		}
	}
}

func withScope(file string) string {
	return commits.ParseDraft(file, func(line string) bool { return line[0] == '#' }).WithScope("5-2").WithTrailers(nil)
}

func TestDraftWithTrailers(t *testing.T) {
	const trailer, diff = "Pf-Story: 5-2\n", scissors + "\ndiff --git a b\nPf-Story: 9\n"
	for _, c := range []struct{ name, comment, file, subject, want string }{
		{"plain", "#", "fix: x", "fix: x", "fix: x\n\n" + trailer},
		{"BOM and CRLF", "#", "\ufefffix: x\r\n", "fix: x", "fix: x\n\n" + trailer},
		{"comments", "#", "\n# a\nfix: x\n# b\n", "fix: x", "\n# a\nfix: x\n\n" + trailer + "# b\n"},
		{"another comment character", ";", "#1 x\n; b\n", "#1 x", "#1 x\n\n" + trailer + "; b\n"},
		{"a diff below the scissors", "#", "fix: x\n" + diff, "fix: x", "fix: x\n\n" + trailer + diff},
		{"other trailers", "#", "fix: x\n\nRefs: 1\n", "fix: x", "fix: x\n\nRefs: 1\n" + trailer},
		{"a body", "#", "fix: x\n\nThe cause: y\n", "fix: x", "fix: x\n\nThe cause: y\n\n" + trailer},
		{"already there", "#", "fix: x\n\npf-story: 7\n", "fix: x", "fix: x\n\npf-story: 7\n"},
		{"empty, to abort the commit", "#", "\n# a\n", "", "\n# a\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := c.file
			for _, pass := range []string{"first", "second"} {
				draft := commits.ParseDraft(file, func(line string) bool { return strings.HasPrefix(line, c.comment) })
				file = draft.WithTrailers(commits.Trailers{}.With("Pf-Story", "5-2"))
				if draft.Subject != c.subject || file != c.want {
					t.Errorf("%s pass: got %q in %q, want %q in %q", pass, draft.Subject, file, c.subject, c.want)
				}
			}
		})
	}
}
