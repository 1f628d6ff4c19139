package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var emptyHandler = rule{
	Rule:     review.Rule{ID: "empty-handler", Check: checkName, Summary: "A route or an event handler does nothing.", Fix: "Handle the request or event, or remove the handler."},
	function: judgeHandler, text: []finder{findDeadControls, findDeadButtons},
}

// judgeHandler finds a route or an event handler that does nothing.
func judgeHandler(s subject) verdict {
	b := s.does
	if !b.idle() || b.throws || b.decisions > 0 || b.result.refuses || b.result.state || s.mayDoNothing() {
		return verdict{}
	}
	v := verdict{says: "does nothing", unlessOverridden: s.owner != ""}
	silent := len(s.statements) == 0
	switch {
	case s.isRoute():
		switch {
		case s.isProbe(), b.logs > 0, s.onlyVets(), s.Has(syntax.ActionsRender) && silent && !s.writes(), silent && terms.OneOf(s.name, s.Language.FormActions):
		case b.result.fixed() && slices.ContainsFunc(b.result.strings, fillerResult.In):
			v.rule, v.severity, v.says = &placeholderText, review.Block, "answers with filler text"
		case silent && s.hasOwnWords():
			v.severity = review.Warn
		case silent, b.result.blank() && (b.result.collection || b.result.fields == 0 && !b.result.responds):
			v.severity = review.Block
		case s.writes() && !echoWords.In(s.route()) && (b.result.responds || b.result.fields > 0 || b.result.blank()):
			v.severity, v.says = review.BlockIf(!b.result.builds && (b.guards == 0 || !computeVerbs.In(s.route()))), "reports success and does nothing"
		case b.result.blank():
			v.severity = review.BlockIf(s.takesData())
		}
	case !s.isEventHandler() || b.guards > 0 || !b.result.blank() || b.logs > 0 || b.passes:
	case !b.prevents:
		v.severity = review.BlockIf(!s.hasOwnWords() && !s.fillsRequiredProp())
	case strings.Contains(strings.ToLower(s.name+s.mount), "submit") && (!s.attribute || s.name == "onSubmit"):
		// A form with live fields and no button only keeps Enter from reloading the page.
		v.severity, v.says = review.BlockIf(!s.attribute || submitButton.In(s.Text)), "only stops the form from being sent"
	}
	return v
}

// onlyVets reports whether the function refuses bad requests, and leaves the answer to good ones to its caller.
func (s subject) onlyVets() bool {
	b := s.does
	return b.guards > 0 && !b.result.responds && (!b.returns || b.result.blank() && !b.result.collection && (!s.writes() || strings.HasSuffix(s.header, " bool")))
}

const deadControl = "a control has a handler that does nothing"

// findDeadControls finds, in markup, handlers that do nothing.
func findDeadControls(c change) (found []lineFinding) {
	if !c.New.Has(syntax.Template | syntax.JSX) {
		return nil
	}
	for line := range c.addedLines("click", "submit", "onpress") {
		if (c.New.Has(syntax.Template) && emptyAttribute.In(line.text) || noopProp.In(line.text)) && !inertControl.In(line.text) && !terms.HoldsAny(line.text, ".stop", "click.prevent") {
			found = append(found, blockAt(line.number, deadControl, line.text))
		}
	}
	return found
}

// findDeadButtons finds the same in native views.
func findDeadButtons(c change) (found []lineFinding) {
	for _, line := range c.viewLines("button(", "onpressed", "ontap") {
		if emptyAction.In(line.text) && !dismissal.In(c.linesBetween(line.number-4, line.number+1)) {
			found = append(found, blockAt(line.number, deadControl, line.text))
		}
	}
	return found
}

const (
	echoWords      terms.List    = `echo ping noop`
	submitButton   terms.Phrase  = `type=["']submit|<button>`
	noopProp       terms.Pattern = `<[bB]utton\b.* on(Click|Press)=\{noop\}|<form\b.* onSubmit=\{noop\}`
	emptyAttribute terms.Phrase  = `(@|v-on:|on:?|\()(click|submit)\)?(\.\w+|\|\w+)*=(""|["{]\(\w*\) ?=> ?\{ ?\}["}]|["{](\(\w*\) ?=> ?)?console\.log\([^;]*\)["}])`
	emptyAction    terms.Pattern = `\bButton\("[^"]*"\) ?\{ ?\}|\bButton\((".*", )?action: ?\{ ?\}\)|\bon(Pressed|Tap): \(\) ?(\{ ?\}|=> ?(null|\{\}))`
	// dismissal matches a button that closes its dialog by being pressed, or is only for show.
	dismissal terms.Phrase = `"(ok|okay|cancel|close|dismiss|done|got it|no|not now)"|\.alert\(|dialog\(|\.disabled\(true`
)
