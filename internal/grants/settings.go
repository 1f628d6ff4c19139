package grants

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// SettingsPath is where Claude Code keeps one person's permissions, from the root.
const SettingsPath = ".claude/settings.local.json"

const (
	maxSettings = 1 << 20
	// The parser recurses, and this bounds its depth.
	maxBrackets = 20_000
)

// Settings is that file, with its comments and layout.
type Settings struct {
	path string
	mark string
	root hujson.Value
}

func badSettings(format string, args ...any) error {
	return refusal.New("INVALID_SETTINGS", SettingsPath+": "+format, args...).WithFix("mend that file; nothing was changed")
}

// ReadSettings takes a missing or blank file for one with no settings.
func ReadSettings(root string) (*Settings, error) {
	s := &Settings{path: filepath.Join(root, SettingsPath)}
	data, err := text.ReadFile(s.path, maxSettings)
	s.mark, data = text.Mark(data), text.UTF8(data)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, badSettings("%v", err)
	case bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets:
		return nil, badSettings("it has over %d lists and objects", maxBrackets)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}\n")
	}
	if s.root, err = hujson.Parse(data); err != nil {
		return nil, badSettings("%v", err)
	}
	if _, isObject := s.root.Value.(*hujson.Object); !isObject {
		return nil, badSettings("it is not an object")
	}
	return s, nil
}

// list returns the items of a list under permissions.
func (s *Settings) list(name string) ([]hujson.Value, error) {
	if found := s.root.Find("/permissions"); found != nil && found.Value.Kind() != '{' {
		return nil, badSettings("permissions is not an object")
	}
	found := s.root.Find("/permissions/" + name)
	if found == nil {
		return nil, nil
	}
	list, isList := found.Value.(*hujson.Array)
	if !isList {
		return nil, badSettings("permissions.%s is not a list", name)
	}
	return list.Elements, nil
}

// allow adds rules to permissions.allow, which list has accepted, and saves the file.
func (s *Settings) allow(rules []string) error {
	top := s.root.Value.(*hujson.Object)
	lines := layoutOf(top)
	permissions := lines.member(top, 1, "permissions", &hujson.Object{}).(*hujson.Object)
	list := lines.member(permissions, 2, "allow", &hujson.Array{}).(*hujson.Array)
	for _, rule := range rules {
		var previous *hujson.Value
		if n := len(list.Elements); n > 0 {
			previous = &list.Elements[n-1]
		}
		list.Elements = append(list.Elements, hujson.Value{BeforeExtra: lines.gap(previous, &list.AfterExtra, 3), Value: hujson.String(rule)})
	}
	data := append([]byte(s.mark), s.root.Pack()...)
	if _, err := os.Lstat(s.path); err != nil {
		return gitstate.WriteLocal(s.path, data)
	}
	return gitstate.ReplaceFile(s.path, data, 0o600)
}

// layout is how a file breaks and indents its lines.
type layout struct{ newline, indent []byte }

func layoutOf(top *hujson.Object) layout {
	l := layout{[]byte("\n"), []byte("  ")}
	if len(top.Members) == 0 {
		return l
	}
	before := top.Members[0].Name.BeforeExtra
	l.newline = []byte(text.LineEnd(before))
	if at := bytes.LastIndexByte(before, '\n'); at >= 0 && len(bytes.TrimSpace(before[at:])) == 0 {
		l.indent = before[at+1:]
	}
	return l
}

func (l layout) line(depth int) hujson.Extra {
	return slices.Concat(l.newline, bytes.Repeat(l.indent, depth))
}

// gap is the space before a new last item. closing is what stands before the closing bracket.
func (l layout) gap(previous *hujson.Value, closing *hujson.Extra, depth int) hujson.Extra {
	if previous != nil && !bytes.Contains(previous.BeforeExtra, []byte("\n")) {
		return hujson.Extra(" ")
	}
	// A comment there is about the item before, and stays with it.
	comment := bytes.TrimRight(*closing, " \t\r\n")
	*closing = l.line(depth - 1)
	return slices.Concat(comment, l.line(depth))
}

// member returns an object's member, after adding it as empty if it is missing.
func (l layout) member(object *hujson.Object, depth int, name string, empty hujson.ValueTrimmed) hujson.ValueTrimmed {
	var previous *hujson.Value
	for i := range object.Members {
		if previous = &object.Members[i].Name; previous.Value.(hujson.Literal).String() == name {
			return object.Members[i].Value.Value
		}
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: l.gap(previous, &object.AfterExtra, depth), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
	})
	return empty
}
