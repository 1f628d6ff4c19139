package mutation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
	"gitpf/internal/workspace"
	"gitpf/verify"
)

const outOfTime = "the time budget ran out"

// Run tries the mutants of a change until the budget is spent. It writes nothing
// in the user's repository.
func Run(ctx context.Context, job Job) (Outcome, error) {
	if len(job.Tests.AllSuites()) == 0 {
		return Outcome{}, refusal.CannotCheck("NO_TEST_COMMAND", "mutants need tests, and %s has no test command", policy.ConfigPath).
			WithFix(`git pf init --test "COMMAND"`)
	}
	mutants, gaps, err := verify.Mutants(job.Change)
	if err != nil {
		return Outcome{}, err
	}
	if job.Tests, err = workspace.Expand(job.Repo, job.Tests, job.Tree); err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{NotChecked: gaps}
	if len(mutants) == 0 {
		outcome.NotChecked = append(outcome.NotChecked, verify.Gap{Reason: "no changed production line has anything to mutate"})
	} else if err := outcome.measure(ctx, job, mutants); ctx.Err() != nil {
		return Outcome{}, refusal.CannotCheck("TEST_KILLED", "the mutation run was interrupted").WithFix("run the command again")
	} else if err != nil {
		return Outcome{}, err
	}
	slices.SortFunc(outcome.NotChecked, func(a, b verify.Gap) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Reason, b.Reason))
	})
	return outcome, nil
}

func (o *Outcome) measure(ctx context.Context, job Job, mutants []verify.Mutant) error {
	tests, err := newBench(ctx, job)
	if err != nil {
		return err
	}
	defer tests.there.Release()
	if job.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, job.Budget)
		defer cancel()
	}
	progress := func(done int) {
		if job.Progress != nil {
			job.Progress(done, len(mutants))
		}
	}
	progress(0)
	if obstacle, err := tests.settle(ctx, job); err != nil {
		return err
	} else if obstacle != "" {
		o.Untried = len(mutants)
		o.NotChecked = append(o.NotChecked, verify.Gap{Reason: "nothing was mutated: " + obstacle})
		return nil
	}

	skipped := map[verify.Gap][]int{}
	for i, mutant := range mutants {
		result, reason := untried, outOfTime
		if ctx.Err() == nil {
			if result, reason, err = tests.try(ctx, mutant); err != nil {
				return err
			}
			progress(i + 1)
		}
		o.count(mutant, result)
		if gap := (verify.Gap{Path: mutant.Path, Reason: reason}); result == untried {
			skipped[gap] = append(skipped[gap], mutant.Line)
		}
	}
	for gap, lines := range skipped {
		gap.Reason = fmt.Sprintf("untried mutants on %s: %s", describeLines(lines), gap.Reason)
		o.NotChecked = append(o.NotChecked, gap)
	}
	return nil
}

func (o *Outcome) count(mutant verify.Mutant, result fate) {
	switch result {
	case killed:
		o.Killed++
	case unbuilt:
		o.Unbuilt++
	case untried:
		o.Untried++
	case survived:
		o.Survived++
		o.Findings = append(o.Findings, mutant.Survived())
	}
}

func describeLines(lines []int) string {
	const shown = 12
	var numbers []string
	for _, line := range slices.Compact(slices.Sorted(slices.Values(lines))) {
		numbers = append(numbers, strconv.Itoa(line))
	}
	if len(numbers) == 1 {
		return "line " + numbers[0]
	}
	return "lines " + text.FirstFew(numbers, shown)
}
