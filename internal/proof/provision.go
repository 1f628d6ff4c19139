package proof

import (
	"context"
	"slices"

	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/workspace"
)

// provision is what a checkout gets besides the committed files and the dependencies. Only
// the base decides on it, so a change cannot lean on a file that no commit holds.
type provision struct {
	// extras are ignored paths of the user's.
	extras []string
	// build is the project's build step, run before the tests.
	build string
	// stale are the extras that were built from source which the change edits.
	stale []string
	// tried is set once the base has been asked.
	tried bool
}

func (p provision) isBare() bool { return len(p.extras) == 0 && p.build == "" }

// provisions lists what could be added, the least first.
func (b *Bench) provisions(rebuild workspace.Rebuild) []provision {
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
	build := ""
	if at := slices.IndexFunc(b.Config.Checks, func(c policy.Check) bool { return c.Name == "build" }); at >= 0 {
		build = b.Config.Checks[at].Command
		all = append(all, provision{extras: settings, build: build})
	}
	if len(rebuild.Reached) > 0 {
		fresh := slices.DeleteFunc(slices.Concat(settings, built), func(path string) bool { return slices.Contains(rebuild.Reached, path) })
		if len(fresh) > len(settings) {
			all = append(all, provision{extras: fresh})
		}
		if rebuild.Command != "" {
			all = append(all, provision{extras: fresh, build: rebuild.Command})
		}
		if build != "" && len(fresh) > len(settings) {
			all = append(all, provision{extras: fresh, build: build})
		}
	}
	if len(built) > 0 {
		all = append(all, provision{extras: slices.Concat(settings, built), stale: rebuild.Stale})
	}
	return all
}

// requireFresh refuses what the base has shown that it needs, if that would stand in for the changed source.
func (p provision) requireFresh() error {
	if !p.tried || len(p.stale) == 0 {
		return nil
	}
	return refusal.CannotCheck("STALE_BUILD", "the tests need %s from your folder, which may not be built from the files under test, and no build script makes it anew", listed(p.stale)).
		WithFix("give the package a build script that works on a fresh checkout, or add a check named build to .pf/config.yaml")
}

func (b *Bench) mayProvide() bool {
	return !b.provision.tried && len(b.Config.Test.AllSuites()) > 0 && len(b.provisions(workspace.Rebuild{})) > 0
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
	_, built, _ := b.folder().Extras() // Without them, none is copied.
	rebuild, unread := workspace.RebuildFor(b.Repo, content.BaseTree, content.Tree, built)
	if unread != nil {
		return nil, unread
	}
	var best provision
	for _, b.provision = range b.provisions(rebuild) {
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
