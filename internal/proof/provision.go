package proof

import (
	"context"
	"slices"

	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// provision is what a checkout gets besides the committed files and the dependencies. Only
// the base decides on it, so a change cannot lean on a file that no commit holds.
type provision struct {
	// extras are ignored paths of the user's.
	extras []string
	// build is the project's build step, run before the tests.
	build string
	// tried is set once the base has been asked.
	tried bool
}

func (p provision) isBare() bool { return len(p.extras) == 0 && p.build == "" }

// provisions lists what could be added, the least first.
func (b *Bench) provisions() []provision {
	const triedSingly = 3
	settings, built, _ := b.folder().Extras() // Without them, the run itself says what is missing.
	var all []provision
	if len(settings) > 1 && len(settings) <= triedSingly {
		for _, one := range settings {
			all = append(all, provision{extras: []string{one}})
		}
	}
	if len(settings) > 0 {
		all = append(all, provision{extras: settings})
	}
	if at := slices.IndexFunc(b.Config.Checks, func(c policy.Check) bool { return c.Name == "build" }); at >= 0 {
		all = append(all, provision{extras: settings, build: b.Config.Checks[at].Command})
	}
	if len(built) > 0 {
		all = append(all, provision{extras: slices.Concat(settings, built)})
	}
	return all
}

func (b *Bench) mayProvide() bool {
	return !b.provision.tried && len(b.Config.Test.AllSuites()) > 0 && len(b.provisions()) > 0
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
	var best provision
	for _, b.provision = range b.provisions() {
		if now := trouble(b.run(ctx, trial)); now < worst {
			best, worst = b.provision, now
		}
		if worst == 0 || ctx.Err() != nil {
			break
		}
	}
	best.tried = true
	if b.provision = best; best.isBare() {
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
	return slices.DeleteFunc(slices.Concat(status.Untracked, settings, built), func(path string) bool { return slices.Contains(b.provision.extras, path) })
}
