package pennyfarthing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/policy"
	"gitpf/internal/story"
)

// entry is a story as a sprint file lists it.
type entry struct {
	policy.Value
	path, epic string
	// completed means that it stands in a list of finished stories.
	completed bool
}

func (r *reader) readStory(e entry) {
	id, title := e.Get("id").Text(), e.Get("title").Prose()
	if id == "" {
		r.fault(e.path, e.Line(), "a story has no id")
		return
	}
	if err := story.CheckID(id); err != nil {
		r.fault(e.path, e.Line(), "a story's id: %v", err)
		return
	}
	if at, known := r.stories[strings.ToLower(id)]; known {
		r.repeat(&r.Stories[at], e)
		return
	}
	if title == "" {
		r.fault(e.path, e.Line(), "story %s has no title, so its id stands in", id)
	}
	said := e.Get("status").Text()
	if said == "" && e.completed {
		said = "completed"
	}
	found := peers.Story{
		ID: id,
		Card: story.Card{
			Title: cmp.Or(title, id), Description: e.Get("description").Prose(), Epic: cmp.Or(e.epic, r.epicOf(id, e.Get("epic").Text())),
			Type: e.Get("type").Text(), Tags: sentences(e.Get("tags")), Workflow: e.Get("workflow").Text(),
			Key: cmp.Or(e.Get("jira").Text(), e.Get("jira_key").Text()), Priority: story.ParsePriority(peers.Word(e.Get("priority").Text())),
			Acceptance: sentences(e.Get("acceptance_criteria")), DependsOn: r.ids(e.path, e.Get("depends_on")),
		},
		Import: story.Import{Tool: toolName, Sources: []string{e.path}, Status: statusOf(said), Said: said, History: otherKeys(e.Value)},
	}
	if points := e.Get("points"); points.Prose() != "" {
		count, err := strconv.ParseUint(strings.TrimSuffix(points.Text(), ".0"), 10, 16)
		if err != nil {
			r.fault(e.path, points.Line(), "story %s: the points, %.20q, are no whole number", id, points.Prose())
		} else {
			found.Card.Points = int(count)
		}
	}
	if priority := e.Get("priority").Prose(); priority != "" && found.Card.Priority == "" {
		found.Import.History = append(found.Import.History, "priority: "+priority)
	}
	r.add(found)
}

func (r *reader) add(found peers.Story) {
	r.stories[strings.ToLower(found.ID)] = len(r.Stories)
	r.Stories = append(r.Stories, found)
}

// repeat takes a second entry of an id. An archive lists each finished story again.
func (r *reader) repeat(first *peers.Story, e entry) {
	sameTitle := first.Card.Title == cmp.Or(e.Get("title").Prose(), first.Card.Title)
	sameStatus := first.Import.Status == statusOf(e.Get("status").Text())
	if e.completed {
		sameStatus = first.Import.Status != story.Planned
	}
	switch {
	case first.Import.Sources[0] == e.path && !e.completed:
		r.fault(e.path, e.Line(), "story %s is listed twice; the first counts", first.ID)
	case !sameTitle:
		r.Leave(e.path, e.Line(), "story %s is also in %s, under another title; that one counts", first.ID, first.Import.Sources[0])
	case !sameStatus:
		r.Leave(e.path, e.Line(), "story %s is also in %s, with another status; that one counts", first.ID, first.Import.Sources[0])
	case !slices.Contains(first.Import.Sources, e.path):
		first.Import.Sources = append(first.Import.Sources, e.path)
	}
}

// epicOf finds the epic that a loose story names, or that its id starts with.
func (r *reader) epicOf(id, named string) string {
	for _, candidate := range []string{epicID(named), id[:max(strings.LastIndex(id, "-"), 0)]} {
		if at, known := r.epics[strings.ToLower(candidate)]; known {
			return r.Epics[at].ID
		}
	}
	return ""
}

// ids reads a list of ids, or one text with commas between them.
func (r *reader) ids(name string, list policy.Value) []string {
	var ids []string
	for _, item := range list.Items() {
		for id := range strings.SplitSeq(item.Prose(), ",") {
			if id = strings.TrimSpace(id); id == "" || strings.EqualFold(id, "none") {
				continue
			}
			if err := story.CheckID(id); err != nil {
				r.Leave(name, item.Line(), "a dependency: %v", err)
			} else {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func sentences(list policy.Value) []string {
	var texts []string
	for _, item := range list.Items() {
		if text := item.Prose(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// otherKeys keeps what a card has no place for, such as the branch and the review's verdict.
func otherKeys(item policy.Value) []string {
	var lines []string
	for key, value := range item.Pairs() {
		switch strings.ToLower(key) {
		case "id", "title", "description", "epic", "type", "tags", "workflow", "jira", "jira_key",
			"priority", "points", "status", "acceptance_criteria", "depends_on":
		default:
			if text := value.Prose(); text != "" {
				lines = append(lines, key+": "+text)
			}
		}
	}
	return lines
}
