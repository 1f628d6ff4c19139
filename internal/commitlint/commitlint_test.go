package commitlint

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestCommitlint(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"package.json", `{"devDependencies": {"commitlint": "1"}}`, ""},
		{"package.json", "{\n\t\"commitlint\": {\"extends\": [\"x\"]}\n}", "chore"},
		{"commitlint.config.mjs", "export default {}", "chore"},
		{".commitlintrc", "{broken", "chore"},
		{".commitlintrc.json", `{"rules": {"type-enum": [2, "always", ["Fix", "Task"]]}}`, "Fix"},
		{".commitlintrc.json", `{"rules": {"type-enum": [1, "always", ["Fix"]]}}`, "chore"},
		{".commitlintrc.json", `{"rules": {"type-enum": [2, "never", ["chore"]]}}`, "build"},
		{".commitlintrc.json", `{"rules": {"scope-enum": [2, "always", ["api"]]}}`, "chore"},
		{".commitlintrc.json", `{"rules": {"scope-empty": [2, "never"]}}`, "chore(pf)"},
		{".commitlintrc.yml", "\ufeffrules:\r\n  scope-empty: [2, never]\r\n  scope-enum: [2, always, [api, repo]]\r\n", "chore(repo)"},
		{".commitlintrc.yml", "rules:\n  scope-empty: [2, never]\n  scope-enum: [2, always, {scopes: [api]}]\n", "chore(api)"},
	} {
		root := t.TempDir()
		write(t, root, c.file, c.content)
		if prefix, found := Prefix(root); prefix != c.want || found != (c.want != "") {
			t.Errorf("%s %q: got %q, %v; want %q", c.file, c.content, prefix, found, c.want)
		}
	}
}

func TestInstalledCommitlintResolvesTheConfig(t *testing.T) {
	root := t.TempDir()
	write(t, root, "commitlint.config.js", "")
	write(t, root, "node_modules/.bin/commitlint", "#!/bin/sh\n"+`echo '{"rules": {"type-enum": [2, "always", ["feat", "ci"]]}}'`)
	if prefix, _ := Prefix(root); prefix != "ci" {
		t.Fatal(prefix)
	}
}

func write(t *testing.T, root, name, content string) {
	t.Helper()
	path := filepath.Join(root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o777)); err != nil {
		t.Fatal(err)
	}
}
