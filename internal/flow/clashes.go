package flow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/imports"
	"gitpf/internal/plan"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// placeOf is the same for ledgers that cannot be told apart everywhere: their
// ids differ only by case or spelling, or one's ref lies under the other's.
func placeOf(ref string) string {
	if kind, id, isGroup := plan.KindOf(ref); isGroup {
		id, _, _ = strings.Cut(id, "/")
		return kind.Prefix() + strings.ToLower(kind.Key(id))
	}
	if id, isStory := strings.CutPrefix(ref, story.RefPrefix); isStory {
		id, _, _ = strings.Cut(id, "/")
		return story.Ref(strings.ToLower(id))
	}
	return ref
}

// sameSubject reports whether two ledgers of one name that began apart are about one thing, and so may be joined.
func (p *Project) sameSubject(ledger sides) bool {
	if id, isStory := strings.CutPrefix(ledger.name, story.RefPrefix); isStory {
		return imports.SameSource(p.store, id, ledger.ours, ledger.theirs)
	}
	kind, id, _ := plan.KindOf(ledger.name)
	if kind != plan.Epic {
		return true
	}
	ours, errOurs := plan.LoadAt(p.store, kind, id, ledger.ours)
	theirs, errTheirs := plan.LoadAt(p.store, kind, id, ledger.theirs)
	return cmp.Or(errOurs, errTheirs) == nil && ours.IsSameEpic(theirs)
}

// twins finds the clashes that no sync could hold back, since both sides were pushed at one moment.
func (p *Project) twins() ([]*refusal.Error, error) {
	refs, err := p.Repo.Refs(gitstate.LedgerPrefix)
	places := map[string][]gitstate.Ref{}
	for _, ref := range refs {
		places[placeOf(ref.Name)] = append(places[placeOf(ref.Name)], ref)
	}
	var clashes []*refusal.Error
	for _, place := range slices.Sorted(maps.Keys(places)) {
		if len(places[place]) < 2 {
			continue
		}
		var names []string
		var fix string
		for _, ref := range places[place] {
			if command := p.closingCommand(ref); command != "" {
				names, fix = append(names, ledgerName(ref.Name)), command
			}
		}
		if len(names) > 1 {
			clashes = append(clashes, refusal.New(codeClash, "%s are spellings of one id", strings.Join(names, " and ")).
				WithFix("%s, and add it again under another id", fix))
		}
	}
	return clashes, err
}

// closingCommand closes a story or an epic. It is empty for one that is closed, and for a milestone, whose spellings mean the same.
func (p *Project) closingCommand(ref gitstate.Ref) string {
	if kind, id, isGroup := plan.KindOf(ref.Name); isGroup {
		if group, _ := plan.LoadAt(p.store, kind, id, ref.ID); kind == plan.Epic && group.Status == story.Open {
			return "git pf epic finish " + id
		}
	} else if s, _ := p.identify(ledgerName(ref.Name)); s.Status == story.Open || s.Status == story.Planned {
		return "git pf abandon " + s.Story
	}
	return ""
}

// RenameGroup gives an unpublished epic another id, or a milestone another spelling. It is named as
// in epics/2.1. The old ref goes last, so that a rename cut short can be repeated.
func (p *Project) RenameGroup(name, to string) (group plan.Group, err error) {
	kind, from, isGroup := plan.KindOf(gitstate.LedgerPrefix + name)
	if !isGroup {
		return group, refusal.BadUsage("%.70q is no story, epic or milestone", name).WithFix("git pf rename epics/ID NEW-ID")
	}
	if err := cmp.Or(kind.CheckID(from), kind.CheckID(to)); err != nil {
		return group, err
	}
	if kind == plan.Milestone && !kind.Same(from, to) {
		return group, refusal.BadUsage("a milestone can only take another spelling of its version").WithFix("git pf sync, which names the remote's")
	}
	err = p.locked(func() error {
		if group, err = p.group(kind, from); cmp.Or(err, group.Readable()) != nil {
			return cmp.Or(err, group.Readable())
		}
		oldRef, newRef := kind.Prefix()+group.ID, kind.Prefix()+to
		tip, errOld := p.Repo.Lookup(oldRef)
		begun, errNew := p.Repo.Lookup(newRef)
		remote, err := p.publishedOn(oldRef, tip)
		switch err = cmp.Or(errOld, errNew, err); {
		case err != nil || oldRef == newRef:
			return err
		case remote != "":
			return refusal.New("PUBLISHED", "%s is on %s, where nothing is rewritten or deleted", group, remote).
				WithFix("keep its id")
		case begun != tip:
			if !kind.Same(group.ID, to) {
				err = p.requireNewGroup(plan.Group{Kind: kind, ID: to})
			}
			if err != nil {
				return err
			} else if err := p.Repo.UpdateRef(newRef, "", tip, "rename"); err != nil {
				return err
			}
		}
		if err := p.redirectMembers(group, to); err != nil {
			return err
		}
		group.ID = to
		return p.Repo.UpdateRef(oldRef, tip, "", "rename")
	})
	return group, err
}

// redirectMembers makes stories and epics name an epic's new id. One that was
// fetched may mean the remote's epic, which only a person knows.
func (p *Project) redirectMembers(group plan.Group, to string) error {
	if group.Kind.Same(group.ID, to) {
		return nil
	}
	redirect := func(ref, command string, edit func() error) error {
		if p.Repo.BeganHere(ref) {
			return edit()
		}
		p.Observer.Warn("%s still names %s. If it means the renamed one: %s", ledgerName(ref), group, command)
		return nil
	}
	epics, err := plan.All(p.store, plan.Epic)
	for _, epic := range epics {
		at := slices.IndexFunc(epic.DependsOn, func(id string) bool { return plan.Epic.Same(group.ID, id) })
		if at < 0 || epic.Status != story.Open {
			continue
		}
		change := plan.Change{Drop: plan.Lists{DependsOn: epic.DependsOn[at : at+1]}, Add: plan.Lists{DependsOn: []string{to}}}
		err = cmp.Or(err, redirect(plan.Epic.Prefix()+epic.ID, "git pf epic edit "+epic.ID+" --drop-dependency "+group.ID+" --depends-on "+to, func() error {
			_, err := epic.Edit(p.store, change)
			return err
		}))
	}
	if err != nil {
		return err
	}
	members, err := p.members(group)
	for _, member := range members {
		err = cmp.Or(err, redirect(story.Ref(member.Story), "git pf story edit "+member.Story+" --epic "+to, func() error {
			state, err := story.Load(p.store, member.Story)
			if err == nil {
				event := p.newEvent(state, story.Edited, group.String()+" is now "+to+".")
				event.Regroups = true
				_, err = p.append(state, state.Edit(event, story.Card{Epic: to}, []story.Field{story.EpicField}), nil)
			}
			return err
		}))
	}
	return err
}
