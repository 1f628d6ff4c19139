package host

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gitpf/internal/refusal"
)

// events pairs a host's names for its events with their moments.
type events []struct {
	name   string
	moment Moment
}

func (known events) moment(name string) Moment {
	for _, event := range known {
		if event.name == name {
			return event.moment
		}
	}
	return ""
}

// settings is a JSON file with a list for each event under "hooks".
type settings struct {
	path, host string
	events     events
	// perSecond is how many of the host's units of time make a second.
	perSecond int
	// flat is Cursor's form: a list holds hooks, not groups of them, and the file has a version.
	flat bool
}

type hook struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

type group struct {
	Hooks []hook `json:"hooks"`
}

func (s settings) file() string { return s.path }

func (s settings) command() string { return "git pf agent hook --host " + s.host }

func (s settings) entry(moment Moment) hook {
	seconds := 30
	switch moment {
	case SessionStart:
		seconds = 60 // the project's setup-env runs here
	case SessionEnd:
		seconds = 3 // the most that Codex takes
	}
	return hook{Command: s.command(), Timeout: seconds * s.perSecond}
}

func (s settings) added(text []byte) ([]byte, error) {
	if isBlank(text) {
		text = []byte("{\n}\n")
	}
	doc, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	hooks, isObject := doc.ensure(doc.root, 1, "hooks", &hujson.Object{AfterExtra: doc.newLine(1)}).Value.(*hujson.Object)
	if !isObject {
		return nil, s.misshapen(doc, member(doc.root, "hooks"), `"hooks" is not an object`)
	}
	for _, event := range s.events {
		value := doc.ensure(hooks, 2, event.name, &hujson.Array{AfterExtra: doc.newLine(2)})
		list, isList := value.Value.(*hujson.Array)
		if !isList {
			return nil, s.misshapen(doc, value, `"`+event.name+`" is not a list`)
		}
		if slices.ContainsFunc(list.Elements, s.holdsOurs) {
			continue
		}
		if entry := s.entry(event.moment); s.flat {
			err = appendElement(doc, list, 3, entry)
		} else {
			entry.Type = "command"
			err = appendElement(doc, list, 3, group{Hooks: []hook{entry}})
		}
		if err != nil {
			return nil, err
		}
	}
	if s.flat {
		doc.ensure(doc.root, 1, "version", hujson.Int(1))
	}
	return doc.text(), nil
}

func (s settings) removed(text []byte) ([]byte, error) {
	if isBlank(text) {
		return text, nil
	}
	doc, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	hooks := memberAs[*hujson.Object](doc.root, "hooks")
	if hooks == nil || !s.removeFrom(hooks) {
		return text, nil
	}
	if isLeftover(len(hooks.Members), hooks.AfterExtra) {
		at := memberIndex(doc.root, "hooks")
		// A version that follows our "hooks" came with it.
		if s.flat && memberIndex(doc.root, "version") == at+1 {
			removeMember(doc.root, at+1)
		}
		removeMember(doc.root, at)
	}
	if isLeftover(len(doc.root.Members), doc.root.AfterExtra) && isBlank(doc.value.BeforeExtra) && isBlank(doc.value.AfterExtra) {
		return nil, nil
	}
	return doc.text(), nil
}

func (s settings) removeFrom(hooks *hujson.Object) (found bool) {
	for at := len(hooks.Members) - 1; at >= 0; at-- {
		list, isList := hooks.Members[at].Value.Value.(*hujson.Array)
		if !isList || !slices.ContainsFunc(list.Elements, s.holdsOurs) {
			continue
		}
		found = true
		s.removeEntries(list)
		if isLeftover(len(list.Elements), list.AfterExtra) {
			removeMember(hooks, at)
		}
	}
	return found
}

func (s settings) removeEntries(list *hujson.Array) {
	for at := len(list.Elements) - 1; at >= 0; at-- {
		if !s.holdsOurs(list.Elements[at]) {
			continue
		}
		grouped := groupedHooks(list.Elements[at])
		if grouped != nil {
			s.removeEntries(grouped)
		}
		if grouped == nil || len(grouped.Elements) == 0 {
			removeElement(list, at)
		}
	}
}

// holdsOurs reports whether an entry is our hook, or a group with it.
func (s settings) holdsOurs(entry hujson.Value) bool {
	if grouped := groupedHooks(entry); grouped != nil {
		return slices.ContainsFunc(grouped.Elements, s.holdsOurs)
	}
	object, _ := entry.Value.(*hujson.Object)
	return strings.TrimSpace(memberAs[hujson.Literal](object, "command").String()) == s.command()
}

func groupedHooks(entry hujson.Value) *hujson.Array {
	object, _ := entry.Value.(*hujson.Object)
	return memberAs[*hujson.Array](object, "hooks")
}

// isHooked reports whether the project's settings call git pf for an event.
func (s settings) isHooked(root, event string) bool {
	text, err := readIn(root, s.path)
	if err != nil {
		return false
	}
	doc, err := s.parse(text)
	if err != nil {
		return false
	}
	list := memberAs[*hujson.Array](memberAs[*hujson.Object](doc.root, "hooks"), event)
	return list != nil && slices.ContainsFunc(list.Elements, s.holdsOurs)
}

func (s settings) parse(text []byte) (*document, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return nil, s.broken("%s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if doc.root == nil {
		return nil, s.misshapen(doc, &doc.value, "the settings are not an object")
	}
	return doc, nil
}

func (s settings) misshapen(doc *document, value *hujson.Value, fault string) error {
	return s.broken("line %d: %s", 1+bytes.Count(doc.source[:value.StartOffset], []byte("\n")), fault)
}

func (s settings) broken(format string, args ...any) error {
	return refusal.New("BAD_SETTINGS", s.path+": "+format, args...).WithFix("mend %s, then run the command again", s.path)
}
