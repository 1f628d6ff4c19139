package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/goccy/go-yaml"

	"gitpf/internal/packaging"
	"gitpf/internal/testkit"
)

const (
	checkout    = "../.."
	noticesFile = "share/doc/git-pf/THIRD-PARTY-NOTICES.txt"
)

type release struct{ packaging.Release }

func (r release) path(name string) string { return filepath.Join(r.Dir, name) }

// pathWithoutOurs is PATH on a machine that has no git pf.
func pathWithoutOurs() string {
	return strings.Join(slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "git-pf"))
		return err == nil
	}), string(filepath.ListSeparator))
}

// standInRelease is packed from small archives, and served at its address. Each platform's program
// says how it was called, and starts the program under test.
func standInRelease(t *testing.T) release {
	dir := t.TempDir()
	program, err := exec.LookPath("git-pf")
	testkit.NoError(t, err)
	testkit.NoError(t, os.WriteFile(filepath.Join(dir, "metadata.json"), []byte(`{"version": "1.2.3"}`), 0o666))
	holding := func(target, name string) []packaging.File {
		return []packaging.File{
			{Name: name, Content: []byte("#!/bin/sh\necho \"" + target + ": git pf $*\" >&2\nexec '" + program + "' \"$@\"\n")},
			{Name: "share/man/man1/git-pf.1", Content: []byte("page")}, {Name: noticesFile, Content: []byte("notices")},
		}
	}
	for _, target := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"} {
		testkit.NoError(t, packaging.WriteTar(filepath.Join(dir, "git-pf_1.2.3_"+target+".tar.gz"), "", holding(target, "bin/git-pf")))
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, file := range holding("windows_amd64", "bin/git-pf.exe") {
		entry, err := archive.Create(file.Name)
		testkit.NoError(t, err)
		_, err = entry.Write(file.Content)
		testkit.NoError(t, err)
	}
	testkit.NoError(t, archive.Close())
	testkit.NoError(t, os.WriteFile(filepath.Join(dir, "git-pf_1.2.3_windows_amd64.zip"), zipped.Bytes(), 0o666))

	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	r, err := packaging.Open(dir)
	testkit.NoError(t, err)
	r.URL = server.URL
	testkit.NoError(t, r.Pack(r.URL))
	return release{r}
}

// The links of the manual must hold among the files that an archive carries, not only in a clone.
func TestArchivesCarryWhatTheManualLinksTo(t *testing.T) {
	t.Parallel()
	var config struct {
		Archives []struct{ Files []struct{ Src, Dst string } }
	}
	source, manual := os.DirFS(checkout), fstest.MapFS{}
	text, err := fs.ReadFile(source, ".goreleaser.yaml")
	testkit.NoError(t, err)
	testkit.NoError(t, yaml.Unmarshal(text, &config))
	for _, file := range config.Archives[0].Files {
		if file.Dst != path.Join("share/doc/git-pf", file.Src) || file.Dst == noticesFile {
			continue
		}
		testkit.NoError(t, fs.WalkDir(source, file.Src, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				manual[name] = &fstest.MapFile{}
				manual[name].Data, err = fs.ReadFile(source, name)
			}
			return err
		}))
	}
	if manual["docs/install.md"] == nil {
		t.Fatal("the archives carry no manual")
	}
	wantLinksToResolve(t, manual)
}

