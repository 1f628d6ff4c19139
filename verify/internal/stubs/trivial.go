package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var trivialBody = rule{
	Rule:     review.Rule{ID: "trivial-body", Check: checkName, Summary: "A function ignores its inputs and returns a constant or nothing.", Fix: "Write the body, or say in a comment why doing nothing is right."},
	function: judgeTrivialBody, sparesHooks: true,
}

// mayDoNothing reports whether the function's place or its comments make an idle body right.
func (s subject) mayDoNothing() bool {
	return s.isDeclaration() || s.isInBase() || s.isConstructor() || s.isExplained() || s.fillsContract()
}

// isHook reports whether the function is a callback which may do nothing. A hook's name counts only where a type,
// or the code that it is handed to, could demand the function.
func (s subject) isHook() bool {
	first, single := terms.FirstWord(s.name), len(terms.Words(s.name)) == 1
	switch {
	case stageWords.Has(first):
		// reset is a stage of an object's life; resetPassword is a job.
		return single || !s.takesInput() || s.mayBeRequired() && !effectVerbs.Has(first)
	case hookWords.Has(first) && (single || s.owner != "" || s.lambda || s.mayBeRequired() || s.wantsNoInput() || len(s.node.Annotations()) > 0):
		return true
	}
	return bareHooks.Has(strings.TrimPrefix(s.name, "_")) && !s.takesInput() || !isWorkVerb(s.verb()) && !s.does.returns && s.isHandedOver()
}

// wantsNoInput reports whether each parameter is declared as unused: by its name, its type or a statement.
func (s subject) wantsNoInput() bool {
	return s.does.discards || strings.Contains(s.header, ": never") || !slices.ContainsFunc(s.parameters, func(name string) bool { return !isUnwanted(name) })
}

// isHandedOver reports whether the file passes the function, or stores it, for other code to call.
func (f *function) isHandedOver() bool {
	if f.name == "" || terms.CountMentions(f.Text, f.name) < 2 {
		return false
	}
	for use := range f.Root().All(syntax.Identifier) {
		if use.Text() != f.name || f.node.Contains(use) || use.Parent.Contains(f.node) {
			continue
		}
		holder := use.Parent
		for holder.Is(syntax.Wrapper) {
			holder = holder.Parent
		}
		if holder.Is(syntax.Arguments, syntax.Assignment) || holder.Kind() == "keyword_argument" {
			return true
		}
	}
	return false
}

// judgeTrivialBody finds a function that promises work and returns a constant or nothing.
func judgeTrivialBody(s subject) verdict {
	b := s.does
	if !b.idle() || b.throws || b.result.refuses || s.name == "" || s.attribute || s.isRoute() || s.mayDoNothing() || s.isHook() {
		return verdict{}
	}
	if b.logs > 0 && (!b.returns || outputWords.In(s.name) || speakerWords.In(s.owner)) || b.waits > 0 && !isWorkVerb(s.verb()) || b.prevents || b.passes && !s.takesInput() {
		return verdict{}
	}
	verb := s.verb()
	v := verdict{says: "ignores its inputs and does nothing", unlessOverridden: s.owner != ""}
	if b.returns || s.bareResult || s.Has(syntax.LastIsResult) && len(s.statements) > 0 {
		v.says = "ignores its inputs and returns a constant"
	}
	switch {
	case b.hollow() && b.guards == 0 && len(b.result.strings) == 1 && fillerResult.In(b.result.strings[0]) && (isWorkVerb(verb) || s.takesInput()):
		v.rule, v.severity, v.says = &placeholderText, review.Block, "returns filler text"
	case b.identity && b.guards+b.decisions == 0:
		// A builder's step may be given what it is to build.
		if computeVerbs.Has(verb) && !s.mayBeRequired() && (verb != "build" || s.owner == "") {
			v.severity, v.says = review.BlockIf(s.doc != "" || len(s.parameters) > 1 || s.owner == ""), "returns its input untouched"
		}
	case s.answersOneNumber():
		v.severity = review.Block
		if b.guards > 0 {
			v.says = "checks its inputs and then returns a constant"
		}
	case b.guards+b.decisions > 0:
		// Checking is the whole job of many functions, but not of one that should save or search.
		if b.result.fixed() && !b.result.builds && (effectVerbs.Has(verb) && b.decisions == 0 || queryVerbs.Has(verb) && b.result.blank() && b.result.collection && b.decisions == 0) {
			v.severity, v.says = review.Block, "checks its inputs and then does nothing"
		}
	case !b.hollow() || b.result.invents:
	case b.result.blank():
		v.severity = s.weighBlank()
	case s.takesInput() && !s.mayBeRequired() && (computeVerbs.Has(verb) || effectVerbs.Has(verb) || queryVerbs.Has(verb)) && !optionsWords.In(s.name):
		v.severity = review.BlockIf(!b.result.builds || b.result.fields > 0 && verb != "create" && verb != "build")
	}
	switch {
	case v.found() && (s.deniesNeed() || s.hasOwnWords() && s.overrides()):
		return verdict{}
	case v.severity == review.Block && (s.hasOwnWords() || hookWords.Has(terms.FirstWord(s.name))):
		v.severity = review.Warn
	case v.severity == review.Block && len(s.comments()) > 0:
		v.rule, v.says = &marker, inPlaceOfWork
	}
	return v
}

