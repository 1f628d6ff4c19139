package workspace

import (
	"maps"
	"strings"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type files map[string]string

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func commit(repo testkit.Repo, all files) gitstate.OID {
	for name, content := range all {
		repo.Write(name, content)
	}
	repo.Git("add", "-A")
	repo.Git("commit", "-q", "--allow-empty", "-m", "change")
	return repo.ID("HEAD^{tree}")
}

func suitesOf(t *testing.T, base, change files) []Suite {
	t.Helper()
	repo := testkit.NewRepo(t)
	before, after := commit(repo, base), commit(repo, change)
	suites, err := Suites(repo.Open(), policy.Test{Command: policy.AutoCommand}, before, after)
	testkit.NoError(t, err)
	return suites
}

func member(name, more string) string {
	return `{"name": "` + name + `", "scripts": {"test": "node --test"}` + more + `}`
}

var (
	shop = files{
		"package.json": `{"scripts": {"test": "pnpm -r test"}}`, "pnpm-workspace.yaml": "\ufeffpackages:\r\n  - libs/*\r\n  - '!libs/old'\r\n",
		"libs/money/package.json": member("money", ""),
		"libs/types/package.json": `{"name": "@shop/types", "dependencies": {"money": "workspace:*"}}`,
		"libs/cart/package.json":  member("cart", `, "devDependencies": {"t": "workspace:@shop/types@*"}`),
		"libs/mail/package.json":  member("mail", ""), "libs/old/package.json": member("old", ""),
	}
	rust = files{
		"Cargo.toml":          "[workspace]\nmembers = ['crates/*']\nexclude = ['crates/old']\n[workspace.dependencies]\ncash = { path = 'money', package = 'money' }\n",
		"money/Cargo.toml":    "[package]\nname = 'money'\nversion.workspace = true\n",
		"crates/a/Cargo.toml": "[package]\nname = 'a'\n[target.'cfg(unix)'.dev-dependencies]\ncash.workspace = true\nserde = '1'\n",
		"crates/b/Cargo.toml": "[package]\nname = 'b'\n", "crates/old/Cargo.toml": "[package]\nname = 'old'\n",
	}
	golang = files{
		"go.work": "go 1.21\nuse (\n\t./a // first\n\t./ab\n\t./c\n)\n", "a/go.mod": "module m/a\n", "a/a.go": "package a\n",
		"ab/go.mod": "module m/ab\n", "ab/b.go": "package b\n", "c/go.mod": "module m/c\n", "c/c.go": "package c\nimport _ \"m/a\"\n",
	}
	mixed = files{
		"api/go.mod": "module api\n", "api/a_test.go": "package a\n", "web/package.json": member("web", ""), "web/yarn.lock": "",
		"tools/go.mod": "module tools\n", "examples/one/package.json": member("one", ""), "package.json": `{"scripts": {"prepare": "husky"}}`,
	}
)

func TestFindsSuites(t *testing.T) {
	root := func(script string) files { return shop.with(files{"package.json": `{"scripts": {` + script + `}}`}) }
	const members = "libs/cart=pnpm test, libs/mail=pnpm test, libs/money=pnpm test"
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"pnpm":                 {shop, members},
		"no root script":       {root(""), members},
		"turbo, after a build": {root(`"pretest": "pnpm run build", "build": "tsc -b", "test": "pnpm unit", "unit": "turbo run test --concurrency=2"`), members},
		"filters":              {root(`"test": "pnpm --filter './libs/*' --filter=!mail test"`), "libs/cart=pnpm test, libs/money=pnpm test"},
		"more than hand-over":  {root(`"test": "node db.js && pnpm -r test"`), "default=pnpm test"},
		"an unknown flag":      {root(`"test": "pnpm -r test --grep x"`), "default=pnpm test"},
		"the root's own tests": {root(`"test": "node --test e2e"`), "default=pnpm test, " + members},
		"yarn": {
			files{"package.json": `{"workspaces": {"packages": ["./a/"]}}`, "yarn.lock": "", "a/package.json": member("a", "")}, "a=yarn test",
		},
		"cargo": {rust, "crates/a=cargo test -p a --no-fail-fast, crates/b=cargo test -p b --no-fail-fast, money=cargo test -p money --no-fail-fast"},
		"go":    {golang, "a=go test ./..., ab=go test ./..., c=go test ./..."},
		"mixed": {mixed, "api=go test ./..., web=yarn test"},
		"two in one folder": {
			files{"go.mod": "module m\n", "m_test.go": "", "package.json": member("m", "")}, "default:go=go test ./..., default:npm=npm test",
		},
	} {
		var got []string
		for _, s := range suitesOf(t, c.files, nil) {
			got = append(got, s.Name+"="+s.Head.Command)
		}
		testkit.Equal(t, name, strings.Join(got, ", "), c.want)
	}
}

