package proof

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/checkout"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/internal/text"
	"gitpf/verify"
)

// Observer is told what runs.
type Observer interface {
	Running(command string)
	Progress(testrun.Progress)
	Stopped()
}

// Bench runs a project's commands on any files, in a private checkout. The caller must Close it.
type Bench struct {
	Repo     *gitstate.Repo
	Config   policy.Config
	Observer Observer
	// Fresh reuses no result from before.
	Fresh bool

	// there is taken only when something has to run.
	there     *checkout.Checkout
	provision provision
	packages  packages
	stamps    map[string]string
	started   time.Time
	seen      *checkout.Folder
	// built means that the checkout holds the build of the job under way.
	built bool
}

func (b *Bench) folder() *checkout.Folder {
	if b.seen == nil {
		b.seen = checkout.Of(b.Repo)
	}
	return b.seen
}

// Close gives the checkout back.
func (b *Bench) Close() {
	if b.there != nil {
		b.there.Release()
		b.there = nil
	}
}

// job is one run of the suites.
type job struct {
	files checkout.Files
	// purpose follows the command in what the user sees.
	purpose string
	// suites is nil for all of the policy's.
	suites []policy.Suite
	// only holds the test files that matter, or nil for all.
	only []string
	// lint keeps the linters that a test command has.
	lint bool
	// again takes no kept result.
	again bool
	// appeal is a second hearing for failed tests, whose result is kept apart. In it, deprecated calls fail nothing.
	appeal bool
	// limit is a time after which the run counts as hanging, if sooner than the policy's.
	limit time.Duration
	// probes, if set, has the files run with probes, and with one function knocked out unless armed is none.
	probes *probes
	armed  int
}

const none = -1

func (b *Bench) run(ctx context.Context, j job) (Run, error) {
	if err := b.provision.requireFresh(); err != nil {
		return nil, err
	}
	if j.suites == nil {
		j.suites = b.Config.Test.AllSuites()
	}
	if b.started.IsZero() {
		b.started = time.Now()
	}
	var run Run
	b.built = false
	for _, suite := range j.suites {
		result, err := b.runSuite(ctx, j, suite)
		if err != nil {
			return nil, err
		}
		result.dir = path.Clean(suite.Dir)
		run = append(run, result)
	}
	return run, nil
}

func (b *Bench) runSuite(ctx context.Context, j job, suite policy.Suite) (SuiteResult, error) {
	if result := b.packages.fit(&j, &suite); result != nil {
		return *result, nil
	}
	kept, err := b.keptFor(j, suite)
	if err != nil {
		return SuiteResult{}, err
	}
	if earlier, found := kept.read(j); found && !j.again {
		return earlier, nil
	}
	result, err := b.execute(ctx, j, suite)
	if j.limit > 0 && refusal.HasCode(err, "TEST_TIMEOUT", "TEST_KILLED") && ctx.Err() == nil {
		result.Hung, result.Duration, err = true, j.limit, nil
	}
	if err != nil {
		return result, err
	}
	if len(result.Foreign) > 0 {
		return result, refusal.CannotCheck("FOREIGN_CODE", "the tests load %s from your folder, not from the files under test, so their run proves nothing",
			listed(result.Foreign)).WithFix("make the link, path or install that leads there relative to the project")
	}
	kept.write(result)
	b.remember(j, suite, result)
	return result, nil
}

func (b *Bench) execute(ctx context.Context, j job, suite policy.Suite) (result SuiteResult, err error) {
	result.Suite, result.ExitCode = suite.Name, -1
	b.Observer.Running(strings.TrimSpace(b.packages.label(suite) + " " + j.purpose))
	defer b.Observer.Stopped()
	// Packages share one build of a job's files, as they do in their own workspace.
	s, shares := b.packages.of(suite)
	shares = shares && s.Base.Command != "" && b.provision.Build != ""
	isBuilt := b.built && shares
	if b.built = false; !isBuilt {
		err = b.show(ctx, j)
	} else if j.probes != nil {
		err = verify.Arm(b.there.Scratch, j.armed)
	}
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(b.there.RequireRoom(ctx), err) }()
	logs, err := checkout.KeptDir(b.Repo)
	if err != nil {
		return result, err
	}
	options := testrun.Options{
		Root: b.there.Root, Env: b.there.Env(), Timeout: b.Config.Test.Timeout, Quarantine: b.Config.Test.Quarantine,
		ScratchDir: filepath.Join(logs, "runs"), Progress: b.Observer.Progress, Outside: b.Repo.Root, SkipLint: !j.lint, AllowDeprecated: j.appeal,
		Trace: b.there.Scratch,
	}
	if b.provision.Build != "" && !isBuilt {
		built, err := testrun.Run(ctx, testrun.Suite{Command: b.provision.Build}, options)
		if err != nil || built.ExitCode != 0 {
			result.Result, result.BuildFailed = built, true
			return result, err
		}
	}
	b.built = shares
	if options.Only = j.only; j.limit == 0 {
		options.Retries = b.Config.Test.Retries
	} else if options.Timeout == 0 || j.limit < options.Timeout {
		options.Timeout = j.limit
	}
	readCoverage := b.watchCoverage(j, suite)
	result.Result, err = testrun.Run(ctx, testrun.Suite{Dir: suite.Dir, Command: suite.Command, Report: suite.Report}, options)
	result.Coverage = readCoverage()
	if j.probes != nil {
		var unread error
		result.Trace, unread = verify.ReadTrace(b.there.Scratch)
		// Two processes' writes may run together into the number of no probe.
		result.Trace.Ran = slices.DeleteFunc(result.Trace.Ran, func(probe int) bool { return probe >= len(j.probes.Probes) })
		err = cmp.Or(err, unread)
	}
	return result, err
}

// show puts a job's files in the checkout.
func (b *Bench) show(ctx context.Context, j job) (err error) {
	if b.there == nil {
		if b.there, err = b.folder().Take(ctx); err != nil {
			return err
		}
	}
	j.files.Extras = b.provision.Extras
	if j.probes == nil {
		return b.there.Show(ctx, j.files)
	}
	if j.files.Written, err = j.probes.filesFor(b.there.Scratch); err != nil {
		return err
	}
	return cmp.Or(b.there.Show(ctx, j.files), verify.Arm(b.there.Scratch, j.armed))
}

// Command runs a shell command on a change's head. If it fails there, it gets the ignored files that the base's tests need.
func (b *Bench) Command(ctx context.Context, content story.Content, command string) (testrun.Result, error) {
	j := job{files: headOf(content), suites: []policy.Suite{{Name: "command", Command: command}}, lint: true, again: true}
	run, err := b.run(ctx, j)
	if (err != nil || run[0].ExitCode != 0) && ctx.Err() == nil && b.provision.IsBare() && b.mayProvide() && b.choose(content, nil) == nil {
		if _, _ = b.runBase(ctx, content); !b.provision.IsBare() { // The base is run only to find what it needs.
			run, err = b.run(ctx, j)
		}
	}
	if err != nil {
		return testrun.Result{}, err
	}
	return run[0].Result, nil
}

func headOf(content story.Content) checkout.Files {
	return checkout.Files{Tree: content.Tree, Commit: content.Commit}
}

func baseOf(content story.Content) checkout.Files {
	return checkout.Files{Tree: content.BaseTree, Commit: content.Base}
}

func listed(items []string) string { return text.FirstFew(items, 3) }
