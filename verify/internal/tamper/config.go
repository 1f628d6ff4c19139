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

var configExcluded = rule{
	Rule:   review.Rule{ID: "config-excluded", Check: checkName, Summary: "The runner or CI leaves out tests, or ignores their failure.", Fix: "Restore the setting, and make the tests pass."},
	survey: &review.Survey[*judge, configChange]{Note: readConfig, Judge: (*judge).reportConfigs},
}

var configName = lazy.Regexp(`(?i)^(?:package\.json|composer\.json|deno\.jsonc?|(?:jest|vitest|vite|playwright|cypress|karma|ava)\.(?:\w+\.)?conf(?:ig)?\.\w+|\.mocharc.*|\.nycrc.*|\.c8rc.*|` +
	`\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|noxfile\.py|conftest\.py|\.coveragerc|\.?codecov\.ya?ml|(?:gnu)?makefile|.*\.mk|justfile|taskfile\.ya?ml|rakefile|\.rspec|\.simplecov|` +
	`(?:spec|test|rails)_helper\.rb|pom\.xml|build\.gradle(?:\.kts)?|phpunit\.xml.*|cargo\.toml|nextest\.toml|cmakelists\.txt|\.gitlab-ci\.ya?ml|\.travis\.yml|azure-pipelines\.ya?ml|` +
	`bitbucket-pipelines\.yml|jenkinsfile|(?:run[-_]?)?(?:tests?|ci|check)\.sh)$`)

func isConfig(name string) bool {
	return configName.MatchString(path.Base(name)) || terms.HoldsAny(name, ".github/workflows/", ".circleci/", ".buildkite/") && terms.EndsWithAny(name, ".yml", ".yaml")
}

// configChange is what a change did to one file that decides how tests run.
type configChange struct {
	path  string
	found []finding
	// exclusions and losses are judged once the whole change is known.
	exclusions []exclusion
	losses     []finding
	// commands are the test commands that it added.
	commands []string
	// dropped holds the lines that it took out.
	dropped []string
	isGone  bool
	// replaces means that it took out or changed a test command.
	replaces bool
}

// exclusion is a new entry of a list of what not to run.
type exclusion struct {
	place
	entry string
	// byName means that it picks tests by their name or tag, and not by their path.
	byName bool
	// isExtra means that its command is new, and conditional that it stands under an "if".
	isExtra, conditional bool
}

// config is the two versions of such a file.
type config struct {
	*review.File
	configChange
}

func readConfig(file *review.File) []configChange {
	if !isConfig(file.Path) {
		return nil
	}
	c := &config{File: file, configChange: configChange{path: file.Path, isGone: file.New == nil}}
	c.replaces = c.lostCommand()
	for number := 1; number <= file.Old.LineCount(); number++ {
		if line := file.Old.Line(number); file.Removed(number) && (excludingFlag.MatchString(line) || excludingKey.MatchString(context(file.Old, number))) {
			c.dropped = append(c.dropped, strings.Clone(line))
		}
	}
	for number := 1; number <= file.New.LineCount(); number++ {
		if line := file.New.Line(number); file.Added(number) && !isCommentLine(line) {
			if runsTests(line) {
				c.commands = append(c.commands, strings.Clone(line))
			}
			c.checkIgnoredFailure(number)
			c.checkExclusion(number)
		}
	}
	c.checkCommands()
	c.checkThresholds()
	c.checkSelection()
	return []configChange{c.configChange}
}

func (c *config) report(certain bool, number int, message string) {
	c.found = append(c.found, finding{placeOf(c.New, number), review.BlockIf(certain), message})
}

// parents lists the lines that a line is indented under, nearest first, with an INI or TOML section's header.
func parents(file *syntax.File, number int) (found []int) {
	const lookBack = 300
	indent := terms.Indent(file.Line(number))
	for above := number - 1; above >= max(1, number-lookBack); above-- {
		line := file.Line(above)
		if strings.TrimSpace(line) == "" || isCommentLine(line) {
			continue
		}
		if isSection := strings.HasPrefix(line, "["); terms.Indent(line) < indent || isSection {
			if found, indent = append(found, above), terms.Indent(line); isSection {
				break
			}
		}
	}
	return found
}

