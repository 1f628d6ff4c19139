package text_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/testkit"
	"gitpf/internal/text"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func gitDiff(t *testing.T, before, after string, options ...string) string {
	a, b := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	testkit.NoError(t, errors.Join(os.WriteFile(a, []byte(before), 0o666), os.WriteFile(b, []byte(after), 0o666)))
	out, _ := exec.Command("git", append(append([]string{"diff", "--no-index"}, options...), a, b)...).Output()
	if _, hunks, found := strings.Cut(string(out), "\n@@"); found {
		return "@@" + strings.TrimSuffix(hunks, "\n")
	}
	return ""
}

func TestDiffsReadAsGitsDo(t *testing.T) {
	const long = "func A() {\n 1\n 2\n 3\n 4\n 5\n 6\n 7\n 8\n 9\n 10\n 11\n 12\n}\n"
	for _, c := range [][2]string{
		{"", ""}, {"a\n", "a\n"}, {"", " a b\n\nc\n"}, {" a b\n\nc\n", ""}, {"a\nb", "a\nc"}, {"a\n", "a"},
		{"    x()\n", "        x()\n"}, {"a b c\n", "a c\n"}, {"a b\n", "b\n"}, {"a\r\n", "a\n"}, {"é \xff b\n", "é \xff c\n"},
		{"a b\nc d\n", "a x\ny\nz d\n"}, {"a\nb\n", "a\n\nb\n"},
		{long, strings.NewReplacer(" 1\n", "", " 12", " twelve").Replace(long)},
		{long, strings.NewReplacer(" 2\n", " two\n", " 9", " 9\n more").Replace(long)},
	} {
		if got, want := strings.Join(text.LineDiff(c[0], c[1]), "\n"), gitDiff(t, c[0], c[1], "-U3"); got != want {
			t.Errorf("%q by lines:\n%s\nwant\n%s", c, got, want)
		}
		want := gitDiff(t, c[0], c[1], "-U0", "--word-diff=plain", "--word-diff-regex=[^[:space:]]+|[[:blank:]]{2,}|[\t\r]")
		if got := strings.Join(text.WordDiff(c[0], c[1]), "\n"); got != want {
			t.Errorf("%q by words:\n%q\nwant\n%q", c, got, want)
		}
	}
}

func TestHunksMakeTheNewTextOfTheOld(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (lines string) {
		for range random.IntN(30) {
			lines += fmt.Sprintln(random.IntN(6))
		}
		return lines
	}
	for range 2000 {
		before, after := some(), some()
		old, made, at := strings.SplitAfter(before, "\n"), "", 0
		for _, line := range text.LineDiff(before, after) {
			switch line[0] {
			case '@':
				var start int
				_, err := fmt.Sscanf(line, "@@ -%d", &start)
				testkit.NoError(t, err)
				for ; at < start-1; at++ {
					made += old[at]
				}
			case '+':
				made += line[1:] + "\n"
			case ' ':
				made += line[1:] + "\n"
				at++
			case '-':
				at++
			}
		}
		if made += strings.Join(old[at:], ""); made != after {
			t.Fatalf("%q became %q, not %q", before, made, after)
		}
	}
}
