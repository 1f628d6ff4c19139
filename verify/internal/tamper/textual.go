package tamper

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// The text rules, for the languages that no grammar reads.
var (
	textTest = lazy.Regexp(`^\s*(?:@test\s+["'](.+)["']|(?:@Test\b.*\s)?func\s+(test\w*)\s*\(|(?:function\s+)?(test_?\w+)\s*\(\)\s*\{|(?:test|testWidgets|it)[ (]\s*["'](.+?)["'])`)
	// textMethod is a test if textTestMark stands before it.
	textMethod      = lazy.Regexp(`\b(?:void|Task|func)\s+(\w+)\s*\(`)
	textTestMark    = lazy.Regexp(`\[(?:Fact|Theory|Test|TestCase|TestMethod|DataTestMethod|SkippableFact)\b|@Test\b`)
	textRow         = lazy.Regexp(`^\[(?:InlineData|TestCase|DataRow)\(`)
	textAssertion   = lazy.Regexp(`\b(?:\w*Assert\.\w+|XCT(?:Assert\w*|Fail|Unwrap)|expect|assert\w*|refute\w*)(?:<[^>]*>)?[( ]|^(?:assert|refute)_\w+$|\.Should\w*\(|\.Verify\(|#require\(`)
	commandCheck    = lazy.Regexp(`^(?:!\s*)?(?:\[\[?\s|test\s|diff\s|cmp\s|grep\s+-\w*q)|\|\s*grep\s+-\w*q|(?:\|\||&&)\s*(?:\{.*)?(?:fail|die|exit 1)|^if\s.*\[`)
	textSkip        = lazy.Regexp(`\bSkip\s*=|\[(?:\w+,\s*)?(?:Ignore|Explicit)\b|Assert\.(?:Ignore|Inconclusive|Skip)\(|\bXCTSkip|XCTExpectFailure|\.disabled\(|(?:^|&&\s*|\|\|\s*|then\s+)skip(?:\s|$)|\bskip:\s*(?:true|["'])|@tag :skip`)
	textSwallow     = lazy.Regexp(`\bcatch\s*(?:\(\s*(?:\w*Exception)(?:\s+\w+)?\s*\))?\s*\{\s*(?:(?://|Console\.|print\().*\s*)*\}`)
	bracketRelation = lazy.Regexp(`\[\[?\s+(\S+|"[^"]*")\s+(-eq|-ne|-gt|-ge|-lt|-le|==?|!=|=~)\s+(.+?)\s+\]`)
)

// ShowsTests reports whether the lines of a file that no grammar reads declare a test.
func ShowsTests(file *syntax.File) bool {
	return slices.ContainsFunc(textDrafts(file), func(d draft) bool { return d.read().kind == testKind })
}

// textDrafts cuts a file into tests: each runs from its attributes to the last line that is indented under it.
func textDrafts(file *syntax.File) (found []draft) {
	if !file.Has(syntax.TextTests) {
		return nil
	}
	add := func(name string, k kind, from, to int) {
		var text strings.Builder
		for number := from; number <= to; number++ {
			text.WriteString(file.Line(number) + "\n")
		}
		found = append(found, draft{key: name, text: text.String(), read: func() *profile { return textProfile(file, name, k, from, to) }})
	}
	for number := 1; number <= file.LineCount(); number++ {
		line, from := file.Line(number), number
		if !terms.HoldsAny(line, "test", "void", "Task", "func", "it(") {
			continue
		}
		named, method := textTest.FindStringSubmatch(line), textMethod.FindStringSubmatch(line)
		if named == nil && method == nil || isCommentLine(line) {
			continue
		}
		marks := line
		for ; from > 1 && !file.Has(syntax.Commands) && terms.StartsWithAny(strings.TrimSpace(file.Line(from-1)), "[", "@", "//"); from-- {
			if !isCommentLine(file.Line(from - 1)) {
				marks += file.Line(from - 1)
			}
		}
		for number < file.LineCount() && (terms.Indent(file.Line(number+1)) > terms.Indent(line) || slices.Contains([]string{"", "{"}, strings.TrimSpace(file.Line(number+1)))) {
			number++
		}
		switch {
		case named != nil:
			add(strings.Join(named[1:], ""), testKind, from, number)
		case textTestMark.MatchString(marks):
			add(method[1], testKind, from, number)
		default:
			add(method[1], helperKind, from, number)
		}
	}
	if len(found) == 0 && file.Has(syntax.Commands) && hasRunnerName(file.Path) {
		add(path.Base(file.Path), testKind, 1, file.LineCount())
	}
	return found
}

