package stubs

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var (
	// opensView matches up to the bracket that holds what a SwiftUI or Flutter view shows.
	opensView      = lazy.Regexp(`^\s*(?:public )?(?:var body: some View|Widget build\(BuildContext \w+\))\s*(\{|=>)`)
	viewName       = lazy.Regexp(`^\s*(?:\w+ )*(?:struct|class) _?(\w+)(?: ?:.*\bView\b| extends State)`)
	storedProperty = lazy.Regexp(`(?m)^\s*(?:@Binding )?(?:let|var|final [\w<>?]+) (\w+)(?:: [^={\n]+|;)$`)
)

// nativeView reads a view by its code and the inputs that it is given. It passes any that holds more than layout and fixed text.
func nativeView(name string, code tokens, inputs []string) view {
	says := ""
	for _, t := range code {
		switch {
		case t.kind == quoted && !strings.ContainsAny(t.text, `$\`):
			says += strings.Join(terms.Words(t.text), "")
		case t.kind == quoted, t.kind == word && (!layoutWords.Has(t.text) || t.text != "modifier" && slices.Contains(inputs, t.text)):
			return view{}
		}
	}
	switch given := slices.ContainsFunc(inputs, func(name string) bool { return name != "modifier" }); {
	case says == "" && (given || namesContent(name)):
		return view{empty: verdict{severity: review.Block, says: rendersNothing}}
	case given:
		return view{deaf: verdict{severity: review.Block, says: usesNoProps}}
	case isOwnName(says, name) && contentWords.In(name):
		return view{empty: verdict{severity: review.Block, says: rendersOwnName}}
	}
	return view{}
}

// viewLines lists the added lines of code with one of the hints that stand before a file's previews.
func (c change) viewLines(hints ...string) []addedLine {
	if !c.New.Has(syntax.NativeViews) {
		return nil
	}
	previews := cmp.Or(strings.Index(c.New.Text, "#Preview")+1, strings.Index(c.New.Text, "PreviewProvider")+1, len(c.New.Text))
	return slices.DeleteFunc(slices.Collect(c.addedLines(hints...)), func(line addedLine) bool {
		return line.start >= previews || commentLine.In(strings.TrimSpace(line.text))
	})
}

func (c change) viewAt(line addedLine) (string, view) {
	opening := c.openingOf(line.number)
	at, declared := opensView.FindStringSubmatchIndex(line.text), viewName.FindStringSubmatch(c.New.Line(opening))
	if at == nil || declared == nil || idlingDoc.In(c.New.Line(opening-1)) {
		return "", view{}
	}
	code, comments := lex(c.New, c.New.Text, line.start+at[2], min(len(c.New.Text), line.start+longestStub))
	end := code.closer(0)
	if code.at(0).is("=>") {
		end = code.find(";")
	}
	if end < 0 || slices.ContainsFunc(comments, func(t token) bool { return t.start < code[end].end && explanation.In(t.text) }) {
		return "", view{}
	}
	var inputs []string
	for _, property := range storedProperty.FindAllStringSubmatch(c.linesBetween(opening, line.number-1), -1) {
		inputs = append(inputs, property[1])
	}
	name := strings.TrimSuffix(declared[1], "State")
	return name, nativeView(name, code[:end], inputs)
}

// layoutWords: each draws nothing of its own.
const layoutWords terms.List = `return const emptyview vstack hstack zstack group scrollview list form navigationstack navigationview spacer padding
		box column row surface lazycolumn modifier fillmaxsize fillmaxwidth container sizedbox shrink center scaffold placeholder child children body text`
