package gitstate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

func TestOpenQuicklyFindsWhatGitFinds(t *testing.T) {
	git := func(lines ...string) func(*testing.T, testkit.Repo) {
		return func(_ *testing.T, repo testkit.Repo) {
			for _, line := range lines {
				repo.Git(strings.Fields(line)...)
			}
		}
	}
	in := func(folder string, prepare func(*testing.T, testkit.Repo)) func(*testing.T, testkit.Repo) {
		return func(t *testing.T, repo testkit.Repo) {
			prepare(t, repo)
			t.Chdir(folder)
		}
	}
	for name, c := range map[string]struct {
		arrange func(*testing.T, testkit.Repo)
		quick   bool
	}{
		"plain":           {git(), true},
		"packed":          {git("pack-refs --all"), true},
		"hooks elsewhere": {git("config core.hooksPath sub"), true},
		"detached":        {git("switch -q --detach"), false},
		"unborn":          {git("switch -q --orphan new"), false},
		"alias":           {git("symbolic-ref refs/heads/alias refs/heads/main", "symbolic-ref HEAD refs/heads/alias"), false},
		"bare":            {git("config core.bare true"), false},
		"moved work tree": {git("config core.worktree ../sub"), false},
		"own config":      {git("config extensions.worktreeConfig true", "config --worktree core.worktree ../sub"), false},
		"subfolder":       {in("sub", git()), false},
		"linked":          {in("linked", git("worktree add -q linked")), false},
		"variable":        {func(t *testing.T, _ testkit.Repo) { t.Setenv("GIT_WORK_TREE", "sub") }, false},
		"half a clone inside": {in("sub", func(_ *testing.T, repo testkit.Repo) {
			repo.Write("sub/.git/HEAD", "ref: refs/heads/main\n")
			repo.Write("sub/.git/config", "")
		}), false},
	} {
		t.Run(name, func(t *testing.T) {
			repo := testkit.NewRepo(t)
			repo.Commit("sub/a.txt", "one\n")
			t.Chdir(repo.Open().Root)
			c.arrange(t, repo)
			trace := filepath.Join(t.TempDir(), "trace")
			t.Setenv("GIT_TRACE", trace)
			quick, err := gitstate.OpenQuickly(".")
			testkit.NoError(t, err)
			defer quick.Close()
			if ran, _ := os.ReadFile(trace); strings.Contains(string(ran), "rev-parse") == c.quick && runtime.GOOS != "windows" {
				t.Errorf("quick should be %v, but git ran:\n%s", c.quick, ran)
			}
			usual, err := gitstate.Open(".")
			testkit.NoError(t, err)
			defer usual.Close()
			describe := func(r *gitstate.Repo) string {
				head, err := r.Head()
				return fmt.Sprintf("%q %v", []string{r.Root, r.Prefix, r.GitDir, r.CommonDir, head.Branch, string(head.Commit), r.HooksDir()}, err)
			}
			testkit.Equal(t, "the place", describe(quick), describe(usual))
		})
	}
}
