package imports

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/peers"
	"gitpf/internal/story"
)

// SameSource reports whether two ledgers that began apart are one story, which two clones imported.
// The file may have moved, or the title changed, between the imports, but not both.
func SameSource(store gitstate.Store, id string, ours, theirs gitstate.OID) bool {
	a, b := firstImport(store, id, ours), firstImport(store, id, theirs)
	if a == nil || b == nil || a.Import.Tool != b.Import.Tool || a.Story != b.Story {
		return false
	}
	return sameStory(a.Card.Title, a.Import, b.Card.Title, b.Import)
}

func sameStory(title string, from *story.Import, otherTitle string, other *story.Import) bool {
	return title == otherTitle || slices.ContainsFunc(from.Sources, func(path string) bool { return slices.Contains(other.Sources, path) })
}

// isStranger reports whether a ledger holds another project's story under the same id.
func isStranger(here story.State, from peers.Story) bool {
	return here.Import != nil && !slices.ContainsFunc(here.Events, func(e story.Event) bool {
		return e.Kind == story.Imported && sameStory(e.Card.Title, e.Import, from.Card.Title, &from.Import)
	})
}

// firstImport is nil for a ledger that cannot be read, or that began some other way.
func firstImport(store gitstate.Store, id string, tip gitstate.OID) *story.Event {
	state, err := story.LoadAt(store, id, tip)
	if err != nil || state.Events[0].Kind != story.Imported {
		return nil
	}
	return &state.Events[0]
}
