package audit

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/story"
)

// followsPolicy reports whether a story's own copy of its workflow is the policy's: at the
// range's start, on the target when the story began, or as an earlier story of the range left it.
func (a *auditor) followsPolicy(r *record, earlier []span) (bool, error) {
	if defined, err := a.defines(a.Start, r.Workflow); defined || err != nil {
		return defined, err
	}
	var sources []gitstate.OID
	began := r.Began.Content.Base
	if onTarget, err := a.reaches(a.Start, began); err != nil {
		return false, err
	} else if onTarget {
		sources = append(sources, began)
	}
	for _, s := range earlier {
		if slices.ContainsFunc(s.files, func(f gitstate.FileChange) bool { return isPolicy(f.Path()) }) {
			sources = append(sources, s.To)
		}
	}
	for _, source := range sources {
		if defined, err := a.defines(source, r.Workflow); defined || err != nil {
			return defined, err
		}
	}
	return false, nil
}

func (a *auditor) defines(source gitstate.OID, copied story.Workflow) (bool, error) {
	folder, err := a.Repo.Lookup(gitstate.FileName(source, policy.WorkflowsDir))
	if err != nil {
		return false, err
	}
	catalog, known := a.catalogs[folder]
	if !known {
		if catalog, err = policy.CatalogAt(a.Repo, source); err != nil {
			return false, err
		}
		a.catalogs[folder] = catalog
	}
	defined, unknown := catalog.Get(copied.Name)
	return unknown == nil && slices.EqualFunc(copied.Phases, defined.Phases, sameRules), nil
}

// sameRules leaves out what is only said to people, such as instructions.
func sameRules(a, b story.Phase) bool {
	sameGate := func(a, b *story.Gate) bool { return a == b || a != nil && b != nil && a.Kind == b.Kind }
	return a.Name == b.Name && a.Rework == b.Rework && slices.Equal(a.Successors(), b.Successors()) &&
		sameGate(a.Gate, b.Gate) && sameGate(a.EntryGate, b.EntryGate)
}
