package host

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"gitpf/internal/tool"
)

const (
	cursorBeforeTool  = "preToolUse"
	cursorBeforeShell = "beforeShellExecution"
)

func cursor() Host {
	return Host{
		name: "cursor", window: 200_000, decode: decodeCursor, encode: encodeCursor, hooks: cursorSettings(),
		commands: skills(".cursor/skills", "/pf-dev"),
		note:     "Cursor runs a project's hooks only in a trusted workspace: open this folder in Cursor, and trust it.",
	}
}

func cursorSettings() settings {
	return settings{path: ".cursor/hooks.json", host: "cursor", perSecond: 1, flat: true, events: cursorEvents()}
}

func cursorEvents() events {
	return events{
		{"sessionStart", SessionStart}, {cursorBeforeTool, BeforeTool}, {cursorBeforeShell, BeforeTool},
		{"postToolUse", AfterTool}, {"postToolUseFailure", AfterTool},
		{"stop", Stop}, {"subagentStop", Stop}, {"sessionEnd", SessionEnd},
	}
}

type cursorPayload struct {
	payload
	Conversation string          `json:"conversation_id"`
	Roots        []string        `json:"workspace_roots"`
	Command      json.RawMessage `json:"command"`
	Status       string          `json:"status"`
	Loops        int             `json:"loop_count"`
	Subagent     string          `json:"subagent_id"`
	SubagentType string          `json:"subagent_type"`
	Summary      string          `json:"summary"`
}

func decodeCursor(input []byte) (Event, error) {
	var in cursorPayload
	err := json.Unmarshal(input, &in)
	return in.cursorEvent(), err
}

// decodeCursorAsClaude reads what Cursor sends to Claude Code's hooks. It leaves to Cursor's
// own hook the events that must count once; a call keeps its id, and can be judged twice.
func decodeCursorAsClaude(input []byte) (Event, error) {
	var in cursorPayload
	err := json.Unmarshal(input, &in)
	event := in.cursorEvent()
	if event.Moment != BeforeTool && in.isHooked(event.Name) {
		return Event{Name: event.Name}, err
	}
	return event, err
}

func (in cursorPayload) cursorEvent() Event {
	if in.Name != "" {
		in.Name = strings.ToLower(in.Name[:1]) + in.Name[1:]
	}
	moment := cursorEvents().moment(in.Name)
	if moment == Stop && (in.Status == "aborted" || in.Status == "error") {
		moment = ""
	}
	in.Session, in.Dir = cmp.Or(in.Conversation, in.Session), cmp.Or(in.Dir, in.root())
	in.SentBack = in.SentBack || in.Loops > 0
	switch in.Name {
	case "subagentStop":
		in.Agent, in.LastMessage = cmp.Or(in.Subagent, in.SubagentType), in.Summary
		in.payload = in.ofSubagent()
	case cursorBeforeShell:
		in.Tool, in.Input = "Shell", json.RawMessage(`{"command":`+string(in.Command)+`}`)
	}
	tools := claudeTools()
	tools.path, tools.content = []string{"file_path", "path"}, []string{"content", "contents"}
	tools.folder = "working_directory"
	event := in.event(moment, tools)
	event.Failed = in.Name == "postToolUseFailure"

	// A command arrives twice. Only the first event has the call's id, so it spends the
	// grant. Only the second can ask, so the first passes its question on.
	switch in.Name {
	case cursorBeforeTool:
		event.CanAllow = true
		event.CanAsk = event.Call.Tool == tool.Bash && in.isHooked(cursorBeforeShell)
	case cursorBeforeShell:
		event.CanAllow = !in.isHooked(cursorBeforeTool)
		event.CanAsk = true
	}
	return event
}

func (in cursorPayload) root() string {
	if len(in.Roots) == 0 {
		return ""
	}
	// On Windows a root comes as /c:/project.
	if bare := strings.TrimPrefix(in.Roots[0], "/"); filepath.VolumeName(bare) != "" {
		return bare
	}
	return in.Roots[0]
}

func (in cursorPayload) isHooked(event string) bool {
	root := cmp.Or(in.root(), in.Dir)
	return root != "" && cursorSettings().isHooked(root, event)
}

func encodeCursor(event Event, reply Reply) []byte {
	var out struct {
		Permission Decision          `json:"permission,omitempty"`
		ToPerson   string            `json:"user_message,omitempty"`
		ToAgent    string            `json:"agent_message,omitempty"`
		Followup   string            `json:"followup_message,omitempty"`
		Context    string            `json:"additional_context,omitempty"`
		Env        map[string]string `json:"env,omitempty"`
	}
	switch event.Moment {
	case BeforeTool:
		if reply.Decision != Ask || event.Name == cursorBeforeShell {
			out.Permission, out.ToPerson, out.ToAgent = reply.Decision, reply.Reason, reply.Reason
		}
	case Stop:
		out.Followup = reply.Reason
	case AfterTool:
		out.Context = reply.Context
	case SessionStart:
		out.Context, out.Env = reply.Context, map[string]string{}
		for _, pair := range reply.Env {
			name, value, _ := strings.Cut(pair, "=")
			out.Env[name] = value
		}
	}
	return printed(out)
}
