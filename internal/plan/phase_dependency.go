package plan

import (
	"slices"

	"gitpf/internal/peers"
	"gitpf/internal/peers/planfile"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// members holds the ids of stories, by their epic's key.
type members map[string][]string

func (m members) add(id, epic string) {
	if epic = EpicOf(id, epic); epic != "" && id != "" {
		m[Epic.Key(epic)] = append(m[Epic.Key(epic)], id)
	}
}

// awaitPhases has a plan depend on each story of the phases that it names, and gives the phases for which it cannot.
func (m members) awaitPhases(file *planfile.File) (unmet []string) {
	for _, phase := range file.Phases {
		if ids := m[Epic.Key(phase)]; len(ids) == 0 || Epic.Key(phase) == Epic.Key(file.Card.Epic) {
			unmet = append(unmet, phase)
		} else {
			file.Card.DependsOn = peers.Distinct(slices.Concat(file.Card.DependsOn, slices.SortedFunc(slices.Values(ids), story.CompareIDs)))
		}
	}
	return unmet
}

func warnOfPhases(p *project.Project, file planfile.File, unmet []string) {
	for _, phase := range unmet {
		p.Observer.Warn("%s:%d: depends_on has phase %s, which is its own or has no stories yet", file.Plan.Source, file.Lines.DependsOn, phase)
	}
}

// awaitRecordedPhases is awaitPhases for the stories in the ledger.
func awaitRecordedPhases(p *project.Project, file *planfile.File) error {
	if len(file.Phases) == 0 {
		return nil
	}
	known := members{}
	err := p.EachStory(func(state story.State) error {
		if state.Status != story.Abandoned {
			known.add(state.ID, state.Card.Epic)
		}
		return nil
	})
	if err == nil {
		unmet := known.awaitPhases(file)
		warnOfPhases(p, *file, unmet)
	}
	return err
}
