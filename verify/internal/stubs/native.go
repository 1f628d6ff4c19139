package stubs

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

var (
	// opensView matches up to the bracket that holds what a SwiftUI or Flutter view shows.
	opensView      = lazy.Regexp(`^\s*(?:public )?(?:var body: some View|Widget build\(BuildContext \w+\))\s*(\{|=>)`)
	viewName       = lazy.Regexp(`^\s*(?:\w+ )*(?:struct|class) _?(\w+)(?: ?:.*\bView\b| extends State)`)
	storedProperty = lazy.Regexp(`(?m)^\s*(?:@Binding )?(?:let|var|final [\w<>?]+) (\w+)(?:: [^={\n]+|;)$`)
)

// isLayoutWord draws nothing of its own.
func isLayoutWord(word string) bool {
	return listed(word, `return const emptyview vstack hstack zstack group scrollview list form navigationstack navigationview spacer padding
		box column row surface lazycolumn modifier fillmaxsize fillmaxwidth container sizedbox shrink center scaffold placeholder child children body text`)
}

func hasEmptyAction(text string) bool {
	return matches(text, `\bButton\("[^"]*"\) ?\{ ?\}|\bButton\((".*", )?action: ?\{ ?\}\)|\bon(Pressed|Tap): \(\) ?(\{ ?\}|=> ?(null|\{\}))`)
}

// onlyDismisses matches a button that closes its dialog by being pressed, or is only for show.
func onlyDismisses(text string) bool {
	return reads(text, `"(ok|okay|cancel|close|dismiss|done|got it|no|not now)"|\.alert\(|dialog\(|\.disabled\(true`)
}

// judgeView judges a view by its code and the inputs that it is given. It passes any that holds more than layout and fixed text.
func judgeView(name string, code tokens, inputs []string) verdict {
	var says []string
	for _, t := range code {
		switch {
		case t.kind == quoted && !strings.ContainsAny(t.text, `$\`):
			says = append(says, wordsOf(t.text)...)
		case t.kind == quoted, t.kind == word && (!isLayoutWord(t.text) || t.text != "modifier" && slices.Contains(inputs, t.text)):
			return verdict{}
		}
	}
	switch inputs = slices.DeleteFunc(slices.Clone(inputs), func(name string) bool { return name == "modifier" }); {
	case hasWord(name, mayShowNothing) || hasWord(name, isDoubleWord):
	case len(says) == 0 && (len(inputs) > 0 || namesContent(name)):
		return verdict{rule: emptyComponent, severity: review.Block, says: "renders nothing"}
	case len(inputs) > 0:
		return verdict{rule: unusedProps, severity: review.Block, says: "uses none of its props"}
	case isOwnName(strings.Join(says, ""), name) && hasWord(name, isContentWord):
		return verdict{rule: emptyComponent, severity: review.Block, says: "renders only its own name"}
	}
	return verdict{}
}

// judgeComposable finds a Compose function that shows nothing, or nothing of what it is given.
func judgeComposable(s subject) verdict {
	if !strings.Contains(s.header, "@Composable") || !isCapitalized(s.name) || s.mayDoNothing() || s.overrides() || s.hasOwnWords() ||
		strings.Contains(s.header, "actual fun") || s.body.end-s.body.start > longestStub {
		return verdict{}
	}
	return judgeView(s.name, s.code(s.body), s.parameters)
}

// findEmptyViews finds SwiftUI and Flutter views that show nothing, and their buttons that do nothing.
func findEmptyViews(c change) []lineFinding {
	if !c.New.Has(syntax.NativeViews) {
		return nil
	}
	var found []lineFinding
	previews := -1
	for line := range c.addedLines("some view", "widget build", "button(", "onpressed", "ontap") {
		if previews < 0 {
			previews = cmp.Or(strings.Index(c.New.Text, "#Preview")+1, strings.Index(c.New.Text, "PreviewProvider")+1, len(c.New.Text))
		}
		if line.start >= previews || isCommentLine(strings.TrimSpace(line.text)) {
			continue
		}
		if hasEmptyAction(line.text) && !onlyDismisses(c.linesBetween(line.number-4, line.number+1)) {
			found = append(found, lineFinding{emptyHandler, review.Block, line.number, deadControl, line.text})
		} else if name, v := c.judgeViewAt(line); v.found() {
			found = append(found, lineFinding{v.rule, v.severity, line.number, name + " " + v.says, name})
		}
	}
	return found
}

func (c change) judgeViewAt(line addedLine) (string, verdict) {
	opening := c.openingOf(line.number)
	at, declared := opensView.FindStringSubmatchIndex(line.text), viewName.FindStringSubmatch(c.New.Line(opening))
	if at == nil || declared == nil || documentsIdling(c.New.Line(opening-1)) {
		return "", verdict{}
	}
	code, comments := lex(c.New, c.New.Text, line.start+at[2], min(len(c.New.Text), line.start+longestStub))
	end := code.closer(0)
	if code.at(0).is("=>") {
		end = code.find(";")
	}
	if end < 0 || slices.ContainsFunc(comments, func(t token) bool { return t.start < code[end].end && explains(t.text) }) {
		return "", verdict{}
	}
	var inputs []string
	for _, property := range storedProperty.FindAllStringSubmatch(c.linesBetween(opening, line.number-1), -1) {
		inputs = append(inputs, property[1])
	}
	name := strings.TrimSuffix(declared[1], "State")
	return name, judgeView(name, code[:end], inputs)
}
