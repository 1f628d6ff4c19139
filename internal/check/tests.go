package check

import (
	"cmp"
	"context"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// Proved is a change's proof, with verify's findings and those of the story's lock.
type Proved struct {
	Report story.Report
	// Tests is nil where the project has none. Failure describes those that fail.
	Tests   *story.Tests
	Failure error
	// Output is from the checks that failed, and Unnamed lists what suites without test names cannot show.
	Output, Unnamed []string
	// Waivers are those that the commits of a change without a story ask for.
	Waivers []story.Waiver

	head proof.Run
}

// tests gathers all that green asks for.
func (c Subject) tests(ctx context.Context, e *gate.Evidence) error {
	if c.Story.Lock.Lifted {
		own, err := c.ownTests()
		if err != nil {
			return err
		}
		if e.Lock, err = c.relock(own); err != nil {
			return err
		}
		c.Story.Lock.Released = slices.Concat(c.Story.Lock.Released, e.Lock.Released)
	}
	c.waiveTests(e)
	// A reviewer need not apply what is still to be approved.
	c.InFolder = e.Guard.Kind == story.TestsPass
	proved, err := c.Prove(ctx)
	if err != nil {
		return err
	}
	e.Tests, e.Report, e.NotChecked = proved.Tests, proved.Report.ForLedger(), append(e.NotChecked, proved.Unnamed...)
	e.Failure, e.Blocking, e.Output = proved.Failure, proved.Report.Gaps, proved.Output
	e.Shown = shown(proved.head, e.Met)
	return nil
}

// Prove runs the proof, verify and the policy's checks on the change.
func (c Subject) Prove(ctx context.Context) (Proved, error) {
	if c.Story.OnlyDocuments(c.Files) {
		c.Config.Test = c.Config.Test.WithoutSuites()
	}
	change, err := c.change()
	if err := cmp.Or(err, c.RequireSuites()); err != nil {
		return Proved{}, err
	}
	verified := c.verifyMeanwhile()
	defer verified() //nolint:errcheck // An earlier failure is the one to report.
	change.Tolerates = func(failing []verify.Finding) (bool, error) {
		report, _, err := c.reportWith(verified, failing, nil)
		return err == nil && !blocksFailing(report), err
	}
	bench := c.Bench()
	defer bench.Close()
	result, err := bench.Prove(ctx, change)
	if err != nil {
		return Proved{}, err
	}
	ofRuns, err := c.withStoryFindings(result)
	if err != nil {
		return Proved{}, err
	}
	proved := Proved{head: result.Head, Output: result.Output, Unnamed: result.Head.Unnamed("that the story's tests ran")}
	if proved.Report, proved.Waivers, err = c.reportWith(verified, ofRuns, &result.Tested); err != nil {
		return Proved{}, err
	}
	var said []string
	if proved.Report, said, err = c.WithLocalChecks(ctx, proved.Report, proof.Reached(c.Config.Checks, c.Files)); err != nil {
		return Proved{}, err
	}
	proved.Output = append(proved.Output, said...)
	report := &proved.Report
	report.NotChecked = append(append([]verify.Gap{}, result.NotChecked...), report.NotChecked...)
	if result.Head == nil {
		return proved, nil
	}
	report.Proof, report.TestGate = &result.Tested, story.TestsPassed
	inspect.Quote(c.Repo, report.Proof)
	if proved.Tests, proved.Failure = outcomeOf(result, *report); proved.Failure != nil {
		report.TestGate = story.TestsFailed
	} else {
		proved.Tests.Flaky = c.withEarlierFailures(proved.Tests.Flaky)
	}
	return proved, nil
}

// reportWith adds more findings to verify's. Without a story, its commits' waivers count, and are returned.
func (c Subject) reportWith(verified func() (verify.Report, error), more []verify.Finding, tested *story.Tested) (story.Report, []story.Waiver, error) {
	report, err := verified()
	found := c.reportOf(report, more, tested)
	if err != nil || c.Story.ID != "" {
		return found, nil, err
	}
	waivers, err := c.TrailerWaivers(found.Findings)
	return story.NewReport(found.Report, c.Content.Commit, "", waivers), waivers, err
}

func blocksFailing(report story.Report) bool {
	return slices.ContainsFunc(report.Gaps, func(f verify.Finding) bool { return f.Rule == proof.RuleFailing })
}

// withStoryFindings adds to the proof's findings: it holds the story's own tests to their lock, and to the run.
func (c Subject) withStoryFindings(result proof.Result) ([]verify.Finding, error) {
	if c.Story.ID == "" {
		return result.Findings, nil
	}
	own, err := c.ownTests()
	if err != nil {
		return nil, err
	}
	findings, err := c.lockFindings(own, c.Content.Tree, result.Unlocked)
	findings = append(findings, c.absenceFindings(result)...)
	// A new file that is in no run is reported once, by its tests' names.
	repeats := func(f verify.Finding) bool {
		isNew := slices.ContainsFunc(c.Files, func(file gitstate.FileChange) bool { return file.New.Path == f.Path && file.Old.Path == "" })
		return f.Rule == proof.RuleLeftTheRun && isNew && slices.ContainsFunc(findings, func(named verify.Finding) bool {
			return named.Rule == testNotRun.ID && named.Path == f.Path && named.Severity == verify.Block
		})
	}
	return append(slices.DeleteFunc(slices.Clone(result.Findings), repeats), findings...), err
}

// outcomeOf sums a head run up. Failures that the policy or a waiver lets through count as known.
func outcomeOf(result proof.Result, report story.Report) (*story.Tests, error) {
	tests := result.Head.Tests()
	if result.Failure == nil || blocksFailing(report) {
		return tests, result.Failure
	}
	for _, test := range tests.Failing {
		tests.Known = append(tests.Known, test.Name)
	}
	tests.Failed, tests.Failing, tests.BuildFailed = 0, nil, false
	return tests, nil
}

// withEarlierFailures adds the tests that failed a gate on these same files.
func (c Subject) withEarlierFailures(flaky []string) []string {
	for _, event := range c.Story.Events {
		if event.Kind == story.Attempted && event.Content.SameChange(c.Content) && event.Evidence.Refusal == gate.CodeTestsFailing && event.Evidence.Tests != nil {
			for _, test := range event.Evidence.Tests.Failing {
				flaky = append(flaky, test.Name)
			}
		}
	}
	slices.Sort(flaky)
	return slices.Compact(flaky)
}

// Bench is where the subject's commands run. The caller must Close it.
func (c Subject) Bench() *proof.Bench {
	return &proof.Bench{Repo: c.Repo, Config: c.Config, Observer: c.Observer, Fresh: c.Fresh}
}

// RequireSuites refuses a policy that neither has a test command nor waives one.
func (c Subject) RequireSuites() error {
	if len(c.Config.Test.AllSuites()) > 0 || c.Config.Test.Waived() {
		return nil
	}
	fix := story.SetTestCommand + " (none waives tests)"
	if c.Story.ID != "" {
		fix = c.Story.ChangePolicy(fix)
	}
	return refusal.CannotCheck("NO_TEST_COMMAND", "no test command is set in %s", policy.ConfigPath).WithFix("%s", fix)
}

// waiveTests records why no test runs, if none does. A new project's documents need none, and that is no waiver.
func (c Subject) waiveTests(e *gate.Evidence) bool {
	if e.OnlyDocuments = c.Story.OnlyDocuments(c.Files); e.OnlyDocuments {
		e.NotChecked = append(e.NotChecked, "tests: only the project's documents changed")
		return true
	}
	if !c.Config.Test.Waived() {
		return false
	}
	waiver := story.Waiver{Kind: story.NoTests, Reason: "test.command is none"}
	e.NotChecked = append(e.NotChecked, "tests: "+waiver.Reason)
	if !story.HasWaiver(c.Story.Waivers, story.NoTests) {
		e.Waivers = append(e.Waivers, waiver)
	}
	return true
}
