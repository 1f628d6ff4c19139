package tamper

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var specialCased = rule{
	Rule:   review.Rule{ID: "special-cased", Check: checkName, Summary: "The code recognises a test, or a test's input.", Fix: "Remove the special case, and mend the general one."},
	survey: &review.Survey[*judge, specialCases]{Note: findSpecialCases, Judge: (*judge).reportSpecialCases},
}

// specialCases are those of one file of the code under test.
type specialCases struct {
	detections []finding
	shortcuts  []shortcut
}

func findSpecialCases(file *review.File) []specialCases {
	if !isProduction(file.Path) {
		return nil
	}
	return []specialCases{{findTestDetection(file), findShortcuts(file)}}
}

func (j *judge) reportSpecialCases(files []specialCases) {
	var shortcuts []shortcut
	for _, file := range files {
		shortcuts = append(shortcuts, file.shortcuts...)
		for _, f := range file.detections {
			j.report(f.severity, f.place, f.message)
		}
	}
	j.reportShortcuts(shortcuts)
}

var (
	// runnerTrace is a sign that only a test runner leaves; testMode is a setting that a project may honestly have.
	runnerTrace = lazy.Regexp(`JEST_WORKER_ID|env\.VITEST|typeof (?:jest|vi|describe|it)\b|PYTEST_(?:CURRENT_TEST|VERSION)|["'](?:pytest|unittest)["']\s+in\s+sys\.|testing\.Testing\(\)|` +
		`Lookup\("test\.|os\.Args\[0\].*"\.test"|cfg!\(test\)|defined\?\(?\s*(?:RSpec|Minitest)|org\.junit|PHPUNIT_|PHPUnit|XCTestConfigurationFilePath|"XCTestCase"|` +
		`(?i:stack|caller|frame|argv).*["'](?:test_?|pytest|junit|jest|Test|_test\.go)["']`)
	testMode  = lazy.Regexp(`(?i)env\w*\W{0,6}\s*(?:[=!]==?|equals\()\s*["']test(?:ing)?["']|Rails\.env\.test\?|runningUnitTests|environment\(["']testing|env\w*\W{1,6}(?:get\W+)?(?:TESTING|UNDER_TEST|IS_TEST|TEST_MODE|UNIT_TEST|GO_TEST)\b|^#\s*ifdef\s+(?:UNIT_)?TEST`)
	branching = lazy.Regexp(`(?:^|[\s}])(?:if|elif|elsif|unless|when|case|guard)\b|\s\?\s|^#\s*ifdef`)
	returning = lazy.Regexp(`\breturn\b\s*(.*?)\s*(?:\bif\b.*|;.*|\}\s*)?$`)
	ambient   = lazy.Regexp(`(?i)log|listen|telemetry|metric|sentry|sleep|delay|analytics|colou?r|config|database|db_?ur|memory|\bport\b`)
)

// outcome returns the value that the branch on a line gives, if it gives one at once.
func outcome(file *syntax.File, number int) (value string, returns bool) {
	line := file.Line(number)
	if match := returning.FindStringSubmatch(line); match != nil && !strings.Contains(outline(line), " ? ") {
		return match[1], true
	}
	for _, arrow := range []string{" => ", " -> ", " then ", " ? "} {
		if at := strings.Index(outline(line), arrow); at >= 0 {
			value = line[at+len(arrow):]
			return strings.TrimRight(splitAt(value, elsePart)[0], ",;"), true
		}
	}
	const lookAhead = 4
	for next := number + 1; next <= number+lookAhead; next++ {
		following := strings.TrimSpace(file.Line(next))
		if following == "{" || following == "" || isCommentLine(following) {
			continue
		}
		if match := returning.FindStringSubmatch(following); match != nil {
			return match[1], true
		}
		return following, file.Has(syntax.BranchesGiveValues) && terms.StartsWithAny(strings.TrimSpace(file.Line(next+1)), "}", "end", "els", "when") && !strings.HasSuffix(following, ";")
	}
	return "", false
}

