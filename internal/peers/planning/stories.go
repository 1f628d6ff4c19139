package planning

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/internal/peers"
	"gitpf/internal/story"
)

const maxTitle = 120

// draft is a story whose id is still the one that its file gave it.
type draft struct {
	peers.Story
	phase *phase
	// awaited are the phases that it depends on as a whole.
	awaited []string
	// apart is the word that its id gets if it clashes.
	apart string
}

func (r *reader) readStories(l layout, phases *phaseIndex) {
	var drafts []*draft
	for _, p := range phases.all {
		drafts = append(drafts, r.readPhase(p)...)
	}
	for _, f := range l.quick {
		drafts = append(drafts, r.readQuick(f)...)
	}
	for _, name := range l.todos {
		if todo := r.readTodo(name); todo != nil {
			drafts = append(drafts, todo)
		}
	}
	r.link(drafts, phases)
	for _, d := range drafts {
		d.Import.Tool = l.tool
		d.Card.Title = commits.Shorten(cmp.Or(d.Card.Title, d.ID), maxTitle)
		d.moveUnder(l.project)
		r.find.Stories = append(r.find.Stories, d.Story)
	}
}

// close ends a story that nothing has ended yet.
func (d *draft) close(status story.Status, said string) {
	if d.Import.Status == story.Done {
		return
	}
	d.Import.Status, d.Import.Said = status, said
	if status != story.Done {
		return
	}
	for i := range d.Tasks {
		d.Tasks[i].Status = story.Done
	}
	for i := range d.Checkpoints {
		d.Checkpoints[i].Status = story.Done
	}
}

// readPhase returns a phase's stories, and settles its status.
func (r *reader) readPhase(p *phase) []*draft {
	var drafts []*draft
	byKey, unread := map[string]*draft{}, map[string]bool{}
	for _, f := range p.folders {
		number, name := f.label()
		for _, d := range r.readFolder(f, idInPhase(number), unread) {
			if twin := byKey[keyOf(d.ID)]; twin != nil && twin.Plan != nil && d.Plan != nil && twin.Plan.Digest == d.Plan.Digest {
				twin.absorb(d)
				continue
			}
			d.apart, byKey[keyOf(d.ID)] = name, d
			drafts = append(drafts, d)
		}
	}
	for _, listed := range slices.Backward(p.listed) {
		d := byKey[keyOf(listed.id)]
		if d == nil && listed.mark != ticked && (unread[keyOf(listed.id)] || listed.isPlaceholder()) {
			continue
		}
		if d == nil {
			d = &draft{Story: peers.Story{ID: listed.id, Import: story.Import{Sources: []string{listed.from.path}, Status: story.Planned}}}
			drafts, byKey[keyOf(listed.id)] = append(drafts, d), d
		}
		if d.Card.Title == "" {
			d.Card.Title = listed.title
		}
		if listed.mark == ticked {
			d.close(story.Done, "ticked in the roadmap")
		}
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int { return story.CompareIDs(a.ID, b.ID) })
	for key := range byKey {
		delete(unread, key)
	}
	p.settle(len(drafts) > 0 && len(unread) == 0 && !slices.ContainsFunc(drafts, func(d *draft) bool { return d.Import.Status != story.Done }))
	for _, d := range drafts {
		d.phase, d.Card.Epic, d.apart = p, p.ID, cmp.Or(d.apart, p.Title)
		switch p.Status {
		case story.Done:
			d.close(story.Done, "its phase is complete")
		case story.Abandoned:
			d.close(story.Abandoned, "left open in an archived milestone")
		default:
		}
	}
	return drafts
}

// isPlaceholder knows the line that a roadmap has before its phase is planned.
func (l listedPlan) isPlaceholder() bool { return strings.HasPrefix(strings.ToUpper(l.title), "TBD") }

// absorb takes in a copy of the same plan, as archiving may leave behind.
func (d *draft) absorb(twin *draft) {
	d.Import.Sources = append(d.Import.Sources, twin.Import.Sources...)
	d.Import.History = peers.Distinct(append(d.Import.History, twin.Import.History...))
	if twin.Import.Status == story.Done {
		d.close(story.Done, twin.Import.Said)
	}
}

func (r *reader) readQuick(f *folder) []*draft {
	base := path.Base(f.path)
	number := cmp.Or(quickID.FindString(base+"-"), base)
	name := strings.TrimPrefix(base, number)
	drafts := r.readFolder(f, func(string, string) string { return strings.TrimSuffix(number, "-") }, map[string]bool{})
	for _, d := range drafts {
		d.ID, d.apart, d.Card.Epic = shortID("quick-"+d.ID), name, ""
		d.Card.Title = cmp.Or(d.Card.Title, strings.ReplaceAll(name, "-", " "))
		d.Card.Tags = append(d.Card.Tags, "quick")
	}
	return drafts
}
