package trial_test

import (
	"slices"
	"strings"
	"testing"

	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
	"gitpf/internal/trial"
	"gitpf/verify"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

const stub = "def send():\n    raise NotImplementedError\n"

func TestVerifyLooksAtTheChangeThatIsAskedFor(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Commit("old.py", stub)
	before := k.Start("1")
	k.Commit("committed.py", stub)
	k.Write("staged.py", stub)
	k.Git("add", "staged.py")
	for want, request := range map[string]trial.VerifyRequest{"committed.py": {}, "staged.py": {Staged: true}, "old.py": {Range: "main~1..main"}} {
		request.Checks = []string{verify.Stubs}
		report, err := trial.Verify(t.Context(), k.Project(), request)
		testkit.NoError(t, err)
		var paths []string
		for _, finding := range report.Findings {
			paths = append(paths, finding.Path)
		}
		testkit.Equal(t, "paths", slices.Compact(paths), []string{want})
	}
	testkit.Equal(t, "ledger", k.Story("1").Tip, before.Tip)
	testkit.Equal(t, "warnings of uncommitted work", strings.Count(strings.Join(k.Warnings, "\n"), "uncommitted work"), 1)
}

func TestNothingToCheckIsNoPass(t *testing.T) {
	t.Parallel()
	p := projectkit.New(t).Project()
	_, err := trial.Verify(t.Context(), p, trial.VerifyRequest{})
	testkit.Refused(t, err, "USAGE")
	_, err = trial.Verify(t.Context(), p, trial.VerifyRequest{Story: "9"})
	testkit.Refused(t, err, "UNKNOWN_STORY")
	_, err = trial.RunTests(t.Context(), p, false)
	testkit.Refused(t, err, "NO_TEST_COMMAND")
}
