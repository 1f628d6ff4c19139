package pennyfarthing

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/policy"
	"gitpf/internal/story"
)

// shardName is a sprint's mention of an epic that has a file of its own.
type shardName struct {
	ref, path string
	line      int
}

// readSprints reads live files before archives, since the first entry of an id counts.
func (r *reader) readSprints() {
	names := slices.Concat(
		r.list("current-sprint.y*ml", "sprint"), r.list("epic-*.y*ml", "sprint"),
		r.list("initiative-*.y*ml", "sprint"), r.list("future.y*ml", "sprint"), r.list("backlog.y*ml", "sprint"),
		r.list("epic-*.y*ml", "sprint/archive"), r.list("sprint-*.y*ml", "sprint/archive"), r.list("completed.y*ml", "sprint"),
	)
	files := map[string]bool{}
	for _, name := range names {
		files[epicID(strings.ToLower(stem(name)))] = true
		if file, ok := r.keep(name); ok {
			if root, ok := r.parse(file); ok {
				r.readSprint(name, root)
			}
		}
	}
	for _, shard := range r.shards {
		ref := strings.ToLower(shard.ref)
		if _, known := r.epics[ref]; !known && !files[ref] {
			r.Leave(shard.path, shard.line, "epic %.70s has no file sprint/epic-%.70[1]s.yaml", shard.ref)
		}
	}
}

func (r *reader) readSprint(name string, root policy.Value) {
	switch {
	case len(root.Items()) == 0:
	case strings.HasPrefix(strings.ToLower(path.Base(name)), "epic-"):
		if wrapped := root.Get("epic"); wrapped.IsMap() {
			root = wrapped
		}
		r.readEpic(name, root, stem(name))
	case root.IsMap():
		r.readLists(name, root)
	default:
		for _, item := range root.Items() {
			r.readStory(entry{Value: item, path: name})
		}
	}
}

// readLists reads the epics and stories of a sprint, an initiative or an archive.
func (r *reader) readLists(name string, holder policy.Value) {
	for key, value := range holder.Pairs() {
		key = strings.ToLower(key)
		for _, item := range value.Items() {
			switch key {
			case "epics", "completed_epics":
				if item.IsMap() {
					r.readEpic(name, item, "")
				} else {
					r.shards = append(r.shards, shardName{epicID(item.Text()), name, item.Line()})
				}
			case "stories", "standalone_stories", "backlog", "completed_stories", "completed":
				r.readStory(entry{Value: item, path: name, completed: strings.HasPrefix(key, "completed")})
			case "sprint", "future", "initiatives":
				if goal := item.Get("goal"); goal.Text() != "" {
					r.Leave(name, goal.Line(), "there are no sprints here, so the goal and dates stay in the original")
				}
				r.readLists(name, item)
			}
		}
	}
}

// epicID makes epic-7 and 7 the same epic.
func epicID(written string) string {
	if prefix := "epic-"; strings.HasPrefix(strings.ToLower(written), prefix) {
		return written[len(prefix):]
	}
	return written
}

func (r *reader) readEpic(name string, epic policy.Value, fileID string) {
	if !epic.IsMap() {
		r.fault(name, epic.Line(), "an epic must hold keys such as id, title and stories")
		return
	}
	id := epicID(cmp.Or(epic.Get("id").Text(), fileID, epic.Get("jira").Text()))
	title := cmp.Or(epic.Get("title").Prose(), epic.Get("name").Prose(), "Epic "+id)
	if at, known := r.epics[strings.ToLower(id)]; known {
		if first := r.Epics[at]; first.Title != title {
			r.Leave(name, epic.Line(), "epic %s is also in %s, under another title; its stories join that one", id, first.Source)
		}
		id = r.Epics[at].ID
	} else if err := story.CheckID(id); err != nil {
		r.fault(name, epic.Line(), "an epic's id: %v; its stories get no epic", err)
		id = ""
	} else {
		status := statusOf(epic.Get("status").Text())
		if status == story.Planned {
			status = story.Open
		}
		r.epics[strings.ToLower(id)] = len(r.Epics)
		found := peers.Epic{
			ID: id, Title: title, Goal: epic.Get("goal").Prose(), Context: epic.Get("description").Prose(),
			Criteria: sentences(epic.Get("acceptance_criteria")), Status: status, Source: name,
		}
		for _, other := range r.ids(name, epic.Get("depends_on")) {
			found.DependsOn = append(found.DependsOn, epicID(other))
		}
		r.Epics = append(r.Epics, found)
	}
	for _, item := range epic.Get("stories").Items() {
		r.readStory(entry{Value: item, path: name, epic: id})
	}
}

func statusOf(said string) story.Status {
	switch peers.Word(said) {
	case "done", "complete", "completed":
		return story.Done
	case "canceled", "cancelled":
		return story.Abandoned
	}
	return story.Planned
}