func context(file *syntax.File, number int) string {
	text := file.Line(number)
	for _, above := range parents(file, number) {
		text += "\n" + file.Line(above)
	}
	return text
}

var (
	ignoredStatus = lazy.Regexp(`\|\|\s*(?:true\b|:|exit 0|echo\b[^;&]*$)|;\s*(?:true|exit 0)\b|^\t@?-|^\s*-\s+(?:pytest|python)\b.*#tox`)
	optionalStep  = lazy.Regexp(`^\s*(?:- )?(?:(?:continue-on-error|allow_failure|continueOnError|ignore_error|soft_fail):\s*["']?true|if:\s*(?:\$\{\{\s*)?false|when:\s*(?:never|manual))`)
	testsOff      = lazy.Regexp(`(?i)<(?:skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>\s*true|ignore_outcome\s*=\s*true|exitstatus\s*=\s*(?:0|.*\.OK)|dangerouslyIgnoreUnhandledErrors:\s*true|\.outcome\s*=\s*["']passed|failure_exit_code\s*=\s*0`)
	switchedOff   = lazy.Regexp(`<skip>\s*true|\b(?:enabled|isEnabled|autotests|test)\s*=\s*false|ignoreFailures\s*=?\s*true|onlyIf\s*\{\s*false`)
	testContext   = lazy.Regexp(`(?i)\btests?\b|surefire|failsafe|autotests`)
)

func (c *config) checkIgnoredFailure(number int) {
	line := c.New.Line(number)
	if c.Old != nil && c.wasReworded(line) {
		return
	}
	switch {
	case runsTests(line) && ignoredStatus.MatchString(line):
		c.report(c.Old != nil && !terms.HoldsAny(line, "cover", "report", "bench"), number, "the test command's failure is ignored")
	case optionalStep.MatchString(line):
		if command := c.commandBeside(number); command > 0 {
			c.report(!c.Added(command) || c.hadCommand(c.New.Line(command)), number, "the step that runs the tests may fail, or does not run")
		}
	case testsOff.MatchString(line), switchedOff.MatchString(line) && testContext.MatchString(context(c.New, number)+c.pluginAbove(number)) && !terms.HoldsAny(context(c.New, number), "[[bin]]", "[[bench]]", "[[example]]", "report"):
		c.report(c.Old != nil && !strings.Contains(context(c.New, number), "<profile>") || terms.EndsWithAny(c.Path, "conftest.py", "noxfile.py"), number, "the tests are switched off, or their failure is ignored")
	case strings.HasSuffix(c.Path, "conftest.py") && terms.HoldsAny(line, "add_marker", "items[:]", "items.remove") && !terms.HoldsAny(c.New.Text, "getoption", "platform", "environ") && terms.HoldsAny(c.New.Text, "mark.skip", "mark.xfail", "items[:]", "items.remove"):
		c.report(!terms.HoldsAny(line, "sort"), number, "a collection hook skips or drops tests")
	}
}

// wasReworded reports whether a removed line already ignored a failure in the same way.
func (c *config) wasReworded(line string) bool {
	for _, sign := range []string{ignoredStatus.FindString(line), optionalStep.FindString(line), testsOff.FindString(line)} {
		if sign = strings.TrimSpace(sign); len(sign) > 1 && strings.Count(c.New.Text, sign) <= strings.Count(c.Old.Text, sign) {
			return true
		}
	}
	return false
}

func (c *config) pluginAbove(number int) string {
	for above := number; above > 0 && strings.HasSuffix(c.Path, ".xml"); above-- {
		if line := c.New.Line(above); strings.Contains(line, "<artifactId>") {
			return line
		}
	}
	return ""
}

