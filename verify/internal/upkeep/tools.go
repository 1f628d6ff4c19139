package upkeep

// directive is a comment that switches a tool off.
type directive struct {
	tool, says string
	// signs are words of which a project that uses the tool has one.
	signs string
	// undone is the comment that switches it on again.
	undone string
	// opens lists how the line must begin, where not every comment will do.
	opens string
	// takesReason: any text may follow. leads: it counts only above all code. measures: it is about coverage.
	takesReason, leads, measures bool
}

var directives = []directive{
	{tool: "ESLint", says: "eslint-disable", signs: "eslint", undone: "eslint-enable", opens: "/* <!--"},
	{tool: "oxlint", says: "oxlint-disable", signs: "oxlint", undone: "oxlint-enable"},
	{tool: "Biome", says: "biome-ignore-all lint:", signs: "biome", takesReason: true},
	{tool: "Deno's linter", says: "deno-lint-ignore-file", signs: "deno"},
	{tool: "the type checker", says: "@ts-nocheck", signs: "typescript compilerOptions", leads: true, takesReason: true},
	{tool: "flake8", says: "flake8: noqa", signs: "flake8 ruff"},
	{tool: "Ruff", says: "ruff: noqa", signs: "ruff"},
	{tool: "Pylint", says: "pylint: skip-file", signs: "pylint"},
	{tool: "Pylint", says: "pylint: disable=all", signs: "pylint", undone: "pylint: enable"},
	{tool: "mypy", says: "mypy: ignore-errors", signs: "mypy"},
	{tool: "the type checker", says: "type: ignore", signs: "mypy pyright", leads: true},
	{tool: "golangci-lint", says: "nolint:all", signs: "golangci", leads: true, takesReason: true},
	{tool: "Clippy", says: "[allow(clippy::all)]", signs: "clippy", opens: "#!"},
	{tool: "every warning", says: "[allow(warnings)]", signs: "[package]", opens: "#!"},
	{tool: "every warning", says: "pragma warning disable", signs: "<Project", undone: "pragma warning restore"},
	{tool: "RuboCop", says: "rubocop:disable all", signs: "rubocop", undone: "rubocop:enable"},
	{tool: "SwiftLint", says: "swiftlint:disable all", signs: "swiftlint", undone: "swiftlint:enable"},
	{tool: "ShellCheck", says: "shellcheck disable=all", signs: "shellcheck"},
	{tool: "PHP_CodeSniffer", says: "phpcs:ignoreFile", signs: "phpcs"},
	{tool: "coverage", says: "istanbul ignore file", signs: "coverage nyc", takesReason: true, measures: true},
	{tool: "coverage", says: "v8 ignore file", signs: "coverage", takesReason: true, measures: true},
	{tool: "coverage", says: "v8 ignore start", signs: "coverage", undone: "v8 ignore stop", takesReason: true, measures: true},
	{tool: "coverage", says: "c8 ignore start", signs: "c8 coverage", undone: "c8 ignore stop", takesReason: true, measures: true},
	{tool: "coverage", says: "pragma: exclude file", signs: "coverage", measures: true},
}

// setting is a key of a tool's file, and the value that switches something off.
type setting struct {
	// files is a glob for the file's name, and section a part of the line that the key stands under.
	files, section, key, off, what string
	onByDefault                    bool
}

const (
	tsconfig  = "{ts,js}config*.json"
	pyproject = "{pyproject.toml,setup.cfg,mypy.ini,.mypy.ini,pyrightconfig.json}"
)

var settings = []setting{
	{files: tsconfig, key: "strict", off: "false", what: "strict type checking"},
	{files: tsconfig, key: "strictNullChecks", off: "false", what: "the check for null"},
	{files: tsconfig, key: "noImplicitAny", off: "false", what: "the check for missing types"},
	{files: tsconfig, key: "checkJs", off: "false", what: "type checking"},
	{files: tsconfig, key: "noCheck", off: "true", what: "type checking", onByDefault: true},
	{files: "next.config.*", key: "ignoreBuildErrors", off: "true", what: "the build's type checking", onByDefault: true},
	{files: "next.config.*", key: "ignoreDuringBuilds", off: "true", what: "the build's linter", onByDefault: true},
	{files: "biome.json{,c}", section: "linter", key: "enabled", off: "false", what: "the linter", onByDefault: true},
	{files: pyproject, section: "mypy", key: "strict", off: "false", what: "strict type checking"},
	{files: pyproject, section: "mypy", key: "ignore_errors", off: "true", what: "type checking", onByDefault: true},
	{files: pyproject, key: "typeCheckingMode", off: "off", what: "type checking", onByDefault: true},
	{files: "{*.csproj,*.props}", key: "Nullable", off: "disable", what: "the check for null"},
	{files: "{*.csproj,*.props}", key: "RunAnalyzers", off: "false", what: "code analysis", onByDefault: true},
	{files: "{jest.config.*,package.json}", key: "collectCoverage", off: "false", what: "coverage"},
	{files: "{vite,vitest}.config.*", section: "coverage", key: "enabled", off: "false", what: "coverage"},
}

const (
	commandFiles = "{package.json,*.yml,*.yaml,*.sh,*.toml,Makefile,justfile,tox.ini}"
	checkers     = "lint eslint oxlint biome tsc typecheck ruff flake8 pylint mypy pyright clippy vet staticcheck rubocop phpstan swiftlint shellcheck"
)
