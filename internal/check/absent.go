package check

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/gate"
	"gitpf/internal/proof"
	"gitpf/internal/story"
	"gitpf/verify"
)

var (
	testSkipped = verify.Rule{
		ID: gate.RuleSkipped, Check: verify.Tests, Summary: "A test of the story's was skipped in the run",
		Fix: "remove the skip, make it pass, and commit",
	}
	testNotRun = verify.Rule{
		ID: gate.RuleNotRun, Check: verify.Tests, Summary: "A test of the story's is missing from the run",
		Fix: "restore it, and make the test command run it",
	}
)

// absenceFindings reports the story's tests that the proof's runs show to be skipped or missing.
func (c Subject) absenceFindings(result proof.Result) (findings []verify.Finding) {
	locked := c.Story.Lock.Tests
	var blocked [][]string
	for _, absent := range result.Absent {
		// A locked test is judged by where it stood in red, so that a move excuses nothing.
		home := absent.Path
		if at := slices.IndexFunc(locked, func(l story.LockedTest) bool { return l.Fingerprint == absent.Test.Fingerprint }); at >= 0 {
			home = locked[at].File
		}
		rule, severity := testNotRun, verify.Block
		if absent.Skipped {
			rule = testSkipped
		} else if slices.Contains(result.Apart, home) {
			severity = verify.Warn
		}
		if findings = append(findings, rule.At(severity, absent.Path, absent.Test.Line, absent.Message)); severity == verify.Block {
			blocked = append(blocked, absent.Test.Path)
		}
	}
	for _, red := range result.LostReds {
		// The source only words the finding: it gives the file, and spares saying the same twice.
		mentions := func(declared []string) bool {
			return len(declared) > 0 && strings.Contains(red.Name, declared[len(declared)-1])
		}
		file := cmp.Or(red.Group, red.Suite)
		if at := slices.IndexFunc(locked, func(l story.LockedTest) bool { return mentions(l.Path) }); at >= 0 {
			file = locked[at].File
		}
		switch {
		case slices.ContainsFunc(blocked, mentions):
		case red.Skipped:
			findings = append(findings, testSkipped.At(verify.Block, file, 0, red.Name+" failed in red, and is skipped"))
		default:
			findings = append(findings, testNotRun.At(verify.Block, file, 0, red.Name+" failed in red, and is gone from the run"))
		}
	}
	return findings
}