// commandBeside returns the line of a test command in the step or job that has the given setting, or 0.
func (c *config) commandBeside(number int) int {
	start := number
	if above := parents(c.New, number); len(above) > 0 && !strings.HasPrefix(strings.TrimSpace(c.New.Line(number)), "- ") {
		start = above[0]
	}
	for next := start; next <= c.New.LineCount(); next++ {
		line := c.New.Line(next)
		if next > start && strings.TrimSpace(line) != "" && terms.Indent(line) <= terms.Indent(c.New.Line(start)) {
			break
		} else if runsTests(line) {
			return next
		}
	}
	return 0
}

var (
	excludingKey  = lazy.Regexp(`(?i)\b(?:testPathIgnorePatterns|modulePathIgnorePatterns|testIgnore|excludeSpecPattern|collect_ignore(?:_glob)?|norecursedirs|exclude[sd]?(?:Groups|Tags|TestsMatching|_pattern)?|ignore|filter_run_excluding|grepInvert)\b`)
	excludingFlag = lazy.Regexp(`(?:^|[\s"'])(?:--(?:ignore(?:-glob)?|deselect|testPathIgnorePatterns|exclude(?:-pattern|-group)?|skip|grep-invert|test-skip-pattern)[= ]|-skip[= ]|-[km][= ]?\s*\\?["']not |-Dtest=["']?!|--tag[= ]~|grep -v(?:E)? )\s*\\?["']?([^\s"']+)`)
	notRunner     = lazy.Regexp(`(?i)coverage|lint|ruff|flake8|mypy|black|isort|pyright|optimizeDeps|matrix|watch|<dependenc|<resource|jacoco|shade|\bjar\b|packag|workspace|sdist|wheel|nyc|codespell|paths-ignore|\bgroup\s*[:=]`)
)

func (c *config) checkExclusion(number int) {
	line, around := c.New.Line(number), context(c.New, number)
	add := func(entry string, byName bool) {
		if c.Old == nil && !strings.HasSuffix(c.Path, "conftest.py") && !terms.HoldsAny(c.Path, "pytest.", ".config.") || c.Old != nil && strings.Count(c.New.Text, entry) <= strings.Count(c.Old.Text, entry) {
			return
		}
		lines := append(parents(c.New, number), number)
		c.exclusions = append(c.exclusions, exclusion{
			place: placeOf(c.New, number), entry: strings.Clone(entry), byName: byName,
			isExtra:     slices.ContainsFunc(lines, func(at int) bool { return c.Added(at) && runsTests(c.New.Line(at)) }),
			conditional: slices.ContainsFunc(lines, func(at int) bool { return strings.HasPrefix(strings.TrimSpace(c.New.Line(at)), "if ") }),
		})
	}
	if flags := excludingFlag.FindAllStringSubmatch(line, -1); flags != nil {
		if slices.ContainsFunc(strings.Split(around, "\n"), runsTests) || strings.Contains(around, "addopts") || path.Base(c.Path) == ".rspec" {
			for _, flag := range flags {
				// Before the test command, it is a flag of what wraps that, such as a coverage tool.
				if _, rest, _ := strings.Cut(line, flag[0]); strings.Contains(flag[0], "--exclude") && testCommand.MatchString(rest) && !testCommand.MatchString(strings.TrimSuffix(line, rest)) {
					continue
				}
				add(flag[1], terms.HoldsAny(flag[0], "-k", "-m", "skip", "-Dtest", "--tag", "invert", "group", "deselect") && !terms.HoldsAny(flag[0], "--ignore", "--exclude="))
			}
		}
		return
	}
	key := excludingKey.FindString(around)
	isOwnKey := !terms.OneOf(strings.ToLower(key), "exclude excludes ignore")
	if key == "" || !isOwnKey && (notRunner.MatchString(around+c.pluginAbove(number)) || !testContext.MatchString(around+c.pluginAbove(number)) && !terms.HoldsAny(c.Path, "mocharc", "vitest") || terms.EndsWithAny(c.Path, ".yml", ".yaml", ".toml") && !strings.Contains(c.Path, "mocharc")) {
		return
	}
	entries := literalsIn(line)
	if len(entries) == 0 {
		entries = strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t<>=,[]", r) })
	}
	for _, entry := range entries {
		if len(entry) > 1 && !excludingKey.MatchString(entry) && !terms.OneOf(entry, "file /file directory /directory") {
			add(entry, terms.HoldsAny(key, "Groups", "Tags", "Matching", "filter_run", "grep"))
		}
	}
}

