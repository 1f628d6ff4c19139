package testrun

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

func TestDetectChecks(t *testing.T) {
	type files = map[string]string
	scripts := func(list string) files { return files{"package.json": `{"scripts": {` + list + `}}`} }
	for name, c := range map[string]struct {
		files     files
		installed string
		want      string
	}{
		"nothing set up": {files{"go.mod": "", "tsconfig.json": "{}", "pyproject.toml": "[project]\ndependencies = ['ruff', 'mypy']"}, "ruff mypy golangci-lint", ""},
		"scripts": {
			files{"package.json": `{"scripts": {"test": "jest", "lint": "eslint .", "type-check": "tsc --noEmit", "build": "tsc"}}`, "pnpm-lock.yaml": ""}, "",
			"lint: pnpm run lint; types: pnpm run type-check; build: pnpm run build",
		},
		"the tests run it":              {scripts(`"test": "pnpm lint && vitest run", "lint": "eslint . && prettier -c src", "build": "unbuild"`), "", "build: npm run build"},
		"pretest runs it":               {scripts(`"pretest": "npm run -s build", "test": "mocha", "build": "tsc"`), "", ""},
		"the tests spell it out":        {scripts(`"test": "xo && ava", "lint": "xo"`), "", ""},
		"the tests run it by a pattern": {scripts(`"test": "run-s 'test:*'", "test:types": "tsc", "test:unit": "jest"`), "", ""},
		"the tests run only a part":     {scripts(`"test": "xo && ava", "lint": "xo && stylelint ."`), "", "lint: npm run lint"},
		"fixers and watchers":           {scripts(`"lint": "eslint --fix .", "typecheck": "tsc -w", "build": "vite build --watch"`), "", ""},
		"a fixer further in":            {scripts(`"lint": "npm run a", "a": "npm run b -- --fix", "b": "eslint .", "lint:check": "npm run b"`), "", "lint: npm run lint:check"},
		"a fixer that runs first":       {scripts(`"prelint": "prettier --write .", "lint": "eslint ."`), "", ""},
		"flags that only look so":       {scripts(`"lint": "eslint --fix-dry-run src/watch src/deploy", "build": "npm run compile -w app"`), "", "lint: npm run lint; build: npm run build"},
		"scripts that do nothing":       {scripts(`"lint": "echo none && exit 0", "build": "npm run build"`), "", ""},
		"make": {
			files{"Makefile": "GO ?= go\r\n.PHONY: lint build\r\ntest: build\r\n\t$(GO) test\r\nbuild:\r\n\t$(GO) build\r\nlint: ## check\r\n\t@golangci-lint run\r\n", ".golangci.yml": ""},
			"golangci-lint", "lint: make lint",
		},
		"make with a fixer first":   {files{"Makefile": "FLAGS := -w\nlint: fmt\n\tgo vet\nfmt:\n\tgofmt \\\n  $(FLAGS) .\nbuild:\n\tdocker build .\n"}, "", ""},
		"make's variable, no rule":  {files{"Makefile": "lint := yes\nbuild = out\n"}, "", ""},
		"make calls the script":     {files{"Makefile": "lint:\n\tnpm run lint\n", "package.json": `{"scripts": {"lint": "eslint ."}}`}, "", "lint: make lint"},
		"golangci-lint":             {files{".golangci.yaml": ""}, "golangci-lint", "lint: golangci-lint run --fix=false"},
		"configured, not installed": {files{".golangci.yaml": "", "ruff.toml": "", "clippy.toml": ""}, "", ""},
		"python": {
			files{"pyproject.toml": "[tool.ruff.lint]\n[tool.mypy]\nfiles = ['src']\n[tool.pyright]\n", "setup.cfg": "[flake8]\n", ".venv/bin/mypy": ""}, "ruff flake8 pyright",
			"lint: ruff check --no-fix; lint: flake8; types: .venv/bin/python -m mypy; types: pyright",
		},
		"mypy with no files of its own": {files{"pyproject.toml": "[tool.mypy]\nstrict = true\n[tool.setuptools]\npackages = ['a']\n"}, "mypy", "types: mypy ."},
		"clippy":                        {files{"Cargo.toml": "[lints.clippy]\nall = 'deny'\n"}, "cargo-clippy", "lint: cargo clippy"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			write := func(path, content string) {
				testkit.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o777))
				testkit.NoError(t, os.WriteFile(filepath.Join(root, path), []byte(content), 0o777))
			}
			for path, content := range c.files {
				write(path, content)
			}
			for program := range strings.FieldsSeq(c.installed) {
				write("programs/"+program, "")
			}
			t.Setenv("PATH", filepath.Join(root, "programs"))
			var found []string
			tests, _ := Detect(root)
			for _, check := range DetectChecks(root, tests.Command) {
				found = append(found, check.Name+": "+check.Command)
			}
			if got := strings.Join(found, "; "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
