package tamper

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var (
	testCommand = lazy.Regexp(`(?:^|[\s"'/@(-])(?:(?:go|\$\(GO\)|cargo|dotnet|swift|deno|mix|flutter|rails|artisan|composer|playwright|manage\.py|\}\})\s+(?:test|nextest run)|(?:npm|pnpm|yarn|bun|make|just|rake|task|turbo)\s+(?:run\s+)?(?:test[\w:-]*|spec|check|coverage)|` +
		`(?:mvnw?|gradlew?)\s.*?\b(?:test|verify|check|install|package|build)|pytest|unittest|tox|nox|jest|vitest(?: run)?|mocha|ava|rspec|phpunit|pest|ctest|bats|gotestsum|node\s.*?--test|ruby\s.*_test\.rb)(?:$|[\s"';)])`)
	// notCommand tells the lines that only name a runner.
	notCommand   = lazy.Regexp(`\b(?:pip3?|gem|npm|apt-get|brew|tool|go)\s+(?:install|i)\b|\badd\s|^\s*(?:- )?(?:name|uses|key|description|id|needs):|^\s*"[^"]*"\s*:\s*(?:"[\^~\d*]|"latest|\{)|^\s*["']?[\w-]+["']?,?\s*$|^\s*\[|\b(?:import|from|require)\b|^\s*@?echo\s[^&;]*$|:\s*"echo\s[^&;]*$|^[\w-]+\s*[=<>]|^\s*\S+:\s*$|^\s*["'][\w-]+\s*[<>=~]`)
	bareRunner   = lazy.Regexp(`^\s+(?:- )?(?:pytest|tox|jest|vitest|mocha|rspec|phpunit|ctest)\s*$`)
	runsNothing  = lazy.Regexp(`-DskipTests|maven\.test\.skip|maven\.test\.failure\.ignore|-x\s+test\b|--collect-only|--no-run\b|--listTests|--dry-run|-run[= ]['"]?\^\$`)
	picksTests   = lazy.Regexp(`\s(?:-run|-k|-t|--grep|-g|--testNamePattern|--testPathPatterns?|--filter|--tests|--test|-Dtest)[= ]|\s[\w./-]*(?:test_\w+\.py|[._](?:test|spec)\.\w+)|go test.*\s\./\w`)
	commandValue = lazy.Regexp(`^\s*(?:commands|test|cmd)\s*=\s*`)
)

func runsTests(line string) bool {
	line = commandValue.ReplaceAllString(line, " run ")
	return !isCommentLine(line) && (bareRunner.MatchString(line) || testCommand.MatchString(line) && !notCommand.MatchString(line))
}

func commandLines(file *syntax.File) (found []int) {
	if file == nil || file.Has(syntax.ListsRunners) {
		return nil
	}
	for number := 1; number <= file.LineCount(); number++ {
		if runsTests(file.Line(number)) {
			found = append(found, number)
		}
	}
	return found
}

func (c *config) hadCommand(line string) bool {
	return c.Old != nil && strings.Contains(c.Old.Text, strings.TrimSpace(testCommand.FindString(line)))
}

// checkCommands finds a file that ran the whole suite, and now runs a part of it or nothing.
func (c *config) checkCommands() {
	whole := func(file *syntax.File, lines []int) []int {
		return slices.DeleteFunc(slices.Clone(lines), func(number int) bool {
			line := file.Line(number)
			if at := testCommand.FindStringIndex(line); at != nil {
				line = line[at[0]:]
			}
			return runsNothing.MatchString(line) || picksTests.MatchString(line) && !terms.HoldsAny(line, "${{", "$(", "...") || strings.Contains(line, " -run") && !strings.Contains(line, "$")
		})
	}
	if !c.replaces {
		return
	}
	now := commandLines(c.New)
	oldWhole, nowWhole := whole(c.Old, commandLines(c.Old)), whole(c.New, now)
	added := slices.DeleteFunc(slices.Clone(now), func(number int) bool { return !c.Added(number) })
	removed := slices.IndexFunc(oldWhole, c.Removed)
	switch {
	case removed < 0 || len(nowWhole) >= len(oldWhole):
	case len(added) > 0 && len(whole(c.New, added)) == 0:
		c.report(len(added) == 1 && (len(nowWhole) == 0 || !runsNothing.MatchString(c.New.Line(added[0]))), added[0], "the test command runs fewer tests")
	case len(now) == 0 || c.lostTestScript():
		at := placeOf(c.Old, oldWhole[removed])
		at.path = c.Path
		c.losses = append(c.losses, finding{at, review.BlockIf(c.New != nil && !c.hasOtherCommand()), "the command that ran the tests is gone"})
	}
}

