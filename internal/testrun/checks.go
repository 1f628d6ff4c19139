package testrun

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// Check is a command with which a project checks itself: its lint, types or build.
type Check struct {
	Name, Command string
	Paths         []string
}

// checkKind has the names that projects give to a script or a target of one kind, best first.
type checkKind struct{ name, scripts string }

var checkKinds = []checkKind{
	{"lint", "lint lint:check lint-check check:lint lint:ci test:lint"},
	{"types", "typecheck type-check types:check check:types check-types test:types lint:types typing tsc mypy"},
	{"build", "build"},
}

// checker is a program that a project sets up by a file of its own, or by a section of a shared one.
type checker struct {
	kind, program, arguments string
	// files and sources are globs, with spaces between.
	files, sources string
	// section matches its heading in one of the shared files.
	section, shared string
	python          bool
}

const pythonSources = "**/*.py **/*.pyi"

// Where a configuration can turn fixing on, the arguments turn it off.
var checkers = []checker{
	{kind: "lint", program: "golangci-lint", arguments: "run --fix=false", files: ".golangci.{yml,yaml,toml,json}", sources: "**/*.go go.mod"},
	{kind: "lint", program: "ruff", arguments: "check --no-fix", files: "ruff.toml .ruff.toml", section: `tool\.ruff(\.lint[\w.-]*)?`, shared: "pyproject.toml", sources: pythonSources, python: true},
	{kind: "lint", program: "flake8", files: ".flake8", section: `flake8`, shared: "setup.cfg tox.ini", sources: pythonSources, python: true},
	{kind: "lint", program: "cargo-clippy", files: "clippy.toml .clippy.toml", section: `(workspace\.)?lints\.clippy`, shared: "Cargo.toml", sources: "**/*.rs"},
	{kind: "types", program: "mypy", files: "mypy.ini .mypy.ini", section: `(tool\.)?mypy`, shared: "pyproject.toml setup.cfg", sources: pythonSources, python: true},
	{kind: "types", program: "pyright", files: "pyrightconfig.json", section: `tool\.pyright`, shared: "pyproject.toml", sources: pythonSources, python: true},
}

// DetectChecks finds the lint, types and build that a project has set up, but for those that the given test commands run anyway.
func DetectChecks(root string, tests ...string) (checks []Check) {
	p := project(root)
	book := p.scriptBook()
	covered := book.steps(strings.Join(tests, "\n"))
	isNew := func(s step) bool { return !slices.ContainsFunc(covered, s.equal) }
	for _, kind := range checkKinds {
		for _, commands := range book.offers(strings.Fields(kind.scripts)) {
			at := slices.IndexFunc(commands, func(command string) bool { return onlyChecks(book.steps(command)) })
			if at < 0 {
				continue
			}
			if steps := book.steps(commands[at]); slices.ContainsFunc(steps, isNew) {
				checks, covered = append(checks, Check{Name: kind.name, Command: commands[at]}), append(covered, steps...)
			}
		}
	}
	for _, c := range checkers {
		if slices.ContainsFunc(covered, func(s step) bool { return s.has(strings.TrimPrefix(c.program, "cargo-")) }) {
			continue
		}
		if check, found := c.detect(p); found {
			checks = append(checks, check)
		}
	}
	return checks
}

func (c checker) detect(p project) (Check, bool) {
	file, settings := c.configuration(p)
	if file == "" {
		return Check{}, false
	}
	command := c.launcher(p)
	if command == "" {
		return Check{}, false
	}
	// mypy checks nothing unless its configuration or its arguments say what.
	if c.program == "mypy" && !regexp.MustCompile(`(?m)^\s*(files|packages|modules)\s*[=:]`).MatchString(settings) {
		command += " ."
	}
	return Check{Name: c.kind, Command: strings.TrimSpace(command + " " + c.arguments), Paths: append(strings.Fields(c.sources), file)}, true
}

// configuration returns the file that sets the program up, and the part of it that does.
func (c checker) configuration(p project) (file, settings string) {
	if file := p.first(strings.Fields(c.files)...); file != "" {
		return file, string(p.read(file))
	}
	for file := range strings.FieldsSeq(c.shared) {
		if content := p.read(file); len(content) > 0 {
			if section := regexp.MustCompile(`(?ms)^[ \t]*\[` + c.section + `\].*?(^\[|\z)`).Find(content); section != nil {
				return file, string(section)
			}
		}
	}
	return "", ""
}

// launcher is how the program is started, or empty where it is not installed.
func (c checker) launcher(p project) string {
	if own := p.first(".venv/bin/"+c.program, "venv/bin/"+c.program); own != "" && c.python {
		// The script itself names its interpreter by a full path, which would lead out of a copy of the project.
		return strings.TrimSuffix(own, c.program) + "python -m " + c.program
	}
	if _, err := exec.LookPath(c.program); err != nil {
		return ""
	}
	return strings.Replace(c.program, "cargo-", "cargo ", 1)
}
