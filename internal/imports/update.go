package imports

import (
	"cmp"
	"encoding/json"
	"reflect"

	"gitpf/internal/secret"
	"gitpf/internal/story"
)

// update returns the event that brings an imported story up to date, and whether it says anything new.
func update(here story.State, event story.Event) (story.Event, bool, error) {
	var last story.Event
	for _, recorded := range here.Events {
		if recorded.Kind == story.Imported {
			last = recorded
		}
	}
	event = withLocalChanges(here, event)
	now, errNow := essence(event)
	before, errBefore := essence(withLocalChanges(here, last))
	event.Outcomes = progress(itemsOf(last.Tasks, last.Checkpoints), itemsOf(here.Tasks, here.Checkpoints), itemsOf(event.Tasks, event.Checkpoints))
	return event, !reflect.DeepEqual(now, before), cmp.Or(errNow, errBefore)
}

// withLocalChanges lets what people did here win over what the source says.
func withLocalChanges(here story.State, event story.Event) story.Event {
	card, origin := *event.Card, *event.Import
	var lastWord story.Kind
	for _, recorded := range here.Events {
		switch recorded.Kind {
		case story.Edited:
			card = card.With(here.Card, recorded.Fields)
		case story.WasDropped, story.Reopened:
			lastWord = recorded.Kind
		default:
		}
	}
	if lastWord == story.WasDropped {
		origin.Status = story.Abandoned
	} else if lastWord == story.Reopened && origin.Status == story.Abandoned {
		origin.Status = story.Planned
	}
	event.Card, event.Import = &card, &origin
	return event
}

// essence is what an import says of its story, as the ledger would give it back. It leaves
// the files' digests out: one file may hold many stories, and only some of them change.
func essence(event story.Event) (story.Event, error) {
	var said story.Event
	stored, err := json.Marshal(story.Event{Card: event.Card, Plan: event.Plan, Import: event.Import, Tasks: event.Tasks, Checkpoints: event.Checkpoints})
	if err != nil {
		return said, err
	}
	if err := json.Unmarshal(secret.MaskJSON(stored), &said); err != nil {
		return said, err
	}
	if said.Import.Originals = nil; said.Plan != nil {
		said.Plan.Digest = ""
	}
	for i := range said.Tasks {
		said.Tasks[i].ID, said.Tasks[i].Status = "", statusOf(said.Tasks[i].Item)
	}
	for i := range said.Checkpoints {
		said.Checkpoints[i].ID, said.Checkpoints[i].Status = "", statusOf(said.Checkpoints[i].Item)
	}
	return said, nil
}

func statusOf(item story.Item) story.Status { return cmp.Or(item.Status, story.Open) }

func itemsOf(tasks []story.Task, checkpoints []story.Checkpoint) []story.Item {
	items := make([]story.Item, 0, len(tasks)+len(checkpoints))
	for _, task := range tasks {
		items = append(items, task.Item)
	}
	for _, checkpoint := range checkpoints {
		items = append(items, checkpoint.Item)
	}
	return items
}

// progress closes or reopens the items that the source did, unless somebody here has had a word on them.
func progress(imported, here, source []story.Item) []story.Outcome {
	statuses := func(items []story.Item) map[string]story.Status {
		byKey := map[string]story.Status{}
		for _, item := range items {
			byKey[item.Key] = statusOf(item)
		}
		return byKey
	}
	was, is := statuses(imported), statuses(here)
	var outcomes []story.Outcome
	for _, item := range source {
		if before := was[item.Key]; before != "" && before == is[item.Key] && before != statusOf(item) {
			outcomes = append(outcomes, story.Outcome{Key: item.Key, Status: statusOf(item)})
		}
	}
	return outcomes
}
