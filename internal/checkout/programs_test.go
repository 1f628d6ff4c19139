package checkout

import (
	"os"
	"path/filepath"
	"testing"

	"gitpf/internal/testkit"
)

func TestNodeWorkspaces(t *testing.T) {
	for manager, use := range map[string]struct{ version, install, again string }{
		"npm":  {"*", "npm install --offline --no-audit", "npm ci --offline --no-audit"},
		"pnpm": {"workspace:*", "pnpm install --offline", "rm -rf node_modules; pnpm install --offline --frozen-lockfile"},
	} {
		t.Run(manager, func(t *testing.T) {
			testkit.Needs(t, manager)
			t.Setenv("XDG_CONFIG_HOME", t.TempDir())
			work := project(t, `mkdir -p packages/lib packages/app; echo node_modules >.gitignore
				echo '{"private":true,"workspaces":["packages/*"]}' >package.json; echo 'packages: ["packages/*"]' >pnpm-workspace.yaml
				echo '{"name":"lib","version":"1.0.0","bin":{"say":"say.js"}}' >packages/lib/package.json; echo 'module.exports = "committed"' >packages/lib/index.js
				printf '#!/usr/bin/env node\nconsole.log(require("./index.js"))' >packages/lib/say.js; chmod +x packages/lib/say.js
				echo '{"name":"app","version":"1.0.0","scripts":{"test":"say"},"dependencies":{"lib":"`+use.version+`"}}' >packages/app/package.json
				`+use.install)
			work.Write("packages/lib/index.js", `module.exports = "the user's"`)
			work.Write("node_modules/extra/index.js", `module.exports = "extra"`)
			guard(t, work.Dir)
			c := take(t, work.Open())
			test := "cd packages/app; " + manager + ` --silent run test; node -p 'require("lib") + " " + require("extra")'`
			expect(t, c, at(work, "HEAD"), test, "committed\ncommitted extra")
			sh(t, c.Root, c.Env(), use.again+"; test ! -e node_modules/extra")
			expect(t, c, at(work, "HEAD"), test, "committed\ncommitted extra")
		})
	}
}

func TestDependenciesFollowTheUsers(t *testing.T) {
	shared := t.TempDir()
	work := project(t, `mkdir lib; echo committed >lib/i; echo out >../outside; echo node_modules >.gitignore
		ln -s '`+shared+`' node_modules; cd node_modules; echo 1 >a; echo 1 >b; ln -s "$OLDPWD/lib" absolute; ln -s "$OLDPWD/../outside" outside; cd "$OLDPWD"`)
	work.Write("lib/i", "the user's")
	first := take(t, work.Open())
	expect(t, first, at(work, "HEAD"), "cd node_modules; cat a absolute/i outside; echo run >b", "1\ncommitted\nout")
	first.Release()
	testkit.Equal(t, "the user's", sh(t, shared, nil, "cat b; echo 2 >a; rm outside; touch c"), "1")
	expect(t, take(t, work.Open()), at(work, "HEAD"), "cd node_modules; cat a b; ls | xargs", "2\n1\na absolute b c")
}

func TestEditableInstall(t *testing.T) {
	testkit.Needs(t, "python3")
	work := project(t, `mkdir src; echo 'v = 1' >src/shop.py; echo 'v = 1' >src/same.py; echo .venv >.gitignore; python3 -m venv --without-pip .venv
		echo "$PWD/src" >"$(echo .venv/lib/*/site-packages)/__editable__.shop.pth"
		printf '#!/bin/sh\nexec "%s/.venv/bin/python" -I -c "import shop, same; print(shop.v)"\n' "$PWD" >.venv/bin/shop; chmod +x .venv/bin/shop`)
	work.Commit("src/shop.py", "v = 2\n")
	work.Write("src/shop.py", "v = 3\n")
	t.Setenv("PATH", filepath.Join(work.Dir, ".venv/bin")+":"+os.Getenv("PATH"))
	guard(t, work.Dir)
	c := take(t, work.Open())
	expect(t, c, at(work, "HEAD"), "shop", "2")
	expect(t, c, at(work, "HEAD~"), "ls src/__pycache__ | cut -d. -f1; shop", "same\n1")
	expect(t, c, at(work, "HEAD"), `. .venv/bin/activate; python -c 'import sys; print(sys.prefix)'`, filepath.Join(c.Root, ".venv"))
}

func TestCargo(t *testing.T) {
	testkit.Needs(t, "cargo")
	work := project(t, `mkdir src; echo target >.gitignore; printf '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
		echo 'fn main() { println!("1") }' >src/main.rs; cargo build -q --offline`)
	work.Commit("src/main.rs", "fn main() { println!(\"2\") }\n")
	t.Setenv("CARGO_TARGET_DIR", filepath.Join(work.Dir, "target"))
	guard(t, work.Dir)
	c := take(t, work.Open())
	expect(t, c, at(work, "HEAD"), "cargo test -q --offline >/dev/null; cargo run -q --offline", "2")
	expect(t, c, at(work, "HEAD~"), "cargo run -q --offline", "1")
	expect(t, c, at(work, "HEAD~"), "test ! -e target/debug/shop; cargo build -v --offline 2>&1 | grep -c Fresh; target/debug/shop", "1\n1")
}

func TestLargeFiles(t *testing.T) {
	testkit.Needs(t, "git-lfs")
	work := project(t, "git lfs install --local; git lfs track '*.bin'; echo committed >a.bin")
	work.Write("b.bin", "new")
	guard(t, work.Dir)
	repo := work.Open()
	tree, err := Snapshot(repo)
	testkit.NoError(t, err)
	expect(t, take(t, repo), Files{Tree: tree}, "cat a.bin b.bin", "committed\nnew")
}
