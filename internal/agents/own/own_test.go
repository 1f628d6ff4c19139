package own_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/agents/own"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

// The person has committed "old" since upstream forked, and has not committed "wip". Upstream edits the end of "shared".
const history = `git init -q -b main; seq 20 > shared; git add .; git commit -qm first
git switch -qc upstream; echo 21 >> shared; echo a > theirs; git add .; git commit -qm theirs
git switch -q main; echo a > old; git add .; git commit -qm old; echo a > wip`

func TestOnlyTheAgentsWorkIsItsChange(t *testing.T) {
	t.Parallel()
	const (
		commit = "echo b > mine; git add mine; git commit -qm mine; "
		edit   = "{ echo 0; seq 20; } > shared; git commit -qam mine; "
	)
	for script, want := range map[string]string{
		"true":                                      "",
		"echo b >> wip":                             "1 0 wip",
		"git add .; git commit -qm wip":             "",
		"git reset -q --soft HEAD~1":                "",
		"git stash -qu":                             "",
		"git switch -q upstream":                    "",
		"git rebase -q upstream":                    "",
		"git cherry-pick upstream":                  "",
		"echo b >> old; git commit -qa --amend -mx": "1 0 old",
		commit:                                                    "1 0 mine",
		commit + "git reset -q HEAD~1":                            "1 0 mine",
		commit + "git switch -q upstream":                         "",
		edit + "git rebase -q upstream":                           "1 0 shared",
		edit + "git merge -qm in upstream":                        "1 0 shared",
		commit + "git switch -q upstream; git switch -q main":     "1 0 mine",
		commit + "git switch -q upstream; git merge -qm in main":  "1 0 mine",
		commit + "git reflog expire --expire=all --all":           "1 0 mine",
		"git merge -qm in upstream; " + commit + "echo b >> mine": "2 0 mine",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			sh := func(script string) string {
				cmd := exec.Command("sh", "-ec", script)
				cmd.Dir, cmd.Stderr = dir, os.Stderr
				out, err := cmd.Output()
				testkit.NoError(t, err)
				return strings.Join(strings.Fields(string(out)), " ")
			}
			look := func() own.Present {
				repo, err := gitstate.Open(dir)
				testkit.NoError(t, err)
				t.Cleanup(repo.Close)
				now, err := own.Look(repo)
				testkit.NoError(t, err)
				return now
			}
			sh(history)
			began := look().Mark
			sh(script)
			change, err := look().Since(began)
			testkit.NoError(t, err)
			base, err := change.Base()
			testkit.NoError(t, err)
			testkit.Equal(t, "change", sh("git diff --numstat "+string(base)+" "+string(change.Tree)), want)
			if commits := sh("git log --format=%s " + string(base) + "..HEAD"); strings.Contains(commits, "theirs") {
				t.Errorf("another's commit counts as the agent's: %s", commits)
			}
		})
	}
}
