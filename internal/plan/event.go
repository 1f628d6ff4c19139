package plan

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/story"
)

// Change is what a person says of a group. A nil field stays as it is. The lists and
// the context are added to, so that two clones' changes both hold.
type Change struct {
	Title     *string `json:"title,omitempty"`
	Milestone *string `json:"milestone,omitempty"`
	Goal      *string `json:"goal,omitempty"`
	Tier      *string `json:"tier,omitempty"`
	Context   string  `json:"context,omitempty"`
	Add       Lists   `json:"add,omitzero"`
	Drop      Lists   `json:"drop,omitzero"`
}

// Lists are the parts of an epic that hold several items.
type Lists struct {
	Requirements []string `json:"requirements,omitempty"`
	Criteria     []string `json:"criteria,omitempty"`
	DependsOn    []string `json:"depends_on,omitempty"`
}

// format is the last storage format that changed a group's events.
const format = 2

// event is one entry of an epic's or a milestone's ledger.
type event struct {
	Format int `json:"format"`
	// Kind is `start`, `edit`, `import`, `finish`, `abandon` or `join`.
	Kind story.Kind `json:"event"`
	At   time.Time  `json:"at"`
	Change
	// Seen lists the entries whose values the writer knew. A field that it sets replaces those alone.
	Seen    []gitstate.OID `json:"seen,omitempty"`
	Source  *source        `json:"import,omitempty"`
	Landing *story.Landing `json:"landing,omitempty"`

	// These are its place in the ledger.
	id      gitstate.OID
	parents []gitstate.OID
	depth   int
}

func (k Kind) definition() ledger.Definition[event, Group] {
	return ledger.Definition[event, Group]{
		Prefix: k.Prefix(),
		Name:   func(id string) string { return Group{Kind: k, ID: id}.String() },
		Format: format,
		Knows: func(kind string) bool {
			return slices.Contains([]story.Kind{story.Started, story.Edited, story.Imported, story.Finished, story.WasDropped, story.Joined}, story.Kind(kind))
		},
		Complete: func(e *event, entry gitstate.Entry) (int, error) {
			e.id, e.parents = entry.ID, entry.Parents
			return e.Format, nil
		},
		Fold: func(id string, tip gitstate.OID, events []event) (Group, error) {
			g := Group{Kind: k, ID: id, tip: tip}
			if k.CheckID(id) != nil || !g.fold(events) {
				return g, errors.New("its id or an event is malformed")
			}
			return g, nil
		},
	}
}

// Add records a new group. The caller holds the lock.
func Add(store gitstate.Store, kind Kind, id string, change Change) (Group, error) {
	return Group{Kind: kind, ID: id}.write(store, event{Kind: story.Started, Change: change})
}

// Edit records a change. The caller holds the lock.
func (g Group) Edit(store gitstate.Store, change Change) (Group, error) {
	return g.write(store, event{Kind: story.Edited, Change: change, Seen: g.setters})
}

// Close records that a group is done, or with no landing that it was given up. The caller holds the lock.
func (g Group) Close(store gitstate.Store, landing *story.Landing) (Group, error) {
	if landing == nil {
		return g.write(store, event{Kind: story.WasDropped})
	}
	return g.write(store, event{Kind: story.Finished, Landing: landing})
}

func (g Group) draft(e event) (gitstate.Entry, error) {
	e.Format, e.At = format, time.Now().UTC().Truncate(time.Millisecond)
	entry, err := g.Kind.definition().Draft(g.tip, e)
	if e.Title != nil {
		g.Title = *e.Title
	}
	entry.Message = commits.Message{
		Subject: fmt.Sprintf("%s: %s", g, e.Kind), Body: commits.Quote(g.Title),
		Trailers: commits.Trailers{g.Trailer(), {Key: story.EventKey, Value: string(e.Kind)}},
	}.String()
	return entry, err
}

func (g Group) write(store gitstate.Store, e event) (Group, error) {
	entry, err := g.draft(e)
	if err != nil {
		return g, err
	}
	tip, err := g.Kind.definition().Append(store, g.ID, entry)
	if err != nil {
		return g, err
	}
	return LoadAt(store, g.Kind, g.ID, tip)
}
