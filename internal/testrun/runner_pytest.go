package testrun

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
)

// pytest is narrowed to the tests that the files hold or hand down, but not from a Python script that calls it.
var pytest = runner{
	detect:  detectors{sure: detectPytest, likely: detectLoosePython},
	prepare: preparePytest,
	// Ruff is no Python program. The others are passed over by sitecustomize.py, however they are started.
	linters: []linter{{"ruff", "*"}, {"uvx", `" ruff"[@\ ]*`}, {"uv", runsRuff}, {"poetry", runsRuff}, {"pdm", runsRuff}},
	ask:     askPytest,
	read:    func() reader { return &pytestReader{} },
	says: []message{
		{missing, "python", `^\S*python[\d.]*(?:\.exe)?: (?:No module named |can't open file )`},
		{missing, ": ", pytestUsage},
		{rejected, "--junitxml=", pytestUsage},
		{unbuilt, "ImportError", `^ImportError while loading conftest '(.+)'`},
	},
}

const (
	pytestUsage = lazy.Regexp(`^(?:ERROR: file or directory not found: |\S+: error: unrecognized arguments: )`)
	pytestDots  = lazy.Regexp(`^(?:\S+\.py )?([.FEsxX]+) +\[ *\d+%\]$`)
)

const runsRuff = `" run"*" ruff check "* | " run"*" ruff format "*`

func preparePytest(q *request) {
	q.env = append(q.env, "PYTHONDONTWRITEBYTECODE=1")
	q.add("PYTEST_ADDOPTS", "--continue-on-collection-errors")
}

// preloadPython has every Python process load sitecustomize.py.
func preloadPython(q *request) {
	if q.files["python/sitecustomize.py"] != "" {
		return
	}
	for _, name := range []string{"sitecustomize.py", "git_pf_steering.py", "git_pf_outside.py", "git_pf_pytest.py", "git_pf_unittest.py"} {
		q.files["python/"+name] = helper(name)
	}
	q.keep("PYTHONPATH", q.path("python"), string(os.PathListSeparator), "python", "python3", "pytest")
}

func askPytest(q *request) {
	// pytest expands variables in this path, and this one is set only inside a
	// test: a pytest that a test starts reports elsewhere.
	const written = "pytest${PYTEST_CURRENT_TEST}.xml"
	q.add("PYTEST_ADDOPTS", "-o junit_family=xunit1 --junitxml="+refusal.ShellWord(q.path(written)))
	q.reports = append(q.reports, report{name: "pytest-all.xml", read: readJUnit, pipe: written})
}

// pytestReader serves progress only: pytest writes its report at the end.
type pytestReader struct{ reading }

func (r *pytestReader) line(line string) {
	if match := matchIf(strings.HasSuffix(line, "%]"), pytestDots, line); match != nil {
		passed, failed := strings.Count(match[1], "."), strings.Count(match[1], "F")+strings.Count(match[1], "E")
		r.counts.Passed += passed
		r.counts.Failed += failed
		r.counts.Skipped += len(match[1]) - passed - failed
	}
}

func detectPytest(p project) Detection {
	if name := p.first("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"); name != "" {
		return Detection{Command: pytestCommand(p), Because: "found " + name}
	}
	for _, name := range []string{"pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"} {
		if bytes.Contains(p.read(name), []byte("pytest")) {
			return Detection{Command: pytestCommand(p), Because: name + " mentions pytest"}
		}
	}
	return Detection{}
}

// detectLoosePython has weaker evidence than a Makefile's test target.
func detectLoosePython(p project) Detection {
	if found := cmp.Or(detectDjango(p), detectUnittest(p)); found.Command != "" {
		return found
	}
	name := p.first("test_*.py", "*_test.py", "{test,tests}/**/{test_*,*_test}.py", "pyproject.toml", "setup.py")
	if name == "" {
		return Detection{}
	}
	return Detection{Command: pytestCommand(p), Because: "found " + name}
}

func pytestCommand(p project) string {
	if manager := pythonManager(p); manager != "" {
		return manager + " pytest"
	}
	// Through python -m the project's own modules can be imported without installing them.
	if pytest := p.first(".venv/bin/pytest", "venv/bin/pytest"); pytest != "" {
		return strings.TrimSuffix(pytest, "pytest") + "python -m pytest"
	}
	// An environment that inherits its packages has no launcher for them, but it alone has the project installed.
	if settings := p.first(".venv/pyvenv.cfg", "venv/pyvenv.cfg"); settings != "" && bytes.Contains(p.read(settings), []byte("include-system-site-packages = true")) {
		return path.Dir(settings) + "/bin/python -m pytest"
	}
	python := pythonOnPath("pytest")
	if python == "" && onPath("pytest") {
		return `PYTHONPATH=".${PYTHONPATH:+:$PYTHONPATH}" pytest`
	}
	return cmp.Or(python, "python3") + " -m pytest"
}

// pythonWith returns the project's own Python, or else one that has the module.
func pythonWith(p project, module string) string {
	if manager := pythonManager(p); manager != "" {
		return manager + " python"
	}
	if settings := p.first(".venv/pyvenv.cfg", "venv/pyvenv.cfg"); settings != "" {
		return path.Dir(settings) + "/bin/python"
	}
	return cmp.Or(pythonOnPath(module), "python3")
}

func pythonManager(p project) string {
	for _, manager := range []string{"uv", "poetry"} {
		if p.first(manager+".lock") != "" && onPath(manager) {
			return manager + " run"
		}
	}
	return ""
}

func pythonOnPath(module string) string {
	for _, python := range []string{"python3", "python"} {
		// With -c, a module of that name in the project is the one that runs.
		probe := exec.Command(python, "-c", "import "+module)
		if probe.Env = secret.WithoutHostTokens(os.Environ()); probe.Run() == nil {
			return python
		}
	}
	return ""
}
