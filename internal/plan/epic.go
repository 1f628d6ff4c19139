package plan

import (
	"strconv"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// ParseTier reads a model tier, or the name of a model that stands for one.
func ParseTier(written string) (string, error) {
	name := strings.TrimSpace(written)
	if tier := peers.TierOf(name); tier != "" || name == "" {
		return tier, nil
	}
	return "", refusal.BadUsage("%.40q is no tier", written).WithFix("--tier reasoning, mid or fast")
}

// IDAfter returns the next id under an epic: 2.1 for 2, and then 2.2.
func IDAfter(parent Group, epics []Group) string {
	last, prefix := 0, Epic.Key(parent.ID)+"."
	for _, epic := range epics {
		if rest, under := strings.CutPrefix(Epic.Key(epic.ID), prefix); under {
			number, _ := strconv.ParseInt(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))], 10, 31)
			last = max(last, int(number))
		}
	}
	return parent.ID + "." + strconv.Itoa(last+1)
}

// RefuseCycle refuses dependencies that would lead from an epic back to it.
func RefuseCycle(id string, added []string, epics []Group) error {
	needs, names := map[string][]string{}, map[string]string{Epic.Key(id): id}
	note := func(id string, dependsOn []string) {
		needs[Epic.Key(id)], names[Epic.Key(id)] = nil, id
		for _, needed := range dependsOn {
			needs[Epic.Key(id)] = append(needs[Epic.Key(id)], Epic.Key(needed))
		}
	}
	for _, epic := range epics {
		note(epic.ID, epic.DependsOn)
	}
	note(id, added)
	cycle := story.Cycle(func(key string) []string { return needs[key] }, Epic.Key(id))
	if cycle == nil {
		return nil
	}
	for i, key := range cycle {
		cycle[i] = names[key]
	}
	return refusal.New("DEPENDENCY_CYCLE", "the epics would wait for each other: %s", strings.Join(cycle, " → ")).
		WithFix("leave --depends-on %s out", cycle[1])
}

// IsSameEpic reports whether two epics of one id, which began in two clones, are one: they
// have one title, or were imported from one file.
func (g Group) IsSameEpic(other Group) bool {
	oneFile := g.source != nil && other.source != nil && g.source.Reader == other.source.Reader && g.source.Path == other.source.Path
	return oneFile || strings.EqualFold(g.Title, other.Title)
}
