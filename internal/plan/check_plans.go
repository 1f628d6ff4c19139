package plan

import (
	"gitpf/internal/peers"
	"gitpf/internal/peers/planfile"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// CheckReport is what plan check found.
type CheckReport struct {
	OK     bool    `json:"ok"`
	Plans  int     `json:"plans"`
	Faults []Fault `json:"faults"`
}

// CheckPlans judges the plans at some paths, which start at dir, or with none the ledger's unfinished ones.
func CheckPlans(p *project.Project, dir string, paths []string) (CheckReport, error) {
	files := planFiles{dir: dir, seen: map[string]bool{}, requirements: map[string][]string{}}
	if err := files.read(paths); err != nil {
		return CheckReport{}, err
	}
	subjects, onDisk := files.subjects, map[string]int{}
	for at, s := range subjects {
		onDisk[s.ID] = at
		for _, left := range s.Leftovers {
			if s.Judged {
				p.Observer.Warn("%s:%d: %s", s.Plan.Source, left.Line, left.Reason)
			}
		}
	}
	err := p.EachStory(func(state story.State) error {
		closed := state.Status == story.Done || state.Status == story.Abandoned
		if at, found := onDisk[state.ID]; found {
			subjects[at].Closed = closed
			return nil
		}
		if state.Status == story.Abandoned {
			state.Plan = nil
		}
		file := planfile.File{Story: peers.Story{ID: state.ID, Card: state.Card, Plan: state.Plan, Tasks: state.Tasks, Checkpoints: state.Checkpoints}}
		subjects = append(subjects, Subject{File: file, Closed: closed, Judged: len(paths) == 0 && state.Plan != nil && !closed})
		return nil
	})
	if err != nil {
		return CheckReport{}, err
	}
	known := members{}
	for _, s := range subjects {
		known.add(s.ID, s.Card.Epic)
	}
	for at := range subjects {
		if unmet := known.awaitPhases(&subjects[at].File); subjects[at].Judged {
			warnOfPhases(p, subjects[at].File, unmet)
		}
	}
	epics, err := All(p.Store, Epic)
	for _, epic := range epics {
		files.require(epic.ID, epic.Requirements)
	}
	report := CheckReport{Plans: len(files.unreadable), Faults: append(Check(subjects, files.requirements), files.unreadable...)}
	for _, s := range subjects {
		if s.Judged {
			report.Plans++
		}
	}
	report.OK = len(report.Faults) == 0
	return report, err
}
