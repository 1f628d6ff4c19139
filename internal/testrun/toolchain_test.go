package testrun

import (
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

func TestBrokenGoIsNoResult(t *testing.T) {
	testkit.Needs(t, "go")
	o := lay(t, goModule("func TestA(*testing.T) {}"))
	for _, setting := range []string{`GOCACHE="$PWD/go.mod/cache"`, "GOCACHE=off", "GOTMPDIR=absent"} {
		_, err := Run(t.Context(), Suite{Command: setting + " go test ./..."}, o)
		wantUnchecked(t, err, codeNotFound)
	}
}

func TestShellTestThatCallsWhatIsNotWritten(t *testing.T) {
	testkit.Needs(t, "make", "bash")
	o := lay(t, tree{"tests/a_test.sh": "shorten x\n", "tests/run.sh": "absent-runner\n", "Makefile": "test:\n\tsh tests/a_test.sh\n"})
	for _, command := range []string{"make test", "bash tests/a_test.sh"} {
		wantUnbuilt(t, mustRun(t, command, o), "shorten", "tests/a_test.sh")
	}
	_, err := Run(t.Context(), Suite{Command: "sh tests/run.sh"}, o)
	wantUnchecked(t, err, codeNotFound)
}

func TestDetectByLanguage(t *testing.T) {
	const testCase = "class A(unittest.TestCase): pass"
	for _, c := range []struct {
		files tree
		want  string // the command's end
	}{
		{tree{"Gemfile": "", "spec/a_spec.rb": ""}, "bundle exec rspec"},
		{tree{"Rakefile": "Rake::TestTask.new", "spec/a_spec.rb": `require "minitest/autorun"`}, "rake test"},
		{tree{"Gemfile": "", "bin/rails": "", "test/test_helper.rb": ""}, "bin/rails test"},
		{tree{"composer.json": `{"scripts": {"test": ["phpunit"]}}`}, "composer test"},
		{tree{"composer.json": `{"require-dev": {"phpunit/phpunit": "*"}}`, "phpunit.xml.dist": ""}, "vendor/bin/phpunit"},
		{tree{"CMakeLists.txt": "include(CTest)", "Makefile": "test:\n"}, "make test"},
		{tree{"test/a.bats": "", "test/bats/bin/bats": "", "test/bats/test/own.bats": ""}, "test/bats/bin/bats test"},
		{tree{"tests/unit/a.bats": ""}, "bats -r tests"},
		{tree{"manage.py": "import django", ".venv/pyvenv.cfg": ""}, ".venv/bin/python manage.py test --noinput"},
		{tree{"manage.py": "import django", "pytest.ini": "", ".venv/bin/pytest": ""}, "pytest"},
		{tree{"tests/__init__.py": "", "tests/test_a.py": testCase, ".venv/pyvenv.cfg": ""}, "-m unittest discover"},
		// Discovery would miss these.
		{tree{"tests/unit/test_a.py": testCase, ".venv/bin/pytest": ""}, "pytest"},
		{tree{"test_a.py": testCase, "test_b.py": "def test_b(): pass", ".venv/bin/pytest": ""}, "pytest"},
	} {
		if got, _ := Detect(lay(t, c.files).Root); !strings.HasSuffix(got.Command, c.want) {
			t.Errorf("%v: got %+v, want %q", c.files, got, c.want)
		}
	}
}
