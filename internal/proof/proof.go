// Package proof asks of a change what a careful reviewer would, and answers by running its tests: do they pass, would
// they fail without it, do the old ones still hold, and do they run the new code and notice when it is broken?
// The answers depend on two trees, and never on the order of commits.
package proof

import (
	"context"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/verify"
)

// Change is what is to be proved.
type Change struct {
	story.Content
	Files []gitstate.FileChange
	// Claims means that it says it brings new behaviour, and Keeps that it is a story which does not.
	Claims, Keeps bool
	// Red is set once a story has passed red.
	Red *Red
	// Locked lists the tests that a story has locked.
	Locked []story.LockedTest
	// Tolerates, if set, says whether a waiver or the policy lets the findings about failing tests through.
	Tolerates func([]verify.Finding) (bool, error)
}

// Red is what a story promised when it left red.
type Red struct {
	// Tree holds its files then, as if on the present base. It is "" where they are unknown, or were amended since.
	Tree gitstate.OID
	// Failing is empty where the tests did not build, or have no names.
	Failing []story.Test
	// Amended means that tests were changed or removed since, with a reason on record.
	Amended bool
}

// Result is what the runs showed.
type Result struct {
	// Head is the run on the change. Failure describes what is newly wrong with it, if anything is.
	Head       Run
	Failure    error
	Findings   []verify.Finding
	NotChecked []verify.Gap
	Tested     story.Tested
	// Output is from the checks and builds that failed.
	Output []string
	// Unlocked lists red's fixtures and support files, which fail red's tests when they are put back.
	Unlocked []string
	// Absent and LostReds are the change's own tests that the head's run skips or lacks.
	Absent   []Absence
	LostReds []LostRed
	// Apart lists the files in Absent that are plainly for another runner.
	Apart []string
}

// prover is one proof under way.
type prover struct {
	*Bench
	Change
	sides
	result Result
	probes *probes
	// traced means that the head run had the probes.
	traced bool
	// unprobed are the changed files whose lines only a coverage report can tell.
	unprobed []verify.Unprobed

	base, without Run
	baseErr       error
	// tolerated is a head run whose failures are let through.
	tolerated Run
	// proves holds, by test, how the new and edited ones end on the base's code.
	proves map[story.Test]story.Ending
	// habits says of a path whether the base's tests load its part.
	habits    map[string]bool
	basePaths []string
	losses
	edits map[[2]gitstate.OID][]gitstate.Edit
	// reported and shown hold the result's findings, and its expectations' old and new lines.
	reported map[verify.Finding]bool
	shown    map[[2]story.Stretch]bool
}

func (b *Bench) proverOf(change Change) *prover {
	return &prover{
		Bench: b, Change: change, proves: map[story.Test]story.Ending{}, habits: map[string]bool{},
		edits: map[[2]gitstate.OID][]gitstate.Edit{}, reported: map[verify.Finding]bool{}, shown: map[[2]story.Stretch]bool{},
	}
}

func (b *Bench) begin(change Change) (*prover, error) {
	p := b.proverOf(change)
	p.result.Tested = *story.NothingTested()
	err := b.choose(change.Content, change.Red)
	if err != nil {
		return p, err
	}
	p.sides, err = split(b.Repo, b.Config.Test, change.BaseTree, change.Tree, change.Files)
	return p, err
}

// Prove answers every question that it can. An error means that the tests gave no answer on the change itself.
func (b *Bench) Prove(ctx context.Context, change Change) (Result, error) {
	p, err := b.begin(change)
	if err != nil {
		return Result{}, err
	}
	if len(b.Config.Test.AllSuites()) == 0 {
		err := p.runChecks(ctx)
		return p.result, err
	}
	if err := p.instrument(); err != nil {
		return Result{}, err
	}
	if err := p.runReached(ctx); err != nil {
		return p.result, err
	}
	questions := []func(context.Context) error{
		p.findDropped, p.findDroppedSinceRed, p.findUnbuilt, p.runWithout, p.runOld, p.findUnrun, p.findLostReds, p.runLocked, p.countLines, p.knockOut, p.runChecks,
	}
	if goesOn, err := p.passesOrIsTolerated(ctx); err != nil || !goesOn && !p.result.Head.holds() {
		return p.result, err
	} else if !goesOn {
		// No test ran, and the change's own may be why.
		questions = []func(context.Context) error{p.findUnrun, p.findLostReds}
	}
	for _, ask := range questions {
		if err := ask(ctx); err != nil {
			return p.result, err
		}
	}
	return p.result, nil
}

// Pass asks only the first question: does anything fail at the head that did not at the base?
func (b *Bench) Pass(ctx context.Context, content story.Content, red *Red) (Result, error) {
	p := b.proverOf(Change{Content: content, Red: red})
	if err := b.choose(content, red); err != nil {
		return Result{}, err
	}
	err := p.runReached(ctx)
	return p.result, err
}

// baseRun is nil where the base gave no answer, as when the change brings the test command.
func (p *prover) baseRun(ctx context.Context) (Run, error) {
	if p.base == nil && p.baseErr == nil {
		p.base, p.baseErr = p.runBase(ctx, p.Content)
	}
	if p.baseErr != nil {
		return nil, p.unanswered(ctx, "the tests at the base", p.baseErr)
	}
	return p.base, nil
}

// patience is how long a side run may take before it counts as hanging.
func (p *prover) patience() time.Duration {
	const factor, slack = 3, 10 * time.Second
	return factor*max(p.result.Head.duration(), p.base.duration()) + slack
}

// Fails reports whether the tests fail on a commit's own files, as a red of format 1 or 2 says that they did.
func (b *Bench) Fails(ctx context.Context, content story.Content) (bool, error) {
	if err := b.choose(content, nil); err != nil {
		return false, err
	}
	run, err := b.run(ctx, job{files: headOf(content), lint: true})
	return !run.holds(), err
}
