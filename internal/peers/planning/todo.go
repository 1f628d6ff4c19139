package planning

import (
	"cmp"
	"path"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/story"
)

func (r *reader) readTodo(name string) *draft {
	file, ok := r.open(name)
	if !ok {
		return nil
	}
	r.keep(file)
	front, body := peers.SplitFront(peers.Text(file.Data))
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	d := &draft{Story: peers.Story{
		ID: shortID("todo-" + strings.ToLower(stem)),
		Card: story.Card{
			Title:       cmp.Or(valueOf(front, "title"), headingOf(body), stem),
			Description: body,
			Priority:    story.ParsePriority(peers.Word(valueOf(front, "priority"))),
			Tags:        []string{"todo"},
		},
		Import: story.Import{Sources: []string{name}, Status: story.Planned},
	}}
	if area := valueOf(front, "area"); area != "" {
		d.Card.Tags = peers.Distinct(append(d.Card.Tags, area))
	}
	switch state := strings.ToLower(path.Base(path.Dir(name))); state {
	case "done", "complete", "completed", "resolved":
		d.close(story.Done, state)
	case "archive", "archived", "cancelled", "canceled":
		d.close(story.Abandoned, state)
	}
	return d
}

// valueOf reads by lines, as the tools that write todos do: a title often holds a bare colon.
func valueOf(front, key string) string {
	for line := range strings.Lines(front) {
		if name, value, _ := strings.Cut(line, ":"); strings.EqualFold(strings.TrimRight(name, " "), key) {
			value = strings.TrimSpace(value)
			if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], `"'`) {
				return value[1:last]
			}
			return value
		}
	}
	return ""
}

func headingOf(body string) string {
	for line := range strings.Lines(body) {
		if title, found := strings.CutPrefix(line, "# "); found {
			return strings.TrimSpace(title)
		}
	}
	return ""
}
