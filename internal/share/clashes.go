package share

import (
	"cmp"
	"strings"

	"gitpf/internal/imports"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// placeOf is the same for ledgers that cannot be told apart everywhere: their
// ids differ only by case or spelling, or one's ref lies under the other's.
func placeOf(ref string) string {
	if kind, id, isGroup := plan.KindOf(ref); isGroup {
		id, _, _ = strings.Cut(id, "/")
		return kind.Prefix() + strings.ToLower(kind.Key(id))
	}
	if id, isStory := strings.CutPrefix(ref, story.RefPrefix); isStory {
		id, _, _ = strings.Cut(id, "/")
		return story.Ref(strings.ToLower(id))
	}
	return ref
}

// sameSubject reports whether two ledgers of one name that began apart are about one thing, and so may be joined.
func sameSubject(p *project.Project, ledger sides) bool {
	if id, isStory := strings.CutPrefix(ledger.name, story.RefPrefix); isStory {
		return imports.SameSource(p.Store, id, ledger.ours, ledger.theirs)
	}
	kind, id, _ := plan.KindOf(ledger.name)
	if kind != plan.Epic {
		return true
	}
	ours, errOurs := plan.LoadAt(p.Store, kind, id, ledger.ours)
	theirs, errTheirs := plan.LoadAt(p.Store, kind, id, ledger.theirs)
	return cmp.Or(errOurs, errTheirs) == nil && ours.IsSameEpic(theirs)
}