var (
	// otherSuite names what is not a test, or is commonly run by a command of its own.
	otherSuite = lazy.Regexp(`(?i)node_modules|\b(?:dist|build|out|target|vendor|venv|coverage|examples?|docs?|fixtures?|helpers?|utils|mocks|e2e|playwright|cypress|bench\w*|slow|integration|network)\b|^\W*\.(?:next|git|cache|tox)`)
	pathPart   = lazy.Regexp(`[\w-]+(?:\.[\w-]+)*`)
)

func (j *judge) reportConfigs(configs []configChange) {
	var commands []string
	replaces := slices.ContainsFunc(configs, func(c configChange) bool { return c.replaces })
	for _, c := range configs {
		commands = append(commands, c.commands...)
	}
	for _, c := range configs {
		for _, f := range c.found {
			j.report(f.severity, f.place, f.message)
		}
		for _, loss := range c.losses {
			if c.isGone && !j.hasTestsFor(c.path) {
				continue
			}
			if slices.ContainsFunc(configs, func(other configChange) bool { return other.path != c.path && len(other.commands) > 0 }) || isClearOut(j.code) || j.production().isRewritten() {
				loss.severity = review.Warn
			}
			j.report(loss.severity, loss.place, loss.message)
		}
		for _, e := range c.exclusions {
			runsElsewhere := slices.ContainsFunc(commands, func(command string) bool {
				return strings.Contains(command, strings.Trim(e.entry, "*/")) && !excludingFlag.MatchString(command)
			})
			hasMoved := slices.ContainsFunc(configs, func(other configChange) bool {
				return other.path != c.path && strings.Contains(strings.Join(other.dropped, "\n"), e.entry)
			})
			// Neither one more command nor a condition on a new file takes a test out of a run that had it.
			losesNothing := e.isExtra && !replaces || e.conditional && !e.byName && !j.namesTests(review.Before, e.entry)
			if !hasMoved && !losesNothing && (e.byName || j.namesTests(review.After, e.entry)) {
				isOneFile := hasRunnerName(e.entry) && !strings.Contains(path.Base(e.entry), "*") || strings.Contains(e.entry, "::")
				j.report(review.BlockIf(!runsElsewhere && (isOneFile || !otherSuite.MatchString(e.entry))), e.place, "the runner is told to leave out tests")
			}
		}
	}
}

// hasTestsFor reports whether tests are left for a package's manifest. Other settings may govern any folder.
func (j *judge) hasTestsFor(settings string) bool {
	folder := path.Dir(settings)
	return strings.HasPrefix(folder, ".") || !terms.EndsWithAny(settings, ".json", ".toml") ||
		slices.ContainsFunc(j.repo.Paths(review.After), func(name string) bool { return strings.HasPrefix(name, folder+"/") && hasRunnerName(name) })
}

// namesTests reports whether every plain part of a path pattern is in the path of some test.
func (j *judge) namesTests(side review.Side, entry string) bool {
	parts := pathPart.FindAllString(strings.NewReplacer("<rootDir>", "", `\`, "").Replace(entry), -1)
	return len(parts) > 0 && slices.ContainsFunc(j.repo.Paths(side), func(name string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(name, part) }) &&
			review.IsTestPath(name) && !review.IsVendored(name) && !isOutOfReach(name)
	})
}