func TestReach(t *testing.T) {
	const all = "libs/cart libs/mail libs/money"
	mail := files{"libs/mail/a.js": "1"}
	for name, c := range map[string]struct {
		base, change files
		want         string
	}{
		"a leaf":                     {shop, mail, "libs/mail"},
		"through one with no tests":  {shop, files{"libs/money/a.js": "1"}, "libs/cart libs/money"},
		"a lock file":                {shop, mail.with(files{"pnpm-lock.yaml": "1"}), all},
		"outside every package":      {shop, files{"libs/old/a.js": "1"}, all},
		"a story's plan":             {shop, mail.with(files{".pf/plans/a.md": "1"}), "libs/mail"},
		"an edge that is removed":    {shop, files{"libs/cart/package.json": member("cart", ""), "libs/money/package.json": member("cash", "")}, "libs/cart libs/money"},
		"a name that is changed":     {shop, files{"libs/money/package.json": member("cash", "")}, "libs/cart libs/money"},
		"a new package":              {shop, files{"libs/new/package.json": member("new", "")}, "libs/new"},
		"an undeclared import":       {shop.with(files{"libs/cart/a.js": "require('mail/send')"}), mail, "libs/cart libs/mail"},
		"a relative path":            {shop.with(files{"libs/cart/a.js": "read('../mail/a.js')"}), mail, "libs/cart libs/mail"},
		"a word, and prose":          {shop.with(files{"libs/cart/a.js": "it('mail')", "libs/cart/a.md": "require('mail')"}), mail, "libs/mail"},
		"shared code":                {shop.with(files{"shared/a.js": "require('mail')", "libs/cart/a.js": "require('../../shared/a')"}), mail, "libs/cart libs/mail"},
		"the tests' shared set-up":   {shop.with(files{"vitest.setup.js": "import 'mail'"}), mail, all},
		"an alias":                   {shop.with(files{"tsconfig.json": `{"compilerOptions": {"paths": {"~/*": ["libs/*/src"],}}}`, "libs/cart/a.ts": "import a from '~/mail'"}), mail, "libs/cart libs/mail"},
		"a renamed crate":            {rust, files{"money/src/lib.rs": "1"}, "crates/a money"},
		"an import with no require":  {golang, files{"a/a.go": "package a // x"}, "a c"},
		"a module of a similar name": {golang, files{"ab/b.go": "package b // x"}, "ab"},
		"a member that its workspace tests": {
			mixed.with(files{"web/package.json": `{"workspaces": ["ui"], "scripts": {"test": "vitest"}}`, "web/ui/package.json": `{"name": "ui"}`, "web/ui/a.vue": "import '../../api/a.json'"}),
			files{"api/a.json": "1"}, "api web",
		},
		"another language":        {mixed, files{"web/yarn.lock": "1"}, "web"},
		"another language's file": {mixed.with(files{"api/a.go": `open("../web/dist")`}), files{"web/a.js": "1"}, "api web"},
	} {
		var got []string
		for _, s := range suitesOf(t, c.base, c.change) {
			if s.Reached {
				got = append(got, s.Name)
			}
		}
		testkit.Equal(t, name, strings.Join(got, " "), c.want)
	}
}

func TestDetectKeepsOneCommandForOneProject(t *testing.T) {
	for want, all := range map[string]files{
		"go test ./...": {"go.mod": "module m\n", "m_test.go": "", "testdata/x/go.mod": "", "testdata/x/x_test.go": "", "package.json": "{}"},
		"make test":     mixed.with(files{"Makefile": "test:\n"}),
		"auto":          {"shop/package.json": member("shop", "")},
	} {
		repo := testkit.NewRepo(t)
		tree := commit(repo, all)
		found, err := Detect(repo.Open(), tree)
		testkit.NoError(t, err)
		testkit.Equal(t, "command", found.Command, want)
	}
}
