package checkout

import (
	"context"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
	"gitpf/internal/workspace"
)

// Provision is what a checkout gets besides the committed files and the dependencies.
type Provision struct {
	// Extras are ignored paths of the user's.
	Extras []string
	// Build is the project's build step, run before the tests.
	Build string
	// stale are the extras that were built from source which the change edits.
	stale []string
}

// IsBare reports whether it adds nothing.
func (p Provision) IsBare() bool { return len(p.Extras) == 0 && p.Build == "" }

// RequireFresh refuses what the tests were found to need, if that would stand in for the changed source.
func (p Provision) RequireFresh() error {
	if len(p.stale) == 0 {
		return nil
	}
	return refusal.CannotCheck("STALE_BUILD", "the tests need %s from your folder, which may not be built from the files under test, and no build script makes it anew", text.FirstFew(p.stale, 3)).
		WithFix("give the package a build script that works on a fresh checkout, or add a check named build to .pf/config.yaml")
}

// Provide finds the least provision with which tests are in the least trouble, for a change between two trees.
// bare is their trouble with none, and 0 is no trouble.
func (f *Folder) Provide(ctx context.Context, checks []policy.Check, base, head gitstate.OID, bare int, trouble func(Provision) int) (best Provision, err error) {
	_, built, _ := f.Extras() // Without them, none is copied.
	rebuild, err := workspace.RebuildFor(f.repo, base, head, built)
	if err != nil {
		return best, err
	}
	least := bare
	for _, provision := range f.provisions(checks, rebuild) {
		if now := trouble(provision); now < least {
			best, least = provision, now
		}
		if least == 0 || ctx.Err() != nil {
			break
		}
	}
	return best, ctx.Err()
}

// MayProvide reports whether there is anything that could be added.
func (f *Folder) MayProvide(checks []policy.Check) bool {
	return len(f.provisions(checks, workspace.Rebuild{})) > 0
}

// provisions lists what could be added, the least first.
func (f *Folder) provisions(checks []policy.Check, rebuild workspace.Rebuild) []Provision {
	const triedSingly = 3
	settings, built, _ := f.Extras() // Without them, the run itself says what is missing.
	var all []Provision
	if len(settings) > 1 && len(settings) <= triedSingly {
		for _, one := range settings {
			all = append(all, Provision{Extras: []string{one}})
		}
	}
	if len(settings) > 0 {
		all = append(all, Provision{Extras: settings})
	}
	build := ""
	if at := slices.IndexFunc(checks, func(c policy.Check) bool { return c.Name == "build" && !c.Local }); at >= 0 {
		build = checks[at].Command
		all = append(all, Provision{Extras: settings, Build: build})
	}
	if len(rebuild.Reached) > 0 {
		fresh := slices.DeleteFunc(slices.Concat(settings, built), func(path string) bool { return slices.Contains(rebuild.Reached, path) })
		if len(fresh) > len(settings) {
			all = append(all, Provision{Extras: fresh})
		}
		if rebuild.Command != "" {
			all = append(all, Provision{Extras: fresh, Build: rebuild.Command})
		}
		if build != "" && len(fresh) > len(settings) {
			all = append(all, Provision{Extras: fresh, Build: build})
		}
	}
	if len(built) > 0 {
		all = append(all, Provision{Extras: slices.Concat(settings, built), stale: rebuild.Stale})
	}
	return all
}
