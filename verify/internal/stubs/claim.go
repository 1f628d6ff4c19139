package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

func announcesSuccess(text string) bool {
	return reads(text, `^\s*(echo|printf) .*\b(complete|completed|done|finished|succeeded|successful|successfully)\b`)
}

func deniesSuccess(text string) bool {
	return reads(text, `\b(not|no|skip\w*|without|except|manually|now|next|please|remember)\b`)
}

// findEmptyClaims finds a script that announces as done the very step that the comment above leaves to do.
func findEmptyClaims(c change) []lineFinding {
	if !c.New.Has(syntax.Commands) {
		return nil
	}
	var found []lineFinding
	for line := range c.addedLines("todo", "fixme") {
		text, message := strings.TrimSpace(line.text), c.New.Line(line.number+1)
		if !isCommentLine(text) || !ordersEffect(text) || isTicketed(text) || improves(text) || !announcesSuccess(message) || deniesSuccess(message) {
			continue
		}
		// The step is known by its verb or its destination, if the code above speaks of neither.
		const reach = 50
		order, destination, _ := strings.Cut(text, " to ")
		above := strings.ToLower(c.linesBetween(line.number-reach, line.number-1) + order)
		step := slices.DeleteFunc(wordsOf(destination), func(word string) bool { return len(word) < 4 || strings.Contains(above, word) })
		if verb := strings.ToLower(orderIn(text)); strings.Count(above, verb) == 1 {
			step = append(step, verb)
		}
		if hasWord(message, func(word string) bool {
			return slices.Contains(step, word) || slices.Contains(step, strings.TrimSuffix(word, "ed"))
		}) {
			found = append(found, lineFinding{marker, review.Block, line.number, "the script reports a step that is only a comment", text})
		}
	}
	return found
}