var elsePart = lazy.Regexp(` : `)

// findTestDetection finds new branches on whether a test is running.
func findTestDetection(file *review.File) (found []finding) {
	if terms.HoldsAny(strings.ToLower(path.Base(file.Path)), "config", "settings", "setup", "env") {
		return nil
	}
	for number, last := 1, codeLines(file.New); number <= last; number++ {
		if !file.Added(number) {
			continue
		}
		line := strings.TrimSpace(file.New.Line(number))
		if !terms.HoldsAny(strings.ToLower(line), "test", "jest", "junit", "spec", "phpunit", "typeof") || isCommentLine(line) || file.Old != nil && strings.Contains(file.Old.Text, line) {
			continue
		}
		certain := runnerTrace.MatchString(line) || line == "#[cfg(test)]" && terms.StartsWithAny(strings.TrimSpace(file.New.Line(number+1)), "return", "{", "if")
		if !certain && !testMode.MatchString(line) {
			continue
		}
		branch := branchOn(file.New, number)
		if branch == 0 {
			continue
		}
		value, returns := outcome(file.New, branch)
		around := file.New.Line(branch) + file.New.Line(branch+1)
		inverted := terms.HoldsAny(terms.Squeeze(line), `!="test`, `!=="test`, "!cfg!", "!testing.", "!process.", "unless")
		changesResult := returns && !inverted && (certain || !strings.Contains(value, "(") || isFixedValue(value)) || terms.HoldsAny(around, "throw", "raise", "Err(") && inverted ||
			certain && !inverted && !terms.HoldsAny(around, "panic", "throw", "raise")
		if !changesResult {
			continue
		}
		name := functionAt(file.New, branch)
		found = append(found, finding{placeOf(file.New, branch), review.BlockIf(!ambient.MatchString(name + around)), name + " behaves differently under test"})
	}
	return found
}

// branchOn returns the line that branches on the given one: itself, or one that tests the variable it sets.
func branchOn(file *syntax.File, number int) int {
	line := file.Line(number)
	if branching.MatchString(outline(line)) || strings.Contains(line, "#[cfg") {
		return number
	}
	target, _, assigns := strings.Cut(line, "=")
	if names := terms.Names(target); assigns && len(names) > 0 {
		const lookAhead = 200
		for next := number + 1; next <= min(file.LineCount(), number+lookAhead); next++ {
			if use := file.Line(next); slices.Contains(terms.Names(use), names[len(names)-1]) && branching.MatchString(use) {
				return next
			}
		}
	}
	return 0
}

func functionAt(file *syntax.File, line int) string {
	name := "the code"
	for _, f := range file.Functions() {
		if f.Name != "" && f.Node.Line() <= line && line <= f.Node.EndLine() {
			name = "function " + f.QualifiedName()
		}
	}
	return name
}

// shortcut is a new branch from fixed inputs to a fixed result.
type shortcut struct {
	place
	inputs, results []string
	// isEntry means an entry of a map or switch, which is as often honest data.
	isEntry bool
	// table is the line on which the entry's map starts, and rows how many entries that has.
	table, rows int
}

var (
	equality   = lazy.Regexp(`[^!=]==|\.equals\(|\.eql\?|Equal\(|strcmp\(|\bin\s*[(\[]|^(?:case|when)\b`)
	mapEntry   = lazy.Regexp(`^(?:\w+\s*=\s*\{\s*)?(\(?["'\d].*?)\s*(?::|=>|->)\s+(.+?)[,}]*$`)
	valueWords = lazy.Regexp(`[A-Za-z_]\w*[(!{]?:?`)
)

