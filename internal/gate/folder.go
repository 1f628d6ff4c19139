package gate

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Folder is what was seen of a planned story's own folder, besides the artifacts' ids.
type Folder struct {
	// Unchanged names the artifacts that are as the phase found them.
	Unchanged []string
	// Outside lists the changed files that are not in it.
	Outside []string
	// MovedOn means that the change is no longer the one with which the phase began.
	MovedOn bool
	// Faults are those of a new project's documents, each with its path and line.
	Faults []string
}

func requireArtifact(state story.State, name string, id gitstate.OID) error {
	if id != "" {
		return nil
	}
	path := state.Artifact(name)
	return refusal.New("NO_ARTIFACT", "%s is not committed, or is empty", path).
		WithFix(`write it, then git pf commit -t docs -m TEXT %s`, refusal.ShellWord(path))
}

func requireWrittenHere(state story.State, e Evidence, name string) error {
	if !slices.Contains(e.Folder.Unchanged, name) {
		return nil
	}
	path := state.Artifact(name)
	return refusal.New("OLD_ARTIFACT", "%s has not changed since %s began", path, state.Phase).
		WithFix(`add what you found, then git pf commit -t docs -m TEXT %s`, refusal.ShellWord(path))
}

// requireNoWorkYet keeps code out until a person has said go. What a branch had before the story is not held against it.
func requireNoWorkYet(state story.State, e Evidence) error {
	if began := state.Began.Content; !state.IsDraft() || len(e.Folder.Outside) == 0 || began.Tree != began.BaseTree {
		return nil
	}
	return refusal.New("EARLY_WORK", "only %s may change before the go-ahead, and this did: %s", state.Folder, listed(e.Folder.Outside)).
		WithFix("git revert the commit, and make it a task")
}

// firstPhase names the first phase with a gate of the kind, or else the present one.
func firstPhase(state story.State, kind story.GateKind) string {
	for _, phase := range state.Workflow.Phases {
		if phase.Checks(kind) {
			return phase.Name
		}
	}
	return state.Phase
}
