package testrun

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// Detection is a test command that suits a project, and the evidence for it.
type Detection struct{ Command, Report, Because string }

// Detect chooses a test command from the files at the top of a project.
func Detect(root string) (Detection, bool) {
	for _, detect := range []func(project) (Detection, bool){
		detectGo, detectNode, detectCargo, detectMaven, detectPytest, detectMake, detectLoosePytest, detectNamedScript,
	} {
		if found, ok := detect(project(root)); ok {
			return found, true
		}
	}
	return Detection{}, false
}

type project string

const maxManifest = 10 << 20

// first returns the first of the patterns that matches a file.
func (p project) first(patterns ...string) string {
	for _, pattern := range patterns {
		if matches := glob(string(p), pattern); len(matches) > 0 {
			return matches[0]
		}
	}
	return ""
}

// read treats a file that cannot be read as empty: it is no evidence.
func (p project) read(name string) []byte {
	content, _ := text.ReadFile(filepath.Join(string(p), name), maxManifest)
	return []byte(text.Decode(content))
}

func detectGo(p project) (Detection, bool) {
	if p.first("go.mod") != "" {
		return Detection{Command: "go test ./...", Because: "found go.mod"}, true
	}
	// At the top of a workspace ./... matches nothing.
	return Detection{Command: `go test $(go list -m -f '{{.Path}}/...')`, Because: "found go.work"}, p.first("go.work") != ""
}

func detectCargo(p project) (Detection, bool) {
	// Cargo stops at the first failing target, and the later ones' tests would seem gone.
	return Detection{Command: "cargo test --workspace --no-fail-fast", Because: "found Cargo.toml"}, p.first("Cargo.toml") != ""
}

func detectMaven(p project) (Detection, bool) {
	maven := "mvn"
	if p.first("mvnw") != "" {
		maven = "./mvnw"
	}
	return Detection{Command: maven + " -B test", Report: "**/target/surefire-reports/TEST-*.xml", Because: "found pom.xml"}, p.first("pom.xml") != ""
}

func detectMake(p project) (Detection, bool) {
	name := p.first("GNUmakefile", "makefile", "Makefile")
	for _, target := range []string{"test", "check"} {
		rule := regexp.MustCompile(`(?m)^(?:[\w./-]+ +)*` + target + `(?: +[\w./-]+)* *::?(?:[^:=]|$)`)
		if name != "" && rule.Match(p.read(name)) {
			return Detection{Command: "make " + target, Because: name + " has a " + target + " target"}, true
		}
	}
	return Detection{}, false
}

type packageJSON struct {
	PackageManager string
	Scripts        map[string]string
}

// packageJSON is empty where the file is missing or broken.
func (p project) packageJSON() (manifest packageJSON) {
	_ = json.Unmarshal(p.read("package.json"), &manifest)
	return manifest
}

func detectNode(p project) (Detection, bool) {
	manifest := p.packageJSON()
	script := strings.TrimSpace(manifest.Scripts["test"])
	if script == "" || strings.Contains(script, "no test specified") {
		return Detection{}, false
	}
	manager := p.packageManager(manifest)
	command := manager + " test"
	if manager == "bun" {
		command = "bun run test" // "bun test" is bun's own runner, not the script
	}
	return Detection{Command: command, Because: "package.json has a test script"}, true
}

// detectNamedScript takes a script such as test:unit. It comes last: a project in another language may have one for its pages.
func detectNamedScript(p project) (Detection, bool) {
	manifest := p.packageJSON()
	var names []string
	for name, script := range manifest.Scripts {
		if strings.HasPrefix(name, "test:") && !strings.Contains(name+script, "watch") {
			names = append(names, name)
		}
	}
	for _, name := range []string{"test:unit", "test:ci", "test:run"} {
		if slices.Contains(names, name) {
			names = []string{name}
		}
	}
	if len(names) != 1 {
		return Detection{}, false
	}
	return Detection{Command: p.packageManager(manifest) + " run " + refusal.ShellWord(names[0]), Because: "package.json has a " + names[0] + " script"}, true
}

func (p project) packageManager(manifest packageJSON) string {
	switch named, _, _ := strings.Cut(manifest.PackageManager, "@"); {
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, named):
		return named
	case p.first("pnpm-lock.yaml") != "":
		return "pnpm"
	case p.first("yarn.lock") != "":
		return "yarn"
	case p.first("bun.lock", "bun.lockb") != "":
		return "bun"
	}
	return "npm"
}

func detectPytest(p project) (Detection, bool) {
	if name := p.first("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"); name != "" {
		return Detection{Command: pytestCommand(p), Because: "found " + name}, true
	}
	for _, name := range []string{"pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"} {
		if bytes.Contains(p.read(name), []byte("pytest")) {
			return Detection{Command: pytestCommand(p), Because: name + " mentions pytest"}, true
		}
	}
	return Detection{}, false
}

// detectLoosePytest has weaker evidence than a Makefile's test target.
func detectLoosePytest(p project) (Detection, bool) {
	name := p.first("test_*.py", "*_test.py", "{test,tests}/**/{test_*,*_test}.py", "pyproject.toml", "setup.py")
	if name == "" {
		return Detection{}, false
	}
	return Detection{Command: pytestCommand(p), Because: "found " + name}, true
}

func pytestCommand(p project) string {
	onPath := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	switch {
	case p.first("uv.lock") != "" && onPath("uv"):
		return "uv run pytest"
	case p.first("poetry.lock") != "" && onPath("poetry"):
		return "poetry run pytest"
	}
	if pytest := p.first(".venv/bin/pytest", "venv/bin/pytest"); pytest != "" {
		return strings.TrimSuffix(pytest, "pytest") + "python -m pytest"
	}
	// Through python -m the project's own modules can be imported without installing them.
	for _, python := range []string{"python3", "python"} {
		if exec.Command(python, "-c", "import pytest").Run() == nil {
			return python + " -m pytest"
		}
	}
	if onPath("pytest") {
		return `PYTHONPATH=".${PYTHONPATH:+:$PYTHONPATH}" pytest`
	}
	return "python3 -m pytest"
}