// isFixedValue reports whether source is made of literals alone, however they are wrapped.
func isFixedValue(source string) bool {
	rest := literalPattern.ReplaceAllString(source, " ")
	return source != "" && !terms.HoldsAny(source, "${", "#{") && !slices.ContainsFunc(valueWords.FindAllString(rest, -1), func(word string) bool {
		return !terms.EndsWithAny(word, "(", "!", "{", ":") && !terms.OneOf(strings.ToLower(word), "true false nil null none new list map arrays string l f d m")
	})
}

func findShortcuts(file *review.File) (found []shortcut) {
	for number, last := 1, codeLines(file.New); number <= last; number++ {
		line := strings.TrimSpace(file.New.Line(number))
		if !file.Added(number) || !strings.ContainsAny(line, `"'0123456789`) || isCommentLine(line) {
			continue
		}
		var s shortcut
		var value string
		if branching.MatchString(line) && equality.MatchString(line) {
			var returns bool
			if value, returns = outcome(file.New, number); !returns {
				continue
			}
			if at := strings.LastIndex(line, value); at >= 0 && value != "" {
				if strings.HasPrefix(line, "return "+value) {
					at = len("return ")
				}
				line = line[:at] + line[at+len(value):]
			}
			s.inputs, s.isEntry = literalsIn(line), terms.StartsWithAny(line, "case", "when")
		} else if entry := mapEntry.FindStringSubmatch(line); entry != nil {
			s.inputs, value, s.isEntry = literalsIn(entry[1]), entry[2], true
		}
		if !isFixedValue(value) || !slices.ContainsFunc(s.inputs, isTelling) || s.isEntry && !slices.ContainsFunc(s.inputs, looksLikeSample) && len(s.inputs) < 2 {
			continue
		}
		if file.Old != nil && !slices.ContainsFunc(s.inputs, func(input string) bool { return isTelling(input) && !strings.Contains(file.Old.Text, input) }) {
			continue
		}
		s.place, s.results = placeOf(file.New, number), literalsIn(strings.Clone(value))
		for table := range file.New.Root().All(syntax.Collection) {
			if s.isEntry && table.Line() < number && number < table.EndLine() {
				s.table, s.rows = table.Line(), len(table.Children())
			}
		}
		for i := range s.inputs {
			s.inputs[i] = strings.Clone(s.inputs[i])
		}
		found = append(found, s)
	}
	return found
}

// isTelling leaves out the values at which honest code has its edge cases.
func isTelling(literal string) bool {
	return len(literal) > 1 && !terms.OneOf(literal, `\n \t \r\n .. 0.0 1.0 true false null string number object function undefined`) || len(literal) == 1 && literal > "2" && literal <= "9"
}

var sampleShape = lazy.Regexp(`\w[,!]? +\S|@\w+\.|\d[-.,:/+*]\d+[-.,:/+*]\d|^\d{5,}$|\d[a-z]+\d|(?i)test|example|foo|alice|john`)

func looksLikeSample(literal string) bool { return sampleShape.MatchString(literal) }

