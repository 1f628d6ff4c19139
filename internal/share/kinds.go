package share

import (
	"cmp"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/grants"
	"gitpf/internal/imports"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// kind is what sync and repair know of the ledgers under one prefix. All but read may be left out.
type kind struct {
	prefix string
	// read says why a ledger cannot be read at a tip, if it cannot.
	read func(p *project.Project, id string, tip gitstate.OID) error
	// joins reports whether clones join their ledgers of this id.
	joins func(id string) bool
	// key is the same for all spellings of an id.
	key func(id string) string
	// differ reports whether two ledgers of one id that began apart are about two things, and so may not be joined.
	differ func(store gitstate.Store, id string, ours, theirs gitstate.OID) bool
	// closer is the command that ends an open ledger, to settle a clash of spellings.
	closer func(p *project.Project, id string, tip gitstate.OID) string
	// afterRepair follows a ledger that was set back, and returns what to add to the account of it.
	afterRepair func(p *project.Project, id string) (string, error)
}

// kindOf gives the zero kind for a ref that this release does not know.
func kindOf(ref string) (_ kind, id string) {
	// A milestone's spellings mean the same, so two of them never differ, and need no closing.
	epics, milestones := groups(plan.Epic), groups(plan.Milestone)
	epics.differ, epics.closer = epicsDiffer, epicCloser
	for _, k := range []kind{
		stories(), epics, milestones,
		{prefix: imports.RefPrefix, read: imports.Readable, joins: func(id string) bool { return imports.RefPrefix+id == imports.OriginalsRef }},
		{prefix: grants.RefPrefix, read: grants.Readable, afterRepair: grants.AfterRepair},
	} {
		if id, found := strings.CutPrefix(ref, k.prefix); found {
			return k, id
		}
	}
	return kind{}, ref
}

func isID(id string) bool { return story.CheckID(id) == nil }

func stories() kind {
	return kind{
		prefix: story.RefPrefix, joins: isID, key: strings.ToLower,
		read: func(p *project.Project, id string, tip gitstate.OID) error {
			_, err := story.LoadAt(p.Store, id, tip)
			return err
		},
		differ: func(store gitstate.Store, id string, ours, theirs gitstate.OID) bool {
			return !imports.SameSource(store, id, ours, theirs)
		},
		closer: func(p *project.Project, id string, _ gitstate.OID) string {
			if s, _ := p.Identify(id); s.Status == story.Open || s.Status == story.Planned {
				return "git pf abandon " + s.Story
			}
			return ""
		},
		afterRepair: func(p *project.Project, id string) (string, error) {
			summary, err := p.Identify(id)
			if err != nil {
				return "", err
			}
			return "", UpdateFetchedClaim(p, summary)
		},
	}
}

func groups(of plan.Kind) kind {
	return kind{
		prefix: of.Prefix(), joins: isID, key: func(id string) string { return strings.ToLower(of.Key(id)) },
		read: func(p *project.Project, id string, tip gitstate.OID) error {
			group, err := plan.LoadAt(p.Store, of, id, tip)
			return cmp.Or(err, group.Readable())
		},
	}
}

func epicsDiffer(store gitstate.Store, id string, ours, theirs gitstate.OID) bool {
	a, errOurs := plan.LoadAt(store, plan.Epic, id, ours)
	b, errTheirs := plan.LoadAt(store, plan.Epic, id, theirs)
	return cmp.Or(errOurs, errTheirs) != nil || !a.IsSameEpic(b)
}

func epicCloser(p *project.Project, id string, tip gitstate.OID) string {
	if epic, _ := plan.LoadAt(p.Store, plan.Epic, id, tip); epic.Status == story.Open {
		return "git pf epic finish " + id
	}
	return ""
}
