package review

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitpf/internal/testkit"
	"gitpf/verify/internal/syntax"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestUnchangedLinesAreTheSameOnBothSides(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a b c d e f g h i j } } }")), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		old, now := lines.Draw(t, "old"), lines.Draw(t, "new")
		file := File{Old: syntax.NewFile("f", strings.Join(old, "\n")), New: syntax.NewFile("f", "\t"+strings.Join(now, "\r\n"))}
		kept := func(all []string, changed func(int) bool) (same []string) {
			for i, line := range all {
				if !changed(i + 1) {
					same = append(same, line)
				}
			}
			return same
		}
		before, after := kept(old, file.Removed), kept(now, file.Added)
		if !slices.Equal(before, after) || slices.Equal(old, now) && len(before) != len(old) {
			t.Fatalf("kept %q of the old lines and %q of the new", before, after)
		}
	})
}

func TestAnEditMarksOnlyItsLines(t *testing.T) {
	file := File{Old: syntax.NewFile("f", "a\n}\nb\n}\nc\n}\n"), New: syntax.NewFile("f", "x\n}\nb\nnew\n}\ny\n}\n")}
	var added []int
	for line := 1; line <= 7; line++ {
		if file.Added(line) {
			added = append(added, line)
		}
	}
	if want := []int{1, 4, 6}; !slices.Equal(added, want) {
		t.Errorf("added %v, want %v", added, want)
	}
}