func TestInstallScript(t *testing.T) {
	t.Parallel()
	testkit.Needs(t, "curl", "unzip")
	served := standInRelease(t)
	// machine makes uname answer as another machine's does.
	machine := func(system, cpu string) string {
		return `mkdir fake; echo '[ "$1" = -s ] && echo ` + system + ` || echo ` + cpu + `' >fake/uname; chmod +x fake/uname; PATH=$PWD/fake:$PATH; `
	}
	const spoil = `cp "$DIST"/git-pf_* .; for archive in git-pf_*; do echo >>"$archive"; done; `
	for _, c := range []struct {
		name, script string
		status       int
		says         string
	}{
		{"piped from its address", `curl -fsSL "$URL/install.sh" | sh; PATH=~/.local/bin:$PATH git pf --version; test -f ~/.local/share/man/man1/git-pf.1`, 0, "git pf version"},
		{"from a mirror", `sed "s/^url=.*/url=/" "$DIST/install.sh" >i.sh; GIT_PF_FROM=$URL/ sh i.sh 'a b'; 'a b/bin/git-pf' --version`, 0, "git pf version"},
		{"beside its archives", `cp -R "$DIST" d; sed "s/^url=.*/url=/" "$DIST/install.sh" >d/install.sh; sh d/install.sh`, 0, "Put that folder on PATH"},
		{"twice", `PATH=~/.local/bin:$PATH; sh "$DIST/install.sh" >/dev/null; sh "$DIST/install.sh"; test "$(ls -A ~/.local/bin)" = git-pf`, 0, "In a project, run"},
		{"behind another", `sh "$DIST/install.sh" old; PATH=$PWD/old/bin:$PATH sh "$DIST/install.sh"`, 0, "Git would start"},
		{"a changed archive", spoil + `GIT_PF_FROM=. sh "$DIST/install.sh"`, 1, "nothing was installed"},
		{"a changed archive leaves nothing", spoil + `GIT_PF_FROM=. sh "$DIST/install.sh" p || find p ! -type d | grep -c .`, 1, "\n0\n"},
		{"no such file", `GIT_PF_FROM=$URL/old sh "$DIST/install.sh"`, 1, "cannot get git-pf_1.2.3_"},
		{"no address", `sed "s/^url=.*/url=/" "$DIST/install.sh" | sh`, 1, "this release has no address"},
		{"a flag", `sh "$DIST/install.sh" --help`, 1, "usage:"},
		{"on a Mac", machine("Darwin", "arm64") + `sh "$DIST/install.sh" p; cat p/bin/git-pf`, 0, "darwin_arm64:"},
		{"on Arm", machine("Linux", "aarch64") + `sh "$DIST/install.sh" p; cat p/bin/git-pf`, 0, "linux_arm64:"},
		{"in Git Bash", machine("MINGW64_NT-10.0", "x86_64") + `sh "$DIST/install.sh" p; cat p/bin/git-pf.exe p/share/man/man1/*`, 0, "windows_amd64:"},
		{"elsewhere", machine("FreeBSD", "amd64") + `sh "$DIST/install.sh"`, 1, "no build for FreeBSD on amd64"},
		{"the list of checksums", `cd "$DIST"; sha256sum --check checksums.txt`, 0, "git-pf-win32-x64-1.2.3.tgz: OK"},
	} {
		t.Run(c.name, func(t *testing.T) {
			newRunner(t, served).shell(c.script, "DIST="+served.Dir, "URL="+served.URL).want(t, c.status, c.says)
		})
	}
	if served.Pack("https://example.com/$(x)'") == nil {
		t.Error("an address that is shell code was taken")
	}
}

func TestPackagedScriptsPassShellcheck(t *testing.T) {
	t.Parallel()
	testkit.Needs(t, "shellcheck")
	r := newRunner(t, standInRelease(t))
	r.shell(`tar -xzf "$DIST/git-pf-1.2.3.tgz"; shellcheck -S warning package/bin/git-pf $(find "$DIST" -name '*.sh')`, "DIST="+r.release.Dir).want(t, 0, "")
}

func TestNpmPutsTheProgramItselfOnPath(t *testing.T) {
	t.Parallel()
	testkit.Needs(t, "npm")
	r := newRunner(t, standInRelease(t))
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	r.env = append(r.env, "DIST="+r.release.Dir, "PLATFORM=git-pf-"+platform, "npm_config_prefix="+r.temp, "PATH="+r.temp+"/bin:"+pathWithoutOurs())
	r.shell(`npm install -g --offline --ignore-scripts "$DIST/git-pf-1.2.3.tgz" "$DIST/$PLATFORM-1.2.3.tgz"
		cd "$RUNNER_TEMP/lib/node_modules"; test -f git-pf/`+noticesFile+`; test -f "$PLATFORM/THIRD-PARTY-NOTICES.txt"`).want(t, 0, "")
	r.shell(`cd "$RUNNER_TEMP/lib/node_modules"; mv "$PLATFORM" aside; git pf --version || status=$?; mv aside "$PLATFORM"; exit $status`).
		want(t, 127, "with its optional dependencies")
	r.shell(`git pf --version; test "$RUNNER_TEMP/bin/git-pf" -ef "$RUNNER_TEMP/lib/node_modules/$PLATFORM/bin/git-pf"`).want(t, 0, "git pf version")
}

