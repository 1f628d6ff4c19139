package ui

import (
	"strings"

	"gitpf/internal/story"
)

// proofSection writes a proof as Markdown, and nothing for a report that has none. run may be nil.
func proofSection(run *story.Tests, tested *story.Tested) string {
	claims := Claims(run, tested, expectationsShown)
	if tested == nil || len(claims) == 0 {
		return ""
	}
	var page strings.Builder
	page.WriteString("## Proof\n\n")
	for _, claim := range claims {
		page.WriteString("- " + string(claim.Symbol) + " " + claim.line(codeSpan) + "\n")
		// Each line begins with its sign, so none can close the fence.
		if diff := claim.diff(); len(diff) > 0 {
			page.WriteString("  ```diff\n  " + strings.Join(diff, "\n  ") + "\n  ```\n")
		}
	}
	return page.String() + "\n"
}

// codeSpan keeps a name such as __init__ or @owner from being markup or a mention.
func codeSpan(text string) string {
	fence, text := "`", oneLine(text)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
