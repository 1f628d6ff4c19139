package share

import (
	"maps"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// Twins finds the clashes that no sync could hold back, since both sides were pushed at one moment.
func Twins(p *project.Project) ([]*refusal.Error, error) {
	refs, err := p.Repo.Refs(gitstate.LedgerPrefix)
	places := map[string][]gitstate.Ref{}
	for _, ref := range refs {
		places[placeOf(ref.Name)] = append(places[placeOf(ref.Name)], ref)
	}
	var clashes []*refusal.Error
	for _, place := range slices.Sorted(maps.Keys(places)) {
		if len(places[place]) < 2 {
			continue
		}
		var names []string
		var fix string
		for _, ref := range places[place] {
			k, id := kindOf(ref.Name)
			if k.closer == nil {
				continue
			}
			if command := k.closer(p, id, ref.ID); command != "" {
				names, fix = append(names, project.LedgerName(ref.Name)), command
			}
		}
		if len(names) > 1 {
			clashes = append(clashes, refusal.New(codeClash, "%s are spellings of one id", strings.Join(names, " and ")).
				WithFix("%s, and add it again under another id", fix))
		}
	}
	return clashes, err
}

// placeOf is the same for ledgers that cannot be told apart everywhere: their
// ids differ only by case or spelling, or one's ref lies under the other's.
func placeOf(ref string) string {
	k, id := kindOf(ref)
	if k.key == nil {
		return ref
	}
	id, _, _ = strings.Cut(id, "/")
	return k.prefix + k.key(id)
}