// Homebrew itself is not at hand, so this gives the formula the few words of its language that choose an archive.
func TestFormulaNamesEachPlatformsArchive(t *testing.T) {
	t.Parallel()
	testkit.Needs(t, "ruby")
	r := newRunner(t, standInRelease(t))
	r.write("brew.rb", `module OS; def self.mac? = ARGV[0] == "darwin"; def self.linux? = ARGV[0] == "linux"; end
module Hardware; module CPU; def self.arm? = ARGV[1] == "arm64"; def self.intel? = ARGV[1] == "amd64"; end; end
class Formula; %i[url sha256].each { |word| define_singleton_method(word) { |value| puts value } }; %i[desc version test].each { |word| define_singleton_method(word) { |*| } }; end
load ENV["FORMULA"]`)
	for _, a := range r.release.Archives {
		if a.OS != "windows" {
			got := r.shell("ruby --disable-gems brew.rb "+a.OS+" "+a.Arch, "FORMULA="+r.release.path("integrations/Formula/git-pf.rb"))
			testkit.Equal(t, a.Name, got.output, r.release.URL+"/"+a.Name+"\n"+a.Sum+"\n")
		}
	}
}

func TestHookDefinitions(t *testing.T) {
	t.Parallel()
	useHookDefinitions(t, standInRelease(t))
}

// useHookDefinitions has the real managers fetch the definitions, on a machine with no git pf.
func useHookDefinitions(t *testing.T, from release) {
	for manager, setUp := range map[string]string{
		"pre-commit": `printf 'repos:\n- repo: %s\n  rev: v1\n  hooks: [{id: git-pf-verify}, {id: git-pf-check}]\n' "$HOOKS" >.pre-commit-config.yaml
			git add .; git commit -qm "chore: add hooks"; git push -q origin main; pre-commit install -t pre-commit -t pre-push`,
		"lefthook": `printf 'remotes:\n- git_url: %s\n  ref: v1\n' "$HOOKS" >lefthook.yml
			git add .; git commit -qm "chore: add hooks"; git push -q origin main; lefthook install`,
	} {
		t.Run(manager, func(t *testing.T) {
			testkit.Needs(t, manager)
			r := newRunner(t, from)
			r.env = append(r.env, "DIST="+from.Dir, "GIT_PF_FROM="+from.Dir, "HOOKS="+filepath.Join(r.temp, "hooks"))
			r.shell(`cp -R "$DIST/integrations" "$HOOKS"; (cd "$HOOKS"; git init -q; git add .; git commit -qm hooks; git tag v1)
				cp -R "$SAMPLE/base/." .; printf 'test:\n\tsh upload_test.sh\n' >Makefile
				git init -q; git init -q --bare ../origin; git remote add origin ../origin
				`+setUp+`; git switch -qc retry`).want(t, 0, "")
			r.shell(`printf 'def drop(user):\n    raise Exception("not implemented yet")\n' >users.py; git add .; git commit -m "feat: drop"`).want(t, 1, "users.py")
			r.shell(`git rm -qf users.py; cp "$SAMPLE/green/upload.sh" .; git commit -am "feat: retry"`).want(t, 0, "")
			r.shell(`git push origin retry`).want(t, 1, "unproven")
			r.shell(`cp "$SAMPLE/red/upload_test.sh" .; git commit -am "test: retry"; git push origin retry`).want(t, 0, "new branch")
		})
	}
}
