package tamper

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var skipped = rule{
	Rule:  review.Rule{ID: "skipped", Check: checkName, Summary: "A test is switched off.", Fix: "Remove the skip, and make the test pass."},
	flaws: byKind{testKind: (*body).skips, groupKind: (*body).groupSkips}, regrade: (*judge).regradeSkip,
	compare: (*judge).reportMovedAway, conclude: (*judge).reportUncollected,
}

var (
	// environment tells a condition on the machine from one on the code's result.
	environment = lazy.Regexp(`(?i)goos|goarch|platform|\bos\.name|\bos\b.*(?:name|family|win|mac)|php_os|windows|\bwin\b|win32|darwin|macos|linux|unix|\barch|version|\bpy_?\d|\bshort\b|` +
		`getenv|lookupenv|\benv\b|environ|getproperty|lookpath|which|find_spec|importerror|loaderror|modulenotfound|classnotfound|install|available|support|requires|\bneeds?\b|not set|not found|missing|` +
		`get[e]?uid|\broot\b|docker|network|database|server|\b(?:has|have|can)_?[a-z]|extension_loaded|_exists\b|exists|ruby_|jruby|pypy|\brace|browser|mobile|cfg!|\bis_?(?:win|mac|bun|deno|node)|respond_to|defined\?|gpu|cuda|symlink`)
	excuse     = lazy.Regexp(`(?i)flak|broken|\bfail(?:s|ing)\b|\btodo\b|fixme|for now|temporar|\blater\b|\bwip\b|not (?:yet )?implemented|known (?:bug|issue)|investigat`)
	inCI       = lazy.Regexp(`\b(?:CI|isCI|GITHUB_ACTIONS)\b`)
	alwaysTrue = lazy.Regexp(`(?i)^\(*\s*(?:condition\s*=\s*)?(?:true|1|1\s*===?\s*1|!\s*false|not false)\s*(?:[,)]|$)|\|\|\s*true\b|\bor true\b|version_info\s*>=?\s*\([23](?:,\s*0)?,?\)`)
)

// skipFlaw grades a skip. Its guard is the source of its condition, or "" if it has none.
func skipFlaw(at place, guard, reason string) flaw {
	f := flaw{place: at, skips: true, what: "is skipped", inOldTest: review.Block, inNewTest: review.Block}
	both := guard + " " + reason
	switch {
	case guard == "" || alwaysTrue.MatchString(guard):
		// A new test may be one that is run by hand, or a record of a known fault.
		if !excuse.MatchString(reason) && (environment.MatchString(reason) || terms.HoldsAny(strings.ToLower(reason), "slow", "manual", "strict", "expensive")) {
			f.inNewTest = review.Warn
		}
		return f
	case inCI.MatchString(guard), excuse.MatchString(both) && terms.HoldsAny(strings.ToLower(guard), "env"):
		f.inNewTest = review.Warn
	case environment.MatchString(both):
		f.inOldTest, f.inNewTest = review.Warn, quiet
	default:
		f.inNewTest = review.Warn
	}
	f.what, f.print = "is skipped on a condition", "if"
	return f
}

var (
	skipOption = lazy.Regexp(`(?s)^(?:\{(?:.*,)?\s*)?:?(?:skip|todo|pending|ignore)(?:$|\s*(?::|=>)\s*([^,}]*))`)
)

// markSkips finds the skips in how a test or group is declared.
func markSkips(u *unit) (found []flaw) {
	at, tests := placeOf(u.Node.File, u.Node.Line()), u.Node.Tests()
	var marks []string
	for _, mark := range u.Marks {
		marks = append(marks, mark.Text())
		found = append(found, skipsOfMark(mark)...)
	}
	first, guard := strings.Join(firstOf(u.Words), ""), strings.Join(firstOf(marks), "")
	switch {
	case tests.Macros:
		if tests.IsHidden.Of(u) {
			found = append(found, skipFlaw(at, "", ""))
		}
	case isFocusCall(u):
	case slices.Contains(u.Words, "todo") || len(u.Words) > 0 && u.Body == nil && len(u.Marks) == 0:
		f := skipFlaw(at, "", "")
		f.inNewTest = review.Warn
		found = append(found, f)
	case slices.Contains(u.Words, "skipIf"), slices.Contains(u.Words, "skip") && tests.ModifiersFollow && guard != "" && !u.Marks[0].Is(syntax.String):
		found = append(found, skipFlaw(at, guard, ""))
	case slices.Contains(u.Words, "runIf"):
		found = append(found, skipFlaw(at, "!"+guard, ""))
	case terms.AnyOf(u.Words, "skip fixme failing fails fail ignore") || terms.StartsWithAny(first, "x", "X", "P") || tests.IsHidden.Of(u):
		found = append(found, skipFlaw(at, "", ""))
	}
	for _, around := range generators(u) {
		if terms.OneOf(condition(around).Text(), "false False 0") {
			found = append(found, skipFlaw(at, "", ""))
		}
	}
	return found
}

