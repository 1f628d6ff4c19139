// Package testkit gives tests a real temporary repository and repeatable property checks.
package testkit

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitpf/gitstate"
)

// Author is the identity that tests commit with.
const Author = "Test <test@example.com>"

// Main runs a package's tests apart from the user's git settings, and with a fixed
// seed for rapid, which -rapid.seed overrides.
func Main(m *testing.M) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") {
			must(os.Unsetenv(name))
		}
	}
	for _, entry := range [][2]string{
		{"GIT_CONFIG_GLOBAL", os.DevNull}, {"GIT_CONFIG_NOSYSTEM", "1"}, {"GIT_ATTR_NOSYSTEM", "1"}, {"XDG_CONFIG_HOME", os.DevNull},
		{"GIT_AUTHOR_NAME", "Test"}, {"GIT_AUTHOR_EMAIL", "test@example.com"},
		{"GIT_COMMITTER_NAME", "Test"}, {"GIT_COMMITTER_EMAIL", "test@example.com"},
	} {
		must(os.Setenv(entry[0], entry[1]))
	}
	if flag.Lookup("rapid.seed") != nil {
		must(flag.Set("rapid.seed", "1"))
		must(flag.Set("rapid.nofailfile", "true"))
	}
	defer os.RemoveAll(ownCache())
	m.Run()
}

// ownCache keeps the tests' checkouts out of the user's cache folder. Go's build cache stays shared, for speed.
func ownCache() string {
	if shared, err := os.UserCacheDir(); err == nil && os.Getenv("GOCACHE") == "" {
		must(os.Setenv("GOCACHE", filepath.Join(shared, "go-build")))
	}
	dir, err := os.MkdirTemp("", "git-pf-test-cache-")
	must(err)
	must(os.Setenv("XDG_CACHE_HOME", dir))
	return dir
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Repo is a work tree that is removed when its test ends.
type Repo struct {
	Dir string
	t   testing.TB
}

// NewRepo makes an empty repository on the branch main. The flags go to git init.
func NewRepo(t testing.TB, flags ...string) Repo {
	t.Helper()
	r := Repo{Dir: t.TempDir(), t: t}
	r.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, flags...)...)
	return r
}

// Git runs a command that must succeed, and returns its trimmed output.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

// Write puts a file in the work tree.
func (r Repo) Write(path, content string) {
	r.t.Helper()
	path = filepath.Join(r.Dir, path)
	NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o777))
	NoError(r.t, os.WriteFile(path, []byte(content), 0o666))
}

// Commit writes one file and commits it.
func (r Repo) Commit(path, content string) gitstate.OID {
	r.t.Helper()
	r.Write(path, content)
	r.Git("add", "--", path)
	r.Git("commit", "--quiet", "--allow-empty", "-m", "write "+path)
	return r.ID("HEAD")
}

// ID resolves a revision.
func (r Repo) ID(revision string) gitstate.OID {
	r.t.Helper()
	return gitstate.OID(r.Git("rev-parse", revision))
}

// Open opens the repository as one more process would.
func (r Repo) Open() *gitstate.Repo {
	r.t.Helper()
	repo, err := gitstate.Open(r.Dir)
	NoError(r.t, err)
	r.t.Cleanup(repo.Close)
	return repo
}

// NoError ends a test, or a property check, that met an error.
func NoError(t interface {
	Helper()
	Fatal(...any)
}, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
