package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachRuleHasOneEntryInTheDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/rules-*.md")
	var docs strings.Builder
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		docs.WriteString(strings.ReplaceAll(string(text), "\r\n", "\n"))
	}
	seen := map[string]bool{}
	for _, rule := range Rules() {
		if entries := strings.Count(docs.String(), "\n## "+rule.ID+"\n"); entries != 1 || seen[rule.ID] {
			t.Errorf("%s has %d entries, or is the id of two rules", rule.ID, entries)
		}
		seen[rule.ID] = true
	}
}
