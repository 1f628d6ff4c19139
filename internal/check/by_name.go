package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitpf/internal/gate"
	"gitpf/internal/proof"
	"gitpf/internal/secret"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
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

// unpassedTests holds a passing run against the tests that must be in it: those
// that failed in red, those that are locked, and those that the story added.
func (c Subject) unpassedTests(own ownTests, result proof.Result) []verify.Finding {
	run := result.Head
	var findings []verify.Finding
	var reported [][]string
	// A suite that named its tests in red and names none now has stopped running them.
	named := run.Tests().Named || len(c.Story.Reds) > 0 && c.namedInRed()
	for _, file := range own.files {
		for _, test := range file.tests {
			// A locked test is judged by where it stood in red, so that a move excuses nothing.
			home := file.path
			if at := slices.IndexFunc(c.Story.Lock.Tests, func(l story.LockedTest) bool { return l.Fingerprint == test.Fingerprint }); at >= 0 {
				home = c.Story.Lock.Tests[at].File
			} else if !own.added(test) {
				continue
			}
			name, runs := strings.Join(test.Path, "/"), runsOf(run, file.path, test.Path)
			switch {
			case len(runs) > 0 && allSkipped(runs):
				findings = append(findings, testSkipped.At(verify.Block, file.path, test.Line, name+" is skipped"))
			case len(runs) == 0 && named && !test.Dynamic:
				findings = append(findings, testNotRun.At(severityOfAbsence(result, home), file.path, test.Line, name+" did not run"))
			default:
				continue
			}
			if findings[len(findings)-1].Severity == verify.Block {
				reported = append(reported, test.Path)
			}
		}
	}
	return append(findings, c.unpassedReds(own, run, reported)...)
}

// allSkipped lets a test skip some of its cases, but not all, and not itself.
func allSkipped(runs []testrun.Test) bool {
	return !slices.ContainsFunc(runs, func(ran testrun.Test) bool { return ran.Outcome != testrun.Skipped })
}

// severityOfAbsence only warns of tests that are plainly for another runner:
// browser tests, those in a folder that the base's run leaves out too, and those in a language of which none ran.
func severityOfAbsence(result proof.Result, file string) verify.Severity {
	if slices.Contains(result.ApartByHabit, file) || verify.InScope([]string{"**/e2e", "**/cypress", "**/playwright", "**/*.{e2e,cy}.*"}, file) {
		return verify.Warn
	}
	family := func(name string) string {
		if ending := path.Ext(name); !strings.Contains(ending, "js") && !strings.Contains(ending, "ts") {
			return ending
		}
		return ".js"
	}
	severity := verify.Block
	for _, suite := range result.Head {
		for _, ran := range suite.Tests {
			if ran.File == "" || family(ran.File) == family(file) {
				return verify.Block
			}
			severity = verify.Warn
		}
	}
	return severity
}

// unpassedReds leaves out what lies in a test that is reported already. An amended test may be gone.
func (c Subject) unpassedReds(own ownTests, run proof.Run, reported [][]string) []verify.Finding {
	outcomes := map[story.Test]testrun.Outcome{}
	for _, suite := range run {
		for _, test := range suite.Tests {
			outcomes[suite.Identify(test)] = test.Outcome
		}
	}
	var findings []verify.Finding
	for _, red := range c.Story.RedTests() {
		holds := func(declared []string) bool {
			whole := testrun.Test{Group: red.Group, Path: append(strings.Split(red.Name, "/"), red.Name)}
			return proof.Likeness(declared, whole) != proof.NoName || len(declared) > 0 && strings.HasSuffix(red.Name, "/"+declared[len(declared)-1])
		}
		locks := func(locked story.LockedTest) bool { return holds(locked.Path) }
		named := slices.ContainsFunc(run, func(suite proof.SuiteResult) bool { return suite.Suite == red.Suite && (suite.Named || c.namedInRed()) })
		file := cmp.Or(red.Group, red.Suite)
		outcome, ran := recordedOutcome(red, outcomes)
		if at := slices.IndexFunc(c.Story.Lock.Tests, locks); at >= 0 {
			file = c.Story.Lock.Tests[at].File
			// A runner groups tests by their file, so one that moved has only its name left.
			if now, _ := own.find(c.Story.Lock.Tests[at]); !ran && now.File != "" && now.File != file {
				for _, moved := range runsOf(run, now.File, now.Path) {
					if secret.Fits(red.Name, moved.Name()) && moved.File == now.File {
						outcome, ran = moved.Outcome, true
					}
				}
			}
		}
		switch {
		case slices.ContainsFunc(reported, holds):
		case outcome == testrun.Skipped:
			findings = append(findings, testSkipped.At(verify.Block, file, 0, red.Name+" failed in red, and is skipped"))
		case !ran && named && !slices.ContainsFunc(c.Story.Lock.Released, locks):
			findings = append(findings, testNotRun.At(verify.Block, file, 0, red.Name+" failed in red, and is gone from the run"))
		}
	}
	return findings
}

// recordedOutcome finds a recorded test in a run. A name with a masked secret may fit several, and a skip among them counts.
func recordedOutcome(recorded story.Test, outcomes map[story.Test]testrun.Outcome) (outcome testrun.Outcome, ran bool) {
	if outcome, ran = outcomes[recorded]; ran || !strings.Contains(recorded.Group+recorded.Name, secret.Masked) {
		return outcome, ran
	}
	for test, ended := range outcomes {
		if proof.Fits(recorded, test) && outcome != testrun.Skipped {
			outcome, ran = ended, true
		}
	}
	return outcome, ran
}

func (c Subject) namedInRed() bool {
	return !slices.ContainsFunc(c.Story.Reds, func(red story.Event) bool { return red.Evidence.Tests == nil || !red.Evidence.Tests.Named })
}