// answersOneNumber reports whether, whatever its name, a function of several inputs gives one number to all that it accepts.
func (s subject) answersOneNumber() bool {
	b, inputs := s.does, slices.DeleteFunc(slices.Clone(s.parameters), isUnwanted)
	// Checking may be the whole job.
	checks := terms.OneOf(s.verb(), "validate verify check")
	needed := 2
	if b.guards > 0 && computeVerbs.Has(s.verb()) {
		needed = 1
	}
	if len(inputs) < needed || len(s.statements) == 0 || b.decisions > 0 || s.mayBeRequired() || s.lambda || optionsWords.In(s.name) || settingWords.In(s.name) ||
		b.guards > 0 && checks {
		return false
	}
	result := b.result
	if names := terms.Names(s.text(s.statements[len(s.statements)-1])); result.state && !result.input && len(names) > 0 && len(names) <= 3 {
		// A name in capitals that the file gives a number is that number.
		for _, name := range names {
			if at, known := s.constants[name]; known && name == strings.ToUpper(name) && !b.result.computes {
				result = (&evaluator{function: s.function, locals: map[string]value{}}).evaluate(s.code(at))
			}
		}
	}
	return result.fixed() && result.numbers == 1 && len(result.strings) == 0 && !result.builds && !result.collection && !result.invents
}

func isUnwanted(parameter string) bool {
	return strings.HasPrefix(parameter, "_") || plumbing.Has(parameter) || terms.OneOf(parameter, "args kwargs argc argv")
}

// hasOwnWords reports whether the body has a comment that may be its reason, in words that no rule knows.
func (s subject) hasOwnWords() bool {
	return slices.ContainsFunc(s.comments(), func(r remark) bool {
		prose := r.prose()
		first := terms.FirstWord(prose)
		restates := isWorkVerb(first) || first == terms.FirstWord(s.name) && len(terms.Words(s.name)) > 1 || first == "implementation" && s.namesJob(prose)
		return prose != "" && (!restates || assertiveSentence.In(prose)) && !deferral.In(prose) && !todoTag.In(prose) && !s.holdsCode(r)
	})
}

// deniesNeed reports whether the body's own words say what is not so, as a reason does, and put nothing off.
func (s subject) deniesNeed() bool {
	return s.hasOwnWords() && slices.ContainsFunc(s.comments(), func(r remark) bool {
		words := terms.Words(strings.ReplaceAll(r.prose(), "n't", " not"))
		return (slices.Contains(words, "no") || slices.Contains(words, "not")) && !slices.Contains(words, "yet")
	})
}

// weighBlank judges a body that gives nothing, zero or an empty value.
func (s subject) weighBlank() review.Severity {
	verb := s.verb()
	specific := len(terms.Words(s.name)) > 1
	switch {
	case s.declines():
		return review.Warn
	case len(s.statements) == 0 && entryPoints.Has(s.name) && !s.property && s.isInServiceObject():
		return review.Block
	case s.Has(syntax.TemplateMethods) && !s.takesInput() && s.mayBeRequired() && verb != "perform":
		return ""
	case !s.takesInput() && (strings.HasSuffix(s.name, "?") || slices.Contains(s.parameters, "args") && s.name != "main" || s.mayBeRequired() && s.does.returns && !s.does.result.collection && !s.Has(syntax.Structural)):
		return ""
	case s.property:
		if isWorkVerb(verb) && s.takesInput() {
			return review.BlockIf(specific)
		}
	case predicateWords.Has(terms.FirstWord(s.name)) && !computeVerbs.Has(verb):
		if s.takesInput() && (!s.mayBeRequired() || s.Has(syntax.Structural) && s.doc != "" && !terms.Mentions(s.doc, "implements")) {
			// None is no answer, and leaves the question to others.
			return review.BlockIf((s.owner == "" || s.doc != "" || s.does.discards || len(s.parameters) > 1) && !terms.Mentions(s.text(s.body), "None"))
		}
	case s.takesInput() && isWorkVerb(verb):
		// An anonymous object must fill in all of its interface.
		return review.BlockIf(!s.mayBeRequired() || !optionsWords.In(s.name) && s.owner != "" && !strings.HasPrefix(s.ownerHeader, "implements"))
	case s.takesInput():
		switch {
		case !s.mayBeRequired():
			if !s.lambda && !strings.HasPrefix(s.name, "_") || s.does.returns || s.does.discards || s.doc != "" {
				return review.Block
			}
		case s.Has(syntax.Structural) && (s.doc != "" && !terms.Mentions(s.doc, "implements") || s.parameters[0] == "ctx" && strings.Contains(s.header, ", error)")):
			return review.Block
		}
	case jobHeader.In(s.header), effectVerbs.Has(verb) && (specific || !s.mayBeRequired()) && s.does.result.fields == 0 && !optionsWords.In(s.name):
		return review.BlockIf(!s.overrides() && !slices.Contains(s.parameters, "_"))
	case isWorkVerb(verb) && !effectVerbs.Has(verb) && !optionsWords.In(s.name) && !s.overrides():
		if verb != "get" && (specific || verb == "total" || s.owner == "") || s.does.result.collection && !s.mayBeRequired() {
			return review.Block
		}
	}
	return ""
}

// isInServiceObject reports whether the function's class is named, or filed, as one job.
func (s subject) isInServiceObject() bool {
	return len(terms.Words(s.owner)) > 1 && !s.mayBeRequired() && (effectVerbs.Has(terms.FirstWord(s.owner)) || strings.Contains(s.Path, "app/services/"))
}

const (
	fillerResult terms.Phrase = `^\W*(todo|tbd|fixme|placeholder|stub|dummy|coming soon|not implemented)\W*$|^todo:|lorem ipsum|^(this is a )?placeholder\b|goes here\W*$`
	// assertiveSentence tells "Save is done by the caller" from the order "Save the draft".
	assertiveSentence terms.Phrase = `^\w+ (\w+ )?(is|are|was|were|has|have|happens|now)\b`
)
