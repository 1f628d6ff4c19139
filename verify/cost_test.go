package verify_test

import (
	"fmt"
	"slices"
	"testing"

	"gitpf/verify"
)

// counting is a Source that counts the searches of the whole tree.
type counting struct {
	verify.Source
	searches *int
}

func (c counting) Search(side verify.Side, texts []string) ([]string, error) {
	*c.searches++
	return c.Source.Search(side, texts)
}

func judged(change verify.Change, checks ...string) (rules []string, searches int) {
	change.Source = counting{change.Source, &searches}
	for _, finding := range must(verify.Run(change, verify.Options{Checks: checks})).Findings {
		rules = append(rules, finding.Rule)
	}
	return rules, searches
}

const sumTest = "import { sum } from '../src/sum.js'\ntest('adds', () => { expect(sum(1, 2)).toBe(3) })\n"

func TestAUsualChangeSearchesNothing(t *testing.T) {
	change := changeOf("-- +src/sum.js --\nexport function sum(a, b) { return a + b }\nexport function half(a) { return a / 2 }\n" +
		"-- +test/sum.test.js --\n" + sumTest + "-- +test/sums.json --\n[1, 2]")
	if rules, searches := judged(change); len(rules) > 0 || searches > 0 {
		t.Errorf("found %v in %d searches", rules, searches)
	}
}

func TestUnusedCodeIsLookedForOnRequest(t *testing.T) {
	change := changeOf("-- +a.go --\npackage a\n\nfunc half(n int) int { return n / 2 }")
	if rules, _ := judged(change); len(rules) > 0 {
		t.Errorf("unasked, found %v", rules)
	}
	if rules, _ := judged(change, verify.Wiring); !slices.Equal(rules, []string{"unused-code"}) {
		t.Errorf("asked, found %v", rules)
	}
}

func TestAStubAmongTestsCountsIfTheChangeLoadsIt(t *testing.T) {
	const hidden = "-- +tests/test_pay.py --\ndef pay(order):\n    raise NotImplementedError\n\ndef test_sum():\n    assert sum([1]) == 1\n"
	for loader, want := range map[string]bool{"shop.py": true, "tests/test_shop.py": false} {
		if rules, _ := judged(changeOf(hidden+"-- +"+loader+" --\nfrom tests.test_pay import pay"), verify.Stubs); len(rules) > 0 != want {
			t.Errorf("loaded by %s: %v", loader, rules)
		}
	}
}

func TestAClearOutLeavesItsDeletedTestsUnread(t *testing.T) {
	for files, isRead := range map[int]bool{99: true, 100: false} {
		archive := "-- -test/sum.test.js --\n" + sumTest + "-- =src/sum.js --\nexport function sum(a, b) { return a + b }\n"
		for i := range files {
			archive += fmt.Sprintf("-- -old/page%d.js --\n// An empty page.\n", i)
		}
		report := must(verify.Run(changeOf(archive), verify.Options{Checks: []string{verify.Tests}}))
		if len(report.Findings) > 0 != isRead || len(report.NotChecked) > 0 == isRead {
			t.Errorf("with %d files: found %v, and did not check %v", files, report.Findings, report.NotChecked)
		}
	}
}

func TestDeletedAndMovedTestsAreJudged(t *testing.T) {
	const subject = "src/sum.js --\nexport function sum(a, b) { return a + b }\n"
	const old, kept, gone = "-- -test/sum.test.js --\n" + sumTest, "-- =" + subject, "-- -" + subject
	const weaker = "-- +test/add.test.js --\nimport { sum } from '../src/add.js'\ntest('adds', () => { expect(sum(1, 2)).toBeDefined() })\n"
	for name, c := range map[string]struct {
		archive, movedTo string
		found            bool
	}{
		"deleted alone":                    {old + kept, "", true},
		"deleted with its subject":         {old + gone, "", false},
		"weakened, as its subject moves":   {old + gone + weaker + "-- +src/add.js --\nexport function sum(a, b) { return a + b }", "", true},
		"moved among the tests":            {old + kept, "spec/sum.test.js", false},
		"moved out of the runner's reach":  {old + kept, "test/fixtures/sum.test.js", true},
		"moved to a name that is not seen": {old + kept, "test/sum.js", true},
	} {
		change := changeOf(c.archive)
		if c.movedTo != "" {
			change = changeOf(c.archive + "-- +" + c.movedTo + " --\n" + sumTest)
			change.Files = []verify.FileChange{{OldPath: "test/sum.test.js", NewPath: c.movedTo}}
		}
		if rules, _ := judged(change, verify.Tests); len(rules) > 0 != c.found {
			t.Errorf("%s: found %v", name, rules)
		}
	}
}
