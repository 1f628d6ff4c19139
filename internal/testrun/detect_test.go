package testrun

import (
	"testing"

	"gitpf/internal/testkit"
)

func TestDetect(t *testing.T) {
	const script = "\ufeff" + `{"scripts": {"test": "node --test"}}`
	for _, c := range []struct {
		files tree
		want  string
	}{
		{tree{"go.mod": "", "Makefile": "test:\n"}, "go test ./..."},
		{tree{"package.json": script}, "npm test"},
		{tree{"package.json": script, "pnpm-lock.yaml": ""}, "pnpm test"},
		{tree{"package.json": script, "yarn.lock": ""}, "yarn test"},
		{tree{"package.json": script, "bun.lock": ""}, "bun run test"},
		{tree{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, ""},
		{tree{"package.json": "{"}, ""},
		{tree{"package.json": `{"scripts": {"test:e2e": "jest", "test:e2e:dev": "jest --watch"}}`}, "npm run test:e2e"},
		{tree{"package.json": `{"scripts": {"test:e2e": "playwright test", "test:unit": "vitest"}}`, "yarn.lock": ""}, "yarn run test:unit"},
		{tree{"package.json": `{"scripts": {"test:e2e": "playwright test", "test:types": "tsc"}}`}, ""},
		{tree{"package.json": `{"scripts": {"test:e2e": "playwright test"}}`, "Makefile": "test:\n"}, "make test"},
		{tree{"pytest.ini": "", ".venv/bin/pytest": ""}, ".venv/bin/python -m pytest"},
		{tree{"pytest.ini": "", "venv/pyvenv.cfg": "include-system-site-packages = true\n"}, "venv/bin/python -m pytest"},
		{tree{"Cargo.toml": ""}, "cargo test --workspace --no-fail-fast"},
		{tree{"pom.xml": "", "mvnw": ""}, "./mvnw -B test"},
		{tree{"Makefile": "all:\r\nlint test: all\r\n"}, "make test"},
		{tree{"Makefile": "test := 1\nunit-test:\n"}, ""},
	} {
		if got, ok := Detect(lay(t, c.files).Root); ok != (c.want != "") || got.Command != c.want {
			t.Errorf("%v: got %+v, want %q", c.files, got, c.want)
		}
	}
}

func TestDetectedPytestImportsTheProject(t *testing.T) {
	testkit.Needs(t, "pytest")
	o := lay(t, tree{"app.py": "", "tests/test_app.py": "import app\ndef test_app(): pass\n"})
	detected, _ := Detect(o.Root)
	wantTests(t, mustRun(t, detected.Command, o), "passed tests.test_app::test_app")
}

func TestDetectedGoWorkspaceRunsItsModules(t *testing.T) {
	testkit.Needs(t, "go")
	o := lay(t, tree{
		"go.work": "go 1.21\nuse ./m\n", "m/go.mod": "module example.com/m\ngo 1.21\n",
		"m/m_test.go": "package m\nimport \"testing\"\nfunc TestM(t *testing.T) { t.Error(\"wrong\") }\n",
	})
	o.Env = append(o.Env, "GOFLAGS=", "GOWORK=")
	detected, _ := Detect(o.Root)
	wantFailure(t, mustRun(t, detected.Command, o), "m/m_test.go", "wrong")
}
