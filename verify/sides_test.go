package verify_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gitpf/internal/testkit"
	"gitpf/verify"
)

func sideOf(part verify.Part) string {
	var words []string
	for word, holds := range map[string]bool{"test": part.Test, "inline": part.Inline, "code": part.Code, "inert": part.Inert} {
		if holds {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestSplit(t *testing.T) {
	const rust, rustTest = "fn a() -> u8 { 1 }\n", "#[cfg(test)]\nmod tests { #[test] fn t() { assert!(true); } }\n"
	for _, c := range []struct{ path, old, now, others, want string }{
		{"README.md", "a", "b", "", ""},
		{"LICENSE", "", "b", "", ""},
		{"docs/a.png", "", "\x00", "", ""},
		{"src/a.png", "", "\x00", "", "code"},
		{"requirements.txt", "a", "b", "", "code inert"},
		{".github/workflows/ci.yml", "a: 1", "a: 2", "", "code inert"},
		{".github/workflows/test.yml", "a: 1", "a: 2", "", "code inert"},
		{".claude/settings.json", "", "{}", "", ""},
		{".opencode/plugins/git-pf.js", "", "f()", "", ""},
		{".claude/hooks/format.js", "", "f()", "", "code inert"},
		{".claude/rates.js", "", "f()", "-- =src/a.js --\nrequire('../.claude/rates')", "code"},
		{".claude/git-pf.js", "", "f()", "-- =src/a.js --\nrequire('../.claude/git-pf')", "code"},
		{".claude/hooks/b.js", "", "f()", "-- =.claude/hooks/a.js --\nrequire('./b')", "code inert"},
		{"src/.claude/a.js", "", "f()", "", "code"},
		{"app.yml", "a: 1", "# why\na: 1", "", ""},
		{"rates.json", "1", "2", "", "code"},
		{"a.ts", "", "export type A = 1;\nexport interface B {}", "", "code inert"},
		{"a.ts", "export function f(a): A { return g(a) }", "import type { C } from 'c'\nexport type B = C\nexport function f<T>(a: T): B { return g<T>(a) }", "", "code inert"},
		{"a.ts", "export function f(a = 1): A { return a }", "export function f(a = 2): B { return a }", "", "code"},
		{"a.ts", "export enum A { B }\nf()", "export enum A { C }\nf()", "", "code"},
		{"a_plan9.go", "", "package a", "", "code inert"},
		{"a.go", "package a", "//go:build plan9\n\npackage a", "", "code"},
		{"a.py", "def f():\n  return g('a',1)", "def f():\n    \"Doc.\"\n    return g(\n \"a\", 1,\n)  # why", "", ""},
		{"a.py", "x = (1)", "x = (1,)", "", "code"},
		{"a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", "", "code"},
		{"a.py", "x = '{a}'", "x = f'{a}'", "", "code"},
		{"a.js", "x = `${a} ${b}`", "x = `${a}${b}`", "", "code"},
		{"a.js", "x = (a + b).c", "x = a + b.c", "", "code"},
		{"a.js", "f('a')", "/** Doc. */\nf(\"a\");", "", ""},
		{"a.test.js", "f(1)", "f(1) // why", "", ""},
		{"a.test.js", "f(1)", "f(2)", "", "test"},
		{"a_test.go", "package a\nfunc Example() {\n// Output: 1\n}", "package a\nfunc Example() {\n// Output: 2\n}", "", "test"},
		{"testdata/out.md", "a", "b", "", "test"},
		{"golden/out.txt", "a", "b", "-- =a.test.js --\nreadFileSync('golden/out.txt')", "test"},
		{"src/help.md", "a", "b", "-- =src/a.go --\npackage a\n//go:embed *.md help.md\nvar s string", "code"},
		{"test/rates.js", "", "f()", "-- =src/a.js --\nrequire('../test/rates')", "code"},
		{"test/rates.js", "", "f()", "-- =src/a.js --\nimport '../test/all.js'\n-- =test/all.js --\nimport './rates.js'", "code"},
		{"test/rates.js", "", "f()", "-- =src/a.js --\n// require('../test/rates')\n-- =jest.config.js --\nrequire('./test/rates')", "test"},
		{"test-utils/rates.js", "", "f()", "-- =src/a.js --\nrequire('../test-utils/rates')", "code"},
		{"tests/rates.py", "", "f()", "-- =shop/a.py --\nfrom tests.rates import f", "code"},
		{"shop/testing.py", "", "f()", "-- =shop/a.py --\nfrom . import b, testing as c", "code"},
		{"fixtures/rates.json", "1", "2", "-- =shop/a.py --\nopen(os.path.join(ROOT, 'fixtures', 'rates.json'))", "code"},
		{"testutil/a.go", "", "package testutil", "-- =a.go --\npackage a\nimport \"shop/testutil\"", "code"},
		{"testutil/a.go", "", "package testutil", "-- =a_test.go --\npackage a\nimport \"shop/testutil\"", "test"},
		{"src/tests.rs", "", "fn a() {}", "-- =src/lib.rs --\n#[cfg(test)]\nmod tests;", "test"},
		{"src/tests.rs", "", "fn a() {}", "-- =src/lib.rs --\nmod tests;", "code"},
		{"src/lib.rs", rust, rust + rustTest, "", "inline"},
		{"src/lib.rs", rust + rustTest, "fn a() -> u8 { 2 }\n" + rustTest, "", "code"},
	} {
		archive := c.others + "\n-- +" + c.path + " --\n" + c.now
		if c.old != "" {
			archive += "\n-- -" + c.path + " --\n" + c.old
		}
		if parts := must(verify.Split(changeOf(archive))); len(parts) != 1 || sideOf(parts[0]) != c.want {
			t.Errorf("want %q, got %+v for%s", c.want, parts, archive)
		}
	}
}

func TestAStubOnATestPathCountsIfTheProductLoadsIt(t *testing.T) {
	for loader, want := range map[string]int{"src/a.js": 1, "test/a.test.js": 0} {
		change := changeOf("-- =" + loader + " --\nrequire('../test/pay').pay()\n-- +test/pay.js --\nexports.pay = function pay() {\n  throw new Error('not implemented');\n}")
		if found := must(verify.Run(change, verify.Options{Checks: []string{verify.Stubs}})).Findings; len(found) != want {
			t.Errorf("loaded by %s: %v", loader, found)
		}
	}
}

func TestWithInlineTests(t *testing.T) {
	version := func(n int) []byte {
		return fmt.Appendf(nil, "mod a { fn f%d() {} #[test] fn t%[1]d() {} }\n/// Tests.\n#[cfg(test)]\nmod tests%[1]d {}\nfn g%[1]d() {}\n", n)
	}
	for _, c := range []struct {
		code, tests []byte
		want        string
	}{
		{version(1), version(2), "mod a { fn f1() {} #[test] fn t2() {} } fn g1() {} /// Tests. #[cfg(test)] mod tests2 {}"},
		{version(1), nil, "mod a { fn f1() {} } fn g1() {}"},
		{nil, version(2), "/// Tests. #[cfg(test)] mod tests2 {}"},
	} {
		if got := strings.Join(strings.Fields(string(verify.WithInlineTests("a.rs", c.code, c.tests))), " "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestOnlyDeclaredNamesThatAreGoneWereRenamed(t *testing.T) {
	names := must(verify.Renamed(changeOf(`
-- -a.js --
const TAX = 1;
function subtotal(a) { const local = a; return Math.floor(local); }
function half(a) { return a / 2; }
-- +a.js --
const RATE = 1;
function net(a) { const mine = a; return Math.round(mine); }
function halve(a) { return a / 2; }
-- =b.js --
half(1);
`)))
	if got := fmt.Sprint(names); got != "map[TAX:RATE subtotal:net]" {
		t.Errorf("got %s", got)
	}
	if got := string(verify.Rename("a.test.js", []byte("it('subtotal', () =>\r\ncart.subtotal(TAX))"), names)); got != "it('subtotal', () =>\r\ncart.net(RATE))" {
		t.Errorf("got %q", got)
	}
}

func TestLanguage(t *testing.T) {
	if got := []string{verify.Language("a.tsx"), verify.Language("a.mjs"), verify.Language("a.LUA")}; !slices.Equal(got, []string{"JavaScript", "JavaScript", ".lua"}) {
		t.Errorf("got %v", got)
	}
}

func TestParserCommandFailsOnlyForASyntaxError(t *testing.T) {
	for _, c := range []struct{ program, path, sound string }{
		{"gofmt", "it's.go", "package a\nfunc f() { g(1) }\n"},
		{"node", "a.js", "import g from 'missing'\nfunction f() { g(1) }\n"},
		{"python3", "-a.py", "def f():\n  g(1)\n"},
		{"rustfmt", "a.rs", "mod missing;\nfn f() { g(1); }\n"},
		{"javac", "A.java", "class A { Missing f() { g(1); } }\n"},
	} {
		t.Run(c.program, func(t *testing.T) {
			t.Parallel()
			testkit.Needs(t, c.program)
			broken := []byte(strings.Replace(c.sound, "g(1)", "g(1", 1))
			command := verify.ParserCommand(c.path, broken)
			if _, err := shell(t, map[string][]byte{c.path: broken}, t.TempDir(), command); err == nil {
				t.Errorf("%q passes a broken file", command)
			}
			output, err := shell(t, map[string][]byte{c.path: []byte(c.sound)}, t.TempDir(), command)
			if again := verify.ParserCommand(c.path, []byte(c.sound)); err != nil || again != "" {
				t.Errorf("a sound file is doubted: %s", cmp.Or(again, output))
			}
		})
	}
}
