package share

import (
	"cmp"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// RenameGroup gives an unpublished epic another id, or a milestone another spelling. It is named as
// in epics/2.1. The old ref goes last, so that a rename cut short can be repeated.
func RenameGroup(p *project.Project, name, to string) (group plan.Group, err error) {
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
	err = p.Locked(func() error {
		if group, err = plan.Named(p, kind, from); cmp.Or(err, group.Readable()) != nil {
			return cmp.Or(err, group.Readable())
		}
		oldRef, newRef := kind.Prefix()+group.ID, kind.Prefix()+to
		tip, errOld := p.Repo.Lookup(oldRef)
		begun, errNew := p.Repo.Lookup(newRef)
		remote, err := publishedOn(p, oldRef, tip)
		switch err = cmp.Or(errOld, errNew, err); {
		case err != nil || oldRef == newRef:
			return err
		case remote != "":
			return refusal.New("PUBLISHED", "%s is on %s, where nothing is rewritten or deleted", group, remote).
				WithFix("keep its id")
		case begun != tip:
			if !kind.Same(group.ID, to) {
				err = plan.RequireNewGroup(p, plan.Group{Kind: kind, ID: to})
			}
			if err != nil {
				return err
			} else if err := p.Repo.UpdateRef(newRef, "", tip, "rename"); err != nil {
				return err
			}
		}
		if err := redirectMembers(p, group, to); err != nil {
			return err
		}
		group.ID = to
		return p.Repo.UpdateRef(oldRef, tip, "", "rename")
	})
	return group, err
}

// redirectMembers makes stories and epics name an epic's new id. One that was
// fetched may mean the remote's epic, which only a person knows.
func redirectMembers(p *project.Project, group plan.Group, to string) error {
	if group.Kind.Same(group.ID, to) {
		return nil
	}
	redirect := func(ref, command string, edit func() error) error {
		if p.Repo.BeganHere(ref) {
			return edit()
		}
		p.Observer.Warn("%s still names %s. If it means the renamed one: %s", project.LedgerName(ref), group, command)
		return nil
	}
	epics, err := plan.All(p.Store, plan.Epic)
	for _, epic := range epics {
		at := slices.IndexFunc(epic.DependsOn, func(id string) bool { return plan.Epic.Same(group.ID, id) })
		if at < 0 || epic.Status != story.Open {
			continue
		}
		change := plan.Change{Drop: plan.Lists{DependsOn: epic.DependsOn[at : at+1]}, Add: plan.Lists{DependsOn: []string{to}}}
		err = cmp.Or(err, redirect(plan.Epic.Prefix()+epic.ID, "git pf epic edit "+epic.ID+" --drop-dependency "+group.ID+" --depends-on "+to, func() error {
			_, err := epic.Edit(p.Store, change)
			return err
		}))
	}
	if err != nil {
		return err
	}
	members, err := plan.Members(p, group)
	for _, member := range members {
		err = cmp.Or(err, redirect(story.Ref(member.Story), "git pf story edit "+member.Story+" --epic "+to, func() error {
			state, err := story.Load(p.Store, member.Story)
			if err == nil {
				event := p.NewEvent(state, story.Edited, group.String()+" is now "+to+".")
				event.Regroups = true
				_, err = p.Append(state, state.Edit(event, story.Card{Epic: to}, []story.Field{story.EpicField}), nil)
			}
			return err
		}))
	}
	return err
}
