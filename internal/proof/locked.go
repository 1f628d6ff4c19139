package proof

import (
	"context"
	"slices"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
)

// runLocked puts red's fixtures, golden files and support back. Red's tests must pass with them on the head's code.
// Tests that a grammar reads are locked by their tokens instead, so that an import may still be mended.
func (p *prover) runLocked(ctx context.Context) error {
	if p.Red == nil || p.Red.Tree == "" || p.Red.Tree == p.Tree {
		return nil
	}
	files, err := p.Repo.Diff(p.Red.Tree, p.Tree)
	if err != nil {
		return err
	}
	since, err := split(p.Repo, p.Config.Test, p.Red.Tree, p.Tree, files)
	if err != nil {
		return err
	}
	j := job{files: headOf(p.Content), purpose: "with red's fixtures"}
	var edited []string
	rewritten := false
	for _, f := range since.tests {
		if f.Test && f.Old.Path != "" && len(f.oldTests) == 0 {
			j.files.Overlay, edited = append(j.files.Overlay, replace(f.New, f.Old)...), append(edited, f.Path())
			edits, err := p.editsOf(f)
			if err != nil {
				return err
			}
			rewritten = rewritten || slices.ContainsFunc(edits, removes)
		}
	}
	if len(edited) == 0 {
		return nil
	}
	if p.result.Head == nil {
		if p.result.Head, err = p.run(ctx, job{files: headOf(p.Content)}); err != nil {
			return err
		}
	}
	j.limit = p.patience()
	run, err := p.steadyRun(ctx, j)
	if err != nil {
		return p.unanswered(ctx, "the lock on red's fixtures", err)
	}
	for i, suite := range run {
		// In a later red, the earlier one's tests may still fail either way. Then only an addition is known to be harmless.
		head := p.result.Head[i]
		suite.excuse(head, func(test story.Test) bool { return rewritten && p.mustPass(test) })
		// A test that was added since may need what the fixtures have gained.
		// Red's names say nothing where it had none, or only those of hooks or of computed cases.
		byName := slices.ContainsFunc(head.Tests, func(test testrun.Test) bool { return p.mustPass(head.Identify(test)) })
		renamed := !byName && slices.ContainsFunc(p.Red.Failing, func(red story.Test) bool { return red.Suite == head.Suite })
		ofRed := func(test testrun.Test) bool {
			return p.mustPass(suite.Identify(test)) || (len(p.Red.Failing) == 0 || renamed) && !since.isWritten(test)
		}
		switch {
		case suite.holds(), !suite.Named && !head.Passed() && !rewritten:
		case suite.Hung || suite.Named && len(suite.newFailures()) == 0:
			p.notChecked(edited[0], "the lock on red's fixtures: with them put back, the tests do not run")
		case !suite.Named || slices.ContainsFunc(suite.newFailures(), ofRed):
			p.result.Unlocked = edited
		}
	}
	return nil
}
