package proof

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gitpf/verify"
)

// fate is what the tests made of a function's wrong answer.
type fate int

const (
	untried fate = iota
	noticed
	unnoticed
)

// knockOut has each changed function that the tests enter give a wrong answer, for as long as the budget lasts.
func (p *prover) knockOut(ctx context.Context) error {
	if !p.traced || !p.wants(uncheckedResult) {
		return nil
	}
	counts, budget := &p.result.Tested.KnockOuts, p.budget()
	own, _ := p.ownFiles(p.result.Head)
	var missed []verify.Function
	var spent, last time.Duration
	outOfTime, hungBefore := false, false
	// Whether any is noticed decides a block, so by default that is found out even past the budget.
	affords := func(cost time.Duration) bool {
		const mostForAVerdict = 5
		if counts.Noticed == 0 && p.Claims && p.Config.Proof.Budget == 0 {
			return spent+cost <= mostForAVerdict*max(budget, p.result.Head.duration())
		}
		return spent == 0 || spent+cost <= budget
	}
	// try counts what comes of one knock-out. It is in doubt where only some tests ran, and none noticed.
	try := func(function int, only []string, cost time.Duration) (inDoubt bool, err error) {
		if !affords(cost) {
			counts.Untried, outOfTime = counts.Untried+1, true
			return false, nil
		}
		result, run, err := p.tryKnockOut(ctx, function, only)
		// One hang must not use up the budget that decides a block.
		if hungBefore || !run.hung() {
			last = run.duration()
			spent += last
		}
		hungBefore = hungBefore || run.hung()
		switch {
		case err != nil:
			return false, err
		case result == noticed:
			counts.Noticed++
		case only != nil && run.isNarrowed() && !run.hung():
			return true, nil
		case result == unnoticed:
			missed = append(missed, p.probes.Functions[function])
		default:
			counts.Untried++
		}
		return false, nil
	}
	// The change's own tests are the likeliest to notice, and the cheapest to ask. All tests are asked before blaming.
	const question = "whether the tests notice wrong answers"
	var doubtful []int
	for _, function := range p.entered() {
		if inDoubt, err := try(function, own, last); err != nil {
			return p.unanswered(ctx, question, err)
		} else if inDoubt {
			doubtful = append(doubtful, function)
		}
	}
	for _, function := range doubtful {
		if _, err := try(function, nil, p.result.Head.duration()); err != nil {
			return p.unanswered(ctx, question, err)
		}
	}
	if counts.Unnoticed = len(missed); outOfTime {
		p.notChecked("", "whether the tests notice a wrong answer of every changed function: time ran out, which proof.budget sets")
	}
	for _, function := range missed {
		p.report(uncheckedResult.At(verify.BlockIf(p.Claims && counts.Noticed == 0 && !outOfTime), function.Path, function.Line,
			"the tests still pass when "+function.Name+"() gives a wrong answer, or does nothing"))
	}
	return nil
}

// budget counts the runs' own time, kept or not, so that asking again gives the same answer.
func (p *prover) budget() time.Duration {
	const least = 2 * time.Second
	return cmp.Or(p.Config.Proof.Budget, max(least, p.result.Head.duration()*2/5))
}

// entered lists the changed functions that ran and have a switch, those with the most changed lines first.
func (p *prover) entered() []int {
	weights := map[int]int{}
	for probe := range p.result.Head.ran() {
		if function := p.probes.Probes[probe].Function; function != none && p.probes.Functions[function].KnockOut {
			weights[function]++
		}
	}
	return slices.SortedFunc(maps.Keys(weights), func(a, b int) int { return cmp.Or(weights[b]-weights[a], a-b) })
}

func (p *prover) tryKnockOut(ctx context.Context, function int, only []string) (fate, Run, error) {
	f := p.probes.Functions[function]
	run, err := p.run(ctx, job{files: headOf(p.Content), probes: p.probes, armed: function, only: only, limit: p.patience(), purpose: "with " + f.Name + "() knocked out"})
	switch {
	case err != nil:
		return untried, nil, err
	case run.hung():
		p.notChecked(f.Path, "whether a test notices a wrong answer of %s(): the run hangs on it, and was ended", f.Name)
		return untried, run, nil
	case !slices.ContainsFunc(run, func(s SuiteResult) bool { return s.Trace.KnockedOut }):
		return untried, run, nil
	case run.isWorseThan(p.result.Head):
		return noticed, run, nil
	case p.mayRunUnseen(f.Path) && !run.isNarrowed():
		p.notChecked(f.Path, "whether a test notices a wrong answer of %s(): %s", f.Name, whyUnseen)
		return untried, run, nil
	}
	return unnoticed, run, nil
}
