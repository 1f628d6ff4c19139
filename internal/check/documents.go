package check

import (
	"cmp"
	"context"

	"gitpf/internal/charter"
	"gitpf/internal/gate"
	"gitpf/internal/story"
)

// document reads the one of a project's documents that the gate is about. The roadmap's faults are a check of their own.
func (c Subject) document(e *gate.Evidence) error {
	written, err := c.Artifact(e.Guard.Kind.Document())
	var faults []charter.Fault
	switch e.Guard.Kind {
	case story.BriefWritten:
		_, faults = charter.ReadBrief(written.document())
	case story.ResearchWritten:
		faults = charter.CheckResearch(written.document())
	}
	e.Artifacts.Document, e.Folder.Faults = written.ID, worded(faults)
	return err
}

func (c Subject) roadmap(_ context.Context, e *gate.Evidence) (err error) {
	_, e.Folder.Faults, err = c.Roadmap()
	return err
}

// Roadmap reads a project's committed roadmap. The faults are those of all its documents.
func (c Subject) Roadmap() (charter.Roadmap, []string, error) {
	briefFile, briefErr := c.Artifact(story.BriefFile)
	research, researchErr := c.Artifact(story.ResearchFile)
	roadmapFile, err := c.Artifact(story.RoadmapFile)
	if err := cmp.Or(briefErr, researchErr, err); err != nil {
		return charter.Roadmap{}, nil, err
	}
	brief, faults := charter.ReadBrief(briefFile.document())
	if research.ID != "" {
		faults = append(faults, charter.CheckResearch(research.document())...)
	}
	roadmap, more := charter.ReadRoadmap(roadmapFile.document(), brief)
	return roadmap, worded(append(faults, more...)), nil
}

func (a Artifact) document() charter.Document { return charter.Document{Path: a.Path, Text: a.whole} }

func worded(faults []charter.Fault) (texts []string) {
	for _, fault := range faults {
		texts = append(texts, fault.String())
	}
	return texts
}
