//go:build release && linux

package main

import (
	"archive/zip"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"gitpf/internal/packaging"
	"gitpf/internal/testkit"
)

// builtRelease is the release in dist/.
func builtRelease(t *testing.T) release {
	t.Helper()
	built, err := packaging.Open(filepath.Join(checkout, "dist"))
	testkit.NoError(t, err)
	return release{built}
}

func (r release) file(target string) string { return r.path("git-pf_" + r.Version + "_" + target) }

// carried lists what every archive and package holds below its prefix, apart from the program.
func carried(t *testing.T, zshFolder string) []string {
	t.Helper()
	pages, err := fs.Glob(os.DirFS(filepath.Join(checkout, "man")), "*.1")
	testkit.NoError(t, err)
	files := []string{
		"share/bash-completion/completions/git-pf", "share/fish/vendor_completions.d/git-pf.fish", "share/fish/vendor_conf.d/git-pf.fish",
		"share/zsh/" + zshFolder + "/_git-pf", "share/zsh/" + zshFolder + "/_git_pf",
		"share/git-pf/config.schema.json", "share/doc/git-pf/README.md", "share/doc/git-pf/ARCHITECTURE.md", "share/doc/git-pf/docs/install.md",
		"share/doc/git-pf/docs/reference/commands.md", "share/doc/git-pf/examples/ci/github/check.yml", noticesFile,
	}
	for _, page := range pages {
		files = append(files, "share/man/man1/"+page)
	}
	return files
}

func wantFiles(t *testing.T, prefix fs.FS, files []string) {
	t.Helper()
	for _, name := range files {
		if info, err := fs.Stat(prefix, name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			t.Errorf("%s is not a file with content: %v", name, err)
		}
	}
}

// checkLinux looks at an unpacked prefix, and uses it if this machine can.
func (r release) checkLinux(t *testing.T, prefix, arch, zshFolder string) {
	wantFiles(t, os.DirFS(prefix), carried(t, zshFolder))
	wantLinksToResolve(t, os.DirFS(filepath.Join(prefix, "share/doc/git-pf")))
	program, err := elf.Open(filepath.Join(prefix, "bin", "git-pf"))
	testkit.NoError(t, err)
	defer program.Close()
	if want := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[arch]; program.Machine != want {
		t.Errorf("the program is for %s, want %s", program.Machine, want)
	}
	if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the program is not static")
	}
	if arch == runtime.GOARCH {
		wantNotices(t, prefix)
		useInstalled(t, filepath.Join(prefix, "bin"), r.Version)
	}
}

// wantNotices holds the notices to what the program itself says that it was linked from.
func wantNotices(t *testing.T, prefix string) {
	build, err := buildinfo.ReadFile(filepath.Join(prefix, "bin/git-pf"))
	testkit.NoError(t, err)
	notices, err := os.ReadFile(filepath.Join(prefix, noticesFile))
	testkit.NoError(t, err)
	works := []string{build.GoVersion, "musl", "Rich Felker", "tree-sitter-swift", "Unicode, Inc."}
	for _, module := range build.Deps {
		works = append(works, module.Path+"@"+module.Version)
	}
	for _, work := range works {
		if !strings.Contains(string(notices), work) {
			t.Errorf("the notices lack %s", work)
		}
	}
}

func TestInstallFromRelease(t *testing.T) {
	r := builtRelease(t)
	for _, arch := range []string{"amd64", "arm64"} {
		t.Run("archive_"+arch, func(t *testing.T) {
			prefix := t.TempDir()
			output(t, prefix, "tar", "-xzf", r.file("linux_"+arch+".tar.gz"))
			r.checkLinux(t, prefix, arch, "site-functions")
		})
		t.Run("deb_"+arch, func(t *testing.T) {
			root, deb := t.TempDir(), r.file("linux_"+arch+".deb")
			if got := output(t, root, "dpkg-deb", "--field", deb, "Depends"); got != "git (>= 1:2.39)" {
				t.Errorf("it depends on %q", got)
			}
			output(t, root, "dpkg-deb", "--extract", deb, ".")
			r.checkLinux(t, filepath.Join(root, "usr"), arch, "vendor-completions")
		})
		t.Run("rpm_"+arch, func(t *testing.T) {
			query := func(flag string) []string {
				return strings.Split(output(t, r.Dir, "rpm", "--query", flag, "--package", r.file("linux_"+arch+".rpm")), "\n")
			}
			if got := query("--requires"); !slices.Contains(got, "git >= 2.39") {
				t.Errorf("it requires %q", got)
			}
			listed := query("--list")
			for _, name := range append(carried(t, "site-functions"), "bin/git-pf") {
				if !slices.Contains(listed, "/usr/"+name) {
					t.Errorf("it lacks /usr/%s", name)
				}
			}
		})
	}
	t.Run("zip", func(t *testing.T) {
		archive, err := zip.OpenReader(r.file("windows_amd64.zip"))
		testkit.NoError(t, err)
		defer archive.Close()
		wantFiles(t, archive, append(carried(t, "site-functions"), "bin/git-pf.exe"))
	})
	t.Run("checksums", func(t *testing.T) {
		checked := output(t, r.Dir, "sha256sum", "--check", "checksums.txt")
		files, err := filepath.Glob(r.path("git-pf*"))
		testkit.NoError(t, err)
		for _, file := range files {
			if !strings.Contains(checked, filepath.Base(file)+":") {
				t.Errorf("%s has no checksum", file)
			}
		}
	})
}

