package mutation

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"gitpf/internal/checkout"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// A mutant hangs when its suite takes this many times the unmutated run, and the slack on top.
const (
	hangFactor = 3
	hangSlack  = 5 * time.Second
)

type fate int

const (
	untried fate = iota
	killed
	survived
	unbuilt
)

// bench runs the suites in a checkout.
type bench struct {
	folder    *checkout.Folder
	there     *checkout.Checkout
	provision checkout.Provision
	// files are the unmutated ones.
	files  checkout.Files
	tests  policy.Test
	suites []timedSuite
	// loaded says of a file whether the tests are known to use its copy, or known not to.
	loaded map[string]bool
}

type timedSuite struct {
	policy.Suite
	limit time.Duration
}

func newBench(ctx context.Context, job Job) (*bench, error) {
	folder := checkout.Of(job.Repo)
	there, err := folder.Take(ctx)
	return &bench{folder: folder, there: there, files: checkout.Files{Tree: job.Tree, Commit: job.Commit}, tests: job.Tests, loaded: map[string]bool{}}, err
}

// show is not cut short by the budget, which only the runs answer to.
func (b *bench) show(ctx context.Context, written map[string][]byte) error {
	files := b.files
	files.Written, files.Extras = written, b.provision.Extras
	return b.there.Show(context.WithoutCancel(ctx), files)
}

// settle takes the baseline, with what the proof would provide if the suites do not pass without it.
func (b *bench) settle(ctx context.Context, job Job) (obstacle string, err error) {
	if obstacle, err = b.baseline(ctx, checkout.Provision{}); obstacle == "" || err != nil || ctx.Err() != nil {
		return obstacle, err
	}
	// Mutants need every suite to pass, so there are no degrees of trouble, and the last baseline is the best one's.
	var failed error
	best, err := b.folder.Provide(ctx, job.Checks, job.BaseTree, job.Tree, 1, func(more checkout.Provision) int {
		if obstacle, failed = b.baseline(ctx, more); obstacle != "" || failed != nil {
			return 1
		}
		return 0
	})
	return obstacle, cmp.Or(err, failed, best.RequireFresh())
}

// build runs the provision's build step, if it has one, on the files that are shown.
func (b *bench) build(ctx context.Context) (built bool, err error) {
	if b.provision.Build == "" {
		return true, nil
	}
	result, err := b.run(ctx, policy.Suite{Command: b.provision.Build}, b.tests.Timeout, 0)
	return result.ExitCode == 0, err
}

func (b *bench) run(ctx context.Context, suite policy.Suite, limit time.Duration, retries int) (testrun.Result, error) {
	return testrun.Run(ctx, testrun.Suite{Dir: suite.Dir, Command: suite.Command, Report: suite.Report}, testrun.Options{
		Root: b.there.Root, Env: b.there.Env(), Timeout: limit, Retries: retries,
		Quarantine: b.tests.Quarantine, ScratchDir: filepath.Join(b.there.Scratch, "runs"),
	})
}

// baseline times the suites unmutated, or says why no mutant could be judged by them.
func (b *bench) baseline(ctx context.Context, provision checkout.Provision) (obstacle string, err error) {
	b.provision, b.suites = provision, nil
	if err := b.show(ctx, nil); err != nil {
		return "", err
	}
	return b.timeSuites(ctx), nil
}

func (b *bench) timeSuites(ctx context.Context) (obstacle string) {
	if built, err := b.build(ctx); ctx.Err() == nil && (err != nil || !built) {
		return "the build fails in an unmutated copy"
	}
	for _, suite := range b.tests.AllSuites() {
		result, err := b.run(ctx, suite, b.tests.Timeout, b.tests.Retries)
		switch {
		case ctx.Err() != nil:
			return "the time budget ran out in the unmutated test run"
		case err != nil:
			return "in an unmutated copy, " + err.Error()
		case result.Named && len(result.Tests) == 0 && !result.BuildFailed && !result.Unexplained:
		case !result.Passed():
			return fmt.Sprintf("the suite %q does not pass in an unmutated copy%s", suite.Name, firstFailure(result))
		default:
			b.suites = append(b.suites, timedSuite{suite, hangFactor*result.Duration + hangSlack})
		}
	}
	if len(b.suites) == 0 {
		return "no test ran"
	}
	return ""
}