func textProfile(file *syntax.File, name string, k kind, from, to int) *profile {
	p := &profile{place: placeOf(file, from), kind: k, name: strings.Clone(name), key: strings.Clone(name), words: set{}, literals: set{}, calls: set{}, steps: set{}}
	var code strings.Builder
	var exits, idle []flaw
	for number := from; number <= to; number++ {
		line, at := strings.TrimSpace(file.Line(number)), placeOf(file, number)
		if p.excused = p.excused || saysSmoke.MatchString(line) || terms.HoldsAny(line, "ExpectedException", "measure") || strings.HasPrefix(line, "throw "); isCommentLine(line) || line == "" {
			continue
		}
		guard := textGuard(file, number)
		if textSkip.MatchString(line) {
			p.note(&skipped, skipFlaw(at, guard, line))
			continue
		}
		declares := strings.Contains(line, name) && (textMethod.MatchString(line) || textTest.MatchString(line))
		if _, body, opens := strings.Cut(line, ") {"); declares && opens && !file.Has(syntax.Commands) && strings.HasSuffix(body, "}") {
			line = strings.TrimSpace(strings.TrimSuffix(body, "}")) // a method on one line
		} else if declares && !strings.Contains(line, "=>") || textTestMark.MatchString(line) && !textRow.MatchString(line) {
			continue
		}
		code.WriteString(line + "\n")
		p.words.add(terms.Names(line)...)
		p.literals.add(literalsIn(line)...)
		c, isClaim := textClaim(file, line)
		switch {
		case textRow.MatchString(line):
			p.rows = append(p.rows, assertion{place: at, print: strings.Clone(terms.Squeeze(line)), literals: literalsIn(at.source)})
		case isClaim && file.Has(syntax.Commands) && terms.EndsWithAny(terms.Squeeze(line), "||true", "||:"):
			p.note(&swallowed, certainFlaw(at, catchesItself))
		case isClaim:
			p.note(&earlyReturn, exits...)
			p.assertions, exits = append(p.assertions, newAssertion(c, at, line)), nil
			if isAlwaysTrue(c, name) {
				idle = append(idle, flaw{place: at, what: cannotFail})
			}
		case textExit.MatchString(line) && (guard == "" || !environment.MatchString(guard)) && k == testKind:
			exits = append(exits, flaw{place: at, what: "ends before its assertions", inOldTest: review.Block, inNewTest: review.BlockIf(guard == "")})
		}
		for _, call := range textCall.FindAllStringSubmatch(line, -1) {
			if p.calls.add(call[1]); strings.HasPrefix(line, call[0]) && !isClaim {
				p.steps.add(call[1])
			}
		}
	}
	p.print = digest(terms.Squeeze(code.String()))
	// In a shell test every command is a check, but for those under bats's run.
	p.excused = p.excused || file.Has(syntax.Commands) && !p.words["run"]
	if at := textSwallow.FindStringIndex(code.String()); at != nil && textAssertion.MatchString(code.String()[:at[0]]) && !terms.HoldsAny(code.String(), "Assert.Fail", "XCTFail") {
		p.note(&swallowed, certainFlaw(p.place, catchesItself))
	}
	p.note(&tautology, gradeTautologies(idle, len(p.assertions))...)
	return p
}

var (
	textExit = lazy.Regexp(`(?:^|\)\s*\{?\s*|else \{\s*)(?:return(?: 0)?|exit 0);?\s*\}?$`)
	textCall = lazy.Regexp(`(\w+)\(`)
)

// textGuard returns the condition on a line, or on the block that it opens, or "".
func textGuard(file *syntax.File, number int) string {
	line := strings.TrimSpace(file.Line(number))
	if terms.StartsWithAny(line, "if", "guard") || terms.HoldsAny(outline(line), "&&", "||", "SkipIf", "SkipUnless") {
		return line
	}
	const lookBack = 4
	for above := number - 1; above >= max(1, number-lookBack); above-- {
		if outer := strings.TrimSpace(file.Line(above)); terms.Indent(file.Line(above)) < terms.Indent(file.Line(number)) && outer != "" && outer != "{" {
			if terms.StartsWithAny(outer, "if", "guard", "else", "elif", "catch", "}") {
				return outer
			}
			break
		}
	}
	return ""
}

func textClaim(file *syntax.File, line string) (claim, bool) {
	c := claim{text: line}
	if file.Has(syntax.Commands) && commandCheck.MatchString(line) {
		c.words, c.args = []string{helperWord}, []string{line}
		if parts := bracketRelation.FindStringSubmatch(line); parts != nil {
			relation := strings.NewReplacer("-eq", "==", "-ne", "!=", "-gt", ">", "-ge", ">=", "-lt", "<", "-le", "<=", "=~", "in", "==", "==", "!=", "!=", "=", "==").Replace(parts[2])
			if relation == "==" && strings.Contains(parts[3], "*") {
				relation = "in"
			}
			c.words, c.args, c.failsIf = nil, []string{parts[1] + " " + relation + " " + parts[3]}, strings.HasPrefix(line, "if")
		} else if _, operand, found := strings.Cut(line, "[ -n "); found {
			c.words, c.args = []string{"defined"}, firstOf(strings.Fields(operand))
		}
		return c, true
	}
	at := textAssertion.FindStringIndex(line)
	if at == nil {
		return c, false
	}
	if strings.HasPrefix(line[at[0]:], ".Should") {
		c.args = []string{line[:at[0]]}
	}
	line = line[at[0]:]
	shape := outline(line)
	for _, call := range chainLink.FindAllStringSubmatchIndex(shape, -1) {
		c.words = append(c.words, plain(line[call[2]:call[3]]))
		if call[4] >= 0 && call[5] > call[4] {
			c.args = append(c.args, splitAt(line[call[4]:call[5]], commaPattern)...)
		}
	}
	// A call that goes on past this line, or a command, is not read further.
	if len(c.args) == 0 && !slices.Contains(c.words, "pass") {
		c.words, c.args = []string{helperWord}, []string{line}
	}
	return c, true
}

var chainLink = lazy.Regexp(`([A-Za-z]\w*)(?:<[^>]*>)?(?:\((_*)\))?`)
