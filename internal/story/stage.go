package story

import (
	"cmp"
	"slices"
	"strings"
)

// Stage holds the stories of one status, or the open ones of one phase.
type Stage struct {
	Status Status
	// Phase is set for open stories.
	Phase   string
	Stories []*Summary
	// ahead is the most phases that one of them has yet to finish.
	ahead int
}

// Stages groups stories in the given order of statuses, with the phases in the order that stories pass them, or backwards.
func Stages(stories []*Summary, order []Status, backwards bool) []Stage {
	var stages []Stage
	for _, s := range stories {
		own := Stage{Status: s.Status}
		if s.Status == Open {
			own.Phase = s.Phase
		}
		at := slices.IndexFunc(stages, func(stage Stage) bool { return stage.Status == own.Status && stage.Phase == own.Phase })
		if at < 0 {
			at, stages = len(stages), append(stages, own)
		}
		stages[at].Stories, stages[at].ahead = append(stages[at].Stories, s), max(stages[at].ahead, len(s.Phases)-slices.Index(s.Phases, own.Phase))
	}
	slices.SortFunc(stages, func(a, b Stage) int {
		byProgress := b.ahead - a.ahead
		if backwards {
			byProgress = -byProgress
		}
		return cmp.Or(slices.Index(order, a.Status)-slices.Index(order, b.Status), byProgress, strings.Compare(a.Phase, b.Phase))
	})
	return stages
}
