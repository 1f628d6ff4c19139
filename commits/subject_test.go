package commits_test

import (
	"strings"
	"testing"

	"gitpf/commits"
)

func TestLintAccepts(t *testing.T) {
	lines := []string{
		"feat(5-2)!: drop v1", "Fix(5-2): Retry Uploads", "fix(5-2): a: b\r", "fixup! anything", "squash! x", "amend! x",
		`Revert "feat(5-2): x"`, `Reapply "feat(5-2): x"`, "Merge branch 'main' into feature/x",
		"Merge remote-tracking branch 'origin/main'", "Merge pull request #1 from a/b", "Merge ../other into main",
	}
	for _, kind := range strings.Fields("feat fix test refactor perf chore docs build ci style revert") {
		lines = append(lines, kind+"(5-2): x")
	}
	for _, line := range lines {
		if err := commits.Lint(line, "5-2"); err != nil {
			t.Errorf("%q: %v", line, err)
		}
	}
	for _, line := range []string{"feat: x", "feat(api): x"} {
		if err := commits.Lint(line, ""); err != nil {
			t.Errorf("%q, with a free scope: %v", line, err)
		}
	}
}

func TestLintNamesTheFault(t *testing.T) {
	for cause, lines := range map[string][]string{
		"not of the form":   {"", "wip", "Revert some stuff", "Merge the parsers", "fixup!x", "feat(5-2):x", "feat(5-2): ", "feat(): x", "feat(5-2: x"},
		"not a commit type": {"feature(5-2): x"},
		"must be the story": {"feat: x", "feat(5-20): x"},
	} {
		for _, line := range lines {
			if err := commits.Lint(line, "5-2"); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %v, want %q", line, err, cause)
			}
		}
	}
}

func TestASubjectRoundTrips(t *testing.T) {
	for line, want := range map[string]commits.Subject{
		"docs: x":                {Type: "docs", Description: "x"},
		"feat(02.1-03)!: a: (b)": {Type: "feat", Scope: "02.1-03", Breaking: true, Description: "a: (b)"},
	} {
		if got, err := commits.ParseSubject(line); err != nil || got != want || got.String() != line {
			t.Errorf("%q gives %#v, %v", line, got, err)
		}
	}
}
