package host

import (
	"cmp"
	_ "embed" // for the plugins' sources
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

var (
	//go:embed plugin/opencode.js
	opencodeSource string
	//go:embed plugin/pi.ts
	piSource string
)

func opencode() Host {
	return Host{
		name: "opencode", window: 200_000, decode: decodeOpencode, encode: encodeForPlugin, deniesByStatus: true,
		hooks:    plugin{path: ".opencode/plugins/git-pf.js", source: opencodeSource},
		commands: markdownCommands(".opencode/commands"),
		note:     "Restart OpenCode to load the plugin.",
	}
}

func pi() Host {
	return Host{
		name: "pi", window: 200_000, decode: decodePi, encode: encodeForPlugin, deniesByStatus: true,
		hooks:    plugin{path: ".pi/extensions/git-pf.ts", source: piSource},
		commands: markdownCommands(".pi/prompts"),
		note:     "pi loads a project's extension only once you trust the project: restart pi here, and accept if it asks.",
	}
}

// pluginPayload is what our plugins add to their host's own fields.
type pluginPayload struct {
	payload
	Event  string  `json:"event"`
	Tokens float64 `json:"tokens"`
	Window float64 `json:"window"`
	CanAsk bool    `json:"can_ask"`
	Failed bool    `json:"failed"`
}

// pluginEvent never sets CanAllow: pi has no prompt to skip, and OpenCode lets no plugin skip one.
func (in pluginPayload) pluginEvent(known events, tools dialect) Event {
	event := in.event(known.moment(in.Name), tools)
	event.Tokens, event.Window = int(in.Tokens), int(in.Window)
	event.Failed, event.CanAsk = in.Failed, in.CanAsk && event.Moment == BeforeTool
	return event
}

func decodeOpencode(input []byte) (Event, error) {
	var in struct {
		pluginPayload
		OwnTool    string          `json:"tool"`
		OwnCall    string          `json:"callID"`
		OwnSession string          `json:"sessionID"`
		Args       json.RawMessage `json:"args"`
	}
	err := json.Unmarshal(input, &in)
	in.Name, in.Session = in.Event, cmp.Or(in.Session, in.OwnSession)
	in.Tool, in.CallID, in.Input = in.OwnTool, in.OwnCall, in.Args
	if in.Name == "" && in.Tool != "" {
		in.Name = "tool.execute.before"
	}
	return in.pluginEvent(events{
		{"session.created", SessionStart}, {"tool.execute.before", BeforeTool}, {"tool.execute.after", AfterTool},
		{"session.idle", Stop}, {"session.deleted", SessionEnd},
	}, dialect{
		path: []string{"filePath"}, content: []string{"content"},
		old: "oldString", new: "newString", all: "replaceAll", folder: "workdir", patch: "patchText",
	}), err
}

func decodePi(input []byte) (Event, error) {
	var in struct {
		pluginPayload
		Type    string          `json:"type"`
		OwnTool string          `json:"toolName"`
		OwnCall string          `json:"toolCallId"`
		Args    json.RawMessage `json:"input"`
		IsError bool            `json:"isError"`
	}
	err := json.Unmarshal(input, &in)
	in.Name, in.Failed = cmp.Or(in.Event, in.Type), in.Failed || in.IsError
	in.Tool, in.CallID, in.Input = in.OwnTool, in.OwnCall, in.Args
	if in.Name == "" && in.Tool != "" {
		in.Name = "tool_call"
	}
	event := in.pluginEvent(events{
		{"session_start", SessionStart}, {"tool_call", BeforeTool}, {"tool_result", AfterTool},
		{"agent_end", Stop}, {"session_shutdown", SessionEnd},
	}, dialect{path: []string{"path"}, content: []string{"content"}, old: "oldText", new: "newText"})
	for i, edit := range event.Call.Edits {
		event.Call.Edits[i].Path = piPath(edit.Path)
	}
	for i, path := range event.Call.Paths {
		event.Call.Paths[i] = piPath(path)
	}
	return event, err
}

// piPath is the file that pi's tools open for a path: to them, @.env is .env.
func piPath(path string) string {
	path = strings.TrimPrefix(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, path), "@")
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return filepath.Join(home, path[1:])
	}
	if address, err := url.Parse(path); err == nil && strings.HasPrefix(path, "file://") {
		return address.Path
	}
	return path
}

func encodeForPlugin(_ Event, reply Reply) []byte {
	return printed(struct {
		Decision Decision `json:"decision,omitempty"`
		Reason   string   `json:"reason,omitempty"`
		Context  string   `json:"context,omitempty"`
		Notice   string   `json:"notice,omitempty"`
		Env      []string `json:"env,omitempty"`
	}(reply))
}
