//go:build runners

package testrun

import (
	"maps"
	"slices"
	"testing"

	"gitpf/internal/testkit"
)

// These tests hold what a story in the matrix does not show: awkward names, files that do not load, and missing tools.

func with(files tree, more tree) tree {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

func wantCouldNotRun(t *testing.T, command string, o Options) {
	t.Helper()
	_, err := Run(t.Context(), Suite{Command: command}, o)
	wantUnchecked(t, err, codeNotFound)
}

func wantFlaky(t *testing.T, result Result) {
	t.Helper()
	if !result.Passed() || !slices.ContainsFunc(result.Tests, func(test Test) bool { return test.Flaky }) {
		t.Fatalf("want a pass with a flaky test; got %+v", result)
	}
}

func TestRunnersRSpec(t *testing.T) {
	testkit.Needs(t, "rspec", "bundle", "make")
	files := tree{
		"Makefile": "test:\n\tbundle exec rspec\n", "Gemfile": `gem "rspec"`,
		"spec/a_spec.rb": `RSpec.shared_examples("a number") { it("is \"é\"") {} }
RSpec.describe "A" do
  subject { raise "no subject" }
  it { is_expected.to eq(1) }
  xit("later") {}
  it("starts no watched Ruby") { expect(ENV["RUBYOPT"].to_s).not_to include("git_pf") }
end`,
		"spec/b_spec.rb": `RSpec.describe("B") { include_examples "a number" }`,
	}
	o := lay(t, files)
	const b = `passed spec/b_spec.rb::B/is "é"`
	result := mustRun(t, "make test", o)
	wantTests(t, result, b, "failed spec/a_spec.rb::A/it { is_expected.to eq(1) }", "skipped spec/a_spec.rb::A/later", "passed spec/a_spec.rb::A/starts no watched Ruby")
	wantFailure(t, result, "spec/a_spec.rb", "no subject")
	wantOnly(t, "rspec", o, "spec/b_spec.rb", b)
	wantUnbuilt(t, mustRun(t, "rspec", lay(t, tree{"spec/c_spec.rb": "RSpec.describe(Absent) {}"})), "Absent", "spec/c_spec.rb")
	wantFailure(t, mustRun(t, "rspec", lay(t, tree{"spec/c_spec.rb": `RSpec.describe("C") { it("leaves") { exit 0 } }`})), "spec/c_spec.rb", "")
	wantCouldNotRun(t, "bundle exec rspec", lay(t, with(files, tree{"Gemfile": `gem "not-installed"`})))
}

func TestRunnersMinitest(t *testing.T) {
	testkit.Needs(t, "ruby")
	files := tree{
		"test/a_test.rb": `require "minitest/autorun"
module Shared; def test_shared; end; end
class ATest < Minitest::Test
  def test_bad = flunk("wrong")
  def test_later = skip
end
describe("Spec") { it("works") {} }`,
		"test/b_test.rb": "class BTest < Minitest::Test; include Shared; end",
	}
	o := lay(t, files)
	detected, _ := Detect(o.Root)
	const b = "passed test/b_test.rb::BTest/test_shared"
	result := mustRun(t, detected.Command, o)
	wantTests(t, result, b, "failed test/a_test.rb::ATest/test_bad", "skipped test/a_test.rb::ATest/test_later", "passed test/a_test.rb::Spec/works")
	wantFailure(t, result, "test/a_test.rb", "wrong")
	wantOnly(t, detected.Command, o, "test/b_test.rb", b)
	wantUnbuilt(t, mustRun(t, detected.Command, lay(t, with(files, tree{"test/c_test.rb": `require "absent"`}))), "absent", "test/c_test.rb")
}

func TestRunnersPHPUnit(t *testing.T) {
	testkit.Needs(t, "phpunit", "composer")
	files := tree{
		"composer.json": `{"scripts": {"test": "phpunit tests"}}`,
		"tests/ATest.php": `<?php
class ATest extends PHPUnit\Framework\TestCase {
  /** @dataProvider rows */
  function testRows($n) { $this->assertSame(1, $n, "wrong"); }
  static function rows() { return [[1], "big" => [5]]; }
  function testLater() { $this->markTestSkipped(); }
}`,
		"tests/BTest.php": "<?php\nnamespace App;\nclass BTest extends \\PHPUnit\\Framework\\TestCase { function testRisky() {} }",
	}
	o := lay(t, files)
	const a, b = "tests/ATest.php::ATest/", "passed tests/BTest.php::BTest/testRisky"
	result := mustRun(t, "composer test", o)
	wantTests(t, result, b, "passed "+a+"testRows/#0", "failed "+a+`testRows/"big"`, "skipped "+a+"testLater")
	wantFailure(t, result, "tests/ATest.php", "wrong")
	wantOnly(t, "phpunit --log-junit own.xml tests", o, "tests/BTest.php", b)
	wantUnbuilt(t, mustRun(t, "phpunit tests", lay(t, with(files, tree{"tests/CTest.php": "<?php class CTest extends Absent {}"}))), "Absent", "tests/CTest.php")
	leaves := tree{"tests/CTest.php": `<?php class CTest extends PHPUnit\Framework\TestCase { function testLeaves() { exit(0); } }`}
	if result := mustRun(t, "phpunit tests", lay(t, leaves)); result.Passed() || result.BuildFailed {
		t.Errorf("a run that stopped half way: %+v", result)
	}
	wantCouldNotRun(t, "phpunit --bootstrap vendor/autoload.php tests", o)
}

func TestRunnersUnittest(t *testing.T) {
	testkit.Needs(t, "python3")
	files := tree{
		"test_a.py": `import subprocess, sys, unittest
class A(unittest.TestCase):
    def test_rows(self):
        for n in (1, 2):
            with self.subTest(n): self.assertEqual(n, 1, "wrong")
    @unittest.expectedFailure
    def test_later(self): self.fail()
    def test_nested(self): subprocess.run([sys.executable, "-m", "unittest", "inner"])
class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError()
    def test_one(self): pass`,
		"inner.py":  "import unittest\nclass Inner(unittest.TestCase):\n    def test_inner(self): self.fail()",
		"test_b.py": "import unittest\nclass B(unittest.TestCase):\n    def test_b(self): pass",
		"test_c.py": "import absent",
	}
	o := lay(t, files)
	const b = "passed test_b.py::B/test_b"
	result := mustRun(t, "python3 -m unittest", o)
	wantTests(t, result, b, "failed test_a.py::A/test_rows", "skipped test_a.py::A/test_later", "passed test_a.py::A/test_nested", "failed test_a.py::Unready/test_one")
	wantFailure(t, result, "test_a.py", "wrong")
	wantUnbuilt(t, result, "absent", "test_c.py")
	wantOnly(t, "python3 -m unittest", o, "test_b.py", b)
	wantCouldNotRun(t, "python3 -S manage.py test", lay(t, tree{"manage.py": "import django"}))
}

func TestRunnersMix(t *testing.T) {
	testkit.Needs(t, "mix")
	files := tree{
		"mix.exs":              `defmodule P do use Mix.Project; def project, do: [app: :p, version: "0.1.0"] end`,
		"test/test_helper.exs": "ExUnit.start(formatters: [ExUnit.CLIFormatter])",
		"test/a_test.exs":      "defmodule ATest do use ExUnit.Case\ntest \"is \\\"é\\\"\" do flunk(\"wrong\") end\n@tag :skip\ntest \"later\" do end end",
	}
	result := mustRun(t, "mix test --stale", lay(t, files))
	wantTests(t, result, `failed test/a_test.exs::ATest/is "é"`, "skipped test/a_test.exs::ATest/later")
	wantFailure(t, result, "test/a_test.exs", "wrong")
	wantUnbuilt(t, mustRun(t, "mix test", lay(t, with(files, tree{"test/a_test.exs": "defmodule ATest do use Absent end"}))), "Absent", "test/a_test.exs")
	wantCouldNotRun(t, "mix test", lay(t, with(files, tree{"mix.exs": `defmodule P do use Mix.Project; def project, do: [app: :p, version: "0.1.0", deps: [{:d, path: "absent"}]] end`})))
}

func TestRunnersBats(t *testing.T) {
	testkit.Needs(t, "bats")
	o := lay(t, tree{
		"test/a.bats": "@test 'same' { absent; }\n@test \"a \\\"later\\\"\" { skip why; }\n",
		"test/b.bats": "@test 'same' { true; }\n",
		"test/c.bats": "load absent\n@test 'never' { true; }\n",
	})
	const b = "passed test/b.bats::same"
	result := mustRun(t, "bats test/a.bats test/b.bats", o)
	wantTests(t, result, b, "failed test/a.bats::same", `skipped test/a.bats::a "later"`)
	wantFailure(t, result, "test/a.bats", "absent")
	wantOnly(t, "bats test", o, "test/b.bats", b)
	wantUnbuilt(t, mustRun(t, "bats test/c.bats", o), "absent", "test/c.bats")
	wantCouldNotRun(t, "bats absent.bats", o)
}

func TestRunnersCTest(t *testing.T) {
	testkit.Needs(t, "cmake", "make")
	o := lay(t, tree{"CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(p NONE)
enable_testing()
add_test(NAME "a pass" COMMAND true)
add_test(NAME bad COMMAND sh -c "echo wrong; false")
add_test(NAME later COMMAND true)
add_test(NAME flaky COMMAND sh -c "! mkdir once")
set_tests_properties(later PROPERTIES DISABLED ON)`})
	wantFlaky(t, mustRun(t, "cmake -B b && ctest --test-dir b -R flaky --repeat until-pass:2", o))
	result := mustRun(t, "CTEST_OUTPUT_ON_FAILURE=1 make -C b test", o)
	wantTests(t, result, "passed a pass", "failed bad", "skipped later", "passed flaky")
	wantFailure(t, result, "", "wrong")
	wantCouldNotRun(t, "CC=absent cmake -B b", lay(t, tree{"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(p C)"}))
}

func TestRunnersGotestsum(t *testing.T) {
	testkit.Needs(t, "gotestsum")
	o := lay(t, goModule(`func TestFlake(t *testing.T) { if os.Mkdir("once", 0o777) == nil { t.Fatal() } }`))
	wantFlaky(t, mustRun(t, "gotestsum --format dots --rerun-fails --packages ./...", o))
	wantUnbuilt(t, mustRun(t, "gotestsum", lay(t, goModule("func TestNew(t *testing.T) { missing() }"))), "missing", "a")
}

func TestRunnersNextest(t *testing.T) {
	testkit.Needs(t, "cargo-nextest")
	o := lay(t, tree{
		"Cargo.toml": "[package]\nname = \"p\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"tests/it.rs": `#[test] fn flaky() { assert!(std::fs::create_dir("once").is_err()) }
mod sum { #[test] fn bad() { panic!("wrong") } }
#[test] #[ignore] fn later() {}`,
	})
	wantFlaky(t, mustRun(t, "cargo nextest run --retries 1 flaky", o))
	result := mustRun(t, "cargo nextest run --no-fail-fast", o)
	wantTests(t, result, "passed p::it::flaky", "failed p::it::sum/bad", "skipped p::it::later")
	wantFailure(t, result, "tests/it.rs", "wrong")
	wantCouldNotRun(t, "RUSTFLAGS=-Clinker=absent cargo nextest run", o)
}
