//go:build release

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gitpf/internal/testkit"
)

// TestInstallFromClone follows docs/install.md in a clone, so it sees only what is committed.
func TestInstallFromClone(t *testing.T) {
	source, err := filepath.Abs(checkout)
	testkit.NoError(t, err)
	clone, prefix := t.TempDir(), t.TempDir()
	output(t, clone, "git", "clone", "-q", "file://"+source, ".")
	version := output(t, clone, "cat", "cmd/git-pf/VERSION") + "+" + output(t, clone, "git", "rev-parse", "HEAD")[:12]
	output(t, clone, "env", "GOBIN="+filepath.Join(prefix, "bin"), "go", "install", "-buildvcs=true", "./cmd/git-pf")
	output(t, clone, "sh", "-c", `mkdir -p "$0" && cp man/*.1 "$0"`, filepath.Join(prefix, "share/man/man1"))
	testkit.NoError(t, os.RemoveAll(clone))
	useInstalled(t, filepath.Join(prefix, "bin"), version)
}

// useInstalled runs testdata/installed, or the scripts that are named, with the program in the folder bin.
func useInstalled(t *testing.T, bin, version string, only ...string) {
	params := scriptsIn("installed")
	for _, name := range only {
		params.Dir, params.Files = "", append(params.Files, filepath.Join("testdata/installed", name+".txtar"))
	}
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setup(env)
		env.Setenv("PATH", bin+string(os.PathListSeparator)+pathWithoutOurs())
		env.Setenv("BIN", bin)
		env.Setenv("PREFIX", filepath.Dir(bin))
		env.Setenv("VERSION", version)
		return err
	}
	testscript.Run(t, params)
}

// output runs a program in dir, which must succeed.
func output(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}
