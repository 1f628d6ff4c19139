package verify

import (
	"fmt"
	"slices"

	"gitpf/internal/text"
)

// Grouped shortens a list for people. Of many findings with one rule and severity it keeps the first
// few, and puts after them one without a place that counts the rest and names their files.
func Grouped(findings []Finding) (short []Finding) {
	const kept, filesNamed = 3, 3
	type kind struct {
		rule     string
		severity Severity
	}
	all, seen := map[kind][]Finding{}, map[kind]int{}
	for _, f := range findings {
		all[kind{f.Rule, f.Severity}] = append(all[kind{f.Rule, f.Severity}], f)
	}
	for _, f := range findings {
		key := kind{f.Rule, f.Severity}
		seen[key]++
		// A count of one would save no line.
		folds := len(all[key]) > kept+1
		if !folds || seen[key] <= kept {
			short = append(short, f)
		}
		if !folds || seen[key] != kept {
			continue
		}
		var paths []string
		for _, other := range all[key][kept:] {
			paths = append(paths, other.Path)
		}
		slices.Sort(paths)
		f.Path, f.Line, f.Source, f.Message = "", 0, "", fmt.Sprintf("%d more", len(paths))
		if paths = slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" }); len(paths) > 0 {
			f.Message += ", in " + text.FirstFew(paths, filesNamed)
		}
		f.Message += "; --json lists each"
		short = append(short, f)
	}
	return short
}
