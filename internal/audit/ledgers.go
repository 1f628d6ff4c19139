package audit

import (
	"cmp"
	"slices"
	"sync"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// ledgers folds the stories that an audit comes across, and no others.
type ledgers struct {
	store gitstate.Store
	// roster is made from summaries. A false one can only hide an approval.
	roster     *project.Roster
	knownPaths func() branching.PathSet
	loaded     map[string]*record
	// err is the first failure of the store.
	err error
}

// record is a story's ledger. If that cannot be read, it has only its id and the cause.
type record struct {
	story.State
	approved *branching.Approved
	damage   error
	// late is the approval of what landed in an emergency.
	late *story.Event
}

func openLedgers(store gitstate.Store, roster *project.Roster) (l *ledgers, err error) {
	if roster == nil {
		var board []story.Summary
		board, err = project.BoardOf(store, func(tip gitstate.Tip) (story.Summary, error) {
			summary, _ := story.Summarize(store, tip) // Damage shows when the story is needed.
			return summary, nil
		})
		roster = project.RosterOf(board)
	}
	return &ledgers{
		store: store, roster: roster, loaded: map[string]*record{},
		knownPaths: sync.OnceValue(func() branching.PathSet { return branching.NewPathSet(roster.ApprovedPaths()) }),
	}, err
}

func (l *ledgers) idsWith(key project.Key, counts func(story.Summary) bool) (ids []string) {
	found, err := l.roster.With(key)
	l.err = cmp.Or(l.err, err)
	for _, summary := range found {
		if counts(summary) {
			ids = append(ids, summary.Story)
		}
	}
	return ids
}

// idsNamed lists the stories that have or had an id.
func (l *ledgers) idsNamed(name string) []string {
	return l.idsWith(project.Named(name), func(s story.Summary) bool { return s.Story == name || slices.Contains(s.Formerly, name) })
}

func (l *ledgers) approving(paths string) []*record {
	return l.load(l.idsWith(project.Approving(paths), func(story.Summary) bool { return true }))
}

func (l *ledgers) load(ids []string) []*record {
	records := make([]*record, len(ids))
	for i, id := range ids {
		if l.loaded[id] == nil {
			state, err := story.Load(l.store, id)
			if err != nil && !refusal.HasCode(err, ledger.CodeDamaged) && l.err == nil {
				l.err = err
			}
			state.ID = id
			l.loaded[id] = recordOf(state, err)
		}
		records[i] = l.loaded[id]
	}
	return records
}

// namedBy returns the stories that a commit names, now or under an earlier id.
func (l *ledgers) namedBy(commit gitstate.Commit) []*record {
	var ids []string
	for _, name := range story.NamedIn(commit) {
		ids = append(ids, l.idsNamed(name)...)
	}
	return l.load(ids)
}

func approvals(records []*record) []*branching.Approved {
	var approved []*branching.Approved
	for _, r := range records {
		if r.approved != nil {
			approved = append(approved, r.approved)
		}
	}
	return approved
}

func (l *ledgers) owner(approved *branching.Approved) *record {
	for _, r := range l.loaded {
		if r.approved == approved {
			return r
		}
	}
	return nil
}

func (r *record) event(id string) (story.Event, bool) {
	at := slices.IndexFunc(r.Events, func(e story.Event) bool { return string(e.ID) == id })
	if at < 0 {
		return story.Event{}, false
	}
	return r.Events[at], true
}

// requireLedgers stops an audit that would blame commits for a ledger it has not seen.
func (a *auditor) requireLedgers(all []gitstate.Commit) error {
	for _, commit := range all {
		trailers := commits.ParseTrailers(commit.Message)
		// A record with no event's id was never in any ledger.
		genuine := gitstate.OID(trailers.Get(story.IDKey)).Valid() || gitstate.OID(trailers.Get(story.ApprovalKey)).Valid()
		for _, id := range story.NamedIn(commit) {
			if len(a.idsNamed(id)) == 0 && story.CheckID(id) == nil && (genuine || a.MayBeBehind && trailers.Get(story.VerdictKey) == "") {
				return missingLedger("the ledger of story "+id+" is missing", a.MayBeBehind)
			}
		}
	}
	return nil
}

func missingLedger(cause string, mayBeBehind bool) error {
	missing := refusal.CannotCheck("NO_LEDGER", "%s", cause)
	if mayBeBehind {
		return missing.WithFix("git pf audit --fetch")
	}
	return missing.WithFix("git pf sync, in the clone where the story was done")
}

// original returns the story whose ledger this one is a copy of, with events left out, or nil.
func (l *ledgers) original(r *record) *record {
	for _, other := range l.load(l.idsNamed(r.Events[0].Story)) {
		if other.damage != nil || other.Events[0].ID != r.Events[0].ID {
			continue
		}
		// Each ledger has its own record of a redaction.
		if slices.ContainsFunc(other.Events, func(e story.Event) bool {
			_, has := r.event(string(e.ID))
			return !has && e.Kind != story.Redacted
		}) {
			return other
		}
	}
	return nil
}
