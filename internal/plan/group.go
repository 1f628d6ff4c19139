// Package plan keeps the groups that stories belong to: epics and milestones.
// Each has a ledger of its own.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Kind is Epic or Milestone.
type Kind string

// The kinds of group.
const (
	Epic      Kind = "epic"
	Milestone Kind = "milestone"
)

// Prefix is where the ledgers of a kind live.
func (k Kind) Prefix() string { return gitstate.LedgerPrefix + string(k) + "s/" }

// KindOf reads the ref of a group's ledger.
func KindOf(ref string) (kind Kind, id string, isGroup bool) {
	for _, kind := range []Kind{Epic, Milestone} {
		if id, found := strings.CutPrefix(ref, kind.Prefix()); found {
			return kind, id, true
		}
	}
	return "", "", false
}

// Key is the same for all ids that name one group, as 2 and 02 do, or v1.0 and 1.0.0.
func (k Kind) Key(id string) string {
	if k == Milestone {
		if version, err := semver.NewVersion(id); err == nil {
			key, _, _ := strings.Cut(version.String(), "+")
			return key
		}
	}
	return strings.ToLower(branching.Padded(id))
}

// Same reports whether two ids name one group.
func (k Kind) Same(a, b string) bool { return a != "" && k.Key(a) == k.Key(b) }

// Compare orders milestones by version, and epics as in 2, 2.1, 2.1.1, 2.9, 2.10, 2A, 3.
func (k Kind) Compare(a, b string) int {
	if k == Milestone {
		x, errX := semver.NewVersion(a)
		y, errY := semver.NewVersion(b)
		if errX == nil && errY == nil {
			return x.Compare(y)
		}
	}
	return story.CompareIDs(strings.ToLower(a), strings.ToLower(b))
}

// CheckID refuses an id that the kind cannot have.
func (k Kind) CheckID(id string) error {
	if _, err := semver.NewVersion(id); k == Milestone && err != nil {
		return refusal.New("BAD_VERSION", "%.40q is no semantic version", id).WithFix("write it as v1.2.0")
	}
	return story.CheckID(id)
}

// Group is an epic or a milestone.
type Group struct {
	Kind  Kind   `json:"-"`
	ID    string `json:"id"`
	Title string `json:"title"`
	// Milestone is an epic's, as is all from Goal on.
	Milestone string       `json:"milestone,omitempty"`
	Status    story.Status `json:"status"`
	// Landing is nil unless the group was finished here.
	Landing      *story.Landing `json:"landing,omitempty"`
	Goal         string         `json:"goal,omitempty"`
	Requirements []string       `json:"requirements,omitzero"`
	Criteria     []string       `json:"criteria,omitzero"`
	DependsOn    []string       `json:"depends_on,omitzero"`
	Tier         string         `json:"tier,omitempty"`
	Context      string         `json:"context,omitempty"`
	// Imported means that the status is another tool's word.
	Imported bool `json:"imported,omitempty"`
	// Rivals lost to what another clone wrote at the same time. They are kept until the field is set again.
	Rivals []Rival `json:"rivals,omitempty"`

	tip gitstate.OID
	// unreadable says why the status is damaged.
	unreadable error
	// setters are the entries whose values are in force, or are rivals.
	setters []gitstate.OID
	// source is what the last import said.
	source *source
	// beforeContext is set where the ledger began in format 1, which had no context.
	beforeContext bool
}

// Rival is a value that a field does not show.
type Rival struct {
	Field string `json:"field"`
	Value string `json:"value"`
}

// LacksContext reports whether the epic's stories must wait for its context.
func (g Group) LacksContext() bool { return g.Kind == Epic && g.Context == "" && !g.beforeContext }

// All lists the groups of a kind, milestones by version. One that cannot be read is marked damaged.
func All(store gitstate.Store, kind Kind) ([]Group, error) {
	return matching(store, kind, func(string) bool { return true })
}

// Find reads one group alone.
func Find(store gitstate.Store, kind Kind, id string) (group Group, found bool, err error) {
	groups, err := matching(store, kind, func(other string) bool { return kind.Same(other, id) })
	if len(groups) == 0 {
		return Group{}, false, err
	}
	// Two clones may each have pushed a spelling of their own.
	return groups[max(0, slices.IndexFunc(groups, func(g Group) bool { return g.ID == id }))], true, err
}

func matching(store gitstate.Store, kind Kind, wanted func(id string) bool) ([]Group, error) {
	tips, err := store.Tips(kind.Prefix())
	if err != nil {
		return nil, err
	}
	groups := []Group{}
	for _, tip := range tips {
		id := strings.TrimPrefix(tip.Ref, kind.Prefix())
		if !wanted(id) {
			continue
		}
		group, err := LoadAt(store, kind, id, tip.ID)
		if err != nil {
			return nil, err
		}
		groups = append(groups, group)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return kind.Compare(a.ID, b.ID) })
	return groups, nil
}

// LoadAt folds the ledger that ends at tip. One that cannot be read gives an empty group that is marked damaged.
func LoadAt(store gitstate.Store, kind Kind, id string, tip gitstate.OID) (Group, error) {
	g, err := kind.definition().LoadAt(store, id, tip)
	if !project.Unreadable(err) {
		return g, err
	}
	g = Group{Kind: kind, ID: id, Status: story.Damaged, tip: tip, unreadable: err}
	g.fold(nil) // Its lists are then empty, and not missing.
	return g, nil
}

// EpicOf returns the id of the epic that a story names, or else the one that an id such as 5-2 suggests.
func EpicOf(id, epic string) string {
	prefix, _, _ := strings.Cut(id, "-")
	return cmp.Or(epic, prefix)
}

// Takes reports whether a story belongs to this epic: it names it, or names none and has an id such as 5-2 while the epic is open.
func (g Group) Takes(id, epic string) bool {
	return (epic != "" || g.Status == story.Open) && Epic.Same(g.ID, EpicOf(id, epic))
}

// Trailer names the group in a commit message.
func (g Group) Trailer() commits.Trailer {
	return commits.Trailer{Key: map[Kind]string{Epic: story.EpicKey, Milestone: story.MilestoneKey}[g.Kind], Value: g.ID}
}

func (g Group) String() string { return string(g.Kind) + " " + g.ID }

// Readable refuses a group whose ledger is damaged, or that a newer release wrote to.
func (g Group) Readable() error { return g.unreadable }
