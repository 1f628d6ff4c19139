package audit_test

import (
	"slices"
	"strings"
	"testing"

	"gitpf/internal/audit"
	"gitpf/internal/policy"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

// problems audits what HEAD adds to main, and gives each problem as "rule story".
func problems(t *testing.T, k *projectkit.Kit, strict bool) []string {
	t.Helper()
	report, err := audit.Run(t.Context(), k.Project(), audit.Request{Range: "main..HEAD", Strict: strict})
	testkit.NoError(t, err)
	var found []string
	for _, problem := range report.Problems {
		found = append(found, strings.TrimSpace(string(problem.Rule)+" "+problem.Story))
	}
	testkit.Equal(t, "ok", report.OK, found == nil)
	slices.Sort(found)
	return slices.Compact(found)
}

func TestAnApprovalCoversOnlyWhatItSaw(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Start("1")
	k.Approve("notes.txt")
	testkit.Equal(t, "approved", problems(t, k, false), nil)
	testkit.Equal(t, "strict", problems(t, k, true), []string{"self-review 1", "waiver 1"})
	k.Git("reset", "-q", "--soft", "main")
	k.Write("notes.txt", "two\n")
	k.Git("commit", "-qam", "feat: other content\n\n"+story.StoryKey+": 1")
	testkit.Equal(t, "edited", problems(t, k, false), []string{"stale 1"})
}

func TestAVerdictInATrailerApprovesNothing(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Start("1")
	k.Commit("notes.txt", "one\n")
	k.Git("commit", "-q", "--allow-empty", "-m", "chore: approve\n\n"+story.StoryKey+": 1\n"+story.VerdictKey+": approved")
	testkit.Equal(t, "problems", problems(t, k, false), []string{"forged 1", "unapproved 1"})
}

func TestThePolicyIsNeverExempt(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t, "audit:\n  exempt: ['docs/**', '.pf/**']\n")
	k.Git("switch", "-qc", "side")
	k.Commit("docs/a.md", "text\n")
	testkit.Equal(t, "exempt", problems(t, k, false), nil)
	k.Commit(policy.ConfigPath, projectkit.Config+"audit:\n  exempt: ['**']\n")
	testkit.Equal(t, "the policy", problems(t, k, false), []string{"uncovered"})
}