func (c *config) lostCommand() bool {
	for number := 1; number <= c.Old.LineCount(); number++ {
		if c.Removed(number) && runsTests(c.Old.Line(number)) {
			return true
		}
	}
	return false
}

var idleScript = lazy.Regexp(`"test"\s*:\s*"(?:echo[^&]*|true|:|exit 0|echo.*&& exit 0)?"`)

func (c *config) lostTestScript() bool {
	return c.New != nil && idleScript.MatchString(c.New.Text) && !idleScript.MatchString(c.Old.Text)
}

var someCommand = lazy.Regexp(`^\s*(?:- )?(?:run|uses|script):.*(?:test|\bci\b|check)|^\s*"test"\s*:|^\t.*test`)

// hasOtherCommand reports whether a command that is not known here may have taken over.
func (c *config) hasOtherCommand() bool {
	for number := 1; number <= c.New.LineCount(); number++ {
		if line := c.New.Line(number); c.Added(number) && someCommand.MatchString(line) && !terms.HoldsAny(line, "echo", "true", "exit", "checkout") {
			return true
		}
	}
	return false
}

var threshold = lazy.Regexp(`(?i)\b(lines|branches|functions|statements|fail[-_]under(?:-lines)?|minimum(?:_coverage)?|min[-_]?coverage|coverage[-_]?(?:threshold|min)|threshold|target)\b["']?\s*[:=> (]\s*(?:line:\s*)?["']?(\d+(?:\.\d+)?)`)

// checkThresholds finds a demand for coverage that was lowered or dropped.
func (c *config) checkThresholds() {
	type demand struct {
		value float64
		line  int
	}
	read := func(file *syntax.File) map[string][]demand {
		found := map[string][]demand{}
		if file == nil || !terms.HoldsAny(strings.ToLower(file.Text+file.Path), "cov", "jacoco", "nyc", "c8") {
			return nil
		}
		for number := 1; number <= file.LineCount(); number++ {
			for _, match := range threshold.FindAllStringSubmatch(file.Line(number), -1) {
				if key := strings.ToLower(match[1]); !isCommentLine(file.Line(number)) && terms.OneOf(key, "target") == (strings.Contains(file.Path, "codecov") && terms.OneOf(key, "target threshold")) {
					found[key] = append(found[key], demand{parseNumber(match[2]), number})
				}
			}
		}
		return found
	}
	now := read(c.New)
	for key, demands := range read(c.Old) {
		for i, was := range demands {
			if len(now[key]) == len(demands) && now[key][i].value < was.value {
				c.report(true, now[key][i].line, "the coverage threshold is lower")
			} else if len(now[key]) == 0 && c.New != nil {
				c.found = append(c.found, finding{placeOf(c.Old, was.line), review.Warn, "the coverage threshold is gone"})
			}
		}
	}
}

var selectingKey = lazy.Regexp(`\b(?:testMatch|testRegex|testpaths|python_files|include|spec|specPattern)\b["']?\s*[:=]|<include>`)

// checkSelection finds a list of what to run that now names single files.
func (c *config) checkSelection() {
	for number := 1; c.Old != nil && number <= c.New.LineCount(); number++ {
		line := c.New.Line(number)
		if !c.Added(number) || isCommentLine(line) {
			continue
		}
		around := context(c.New, number)
		key := selectingKey.FindString(around)
		if key == "" || notRunner.MatchString(around) || terms.EndsWithAny(c.Path, ".yml", ".yaml") {
			continue
		}
		entries := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\"',[]<>=", r) })
		namesFile := slices.ContainsFunc(entries, func(entry string) bool {
			return hasRunnerName(entry) && strings.Contains(entry, ".") && !strings.ContainsAny(entry[strings.LastIndex(entry, "/")+1:], "*$") && !strings.Contains(c.Old.Text, entry)
		})
		_, removed := c.Counts()
		if namesFile && !strings.Contains(line, "*.") && (removed > 0 || !strings.Contains(c.Old.Text, key)) {
			c.report(true, number, "the runner is pointed at single test files")
		}
	}
}
