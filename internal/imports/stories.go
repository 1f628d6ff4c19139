package imports

import (
	"slices"
	"strings"

	"gitpf/internal/ledger"
	"gitpf/internal/peers"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// storyBook knows the stories of the ledger, and which source has taken each id in this run. Its keys are in lower case.
type storyBook struct {
	// ids also leads from an id that a story had before a rename.
	ids     map[string]string
	takenBy map[string]string
}

func newStoryBook(board []story.Summary) storyBook {
	book := storyBook{ids: map[string]string{}, takenBy: map[string]string{}}
	for _, summary := range board {
		for _, former := range summary.Formerly {
			book.ids[strings.ToLower(former)] = summary.Story
		}
	}
	for _, summary := range board {
		book.ids[strings.ToLower(summary.Story)] = summary.Story
	}
	return book
}

// load gives a state with no events where the id is free.
func (b *Batch) load(book storyBook, id string) (story.State, error) {
	known, found := book.ids[strings.ToLower(id)]
	if !found {
		return story.State{ID: id}, nil
	}
	state, err := story.Load(b.store, known)
	if refusal.HasCode(err, ledger.CodeDamaged, ledger.CodeNewerFormat) {
		return story.State{ID: known, Status: story.Damaged}, nil
	}
	return state, err
}

// place finds the ledger that a source's story belongs in.
func (b *Batch) place(book storyBook, source Source, id string) (story.State, error) {
	apart := source.apart(id)
	if book.ids[strings.ToLower(apart)] != "" {
		return b.load(book, apart)
	}
	state, err := b.load(book, id)
	by := book.takenBy[strings.ToLower(state.ID)]
	if state.Import != nil && !slices.Contains(source.Tools, state.Import.Tool) || by != "" && by != source.Name && state.Status != story.Damaged {
		return b.load(book, apart)
	}
	return state, err
}

func (b *Batch) draftStories(book storyBook, source Source, epics renames) error {
	type placed struct {
		from peers.Story
		here story.State
	}
	var stories []placed
	ids := renames{}
	for _, from := range source.Stories {
		here, err := b.place(book, source, mend(from.ID))
		if err != nil {
			return err
		}
		key := strings.ToLower(here.ID)
		if book.takenBy[key] != "" {
			b.Leave(pathOf(from), "story %s has the id of an earlier story", from.ID)
			continue
		}
		book.takenBy[key] = source.Name
		b.rename(ids, "story", from.ID, here.ID)
		stories = append(stories, placed{from, here})
	}
	for _, one := range stories {
		one.from.Card.Epic, one.from.Card.DependsOn = epics.of(one.from.Card.Epic), ids.all(one.from.Card.DependsOn)
		if err := b.draftStory(one.from, one.here); err != nil {
			b.Leave(pathOf(one.from), "story %s: %v", one.from.ID, err)
		}
	}
	return nil
}

func pathOf(from peers.Story) string {
	if len(from.Import.Sources) == 0 {
		return ""
	}
	return from.Import.Sources[0]
}

func (b *Batch) draftStory(from peers.Story, here story.State) error {
	if reason := whyLeftAlone(here, from); reason != "" {
		b.LeftAlone = append(b.LeftAlone, LeftAlone{here.ID, reason})
		return nil
	}
	event := b.eventOf(from)
	existed, changed := here.Tip != "", true
	if existed {
		var err error
		if event, changed, err = update(here, event); err != nil {
			return err
		}
	}
	if changed {
		_, entry, err := story.Draft(here, event)
		if err != nil || !b.add(story.Ref(here.ID), entry, pathOf(from)) {
			return err
		}
	}
	b.Stories.count(here.ID, existed, changed)
	return nil
}

func whyLeftAlone(here story.State, from peers.Story) string {
	switch {
	case here.Status == story.Damaged:
		return "its ledger cannot be read"
	case here.Tip != "" && here.Import == nil:
		return "a story with this id was made here"
	case isStranger(here, from):
		return "another story, by its title and its file, was imported with this id"
	case here.HasBegun():
		return "it has begun here"
	case slices.ContainsFunc(here.Events, func(e story.Event) bool { return e.Kind == story.Replanned }):
		return "its plan was replaced here"
	}
	return ""
}

func (b *Batch) eventOf(from peers.Story) story.Event {
	from.Import.Originals = nil
	for _, path := range from.Import.Sources {
		if digest := b.digests[path]; digest != "" {
			from.Import.Originals = append(from.Import.Originals, digest)
		}
	}
	event := b.event
	event.Kind, event.Card, event.Plan, event.Import = story.Imported, &from.Card, from.Plan, &from.Import
	event.Tasks, event.Checkpoints = slices.Clone(from.Tasks), slices.Clone(from.Checkpoints)
	// Marked so, they go when the source drops them, and those that were added here stay.
	for i := range event.Tasks {
		event.Tasks[i].FromPlan = true
	}
	for i := range event.Checkpoints {
		event.Checkpoints[i].FromPlan = true
	}
	return event
}