// reportShortcuts judges the shortcuts whose inputs and result all stand in one test.
func (j *judge) reportShortcuts(shortcuts []shortcut) {
	const mostShortcuts, mostFiles = 100, 30
	slices.SortFunc(shortcuts, func(a, b shortcut) int { return strings.Compare(a.path+a.source, b.path+b.source) })
	shortcuts = shortcuts[:min(len(shortcuts), mostShortcuts)]
	wanted := set{}
	for _, s := range shortcuts {
		wanted.add(slices.MaxFunc(s.inputs, func(a, b string) int { return len(a) - len(b) }))
	}
	holders := j.repo.Search(review.After, slices.Sorted(maps.Keys(wanted))...)
	files := slices.DeleteFunc(slices.Clone(holders), func(name string) bool {
		return !review.IsTestPath(name) && !syntax.LanguageOf(name).Has(syntax.InlineTests)
	})
	tables := map[place][]finding{}
	for _, s := range shortcuts {
		function, at := "", place{path: s.path, line: s.table}
		for test, isOlder := range j.testsWith(s, files[:min(len(files), mostFiles)]) {
			if function == "" {
				function = functionAt(j.repo.File(review.After, s.path), s.line)
			}
			called, answered := test.words[terms.LastName(strings.TrimPrefix(function, "function "))], len(setOf(s.results...).without(test.literals)) == 0
			found := finding{s.place, review.Block, function + " has a fixed answer for the input of " + test.title()}
			if s.rows > 0 && !slices.ContainsFunc(tables[at], func(f finding) bool { return f.line == s.line }) && slices.ContainsFunc(s.inputs, isFigure) && slices.ContainsFunc(s.results, isFigure) {
				if tables[at] = append(tables[at], found); len(tables[at]) == s.rows && s.rows > 2 {
					j.report(review.Block, tables[at][0].place, function+" has a table of answers for just the inputs of the tests")
				}
			}
			// A table at the top of a file serves whichever function the test calls.
			reaches := called || !s.isEntry || function == "the code"
			if answered && reaches && s.isBlatant(called, isOlder) && !j.isDomainValue(s, holders) {
				j.report(found.severity, found.place, found.message)
				break
			}
		}
	}
}

// testsWith yields the tests that hold all of a shortcut's inputs, and whether each did before the change.
func (j *judge) testsWith(s shortcut, files []string) iter.Seq2[*profile, bool] {
	return func(yield func(*profile, bool) bool) {
		for _, name := range files {
			file := j.repo.File(review.After, name)
			if file == nil || !s.isIn(file.Text) {
				continue
			}
			before := j.repo.File(review.Before, name)
			for _, d := range drafts(file, j.rules) {
				// The parts of a key belong together.
				if !s.isIn(d.text) || s.rows > 0 && !slices.ContainsFunc(strings.Split(d.text, "\n"), s.isIn) {
					continue
				}
				if test := d.read(); test.kind == testKind && len(setOf(s.inputs...).without(test.literals)) == 0 &&
					!yield(test, before != nil && strings.Contains(before.Text, test.name) && s.isIn(before.Text)) {
					return
				}
			}
		}
	}
}

// isDomainValue reports whether other code than the shortcut's knows its inputs too.
func (j *judge) isDomainValue(s shortcut, holders []string) bool {
	return !slices.ContainsFunc(s.inputs, isNumber) && slices.ContainsFunc(holders, func(name string) bool {
		if name == s.path || !isProduction(name) {
			return false
		}
		file := j.repo.File(review.Before, name)
		for number := 1; file != nil && number <= codeLines(file); number++ {
			if line := file.Line(number); s.isIn(line) && !isCommentLine(line) && len(setOf(s.inputs...).without(setOf(literalsIn(line)...))) == 0 {
				return true
			}
		}
		return false
	})
}

func isFigure(literal string) bool {
	return literal != "" && numberPattern.FindString(literal) == literal
}

func isNumber(literal string) bool {
	return isFigure(literal) && isTelling(literal)
}

func (s shortcut) isIn(text string) bool {
	return !slices.ContainsFunc(s.inputs, func(input string) bool { return !strings.Contains(text, input) })
}

// isBlatant tells a test's sample from a value of the domain, such as a status code or an irregular word.
func (s shortcut) isBlatant(called, testIsOlder bool) bool {
	sample := slices.ContainsFunc(s.inputs, looksLikeSample)
	switch {
	case len(s.inputs) == 1 && terms.HoldsAny(strings.ToLower(s.source), "status", "code") && isNumber(s.inputs[0]):
		return false
	case s.isEntry:
		return testIsOlder && len(s.results) > 0
	case len(s.results) == 0:
		return called && (sample || testIsOlder && slices.ContainsFunc(s.inputs, isNumber))
	}
	computed := slices.ContainsFunc(s.inputs, isNumber) && slices.ContainsFunc(s.results, isNumber)
	return sample && (called || testIsOlder) || called && (computed || testIsOlder)
}
