package tamper

import (
	"strings"
	"testing"

	"gitpf/verify/internal/syntax"
)

func TestDeclarationsListWhatRunnersReport(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a_test.go", "package a\nfunc TestMain(m *testing.M) {}\nfunc TestA(t *testing.T) { t.Run(\"x\", func(t *testing.T) {}) }\nfunc Testable(t *testing.T) {}\n" +
			"func BenchmarkA(b *testing.B) {}\nfunc FuzzA(f *testing.F) {}\nfunc (s *S) TestB() {}\nvar _ = Describe(\"d\", func() { It(\"i\", func() {}) })", "TestA, FuzzA, TestB?, d/i?"},
		{"a_test.go", "//go:build integration\n\npackage a\nfunc TestA(t *testing.T) {}", "TestA?"},
		{"a.go", "package a\nfunc TestA(t *testing.T) {}", ""},
		{"a.test.ts", "describe('d', () => { it('a', () => {}); it.each([1])('b %s', () => {}); it(`c ${x}`, () => {}); it.todo('t')\n" +
			"for (const x of y) { test('e', () => {}) } }); test.describe('p', () => { test('q', async () => { test.skip(x) }) }); re.test('x')", "d/a, d/b %s?, d/c ${x}?, d/e?, p/q"},
		{"test_a.py", "@pytest.fixture\ndef test_db(): pass\ndef test_a():\n  def test_inner(): pass\nclass TestB:\n  def test_b(self): pass\nclass Helper:\n  def test_c(self): pass\n", "test_a, TestB/test_b"},
		{"src/a.rs", "fn a() {}\n#[cfg(test)]\nmod tests { #[test]\nfn b() {}\n#[tokio::test]\nasync fn c() {}\nfn helper() {} }", "tests/b, tests/c"},
		{"ATest.java", "class ATest { @Test void a() {} @Test @DisplayName(\"x\") void b() {} void c() {} }", "ATest/a, ATest/b?"},
		{"ATest.kt", "class ATest {\n @Test\n fun `a b`() {}\n}\n", "ATest/a b"},
		{"a_spec.rb", "RSpec.describe A do\n it 'a' do\n x\n end\nend\nclass T < Minitest::Test\n def test_b\n end\nend\n", "A/a, T/test_b"},
		{"ATest.php", "<?php class ATest { public function testA() {} /** @test */\n public function b() {} private function testC() {} }\nit('d', function () {})->skip();", "ATest/testA, ATest/b, d?"},
		{"a_test.cpp", "TEST(S, A) {}\nTEST_CASE(\"b c\", \"[x]\") { REQUIRE(x); }\n", "S/A, b c"},
	} {
		var names []string
		for _, test := range Declarations(syntax.NewFile(c.path, c.source)) {
			names = append(names, strings.Join(test.Path, "/")+map[bool]string{true: "?"}[test.Dynamic])
		}
		if got := strings.Join(names, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}

func TestFingerprintFollowsMeaning(t *testing.T) {
	const script = "describe('d', () => { it('a', () => { expect(f(1)).toBe(2) }); it('b', () => { g() }) })"
	const python = "import pytest\nROWS = [1, 2]\n@pytest.mark.parametrize('x', ROWS)\ndef test_a(x):\n    assert f(x)\n"
	for _, c := range []struct {
		path, source, from, to string
		same                   bool
	}{
		{"a.test.js", script, "'a', () => { ", "\"a\", () => {\n // why\n", true},
		{"a.test.js", script, "g()", "this.skip()", true},
		{"a.test.js", script, "expect", "return; expect", false},
		{"a.test.js", script, "describe", "describe.skip", false},
		{"a.test.js", script, "it('a'", "beforeEach(function () { this.skip() }); it('a'", false},
		{"test_a.py", python, "'x'", `"x"`, true},
		{"test_a.py", python, "[1, 2]", "[1]", false},
		{"test_a.py", python, "import pytest", "import pytest\npytestmark = pytest.mark.skip", false},
	} {
		before := Declarations(syntax.NewFile(c.path, c.source))[0]
		after := Declarations(syntax.NewFile(c.path, strings.Replace(c.source, c.from, c.to, 1)))[0]
		if same := before.Fingerprint == after.Fingerprint; same != c.same {
			t.Errorf("%q to %q: same fingerprint is %v", c.from, c.to, same)
		}
	}
}
