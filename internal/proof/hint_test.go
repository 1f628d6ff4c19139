package proof

import (
	"testing"

	"gitpf/internal/testrun"
	"gitpf/verify"
)

func TestATestOfARunIsFoundInItsSource(t *testing.T) {
	declared := rosterOf([]verify.Test{
		{Path: []string{"add"}, Line: 1},
		{Path: []string{"cannot add"}, Line: 2},
		{Path: []string{"List", "test_size"}, Line: 3},
		{Path: []string{"Set", "test_size"}, Line: 4},
		{Path: []string{"calls f(x)"}, Line: 5},
	})
	for line, paths := range [][][]string{
		{{"adds"}, {"size"}},
		{{"add"}, {"sums add"}, {"tests::add"}, {"add(int)"}, {"add", "a subtest"}},
		{{"cannot add"}},
		{{"List", "test_size[a b]"}},
		{{"Set", "test_size"}},
		{{"calls f(x)[1]"}},
	} {
		for _, path := range paths {
			if got, found := declared.find(testrun.Test{Path: path}); got.Line != line || found != (line > 0) {
				t.Errorf("%q is found on line %d, not %d", path, got.Line, line)
			}
		}
	}
}
