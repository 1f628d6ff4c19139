package brief

import (
	"path"

	"gitpf/internal/agents/assignment"
	"gitpf/internal/refusal"
)

// inputs are the files that earlier phases committed for this one, and what a second scout is to look at.
func (w *writer) inputs() ([]section, error) {
	artifacts, err := assignment.Inputs(w.project, w.state)
	var sections []section
	if entered := w.state.Entered.Evidence; entered != nil {
		sections = append(sections, section{title: "Named in the plan, and not scouted", weight: 6, entries: entered.Unscouted, more: w.command("log --json")})
	}
	for _, artifact := range artifacts {
		sections = append(sections, section{title: path.Base(artifact.Path), weight: 16, entries: given(artifact.Text), more: "cat " + refusal.ShellWord(artifact.Path)})
	}
	return sections, err
}
