package checkout

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// sh runs a script that must succeed. With a nil env it has the test's own.
func sh(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// project commits what a script makes. Its folder has a space in its name.
func project(t *testing.T, script string, flags ...string) testkit.Repo {
	t.Helper()
	work := testkit.NewRepo(t, flags...)
	dir := filepath.Join(resolved(t.TempDir()), "my shop")
	testkit.NoError(t, os.Rename(work.Dir, dir))
	work.Dir = dir
	sh(t, dir, nil, script+"\ngit add -A; git commit -qm first")
	return work
}

func at(work testkit.Repo, revision string) Files {
	return Files{Tree: work.ID(revision + "^{tree}"), Commit: work.ID(revision)}
}

func take(t *testing.T, repo *gitstate.Repo) *Checkout {
	t.Helper()
	c, err := Of(repo).Take(t.Context())
	testkit.NoError(t, err)
	t.Cleanup(c.Release)
	return c
}

// expect shows files, and compares what a script prints there.
func expect(t *testing.T, c *Checkout, files Files, script, want string) {
	t.Helper()
	testkit.NoError(t, c.Show(t.Context(), files))
	testkit.Equal(t, script, sh(t, c.Root, c.Env(), script), want)
}

// guard fails the test if a folder holds anything else at its end.
func guard(t *testing.T, dir string) {
	t.Helper()
	read := func() map[string]string {
		all := map[string]string{}
		testkit.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			data, _ := os.ReadFile(path)
			target, _ := os.Readlink(path)
			all[path] = fmt.Sprint(info.Mode(), target, digest(string(data)))
			return err
		}))
		return all
	}
	before := read()
	t.Cleanup(func() {
		for path, now := range read() {
			if before[path] != now {
				t.Errorf("%s was written", path)
			}
			delete(before, path)
		}
		for path := range before {
			t.Errorf("%s was removed", path)
		}
	})
}

const listing = "find . -name .git -prune -o ! -type d -print | LC_ALL=C sort | xargs"

func TestShowUndoesARun(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		work := project(t, "mkdir d; echo 1 >a; echo 1 >d/b; echo 1 >c; echo true >run; chmod +x run; ln -s a link", "--object-format="+format)
		work.Git("tag", "v1")
		sh(t, work.Dir, nil, "git init -q --bare --object-format="+format+" ../origin; git remote add origin ../origin")
		guard(t, filepath.Dir(work.Dir))
		c, files := take(t, work.Open()), at(work, "HEAD")
		testkit.Equal(t, "name", filepath.Base(c.Root), "my shop")
		for _, run := range []string{
			"cp -p a ../old; echo 2 >a; touch -r ../old a; rm c; chmod -x run; mkdir -p new/deep; touch new/deep/x; chmod 500 new/deep",
			"rm -r d; ln -s '" + work.Dir + "' d; rm link a; mkdir a",
			"echo 3 >c; git commit -qam x; git tag -d v1; git tag v2; git gc -q --prune=now; touch .git/index.lock; ! git push origin HEAD:refs/heads/x",
			"rm -rf .git", "rm -rf ../*", "true",
		} {
			expect(t, c, files, listing+"; cat a c d/b link; ./run; git status --short; git describe --tags", "./a ./c ./d/b ./link ./run\n1\n1\n1\n1\nv1")
			sh(t, c.Root, c.Env(), run)
		}
	}
}

func TestOverlayAndWritten(t *testing.T) {
	work := project(t, "mkdir d; echo old >a; echo old >d/b; echo old >gone; echo 'echo old' >run; chmod +x run")
	base := at(work, "HEAD")
	work.Commit("a", "new\n")
	c, blob := take(t, work.Open()), work.ID("HEAD:a")
	files := base
	files.Overlay = []gitstate.File{{Path: "a", Mode: "100644", ID: blob}, {Path: "gone"}, {Path: "d", Mode: "100644", ID: blob}}
	files.Written = map[string][]byte{"run": []byte("echo written"), "e/f": nil}
	expect(t, c, files, listing+"; cat a d; ./run; git ls-files | xargs", "./a ./d ./e/f ./run\nnew\nnew\nwritten\na d run")
	expect(t, c, base, listing+"; cat a; ./run", "./a ./d/b ./gone ./run\nold\nold")
	files.Written = map[string][]byte{"../out": nil}
	testkit.Refused(t, c.Show(t.Context(), files), "NO_CHECKOUT")
}

