package upkeep

import (
	"path"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

var mergeLeftover = rule{
	Rule: review.Rule{
		ID: "merge-leftover", Check: "stubs", Summary: "A conflict marker, or a file that a merge or patch left behind.",
		Fix: "Finish the merge, and remove what it left.",
	},
	survey: &review.Survey[*judge, leftover]{Note: findLeftovers, Judge: reportLeftovers},
}

type leftover struct {
	place
	// original is the file of which this one would be a copy, or "" for a marker.
	original string
}

func findLeftovers(file *review.File) []leftover {
	if original := originalOf(file.Path); original != "" {
		if isSpecimen(file.Path) || file.Old != nil && originalOf(file.Old.Path) != "" {
			return nil
		}
		return []leftover{{place{file.Path, 0}, original}}
	}
	if !strings.Contains(file.New.Text, opening) && !strings.Contains(file.New.Text, closing) || !isProse(file.Path) && isSpecimen(file.Path) ||
		file.IsTest() && !file.New.Has(syntax.Grammar) || strings.Contains(file.New.Text, opening+"SEARCH") { // That is how agents write an edit.
		return nil
	}
	for number := range addedLines(file) {
		if line := file.New.Line(number); (strings.HasPrefix(line, opening) || strings.HasPrefix(line, closing)) && !isQuoted(file.New, number) {
			return []leftover{{place: place{file.Path, number}}}
		}
	}
	return nil
}

const opening, closing = "<<<<<<< ", ">>>>>>> "

// isQuoted reports whether a line lies in a string, a comment or a fenced block, where it may show what a conflict looks like.
func isQuoted(file *syntax.File, line int) bool {
	if !isProse(file.Path) {
		return liesIn(file, line, syntax.String, syntax.Comment)
	}
	fenced := false
	for number := 1; number < line; number++ {
		if text := strings.TrimSpace(file.Line(number)); strings.HasPrefix(text, "```") || strings.HasSuffix(file.Path, ".adoc") && text == "----" {
			fenced = !fenced
		}
	}
	return fenced
}

// originalOf undoes the names that patch and git mergetool give: a.go.orig, a.go.rej and a_BACKUP_123.go.
func originalOf(name string) string {
	ending := path.Ext(name)
	stem := strings.TrimSuffix(name, ending)
	if ending == ".orig" || ending == ".rej" {
		return stem
	}
	if unnumbered := strings.TrimRight(stem, "0123456789"); unnumbered != stem {
		for _, version := range []string{"_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"} {
			if original, found := strings.CutSuffix(unnumbered, version); found {
				return original + ending
			}
		}
	}
	return ""
}

func reportLeftovers(j *judge, all []leftover) {
	for _, l := range all {
		switch {
		case l.original == "":
			j.report(true, l.place, "a conflict marker is left in the file")
		// A copy that comes with its original may be part of what was brought in, as in a published crate.
		case j.repo.File(review.Before, l.original) != nil:
			j.report(true, l.place, "it is left from a merge, patch or edit of "+path.Base(l.original))
		}
	}
}
