// Package testrun runs a project's test command and reads which tests passed,
// failed or were skipped.
package testrun

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitpf/internal/process"
	"gitpf/internal/refusal"
)

// Suite is one test command.
type Suite struct {
	// Dir is relative to Options.Root.
	Dir     string
	Command string
	// Report is an optional glob, relative to Dir, of JUnit XML, TRX or TAP files.
	Report string
}

// Options say where and how a suite runs.
type Options struct {
	Root string
	// Env is the command's whole environment.
	Env []string
	// Timeout limits each attempt. Zero is no limit.
	Timeout time.Duration
	Retries int
	// Quarantine has the names, IDs or globs of tests that may fail.
	Quarantine []string
	// ScratchDir holds logs and reports, outside the work tree. Runs may share it.
	ScratchDir string
	// Progress, if set, is called a few times a second on Run's goroutine.
	Progress func(Progress)
	// Only has test files, from the root: at least their tests run, and as few others as the runner allows.
	Only []string
	// SkipLint passes over the linters, formatters and coverage thresholds inside the command.
	SkipLint bool
	// AllowDeprecated keeps pytest from turning a notice of deprecation into a failure.
	AllowDeprecated bool
	// Outside is the folder that Root is a checkout of. Code that Node or Python loads from there is reported.
	// Not watched are bun, Deno, python -I, -E or -S, and a child that a test starts with an empty environment.
	Outside string
	// Trace is a folder that probes in the code read and write, for a runner that has to permit it.
	Trace string
}

// Progress is the count so far. Attempt starts at 1.
type Progress struct {
	Passed, Failed, Skipped int
	Elapsed                 time.Duration
	Attempt                 int
}

func (p *Progress) add(outcome Outcome) {
	switch outcome {
	case Passed:
		p.Passed++
	case Failed:
		p.Failed++
	case Skipped:
		p.Skipped++
	}
}

// Run runs a suite. An error means that it could not be checked, which is
// neither a pass nor a failure. The command gets its own session and does not
// see the terminal's Ctrl-C: cancel ctx to stop it.
func Run(ctx context.Context, s Suite, o Options) (Result, error) {
	if strings.TrimSpace(s.Command) == "" {
		return unchecked(), refusal.CannotCheck(codeNotFound, "the test command is empty").WithFix(fixCommand)
	}
	where, err := locate(o.Root, s.Dir)
	if err != nil {
		return unchecked(), refusal.CannotCheck(codeNotFound, "cannot run tests in %q: %v", filepath.Join(o.Root, s.Dir), err).
			WithFix("correct the suite's dir in .pf/config.yaml")
	}
	run := attempt{suite: s, options: o, place: where, started: time.Now()}
	var earlier []Test
	for run.number = 1; ; run.number++ {
		result, err := run.adapting(ctx)
		if err == nil {
			result, err = run.pastCrashes(ctx, result)
		}
		if err != nil {
			return unchecked(), err
		}
		result.Tests = afterRetry(earlier, result.Tests)
		quarantine(result.Tests, o.Quarantine)
		if result.Passed() || result.BuildFailed || run.number > o.Retries {
			result.Duration = time.Since(run.started)
			return result, nil
		}
		earlier = result.Tests
	}
}

// unchecked goes with an error. The zero Result would read as a pass.
func unchecked() Result { return Result{ExitCode: -1} }

// attempt is one execution of a suite's command.
type attempt struct {
	suite   Suite
	options Options
	place   place
	started time.Time
	number  int
	// The adjustments that a runner's complaints have called for.
	objector *runner
	rejected bool
	goSkip   string
}

// adapting starts again when a runner rejects the way it was asked for names.
func (a *attempt) adapting(ctx context.Context) (Result, error) {
	for {
		output := newOutput(a.place)
		result, err := a.once(ctx, output)
		seen := &output.clues
		if a.rejected || seen.objector == nil && seen.said[rejected] == "" || ctx.Err() != nil || result.Passed() && err == nil {
			return result, err
		}
		a.objector, a.rejected = seen.objector, a.objector != nil || seen.said[rejected] != ""
	}
}