func TestOnlyChangedFilesAreTouched(t *testing.T) {
	work := project(t, "echo 1 >a; echo 1 >b; echo node_modules >.gitignore; mkdir node_modules; echo 1 >node_modules/x")
	work.Commit("a", "2\n")
	repo, base, head := work.Open(), at(work, "HEAD~"), at(work, "HEAD")
	base.Written, head.Written = map[string][]byte{"w": nil}, map[string][]byte{"w": nil}
	first := take(t, repo)
	built := filepath.Join(t.TempDir(), "built")
	expect(t, first, head, "touch "+built, "")
	first.Release()
	c := take(t, repo)
	testkit.Equal(t, "scratch", c.Scratch, first.Scratch)
	expect(t, c, base, "find . -name .git -prune -o -type f -newer "+built+" -print", "./a")
}

func TestTwoAtOnceAndAKill(t *testing.T) {
	work := project(t, "echo 1 >a")
	work.Commit("a", "2\n")
	repo := work.Open()
	one, two := take(t, repo), take(t, repo)
	expect(t, one, at(work, "HEAD"), "cat a", "2")
	expect(t, two, at(work, "HEAD~"), "cat a", "1")
	testkit.Equal(t, "the first", sh(t, one.Root, nil, "cat a"), "2")
	one.Release()
	killed := take(t, repo)
	expect(t, killed, at(work, "HEAD~"), "touch .git/index.lock; cat a", "1")
	killed.slot.unlock()
	killed.slot = nil
	again := take(t, repo)
	testkit.Equal(t, "root", again.Root, one.Root)
	expect(t, again, at(work, "HEAD"), "cat a", "2")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	testkit.Refused(t, again.Show(ctx, at(work, "HEAD~")), "TEST_KILLED")
	expect(t, again, at(work, "HEAD~"), "cat a", "1")
}

func TestFiltersAndLineEnds(t *testing.T) {
	work := project(t, `git config filter.Up.smudge 'tr "a-z" A-Z'; git config filter.Up.clean 'tr A-Z a-z'; git config filter.Up.required true
		git config core.autocrlf true; git config core.safecrlf false; echo 'a filter=Up' >.gitattributes; echo x >a`)
	work.Commit(".gitattributes", "a -text\n")
	c := take(t, work.Open())
	expect(t, c, at(work, "HEAD~"), `tr '\r' R <a`, "XR")
	expect(t, c, at(work, "HEAD"), `tr '\r' R <a`, "x")
	c.Release()
	work.Git("config", "filter.Up.smudge", "false")
	refused := testkit.Refused(t, take(t, work.Open()).Show(t.Context(), at(work, "HEAD~")), "NO_CHECKOUT")
	testkit.Equal(t, refused.Message, strings.Contains(refused.Message, "filter Up failed"), true)
}

func TestSparsePartialAndLinked(t *testing.T) {
	origin := project(t, "mkdir in out; echo 1 >in/a; echo 2 >out/b; git config uploadpack.allowFilter true")
	work := origin
	dir := resolved(t.TempDir())
	sh(t, dir, nil, "git clone -q --filter=blob:none --sparse 'file://"+origin.Dir+"' main; cd main; git sparse-checkout set --sparse-index in; git worktree add -q ../linked; echo 3 >../linked/in/a")
	work.Dir = filepath.Join(dir, "linked")
	guard(t, dir)
	repo := work.Open()
	tree, err := Snapshot(repo)
	testkit.NoError(t, err)
	expect(t, take(t, repo), Files{Tree: tree, Commit: work.ID("HEAD")}, "cat in/a out/b; git diff --name-only HEAD", "3\n2\nin/a")
}

