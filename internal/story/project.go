package story

import (
	"path"
	"slices"

	"gitpf/gitstate"
)

// The documents in the folder of a story that begins a project.
const (
	BriefFile    = "brief.md"
	ResearchFile = "research.md"
	RoadmapFile  = "roadmap.md"
)

// The gates of those documents.
const (
	BriefWritten    GateKind = "brief_written"
	ResearchWritten GateKind = "research_written"
	RoadmapWritten  GateKind = "roadmap_written"
)

// Document names the file that a gate of this kind reads, or gives "".
func (k GateKind) Document() string {
	return map[GateKind]string{BriefWritten: BriefFile, ResearchWritten: ResearchFile, RoadmapWritten: RoadmapFile}[k]
}

// BeginsProject reports whether the workflow's work is a project's documents.
func (w Workflow) BeginsProject() bool { return w.Has(RoadmapWritten) }

// OnlyDocuments reports whether a change is a new project's Markdown and nothing else, so that there is nothing to test.
func (s State) OnlyDocuments(files []gitstate.FileChange) bool {
	other := func(name string) bool { return name != "" && (!s.IsArtifact(name) || path.Ext(name) != ".md") }
	return s.Workflow.BeginsProject() && !slices.ContainsFunc(files, func(f gitstate.FileChange) bool { return other(f.Old.Path) || other(f.New.Path) })
}