func TestInstallWithTheScript(t *testing.T) {
	r := newRunner(t, builtRelease(t))
	r.shell(`sh "$SCRIPT" "$RUNNER_TEMP"`, "SCRIPT="+r.release.path("install.sh")).want(t, 0, "Installed git pf")
	useInstalled(t, filepath.Join(r.temp, "bin"), r.release.Version, "check", "story", "help")
}

func TestInstallWithTheAction(t *testing.T) {
	r := newRunner(t, builtRelease(t))
	// The release's address serves nothing yet.
	r.env = append(r.env, "GIT_PF_FROM="+r.release.Dir)
	r.check(os.CopyFS(r.dir, os.DirFS(filepath.Join(sampleDir, "base"))))
	r.check(makeRepo(r.run, nil))
	r.shell(`cp "$SAMPLE/green/upload.sh" . && git commit -qam "feat: retry"`).want(t, 0, "")
	r.action(map[string]string{"inputs.base": "HEAD~1", "inputs.test": "sh upload_test.sh"}).want(t, 1, "unproven")
	useInstalled(t, output(t, r.temp, "cat", "path"), r.release.Version, "check", "story")
}

func TestInstallWithHookManagers(t *testing.T) { useHookDefinitions(t, builtRelease(t)) }

func TestInstallWithNpm(t *testing.T) {
	built := builtRelease(t)
	registry := serveRegistry(t, built)
	global := []string{"check", "story", "grammars", "completion"}
	// npm 12 links no man pages.
	if semver.MustParse(output(t, built.Dir, "npm", "--version")).Major() < 12 {
		global = append(global, "help")
	}
	for _, c := range []struct {
		name, install, bin string
		scripts            []string
	}{
		{"global", `npm install -g --ignore-scripts git-pf`, "bin", global},
		{"from the files", `npm install -g --offline "$DIST/git-pf-$VERSION.tgz" "$DIST/git-pf-$(node -p 'os.platform() + "-" + os.arch()')-$VERSION.tgz"`, "bin", []string{"check", "story"}},
		{"in a project", `unset npm_config_prefix; cd "$RUNNER_TEMP"; echo {} >package.json; npm install -D git-pf`, "node_modules/.bin", []string{"check", "story"}},
		{"pnpm", `export PNPM_HOME=$RUNNER_TEMP/bin PATH=$RUNNER_TEMP/bin:$PATH; unset npm_config_prefix; pnpm add -g git-pf`, "bin", []string{"check", "story"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t, built)
			r.env = append(r.env, "npm_config_registry="+registry, "npm_config_prefix="+r.temp, "npm_config_audit=false", "DIST="+built.Dir, "VERSION="+built.Version)
			bin := filepath.Join(r.temp, c.bin)
			// A node that fails shows that none is started.
			r.shell(c.install+`; printf '#!/bin/sh\nexit 99\n' >"$BIN/node"; chmod +x "$BIN/node"; "$BIN/git-pf" --version`, "BIN="+bin).want(t, 0, built.Version)
			useInstalled(t, bin, built.Version, c.scripts...)
		})
	}
	t.Run("npx", func(t *testing.T) {
		r := newRunner(t, built)
		r.check(os.CopyFS(r.dir, os.DirFS(filepath.Join(sampleDir, "base"))))
		r.check(makeRepo(r.run, nil))
		r.shell(`cp "$SAMPLE/green/upload.sh" . && git commit -qam "feat: retry" && npx --yes git-pf check --base HEAD~1 --test "sh upload_test.sh"`, "npm_config_registry="+registry).want(t, 1, "unproven")
	})
}

// serveRegistry serves the release's npm packages as a registry does, and gives its address.
func serveRegistry(t *testing.T, r release) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	mux.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir(r.Dir))))
	tarballs, err := filepath.Glob(r.path("*.tgz"))
	testkit.NoError(t, err)
	for _, tarball := range tarballs {
		manifest := output(t, r.Dir, "tar", "-xzOf", tarball, "package/package.json")
		name := strings.TrimSuffix(filepath.Base(tarball), "-"+r.Version+".tgz")
		mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"name": %q, "dist-tags": {"latest": %q}, "versions": {%[2]q: {"dist": {"tarball": %q}, %s}}`,
				name, r.Version, server.URL+"/files/"+filepath.Base(tarball), strings.TrimPrefix(manifest, "{"))
		})
	}
	return server.URL
}
