package scope

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

func TestMatches(t *testing.T) {
	for pattern, want := range map[string]bool{
		".": true, "src": true, "/src/": true, "src/[id]/a.go": true, "**/*.go": true, "s*": true, "sr": false, "*.go": false, "src/a.go": false,
	} {
		if Matches(pattern, "src/[id]/a.go") != want {
			t.Errorf("%q should give %v", pattern, want)
		}
	}
}

func TestRules(t *testing.T) {
	for _, c := range []struct{ globs, changed, command, want string }{
		{"", "a.go", "", ""},
		{"a.go docs", "a.go b.go", "", "unrequested b.go, untouched docs"},
		{"cart.go", "cart.go cart_test.go tests/test_cart.py CartTest.java testdata/x pay_test.go pay/testdata/x", "", "unrequested pay/testdata/x, unrequested pay_test.go"},
		{"cart/index.ts", "cart/index.ts test/cart.spec.ts", "", ""},
		{"web/package.json", "web/package.json yarn.lock go.sum", "", "unrequested go.sum"},
		{"", ".pf/config.yaml .github/workflows/ci.yml web/jest.config.js", "", "changes-the-checks .github/workflows/ci.yml, changes-the-checks .pf/config.yaml, changes-the-checks web/jest.config.js"},
		{"", "Makefile package.json run.sh", "./run.sh && npm test", "changes-the-checks package.json, changes-the-checks run.sh"},
	} {
		var got []string
		for _, f := range New(strings.Fields(c.changed), strings.Fields(c.globs), false, []string{c.command}).Conclude(nil) {
			got = append(got, f.Rule+" "+f.Path)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s within %q: got %q, want %q", c.changed, c.globs, got, c.want)
		}
	}
}

func TestAPathOutsideBlocksOnRequestAndItsFixAddsOnlyThatPath(t *testing.T) {
	for blocks, want := range map[bool]review.Severity{false: review.Warn, true: review.Block} {
		check := New([]string{"", "a b*.go", "a b*.go", "c.go"}, []string{"c.go"}, blocks, nil)
		found := check.Conclude(nil)
		if len(found) != 1 || found[0].Severity != want || !strings.Contains(found[0].Fix, `'a b\*.go'`) || !slices.Equal(check.Unrequested(), []string{"a b*.go"}) {
			t.Errorf("got %#v and %q", found, check.Unrequested())
		}
	}
}

func TestTooLargeStartsPastEitherLimit(t *testing.T) {
	for _, c := range []struct{ files, lines, want int }{{15, 1, 0}, {16, 1, 1}, {1, 2000, 0}, {1, 2001, 1}} {
		check := New(nil, nil, false, nil)
		for i := range c.files {
			check.Scan(&review.File{New: syntax.NewFile(fmt.Sprint(i), strings.Repeat("x\n", c.lines))})
		}
		if found := check.Conclude(nil); len(found) != c.want {
			t.Errorf("%d files of %d lines: %v", c.files, c.lines, found)
		}
	}
}
