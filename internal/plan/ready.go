package plan

import (
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// ReadRoadmap reads every epic, with its stories.
func ReadRoadmap(p *project.Project) (Roadmap, error) {
	epics, err := Epics(p)
	if err != nil {
		return Roadmap{}, err
	}
	board, err := p.Board()
	return NewRoadmap(epics, board), err
}

// Epics lists the epics in order.
func Epics(p *project.Project) ([]Group, error) { return All(p.Store, Epic) }

// ReadEpic reads one epic, with its stories.
func ReadEpic(p *project.Project, id string) (*Section, error) {
	epic, err := namedEpic(p, id)
	if err != nil {
		return nil, err
	}
	board, err := p.Board()
	return NewRoadmap([]Group{epic}, board).Section(id), err
}

// Ready says which planned stories can start now, and which after them: those of one epic, or with "" all.
func Ready(p *project.Project, epic string) (Schedule, error) {
	roadmap, err := ReadRoadmap(p)
	if err != nil {
		return Schedule{}, err
	}
	only := roadmap.Section(epic)
	if epic != "" && only == nil {
		return Schedule{}, UnknownEpic(epic)
	}
	return roadmap.Schedule(only), nil
}

// UnknownEpic refuses an id that no epic has.
func UnknownEpic(id string) error {
	return refusal.New(codeUnknownGroup, "there is no epic %.70s", id).WithFix("git pf epic list")
}

// AdviseReady says how to begin the first story of a schedule.
func AdviseReady(schedule Schedule) story.Advice {
	if len(schedule.Stories) == 0 {
		return story.AdviseStart()
	}
	first := schedule.Stories[0]
	if first.NeedsContext {
		return AdviseContext(Group{Kind: Epic, ID: first.Epic})
	}
	return story.Advice{Step: "start story " + first.Story, Command: "git pf start " + first.Story, Also: []string{"git pf ready", "git pf board"}}
}

// AdviseContext is for an epic whose stories wait for its context.
func AdviseContext(epic Group) story.Advice {
	return story.Advice{Step: "give " + epic.String() + " its context", Command: contextCommand(epic), Also: []string{"git pf epic show " + epic.ID}}
}
