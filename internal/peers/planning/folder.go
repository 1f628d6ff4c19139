package planning

import (
	"cmp"
	"path"
	"strings"

	"gitpf/branching"
	"gitpf/internal/peers"
	"gitpf/internal/peers/planfile"
	"gitpf/internal/story"
)

// maxHistory is how many characters of a summary go into a story. The original has the rest.
const maxHistory = 2000

// readFolder returns a story for each plan, and for each summary without one. It
// notes the keys of the plans that could not be read.
func (r *reader) readFolder(f *folder, idOf func(stem, parsed string) string, unread map[string]bool) []*draft {
	var drafts []*draft
	byStem, byID := map[string]*draft{}, map[string]*draft{}
	for _, name := range f.plans {
		stem := stemOfPlan(name)
		if d := r.readPlan(name); d != nil {
			d.ID = idOf(stem, d.ID)
			drafts, byStem[keyOf(stem)], byID[keyOf(d.ID)] = append(drafts, d), d, d
		} else {
			unread[keyOf(idOf(stem, ""))] = true
		}
	}
	for _, name := range f.summaries {
		stem, _ := stemOf(name, "summary")
		d, isNumbered := byStem[keyOf(stem)], planID.MatchString(stem)
		switch {
		case d != nil:
		case isNumbered && byID[keyOf(idOf(stem, ""))] != nil:
			d = byID[keyOf(idOf(stem, ""))]
		case !isNumbered && len(f.plans) <= 1 && len(drafts) == 1:
			d = drafts[0]
		case !isNumbered && len(f.plans) > 0 && !unread[keyOf(idOf(stem, ""))]:
			// It sums up several plans, or something else.
			continue
		}
		file, ok := r.open(name)
		if !ok {
			continue
		}
		r.keep(file)
		_, body := peers.SplitFront(peers.Text(file.Data))
		if d == nil {
			d = &draft{Story: peers.Story{ID: idOf(stem, ""), Card: story.Card{Title: headingOf(body)}}}
			drafts, byID[keyOf(d.ID)] = append(drafts, d), d
		}
		d.close(story.Done, "has a summary")
		d.Import.Sources = append(d.Import.Sources, name)
		if body != "" {
			d.Import.History = append(d.Import.History, cut(body))
		}
	}
	return drafts
}

// stemOfPlan is the file's name without the word "plan".
func stemOfPlan(name string) string {
	base := strings.TrimSuffix(strings.ToLower(path.Base(name)), ".md")
	at := strings.LastIndex(base, "plan")
	return strings.Trim(base[:at]+base[at+len("plan"):], "-_")
}

// idInPhase prefers the id that the plan reader gave, which is the one that plan add gives.
func idInPhase(number string) func(stem, parsed string) string {
	return func(stem, parsed string) string {
		if id := cmp.Or(planID.FindString(parsed), planID.FindString(stem)); id != "" {
			return id
		}
		first, _, _ := strings.Cut(stem, "-")
		if first == "" || first[0] > '9' {
			first = cmp.Or(stem, "01")
		}
		return branching.Padded(number) + "-" + first
	}
}

func (r *reader) readPlan(name string) *draft {
	file, ok := r.open(name)
	if !ok {
		return nil
	}
	plan, err := planfile.Parse(name, file.Data)
	if err != nil {
		r.refuse(name, err)
		return nil
	}
	r.keep(file)
	r.find.Leftovers = append(r.find.Leftovers, plan.Leftovers...)
	plan.Import = story.Import{Sources: []string{name}, Status: story.Planned}
	return &draft{Story: plan.Story, awaited: plan.Phases}
}

func cut(text string) string {
	count := 0
	for at := range text {
		if count++; count > maxHistory {
			return strings.TrimSpace(text[:at]) + "…"
		}
	}
	return text
}
