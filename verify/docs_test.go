package verify_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"gitpf/verify"
)

// The scope rules share their page with those of the gates, whose test holds it.
func TestThePagesListTheRulesAndNoOthers(t *testing.T) {
	for page, checks := range map[string][]string{"stubs": {verify.Stubs}, "tests": {verify.Tests}, "wiring": {verify.Wiring, "mutate"}} {
		text, err := os.ReadFile("../docs/rules-" + page + ".md")
		if err != nil {
			t.Fatal(err)
		}
		var listed, rules []string
		for line := range strings.Lines(string(text)) {
			if words := strings.Fields(line); len(words) == 2 && words[0] == "##" && words[1] == strings.ToLower(words[1]) {
				listed = append(listed, words[1])
			}
		}
		for _, rule := range verify.Rules() {
			if slices.Contains(checks, rule.Check) {
				rules = append(rules, rule.ID)
			}
		}
		slices.Sort(listed)
		if slices.Sort(rules); !slices.Equal(listed, rules) {
			t.Errorf("rules-%s.md lists %q, and the rules are %q", page, listed, rules)
		}
	}
}
