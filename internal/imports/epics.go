package imports

import (
	"gitpf/gitstate"
	"gitpf/internal/peers"
	"gitpf/internal/plan"
	"gitpf/internal/story"
)

// epicBook knows the epics of the ledger, and which source has taken each id in this run.
type epicBook struct {
	existing map[string]*plan.Group
	takenBy  map[string]string
}

func newEpicBook(store gitstate.Store) (epicBook, error) {
	groups, err := plan.All(store, plan.Epic)
	book := epicBook{existing: map[string]*plan.Group{}, takenBy: map[string]string{}}
	for _, group := range groups {
		book.existing[plan.Epic.Key(group.ID)] = &group
	}
	return book, err
}

// owner names the source that has an id, in this run or an earlier one.
func (e epicBook) owner(id string) string {
	if existing := e.existing[plan.Epic.Key(id)]; existing != nil && existing.ImportedBy() != "" {
		return existing.ImportedBy()
	}
	return e.takenBy[plan.Epic.Key(id)]
}

func (b *Batch) draftEpics(book epicBook, source Source) renames {
	ids := renames{}
	var epics []peers.Epic
	for _, epic := range source.Epics {
		id := mend(epic.ID)
		if by := book.owner(id); by != "" && by != source.Name || book.existing[plan.Epic.Key(source.apart(id))] != nil {
			id = source.apart(id)
		}
		if book.takenBy[plan.Epic.Key(id)] != "" {
			b.Leave(epic.Source, "epic %s has the id of an earlier epic", epic.ID)
			continue
		}
		if existing := book.existing[plan.Epic.Key(id)]; existing != nil {
			id = existing.ID
		}
		b.rename(ids, "epic", epic.ID, id)
		book.takenBy[plan.Epic.Key(id)], epic.ID, epic.Reader = source.Name, id, source.Name
		epics = append(epics, epic)
	}
	for _, epic := range epics {
		epic.DependsOn = ids.all(epic.DependsOn)
		existing := book.existing[plan.Epic.Key(epic.ID)]
		if existing != nil && existing.Status == story.Damaged {
			b.Leave(epic.Source, "the ledger of epic %s cannot be read", epic.ID)
			continue
		}
		entry, changed, err := plan.Import(existing, maskedEpic(epic))
		if err != nil {
			b.Leave(epic.Source, "epic %s: %v", epic.ID, err)
			continue
		}
		if !changed || b.add(plan.Epic.Prefix()+epic.ID, entry, epic.Source) {
			b.Epics.count(epic.ID, existing != nil, changed)
		}
	}
	return ids
}