func (a *attempt) once(ctx context.Context, output *output) (Result, error) {
	files, err := newScratch(a.options.ScratchDir)
	if err != nil {
		return unchecked(), scratchError(err)
	}
	defer files.close()
	output.log = files.log
	q, err := a.ask(files)
	if err != nil {
		return unchecked(), scratchError(err)
	}
	var collectors []func()
	for _, report := range q.reports {
		if report.pipe == "" {
			continue
		}
		stop, err := collectWrites(q.path(report.pipe), q.path(report.name))
		if err != nil {
			return unchecked(), scratchError(err)
		}
		collectors = append(collectors, stop)
	}
	before := stampReports(a.place.dir, a.suite.Report)
	events := &eventReader{path: files.path(eventsFile), place: a.place}
	// One writer means one pipe, which keeps the two streams in order.
	exitCode, err := process.Command{
		Args: process.Shell(q.command), Dir: a.place.dir, Env: q.env, Timeout: a.options.Timeout, Stdout: output, Stderr: output,
		Tick: func() { a.report(output, events) },
	}.Run(ctx)
	for _, stop := range collectors {
		stop()
	}
	output.finish()
	if err != nil {
		return unchecked(), a.notFinished(err).WithDetails(output.lastLines()...)
	}
	events.catchUp()

	found, reportErr := a.gather(output, events, q, before)
	settleRetries(found.tests, a.suite.Command, exitCode)
	if exitCode != 0 && len(found.tests) == 0 {
		found.mergeBuild(&output.clues.build)
	}
	if refused := a.diagnose(exitCode, found, output); refused != nil {
		return unchecked(), refused.WithDetails(output.lastLines()...)
	}
	narrowed := q.narrowed || events.narrowed
	// A runner that was left with no tests may not say so.
	if narrowed && exitCode == 0 && len(found.tests) == 0 &&
		(events.noneLeft || a.suite.Report != "" && len(writtenSince(before, stampReports(a.place.dir, a.suite.Report))) == 0) {
		found.named, reportErr = true, nil
	}
	if reportErr != nil && !found.buildFailed {
		return unchecked(), reportErr.WithDetails(output.lastLines()...)
	}
	result := found.result()
	result.ExitCode, result.Log = exitCode, files.log.Name()
	result.Narrowed, result.LintSkipped, result.Untraced = narrowed, events.lintSkipped, events.untraced
	result.Sandboxed = events.sandboxed
	result.Foreign = slices.Compact(slices.Sorted(slices.Values(events.foreign)))
	if result.Output == "" {
		result.Output = output.tail.String()
	}
	return result, nil
}

// gather prefers the sources that a test's own prints cannot reach.
func (a *attempt) gather(output *output, events *eventReader, q *request, before map[string]stamp) (*findings, *refusal.Error) {
	found := &findings{}
	if a.suite.Report != "" {
		for _, r := range output.readers {
			if !r.state().lastResort {
				found.mergeBuild(&r.state().findings)
			}
		}
		return found, readReports(found, a.place, a.suite.Report, before)
	}
	copied := !events.uncopied && (events.copied || !events.named)
	for _, report := range q.reports {
		for _, name := range glob(q.dir, report.name) {
			if info, err := os.Stat(q.path(name)); err != nil || info.Size() == 0 {
				continue
			}
			copied = copied && name == printed+".runs"
			if err := readFile(found, a.place, q.path(name), report.read); err != nil {
				return found, refusal.CannotCheck(codeReport, "the test runner's report is broken: %v", err).WithFix(fixByHand, a.suite.Command)
			}
		}
	}
	reported := found.named
	// A command may have a JavaScript runner beside one that only prints. Only TAP may be their own.
	found.merge(&events.findings)
	found.named = found.named || output.clues.said[noTests] != ""
	mixed := slices.ContainsFunc(output.readers, func(r reader) bool { return r.state().mixed })
	for _, r := range output.readers {
		if read := r.state(); read.certain || !reported && (!read.lastResort || !mixed && !events.named) {
			found.merge(&read.findings)
		} else if read.lastResort && read.named && copied && !mixed {
			found.merge(tapBeside(q, a.place))
		}
	}
	return found, nil
}

func (a *attempt) report(output *output, events *eventReader) {
	if a.options.Progress == nil {
		return
	}
	events.catchUp()
	progress := output.progress(events.counts)
	progress.Elapsed, progress.Attempt = time.Since(a.started), a.number
	a.options.Progress(progress)
}
