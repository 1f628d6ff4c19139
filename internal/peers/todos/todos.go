// Package todos reads the files that pi's todo extension keeps in .pi/todos.
package todos

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/policy"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

type todo struct {
	Title  string   `json:"title"`
	Tags   []string `json:"tags"`
	Status string   `json:"status"`
	body   string
}

// Read makes a story of each todo, under the name that pi shows: TODO- and the file's name.
func Read(fsys fs.FS) (peers.Find, error) {
	var find peers.Find
	if _, err := fs.Stat(fsys, "."); err != nil {
		return find, err
	}
	readProvider(&find, fsys)
	for _, name := range find.List(fsys, ".pi/todos", "*.md") {
		file, ok := find.Load(fsys, name)
		if !ok {
			continue
		}
		find.Originals = append(find.Originals, file)
		id := "TODO-" + strings.TrimSuffix(strings.ToLower(path.Base(name)), ".md")
		if t, fault := parse(peers.Text(file.Data)); fault != nil {
			find.Refuse(name, fault.Line, fault.Cause, fault.TooLarge)
		} else if err := story.CheckID(id); err != nil {
			find.Leave(name, 0, "%v", err)
		} else {
			find.Stories = append(find.Stories, t.story(id, name))
		}
	}
	return find, nil
}

func (t todo) story(id, source string) peers.Story {
	status := story.Planned
	if said := peers.Word(t.Status); said == "closed" || said == "done" {
		status = story.Done
	}
	return peers.Story{
		ID:     id,
		Card:   story.Card{Title: cmp.Or(strings.TrimSpace(t.Title), id), Tags: t.Tags, Description: strings.TrimSpace(t.body)},
		Import: story.Import{Tool: "pi", Sources: []string{source}, Status: status, Said: t.Status},
	}
}

func parse(text string) (todo, *policy.Fault) {
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "{"):
		return parseJSON(text)
	case strings.HasPrefix(start, "---"):
		return parseFrontmatter(text)
	}
	return todo{}, &policy.Fault{Line: 1, Cause: "it starts with neither a JSON object nor frontmatter"}
}

func parseJSON(source string) (todo, *policy.Fault) {
	var t todo
	decoder := json.NewDecoder(strings.NewReader(source))
	if err := decoder.Decode(&t); err != nil {
		line, cause := text.JSONFault(source, err, err.Error())
		return t, &policy.Fault{Line: line, Cause: "not a todo's JSON: " + cause}
	}
	t.body = source[decoder.InputOffset():]
	return t, nil
}

func parseFrontmatter(text string) (todo, *policy.Fault) {
	blank, rest, _ := strings.Cut(text, "---")
	head, body, closed := strings.Cut(rest, "\n---")
	if !closed {
		return todo{}, &policy.Fault{Line: 1, Cause: "the frontmatter has no closing ---"}
	}
	root, fault := policy.ReadYAML([]byte(blank+head), peers.MaxFile)
	t := todo{Title: root.Get("title").Prose(), Status: root.Get("status").Text(), body: body}
	for _, tag := range root.Get("tags").Items() {
		t.Tags = append(t.Tags, tag.Prose())
	}
	return t, fault
}

// readProvider takes the one setting of pi's that has a counterpart. pi goes on using the others.
func readProvider(find *peers.Find, fsys fs.FS) {
	for _, name := range find.List(fsys, ".pi", "settings.json") {
		file, ok := find.Load(fsys, name)
		if !ok {
			continue
		}
		var settings struct {
			Provider string `json:"defaultProvider"`
		}
		source := peers.Text(file.Data)
		if err := json.Unmarshal([]byte(source), &settings); err != nil {
			line, reason := text.JSONFault(source, err, "it is no JSON object with text for defaultProvider")
			find.Leave(name, line, "%s", reason)
		} else if settings.Provider != "" && !find.Set(peers.Setting{Key: "routing.provider", Value: strconv.Quote(settings.Provider), Source: name}) {
			find.Leave(name, 0, "defaultProvider cannot be %.40q", settings.Provider)
		}
	}
}
