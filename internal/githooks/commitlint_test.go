package githooks

import "testing"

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
		p := project{T: t, root: t.TempDir()}
		p.write(c.file, c.content)
		if prefix, found := Commitlint(p.root); prefix != c.want || found != (c.want != "") {
			t.Errorf("%s %q: got %q, %v; want %q", c.file, c.content, prefix, found, c.want)
		}
	}
}

func TestInstalledCommitlintResolvesTheConfig(t *testing.T) {
	p := project{T: t, root: t.TempDir()}
	p.write("commitlint.config.js", "")
	p.write("node_modules/.bin/commitlint", "#!/bin/sh\n"+`echo '{"rules": {"type-enum": [2, "always", ["feat", "ci"]]}}'`)
	if prefix, _ := Commitlint(p.root); prefix != "ci" {
		t.Fatal(prefix)
	}
}
