package checkout

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"gitpf/gitstate"
)

// sandboxEnv gives Go a build cache where a sandbox bars it from its own, since it builds nothing without one.
func (c *Checkout) sandboxEnv() []string {
	if !strings.Contains(c.Root, fallbackPrefix) {
		return nil
	}
	base, _ := os.UserCacheDir()
	if own := cmp.Or(os.Getenv("GOCACHE"), filepath.Join(base, "go-build")); filepath.IsAbs(own) {
		if probe, err := os.MkdirTemp(own, "probe-"); err == nil {
			_ = os.Remove(probe) // An empty folder does no harm.
			return nil
		}
	}
	return []string{"GOCACHE=" + filepath.Join(filepath.Dir(c.Scratch), "go-build")}
}

// Keep returns the tree that Snapshot would, and stores it in the repository, where a command in a sandbox can read it.
func Keep(repo *gitstate.Repo) (gitstate.OID, error) {
	const mostUntracked = 200 << 20
	return repo.KeepWorkTree(neverCommitted(), mostUntracked)
}

const sandboxDir = "sandbox"

// SandboxDir returns a folder for the build caches of a repository's sandboxed agents. Nothing outside a sandbox uses it.
func SandboxDir(repo *gitstate.Repo) (string, error) {
	home, err := homeOf(repo)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, sandboxDir)
	return dir, refuse(context.Background(), os.MkdirAll(dir, 0o777), home)
}