func TestSubmodules(t *testing.T) {
	const add = "git -c protocol.file.allow=always submodule -q "
	inner := project(t, "echo deep >d")
	lib := project(t, "echo 1 >v; echo node_modules >.gitignore;"+add+"add '"+inner.Dir+"' inner")
	work := project(t, add+"add --name other '"+lib.Dir+"' lib;"+add+"update --init --recursive; mkdir lib/node_modules; echo dep >lib/node_modules/x")
	sh(t, work.Dir, nil, "cd lib; echo 2 >v; git commit -qam unpushed; cd ..; git commit -qam bump")
	guard(t, work.Dir)
	c := take(t, work.Open())
	expect(t, c, at(work, "HEAD"), "cat lib/v lib/inner/d lib/node_modules/x; git status --short; git -C lib log -1 --format=%s; touch lib/inner/left", "2\ndeep\ndep\nunpushed")
	expect(t, c, at(work, "HEAD~"), "cat lib/v; ls lib/inner", "1\nd")
	unknown := at(work, "HEAD")
	unknown.Overlay = []gitstate.File{{Path: "lib", Mode: "160000", ID: unknown.Commit}}
	refused := testkit.Refused(t, c.Show(t.Context(), unknown), "NO_CHECKOUT")
	testkit.Equal(t, "fix", refused.Fix, "git -C lib fetch origin "+string(unknown.Commit))
}

func TestSnapshot(t *testing.T) {
	work := project(t, "mkdir d; echo 1 >a; echo 1 >gone; echo 1 >d/x; echo 1 >f; echo '*.tmp' >.gitignore; git config core.splitIndex true")
	sh(t, work.Dir, nil, "echo 2 >a; rm -r gone d f; ln -s a d; mkdir f node_modules; touch f/new x.tmp node_modules/x; git init -q nested; touch nested/y")
	repo := work.Open()
	t.Run("reads", func(t *testing.T) {
		guard(t, work.Dir)
		tree, err := Snapshot(repo)
		testkit.NoError(t, err)
		data, err := repo.Blob(string(tree)+":a", 10)
		testkit.NoError(t, err)
		testkit.Equal(t, "a", string(data), "2\n")
		changes, err := repo.Diff(work.ID("HEAD"), tree)
		testkit.NoError(t, err)
		testkit.Equal(t, "has changes", len(changes) > 0, true)
		expect(t, take(t, repo), Files{Tree: tree}, "git ls-files | xargs", ".gitignore a d f/new")
	})
	// What is committed afterwards must not lean on the cache.
	_, _, err := repo.CommitWork(gitstate.WorkCommit{Message: "a", Paths: []string{"a"}})
	testkit.NoError(t, err)
	testkit.Equal(t, "committed", work.Git("show", "HEAD:a"), "2")
}

func TestExtrasAndStamp(t *testing.T) {
	work := project(t, `printf '%s\n' .env dist gen.go '*.log' __pycache__ node_modules target >.gitignore
		mkdir -p dist only/node_modules/p src/__pycache__ env/lib target; echo '*' >env/.gitignore
		touch dist/a only/node_modules/p/i src/gen.go src/a src/__pycache__/a.pyc x.log env/pyvenv.cfg env/lib/m target/CACHEDIR.TAG; echo "DB=$PWD/db" >.env`)
	repo := work.Open()
	settings, built, err := Of(repo).Extras()
	testkit.NoError(t, err)
	testkit.Equal(t, "extras", [][]string{settings, built}, [][]string{{".env"}, {"dist", "src/gen.go"}})
	c, files := take(t, repo), at(work, "HEAD")
	files.Extras = []string{".env", "dist"}
	expect(t, c, files, "cat .env; ls dist", "DB="+c.Root+"/db\na")
	expect(t, c, at(work, "HEAD"), listing, "./.gitignore ./env/.gitignore ./env/lib/m ./env/pyvenv.cfg ./only/node_modules/p/i ./src/a")

	last := ""
	changes := func(what string, want bool) {
		t.Helper()
		stamp, err := Of(repo).Stamp(settings)
		testkit.NoError(t, err)
		testkit.Equal(t, what, stamp != last, want)
		last = stamp
	}
	changes("first", true)
	sh(t, work.Dir, nil, "mkdir only/node_modules/.vite env/lib/__pycache__; touch only/node_modules/.vite/r env/lib/__pycache__/m.pyc dist/b src/a")
	t.Setenv("SHLVL", "9")
	t.Setenv("PF_SESSION", "s")
	changes("what no test sees", false)
	work.Write("only/node_modules/p/i", "patched")
	changes("a dependency", true)
	work.Write(".env", "")
	changes("an extra", true)
	t.Setenv("SKIP_SLOW", "1")
	changes("a variable", true)
}

