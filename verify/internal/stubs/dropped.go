package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var droppedError = rule{
	Rule:     review.Rule{ID: "dropped-error", Check: checkName, Summary: "A function drops the error of its main step, and reports success.", Fix: "Return the error, or say in a comment why the step may fail."},
	function: judgeDroppedError, certain: true,
}

// judgeDroppedError finds a function that is there to change something, and reports success whether or not it did.
func judgeDroppedError(s subject) verdict {
	if s.node.Function() == nil || s.isLong() || !s.promisesEffect() || undoing.Has(s.verb()) {
		return verdict{}
	}
	steps := stepsOf(s.node.Function().Body)
	// Beside another change, or under a condition, a step may be a side job.
	changes := slices.DeleteFunc(slices.Clone(steps), func(step *syntax.Node) bool { return s.changeIn(step) == nil })
	if len(changes) == 0 {
		return verdict{}
	}
	var at *syntax.Node
	for _, step := range changes {
		at = s.dropOf(step, steps[len(steps)-1])
		if at == nil || step.Contains(s.changeIn(step).Enclosing(syntax.If, syntax.Switch)) || s.hasRemarkOn(at) || explanation.In(s.docBefore(int(step.Start))) {
			return verdict{}
		}
	}
	if !s.added(at.Line()) {
		return verdict{}
	}
	return verdict{severity: review.Block, line: at.Line(), says: "drops the error of its main step, and reports success"}
}

// dropOf returns the assignment or the handler that loses a step's error, if success is reported then.
func (s subject) dropOf(step, last *syntax.Node) *syntax.Node {
	if !step.Is(syntax.Try) {
		code := s.code(spanOf(step))
		equals := code.find("=")
		drops := equals > 0 && code[equals-1].is("_") && code.find("?", "try") < 0
		// Only where errors are values does an unused result hold one.
		if drops && step != last && (terms.Mentions(s.header, "error") || terms.Mentions(s.header, "Result")) && s.reportsSuccess(last, true) {
			return step
		}
		return nil
	}
	for handler := range step.AllChildren() {
		if !handler.Is(syntax.Catch) || !catchesAll(handler) {
			continue
		}
		rest := handler.Child(syntax.Block).Statements()
		exit := last
		if len(rest) > 0 && rest[len(rest)-1].Is(syntax.Return) {
			exit, rest = rest[len(rest)-1], rest[:len(rest)-1]
		}
		if exit != step && s.reportsSuccess(exit, false) && !slices.ContainsFunc(rest, func(n *syntax.Node) bool { return !n.Is(syntax.NoOp) && !isLogCall(n) }) {
			return handler
		}
	}
	return nil
}

// catchesAll is false of a handler for one kind of failure, which may mean that the work is done already.
func catchesAll(handler *syntax.Node) bool {
	head := handler.Text()
	if block := handler.Child(syntax.Block); block != nil {
		head = head[:block.Start-handler.Start]
	}
	return !slices.ContainsFunc(terms.Names(head), func(name string) bool {
		return isCapitalized(name) && !terms.OneOf(name, "Exception BaseException Throwable Error IOException OSError")
	})
}

// reportsSuccess reports whether a statement gives true, a record that says so, or, if that counts, no error.
func (s subject) reportsSuccess(exit *syntax.Node, noErrorCounts bool) bool {
	code := s.code(spanOf(exit))
	if !code.at(0).is("return") && !s.Has(syntax.LastIsResult) && !s.isRoute() {
		return false
	}
	words := terms.Words(code.String())
	if len(words) > 0 && words[0] == "return" {
		words = words[1:]
	}
	text := " " + strings.Join(words, " ") + " "
	return text == " true " || terms.HoldsAny(text, " success true ", " ok true ") || noErrorCounts && (strings.HasSuffix(text, " nil ") || text == " ok ")
}

// changeIn returns the first call that stores or sends in a statement, outside its handlers of errors.
func (s subject) changeIn(step *syntax.Node) (found *syntax.Node) {
	step.Walk(func(node *syntax.Node) bool {
		if call, isCall := node.Call(); isCall && found == nil && !isLogCall(node) {
			verb := terms.FirstWord(call.Name)
			answers := s.isRoute() && responders.Has(terms.FirstWord(call.Callee()))
			if !answers && (effectVerbs.Has(verb) && !undoing.Has(verb) || terms.OneOf(verb, "exec commit dump")) {
				found = node
			}
		}
		return found == nil && !node.Is(syntax.Catch, syntax.Lambda)
	})
	return found
}

// hasRemarkOn reports whether a comment stands in a node, or beside it, and may give its reason.
func (s subject) hasRemarkOn(node *syntax.Node) bool {
	return slices.ContainsFunc(s.comments(), func(r remark) bool {
		return s.LineAt(r.end-1) >= node.Line()-1 && s.LineAt(r.start) <= node.EndLine() && !todoTag.In(r.prose())
	})
}

func isLogCall(node *syntax.Node) bool {
	call, isCall := node.Call()
	return isCall && logCall.In(call.Callee())
}

// undoing: each may fail because there was nothing left to undo.
const undoing terms.List = `delete remove purge prune cleanup clear reset rollback cancel unregister unsubscribe uninstall destroy evict invalidate logout`
