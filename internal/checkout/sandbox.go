package checkout

import (
	"cmp"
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