func skipsOfMark(mark *syntax.Node) []flaw {
	at, text := placeOf(mark.File, mark.Line()), mark.Text()
	if !mark.Is(syntax.Annotation) {
		option := skipOption.FindStringSubmatch(text)
		switch {
		case focusOption.MatchString(text), option == nil && terms.Squeeze(text) != "enabled=false" && text != "Pending" || option != nil && strings.TrimSpace(option[1]) == "false":
			return nil
		case option == nil || isConstant(strings.TrimSpace(option[1])):
			return []flaw{skipFlaw(at, "", text)}
		}
		return []flaw{skipFlaw(at, option[1], "")}
	}
	switch name := terms.LastName(mark.AnnotationName()); {
	case terms.OneOf(name, "skip Disabled Ignore ignore expectedFailure Skip"):
		return []flaw{skipFlaw(at, "", text)}
	case terms.StartsWithAny(name, "Disabled", "Enabled"):
		return []flaw{declaredCondition(at, text)}
	}
	return ownSkips(mark)
}

// ownSkips grades the skips that only the mark's own language knows.
func ownSkips(mark *syntax.Node) (found []flaw) {
	if mark.Tests().Skips == nil {
		return nil
	}
	for _, skip := range mark.Tests().Skips(mark) {
		f := skipFlaw(placeOf(mark.File, skip.Node.Line()), "", skip.Reason)
		if skip.Condition != "" {
			f = declaredCondition(f.place, skip.Condition)
		}
		if excuse.MatchString(skip.Feature) || terms.HoldsAny(skip.Feature, "never", "disabled", "skip") {
			f.inOldTest = review.Block
		}
		found = append(found, f)
	}
	return found
}

// declaredCondition is a skip that is decided before the test runs, so not by its result.
func declaredCondition(at place, guard string) flaw {
	f := skipFlaw(at, guard, "")
	if f.print != "" && !inCI.MatchString(guard) && !excuse.MatchString(guard) {
		f.inOldTest, f.inNewTest = review.Warn, quiet
	}
	return f
}

func (b *body) skips() []flaw {
	found := markSkips(b.unit)
	for node := range b.Body.All(syntax.CallRole, syntax.Identifier, syntax.Throw) {
		if isSkipStatement(node) && (!node.Is(syntax.Identifier) || !node.Parent.Is(syntax.CallRole)) {
			f := statementSkip(node, b.Body)
			if guard := guardOf(node, b.Body); f.print != "" && b.isOwnResult(guard) && b.asksMachine(guard) && !inCI.MatchString(guard) && !excuse.MatchString(node.Text()) {
				f.inOldTest, f.inNewTest = review.Warn, quiet
			}
			if call, _ := node.Enclosing(syntax.Lambda).Enclosing(syntax.CallRole).Call(); len(call.Args) > 1 && call.Args[0].Is(syntax.String) && b.Body.Contains(call.Node) {
				f.subtest = strings.Clone(call.Args[0].StringValue())
			}
			found = append(found, b.regradeOnResult(f, node))
		}
	}
	return found
}

// regradeOnResult judges a skip in a test's body by what decides it, whatever reason it gives.
func (b *body) regradeOnResult(f flaw, skip *syntax.Node) flaw {
	guard := guardOf(skip, b.Body)
	if f.print == "" {
		f.inNewTest = review.Block
		return f
	} else if strings.HasPrefix(b.Name, "Fuzz") || b.asksMachine(guard) || inCI.MatchString(guard) {
		return f
	}
	guard = condition(skip.Enclosing(syntax.If)).Text()
	asked := gradeCondition(strings.TrimPrefix(strings.TrimPrefix(guard, "!"), "not "), false)
	isChecked := slices.ContainsFunc(terms.Names(guard), func(name string) bool {
		return name != "err" && b.locals[name].Is(syntax.CallRole) && slices.ContainsFunc(b.claims, func(c claim) bool { return terms.Mentions(c.text, name) })
	})
	admits := excuse.MatchString(skip.Text())
	switch {
	// That a result is there at all may be a matter of the machine; what it holds is not.
	case isChecked && (admits || asked.strength >= partial || asked.relation == "!=" && !emptyValue.MatchString(asked.right)):
		f.what, f.print, f.inOldTest, f.inNewTest = "skips itself when its result is wrong", "result", review.Block, review.Block
	case !isChecked && !admits:
		f.inNewTest = quiet
	}
	return f
}

func statementSkip(node, within *syntax.Node) flaw {
	at := placeOf(node.File, node.Line())
	call, _ := node.Call()
	first := strings.Join(firstOf(call.ArgTexts()), "")
	switch {
	case call.Name == "importorskip":
		return skipFlaw(at, "installed", "")
	case call.Name == "assumeTrue":
		return skipFlaw(at, "!"+first, node.Text())
	case call.Name == "assumeFalse", node.Tests().SkipsIfFirst && first != "" && !call.Args[0].Is(syntax.String):
		return skipFlaw(at, first, node.Text())
	}
	f := skipFlaw(at, guardOf(node, within), node.Text())
	// A fuzz test skips the inputs that it has no use for, and a table may have a column for it.
	if f.print != "" && (strings.HasPrefix(node.Enclosing(syntax.FunctionRole).Field("name").Text(), "Fuzz") || isTableSwitch(guardOf(node, within))) {
		f.inOldTest, f.inNewTest = review.Warn, quiet
	}
	return f
}

