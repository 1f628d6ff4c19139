package testrun

import (
	"bytes"
	"path"
	"path/filepath"
	"strings"
)

// unittest is also Django's runner. Both are detected with pytest.
var unittest = runner{
	prepare: watchUnittest,
	says: []message{
		{missing, "ImportError: ", `^ImportError: (?:Couldn't import Django|Start directory is not importable)`},
		{missing, "No module named 'django'", `^ModuleNotFoundError: No module named 'django'$`},
		{missing, "django.", `^django\.(?:db\.utils\.OperationalError: .*(?i:connect)|core\.exceptions\.ImproperlyConfigured: Error loading )`},
	},
}

func watchUnittest(q *request) {
	if q.mayRun("{manage,runtests,test*}.py", "unittest", "manage.py", "django") {
		preloadPython(q)
		q.add("GIT_PF_UNITTEST", filepath.Base(q.dir))
	}
}

func detectDjango(p project) Detection {
	if !bytes.Contains(bytes.ToLower(p.read("manage.py")), []byte("django")) {
		return Detection{}
	}
	return Detection{Command: pythonWith(p, "django") + " manage.py test --noinput", Because: "found Django's manage.py"}
}

// detectUnittest wants every test file to be written for unittest, and within reach of its discovery.
func detectUnittest(p project) Detection {
	files := append(glob(string(p), "{test_*,*_test}.py"), glob(string(p), "{test,tests}/**/{test_*,*_test}.py")...)
	if len(files) == 0 {
		return Detection{}
	}
	start, _, nested := strings.Cut(files[0], "/")
	if !nested || p.first(start+"/__init__.py") != "" {
		start = "."
	}
	for _, file := range files {
		source := p.read(file)
		if !strings.HasPrefix(path.Base(file), "test") || !bytes.Contains(source, []byte("TestCase")) ||
			bytes.Contains(source, []byte("pytest")) || bytes.Contains(source, []byte("\ndef test")) {
			return Detection{}
		}
		for dir := path.Dir(file); dir != start; dir = path.Dir(dir) {
			if dir == "." || p.first(dir+"/__init__.py") == "" {
				return Detection{}
			}
		}
	}
	command := pythonWith(p, "unittest") + " -m unittest discover"
	if start != "." {
		command += " -s " + start
	}
	return Detection{Command: command, Because: files[0] + " is written for unittest"}
}
