package tamper

import (
	"slices"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var focused = rule{
	Rule:  review.Rule{ID: "focused", Check: checkName, Summary: "A test is focused, so the others do not run.", Fix: "Remove the focus."},
	flaws: byKind{testKind: (*body).focuses, groupKind: (*body).focuses},
}

var focusOption = lazy.Regexp(`(?s)^(?:\{(?:.*,)?\s*)?:?(?:only|focus|Focus)(?:$|\s*(?::|=>)\s*true)`)

func isFocusCall(u *unit) bool {
	return !u.Node.Tests().Macros && (slices.Contains(u.Words, "only") ||
		terms.AnyOf(firstOf(u.Words), "fit ftest fdescribe fcontext fexample fscenario FIt FSpecify FDescribe FContext FWhen FDescribeTable"))
}

func (b *body) focuses() (found []flaw) {
	for _, node := range append(slices.Clip(b.Marks), b.Node) {
		if node == b.Node && isFocusCall(b.unit) || node != b.Node && focusOption.MatchString(node.Text()) {
			found = append(found, certainFlaw(placeOf(b.file, node.Line()), "is focused, so the other tests do not run"))
		}
	}
	return found
}
