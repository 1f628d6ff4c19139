package guard

import (
	"path/filepath"
	"testing"

	"gitpf/internal/story"
	"gitpf/internal/tool"
)

func TestReviewerOnlyReadsAndJudges(t *testing.T) {
	s := newProject(t)
	save(t, s.Root, "../other/.git", "gitdir: x")
	save(t, s.Root, "../clone/.git/HEAD", "ref: refs/heads/main")
	save(t, s.Root, "../scratch/.git/empty", "")
	for want, commands := range map[string][]string{
		"": {
			"git diff main | head", "git pf prime reviewer", "git pf review", "git pf review 5-2 --full", "git pf test run", "git pf check", "go test ./... > ../out.txt",
			"git pf review approve -m 'Read a.go:1'", "git pf review reject -m no --finding 'P1 a.go:1 x'", "git pf gate pass -m ok", "echo x > ../scratch/a",
			"echo ok > .pf/plans/a/review.md", "git pf commit -t docs -m review .pf/plans/a/review.md",
		},
		"You review": {
			"echo x > src/a.go", "sed -i s/a/b/ src/a.go", `rm "$f"`, "echo x > ../other/a.go", "echo x > ../clone/a.go", "git commit -am x", "git stash", "git checkout main",
			"git pf next", "git pf finish", "git pf waive x", "git pf test amend --reason x", "git pf review request",
			"git pf commit -t fix -m x", "git pf commit -t fix -m x review.md src/a.go",
		},
		"single quotes": {`git pf review approve -m "$(cat f)"`},
	} {
		for _, command := range commands {
			expect(t, command, CheckReviewer(s, tool.Call{Tool: tool.Bash, Dir: s.Root, Command: command}), want)
		}
	}
	expect(t, "edit", CheckReviewer(s, tool.Call{Tool: tool.Write, Dir: s.Root, Edits: []tool.Edit{{Path: "src/a.go"}}}), "You review")
}

func TestNoAgentNamesItsOwnSession(t *testing.T) {
	expectCommands(t, newProject(t), map[string][]string{
		"your host's to set": {"PF_SESSION=x git pf review approve -m x", "export CLAUDE_CODE_SESSION_ID=x; git pf gate pass -m x", "env CODEX_THREAD_ID= git-pf next"},
		"":                   {"PF_SESSION=x make"},
	})
}

func TestLockedTestsOfAnotherWorkTree(t *testing.T) {
	for _, tree := range []string{"../app-worktrees/1-1", ".claude/worktrees/1-1"} {
		s := newProject(t)
		other := Setting{Root: filepath.Join(s.Root, tree)}
		save(t, other.Root, ".git", "gitdir: x")
		lock := lockFirst(t, &other, "src/a_test.go", testFile)
		s.LockIn = func(root string) (story.Lock, error) {
			if root != other.Root {
				t.Errorf("the lock of %s was loaded", root)
			}
			return *lock, nil
		}
		expectCommands(t, s, map[string][]string{
			"was locked in red": {"rm " + tree + "/src/a_test.go", "cd " + tree + " && rm -r src"},
			"":                  {"echo >> " + tree + "/src/a_test.go", "rm " + tree + "/src/b_test.go", "rm src/a_test.go"},
		})
	}
}
