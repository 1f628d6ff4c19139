package scope

import (
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
)

var changesChecks = rule{
	Rule: review.Rule{ID: "changes-the-checks", Check: checkName, Summary: "The policy, CI or the test command's own files changed", Fix: "have the reviewer read this change"},
	find: func(r review.Rule, c *Check) (found []review.Finding) {
		for _, name := range c.paths {
			if what := steers(name, c.testCommands); what != "" {
				found = append(found, r.At(review.Warn, name, 0, "this file is part of "+what))
			}
		}
		return found
	},
}

// steers says which of the project's checks a file decides, or returns "".
func steers(name string, testCommands []string) string {
	matchesAny := func(patterns string) bool {
		return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool { return Matches(pattern, name) })
	}
	switch {
	case matchesAny(".pf/config.yaml .pf/workflows .pf/gates .pf/hooks .pf/*.*"):
		return "git pf's policy"
	case matchesAny(".github/workflows .github/actions .gitlab-ci.yml .gitlab/ci .circleci .ci .buildkite .woodpecker* .drone.yml " +
		".travis.yml Jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml"):
		return "CI"
	case matchesAny("**/{jest,vitest,playwright,karma,cypress}.{config,conf,workspace}.* **/.mocharc* **/pytest.ini **/tox.ini " +
		"**/conftest.py **/phpunit.xml* **/.rspec **/nextest.toml"):
		return "the test runner's settings"
	}
	for _, command := range testCommands {
		for _, word := range strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"';&|=", r) }) {
			if path.Clean(word) == name || matchesAny(readBy(path.Base(word))) {
				return "the test command"
			}
		}
	}
	return ""
}

// readBy lists the files in which a program finds out what "test" means.
func readBy(program string) string {
	switch program {
	case "npm", "pnpm", "yarn", "bun":
		return "package.json .npmrc"
	case "auto":
		return "**/package.json **/.npmrc **/pnpm-workspace.yaml **/go.work"
	case "make":
		return "Makefile makefile GNUmakefile"
	case "just":
		return "justfile Justfile"
	case "pytest":
		return "pyproject.toml setup.cfg"
	case "mvn", "mvnw":
		return "pom.xml"
	case "gradle", "gradlew":
		return "build.gradle build.gradle.kts"
	case "rake":
		return "Rakefile"
	}
	return ""
}
