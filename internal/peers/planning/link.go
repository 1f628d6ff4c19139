package planning

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
	"gitpf/internal/story"
)

var (
	planID  = lazy.Regexp(`^(` + phaseNumber + `)-` + phaseNumber + `\b`)
	quickID = lazy.Regexp(`^(?:\d{6}-[a-z0-9]{3}|\d+)-`)
)

// link gives each story its id, and points its dependencies at those ids.
func (r *reader) link(drafts []*draft, phases *phaseIndex) {
	type place struct {
		phase *phase
		key   string
	}
	ids, placed, members := register{}, map[place]*draft{}, map[*phase][]string{}
	for _, d := range drafts {
		if at := (place{d.phase, keyOf(d.ID)}); placed[at] == nil {
			placed[at] = d
		}
		d.ID = ids.take(d.ID, d.apart)
		if d.phase != nil && d.Import.Status != story.Abandoned {
			members[d.phase] = append(members[d.phase], d.ID)
		}
	}
	for _, d := range drafts {
		written := d.Card.DependsOn
		d.Card.DependsOn = nil
		for _, id := range written {
			at := place{d.phase, keyOf(id)}
			if m := planID.FindStringSubmatch(id); d.phase == nil && placed[place{nil, keyOf("quick-" + id)}] != nil {
				at.key = keyOf("quick-" + id)
			} else if m != nil && placed[at] == nil {
				at = place{phases.seenFrom(d.phase, m[1]), keyOf(m[0])}
			}
			if other := placed[at]; other != nil && other != d {
				d.Card.DependsOn = append(d.Card.DependsOn, other.ID)
			} else if other == nil && d.Import.Status == story.Planned {
				r.find.Leave(d.Import.Sources[0], 0, "%s depends on %s, which was not found", d.ID, id)
			}
		}
		for _, number := range d.awaited {
			if other := phases.seenFrom(d.phase, number); other != d.phase && len(members[other]) > 0 {
				d.Card.DependsOn = append(d.Card.DependsOn, members[other]...)
			} else if d.Import.Status == story.Planned && (other == nil || other.Status != story.Done) {
				r.find.Leave(d.Import.Sources[0], 0, "%s depends on phase %s, which is its own or has no plans yet", d.ID, number)
			}
		}
		d.Card.DependsOn = peers.Distinct(d.Card.DependsOn)
	}
}

// moveUnder makes the paths of a project in a subfolder start at the top.
func (d *draft) moveUnder(project string) {
	if project == "." || d.Plan == nil {
		return
	}
	move := func(name *string) {
		if *name != "" && !path.IsAbs(*name) && !strings.HasPrefix(*name, project+"/") {
			*name = project + "/" + strings.TrimPrefix(*name, "./")
		}
	}
	// A must-have may name a symbol, or be prose.
	moveIfPath := func(name *string) {
		if first, _, _ := strings.Cut(*name, " "); strings.Contains(first, "/") || slices.Contains(d.Plan.Files, project+"/"+first) {
			move(name)
		}
	}
	lists := [][]string{d.Plan.Files, d.Card.Scope}
	for _, task := range d.Tasks {
		lists = append(lists, task.Files)
	}
	for _, list := range lists {
		for i := range list {
			move(&list[i])
		}
	}
	must := d.Plan.MustHaves
	if must == nil {
		return
	}
	for i := range must.Artifacts {
		moveIfPath(&must.Artifacts[i].Path)
	}
	// A link's other end is looked for as text, or found by its name.
	for i := range must.KeyLinks {
		moveIfPath(&must.KeyLinks[i].From)
	}
}
