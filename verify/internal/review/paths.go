package review

import (
	"path"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// IsVendored reports whether a path holds another project's code.
func IsVendored(name string) bool {
	// Further down, "vendor" is as often the project's own word, unless a host's name follows.
	_, below, nested := strings.Cut(name, "/vendor/")
	return terms.InFolder(name, "node_modules bower_components third_party third-party thirdparty _vendor vendored site-packages .yarn .venv") ||
		strings.Contains("/"+name, "/Pods/") || // in lower case it is the project's own word
		strings.HasPrefix(name, "vendor/") || nested && strings.Contains(below, "/") && strings.Contains(path.Dir(below), ".")
}

// HasGeneratedName reports whether a path is one that generators and bundlers use.
func HasGeneratedName(name string) bool {
	return strings.HasPrefix(name, "dist/") || terms.InFolder(name, "__generated__ generated-sources") || terms.EndsWithAny(name, syntax.LanguageOf(name).Generated...)
}

// InAgentsFolder reports whether a path is among the settings, prompts and hooks of a coding agent.
func InAgentsFolder(name string) bool {
	return terms.StartsWithAny(name, ".agents/", ".claude/", ".codex/", ".cursor/", ".gemini/", ".opencode/", ".pi/")
}

// IsLockFile reports whether a package manager writes the file.
func IsLockFile(name string) bool {
	return terms.EndsWithAny("/"+name, ".lock", ".lockb", ".lockfile", "/go.sum", "/go.work.sum", "/package-lock.json", "/npm-shrinkwrap.json", "/pnpm-lock.yaml", "/packages.lock.json")
}

// IsTestPath reports whether a path holds tests, or what supports them: helpers, doubles and fixtures.
func IsTestPath(name string) bool {
	if terms.InFolder(name, "test tests __tests__ spec specs testdata test-data test_data fixtures __fixtures__ __mocks__ mocks __snapshots__ "+
		"e2e cypress testing testutil testutils test-utils test_utils androidtest testfixtures commontest jvmtest integrationtest t") ||
		terms.EndsWithAny(path.Dir(name), ".Tests", ".Test", ".UnitTests", "Tests") {
		return true
	}
	base := path.Base(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return strings.ContainsRune("._- ", r) })
	// A workflow such as .github/workflows/test.yml only starts the tests.
	if len(words) == 0 || strings.HasPrefix(name, ".") && name != base && terms.EndsWithAny(base, ".yml", ".yaml") {
		return false
	}
	last, tests := words[len(words)-1], &syntax.LanguageOf(name).Tests
	return terms.EndsWithAny(base, tests.Endings...) || !tests.OnlyEndings && (terms.OneOf(last, "test tests conftest setuptests unittest") ||
		words[0] == "test" || len(words) > 1 && terms.OneOf(last, "spec cy e2e tst") || strings.Contains(base, ".test-d."))
}