func TestEnv(t *testing.T) {
	work := project(t, "touch a")
	c := take(t, work.Open())
	t.Setenv("NODE_PATH", work.Dir+"/lib:"+work.Dir+"s:/srv"+work.Dir+":"+work.Dir)
	t.Setenv("CARGO_HOME", work.Dir+"/.cargo")
	t.Setenv("CARGO_TARGET_DIR", "/shared")
	t.Setenv("PF_SESSION", "s")
	expect(t, c, at(work, "HEAD"), `echo "$NODE_PATH|$CARGO_HOME|$CARGO_TARGET_DIR|$PF_SESSION"`,
		c.Root+"/lib:"+work.Dir+"s:/srv"+work.Dir+":"+c.Root+"|"+work.Dir+"/.cargo|"+c.Root+"/target|")
}

func TestCacheFallsBackOnTheTemporaryFolder(t *testing.T) {
	work := project(t, "touch a")
	guard(t, work.Dir)
	temp := resolved(t.TempDir())
	t.Setenv("TMPDIR", temp)
	for _, place := range []string{"", os.DevNull, filepath.Join(work.Dir, ".cache")} {
		t.Setenv("HOME", place)
		t.Setenv("XDG_CACHE_HOME", place)
		dir, err := KeptDir(work.Open())
		testkit.NoError(t, err)
		testkit.Equal(t, dir, isBelow(temp, dir), true)
	}
	t.Setenv("TMPDIR", os.DevNull)
	_, err := Of(work.Open()).Take(t.Context())
	testkit.Refused(t, err, "NO_CHECKOUT")
}

func TestPrune(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	work, vanishing := project(t, "touch a"), project(t, "touch a")
	repo := work.Open()
	left := func(tidy bool) Usage {
		usage, err := Measure(repo, tidy)
		testkit.NoError(t, err)
		return usage
	}
	var taken []*Checkout
	for range slotsPerHome + 2 {
		taken = append(taken, take(t, repo))
	}
	taken = append(taken, take(t, vanishing.Open()))
	testkit.Equal(t, "in use", left(true).Checkouts, slotsPerHome+3)
	for _, c := range taken {
		c.Release()
	}
	testkit.Equal(t, "given back", left(true).Checkouts, slotsPerHome+1)

	kept, err := KeptDir(repo)
	testkit.NoError(t, err)
	sh(t, kept, nil, "touch new old")
	testkit.NoError(t, os.Chtimes(filepath.Join(kept, "old"), time.Time{}, time.Now().Add(-lifetime-time.Hour)))
	testkit.NoError(t, os.RemoveAll(vanishing.Dir))
	testkit.Equal(t, "with a repository gone", left(true).Checkouts, slotsPerHome)
	testkit.Equal(t, "kept", sh(t, kept, nil, "ls"), "new")

	files := at(work, "HEAD")
	files.Written = map[string][]byte{"big": make([]byte, 1<<20)}
	older, newer := take(t, repo), take(t, repo)
	for _, c := range []*Checkout{older, newer} {
		testkit.NoError(t, c.Show(t.Context(), files))
		c.Release()
	}
	testkit.Equal(t, "MB", left(false).Bytes>>20, 2)
	prune(left(false).Dir, 3<<19)
	testkit.Equal(t, "over the limit", []bool{exists(older.Root), exists(newer.Root)}, []bool{false, true})
}

func TestFullDisk(t *testing.T) {
	if !exists("/dev/full") {
		t.Skip("this system has no /dev/full")
	}
	work := project(t, "echo 1 >a")
	c := take(t, work.Open())
	testkit.NoError(t, os.Symlink("/dev/full", c.slot.path(clockFile)))
	testkit.Refused(t, c.Show(t.Context(), at(work, "HEAD")), "NO_ROOM")
	testkit.Equal(t, "half a copy is left", exists(c.Root), false)
	testkit.NoError(t, os.Remove(c.slot.path(clockFile)))
	expect(t, c, at(work, "HEAD"), "cat a", "1")
}
