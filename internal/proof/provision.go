package proof

import (
	"context"
	"slices"

	"gitpf/internal/checkout"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// provision is what the checkout gets. Only the base decides on it, so a change cannot lean on a file that no commit holds.
type provision struct {
	checkout.Provision
	// tried is set once the base has been asked.
	tried bool
}

func (p provision) requireFresh() error {
	if !p.tried {
		return nil
	}
	return p.RequireFresh()
}

func (b *Bench) mayProvide() bool {
	return !b.provision.tried && len(b.Config.Test.AllSuites()) > 0 && b.folder().MayProvide(b.Config.Checks)
}

// runBase runs the base's own tests, and on the first call finds what they need.
func (b *Bench) runBase(ctx context.Context, content story.Content) (Run, error) {
	whole := job{files: baseOf(content), purpose: "on the base"}
	run, err := b.run(ctx, whole)
	worst := trouble(run, err)
	if b.provision.tried || worst == 0 || ctx.Err() != nil || refusal.HasCode(err, "TEST_TIMEOUT") {
		b.provision.tried = true
		return run, err
	}
	trial := job{files: whole.files, purpose: "on the base, with more of the project's set-up", only: run.failingFiles()}
	best, unread := b.folder().Provide(ctx, b.Config.Checks, content.BaseTree, content.Tree, worst, func(more checkout.Provision) int {
		b.provision.Provision = more
		return trouble(b.run(ctx, trial))
	})
	if unread != nil {
		return nil, unread
	}
	if b.provision = (provision{Provision: best, tried: true}); best.IsBare() {
		return run, err
	}
	return b.run(ctx, whole)
}

// trouble weighs what is wrong with a run.
func trouble(run Run, err error) (weight int) {
	const unbuilt, unrun = 1 << 16, 1 << 30
	if err != nil {
		return unrun
	}
	for _, suite := range run {
		if weight += len(suite.Failures()); suite.BuildFailed {
			weight += unbuilt + len(suite.Unbuilt)
		} else if !suite.Passed() {
			weight++
		}
	}
	return weight
}

// leftOut names the files that the user's own run would see and this one did not.
func (b *Bench) leftOut() []string {
	settings, built, _ := b.folder().Extras() // Only a hint is at stake.
	status, _ := b.Repo.Status()
	return slices.DeleteFunc(slices.Concat(status.Untracked, settings, built), func(path string) bool { return slices.Contains(b.provision.Extras, path) })
}