func firstFailure(result testrun.Result) string {
	if failures := result.Failures(); len(failures) > 0 {
		return " (" + failures[0].Name() + " fails)"
	} else if result.BuildFailed {
		return " (it does not build)"
	}
	return ""
}

// try judges a mutant. With the fate untried it gives the reason.
func (b *bench) try(ctx context.Context, mutant verify.Mutant) (result fate, reason string, err error) {
	const notLoaded = "the tests pass even when this file cannot load: none uses it, or they use another copy, such as an installed one"
	if loaded, known := b.loaded[mutant.Path]; known && !loaded {
		return untried, notLoaded, nil
	}
	if err := b.show(ctx, nil); err != nil {
		return untried, "", err
	}
	original, err := os.ReadFile(filepath.Join(b.there.Root, mutant.Path))
	if err != nil {
		return untried, "", err
	}
	mutated, applied := mutant.Apply(original)
	if !applied {
		return untried, "the line is not UTF-8, or a checkout filter changes it", nil
	}
	result, reason, err = b.testWith(ctx, mutant.Path, mutated)
	if result == killed {
		b.loaded[mutant.Path] = true
	}
	if result != survived || b.loaded[mutant.Path] {
		return result, reason, err
	}

	// A survivor means something only if the tests can see the file at all.
	if result, reason, err = b.testWith(ctx, mutant.Path, unloadable(mutant.Path)); result == untried {
		return untried, reason, err
	}
	if b.loaded[mutant.Path] = result != survived; result == survived {
		return untried, notLoaded, nil
	}
	return survived, "", nil
}

func unloadable(name string) []byte {
	if path.Ext(name) == ".py" {
		// A linter in the test command accepts this, so only an import trips on it.
		return []byte("raise ImportError\n")
	}
	return []byte("<?php )]} not a program\n")
}

// testWith runs the suites that cover a file, with other content in it.
func (b *bench) testWith(ctx context.Context, name string, content []byte) (fate, string, error) {
	if err := b.show(ctx, map[string][]byte{name: content}); err != nil {
		return untried, "", err
	}
	switch built, err := b.build(ctx); {
	case err != nil && ctx.Err() != nil:
		return untried, outOfTime, nil //nolint:nilerr // the caller tells the budget from a cancellation
	case err != nil:
		return untried, err.Error(), nil //nolint:nilerr // the next mutant may well build
	case !built:
		return unbuilt, "", nil
	}
	for _, suite := range b.covering(name) {
		result, err := b.run(ctx, suite.Suite, suite.limit, 0)
		switch {
		case err != nil && ctx.Err() != nil:
			return untried, outOfTime, nil //nolint:nilerr // the caller tells the budget from a cancellation
		case refusal.HasCode(err, "TEST_TIMEOUT", "TEST_KILLED"):
			return killed, "", nil
		case err != nil:
			return untried, err.Error(), nil //nolint:nilerr // the next mutant may well run
		case result.BuildFailed && len(result.Failures()) == 0:
			return unbuilt, "", nil
		case !result.Passed():
			return killed, "", nil
		}
	}
	return survived, "", nil
}

func (b *bench) covering(name string) []timedSuite {
	suites := slices.DeleteFunc(slices.Clone(b.suites), func(suite timedSuite) bool {
		return len(suite.Paths) > 0 && !verify.InScope(suite.Paths, name)
	})
	if len(suites) == 0 {
		return b.suites
	}
	return suites
}