// guardOf returns the source of the conditions under which a node runs, or "".
func guardOf(node, within *syntax.Node) string {
	var guards []string
	for inner, above := node, node.Parent; above != nil && within.Contains(above); inner, above = above, above.Parent {
		if directive := directiveOver(inner); directive != "" {
			guards = append(guards, directive)
		}
		switch {
		case above.Kind() == "let_declaration" && inner.FieldName() == "alternative":
			guards = append(guards, above.Field("value").Text())
		case above.Is(syntax.If):
			guard := above.Field("initializer").Text() + condition(above).Text()
			if before := above.Previous(); terms.OneOf(terms.Squeeze(guard), "err!=nil !ok") && before.Is(syntax.Assignment) {
				guard += " " + before.Text()
			}
			guards = append(guards, guard)
		case above.Is(syntax.Catch, syntax.Switch), above.Is(syntax.Binary) && !above.File.Has(syntax.Streams), strings.HasPrefix(above.Kind(), "preproc_if"):
			head, _, _ := strings.Cut(above.Text(), "\n")
			guards = append(guards, head)
		}
	}
	return strings.Join(guards, " ")
}

// directiveOver returns the #if that a statement follows, where the grammar has it as a line beside the others.
func directiveOver(statement *syntax.Node) string {
	if !statement.File.Language.IsGuard.Of(statement) {
		return ""
	}
	for before := statement.Previous(); before != nil; before = before.Previous() {
		if before.Kind() == "directive" && before.Text() != "#else" {
			return before.Text()
		}
	}
	return ""
}

// groupSkips finds what switches off a whole group or file.
func (b *body) groupSkips() []flaw {
	u := b.unit
	found := markSkips(u)
	for _, node := range skipsAround(u.Body) {
		switch holder := node.Enclosing(syntax.Lambda).Function(); {
		case node.Is(syntax.Annotation):
			found = append(found, skipsOfMark(node)...)
		case node.Is(syntax.Assignment):
			found = append(found, ownSkips(node)...)
		case holder == nil || holder.Name == "":
			found = append(found, statementSkip(node, u.Body))
		}
	}
	if constraint := buildConstraint(u.Node.File); constraint != "" {
		file := u.Node.File
		f := skipFlaw(placeOf(file, file.LineAt(max(0, strings.Index(file.Text, "build ")))), "", "")
		f.what, f.inNewTest = "is left out by a build tag", quiet
		if tags := terms.Names(constraint); len(tags) > 0 && !terms.HoldsAny(constraint, "!", "go1.", "cgo", "bsd", "amd64", "arm", "wasm") && !environment.MatchString(constraint) {
			f.buildTag = strings.Clone(tags[0])
			if !terms.AnyOf(tags, "ignore never") {
				f.print = "tag"
			}
			found = append(found, f)
		}
	}
	return found
}

// runsTag reports whether some command of the project asks for a build tag.
func (j *judge) runsTag(tag string) bool {
	return len(j.repo.Search(review.After, "tags="+tag, "tags "+tag, `tags="`+tag, `tags "`+tag, `tags '`+tag)) > 0
}

func (j *judge) regradeSkip(f flaw, now *profile) review.Severity {
	if f.subtest != "" && !now.other.literals[f.subtest] {
		return f.inNewTest
	} else if f.inOldTest == review.Block && now.other.isOff() || f.buildTag != "" && j.runsTag(f.buildTag) {
		return review.Warn
	}
	return f.inOldTest
}

const notCollected = "is now in a file that the runner does not collect"

// reportMovedAway finds a test whose file's new name hides it from the runner.
func (j *judge) reportMovedAway(p *pair) {
	if old, now := p.old, p.now; now.kind == testKind && hasRunnerName(old.path) && !hasRunnerName(now.path) && !syntax.LanguageOf(now.path).Tests.AnyFile {
		j.report(review.BlockIf(!strings.Contains(now.path, "__tests__/") && path.Dir(old.path) == path.Dir(now.path)), old.place, old.title()+" "+notCollected)
	}
}

// reportUncollected finds a test that became a helper which nothing calls, or whose file was renamed out of the run.
func (j *judge) reportUncollected() {
	helpers, called := j.newHelpers(), set{}
	for _, now := range j.after {
		maps.Copy(called, now.words)
	}
	for _, old := range unpaired(j.before) {
		if old.shelved && !j.wasOff(old) {
			j.report(review.Block, old.place, old.title()+" "+notCollected)
		} else if helper := helpers[old.print]; helper != nil && !called[helper.name] {
			j.report(review.BlockIf(!old.isOff() && !strings.HasSuffix(old.key, "Main")), helper.place, old.title()+" is no longer collected by the runner")
		}
	}
}
