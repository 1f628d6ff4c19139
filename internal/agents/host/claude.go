package host

import (
	"encoding/json"
	"slices"
)

func claude() Host {
	return Host{
		name: "claude", window: 200_000, decode: decodeClaude, encode: encodeClaude, envFile: "CLAUDE_ENV_FILE",
		hooks:    claudeSettings(),
		commands: markdownCommands(".claude/commands"),
		reviewer: claudeReviewer(),
		note:     "Claude Code runs a project's hooks only in a trusted folder: start a new session here, and accept if it asks. `claude --bare` skips them.",
	}
}

func claudeSettings() settings {
	return settings{path: ".claude/settings.json", host: "claude", perSecond: 1, events: claudeEvents()}
}

func claudeEvents() events {
	return events{
		{"SessionStart", SessionStart}, {"UserPromptSubmit", Prompt}, {"PreToolUse", BeforeTool}, {"PostToolUse", AfterTool},
		{"PostToolUseFailure", AfterTool}, {"Stop", Stop}, {"SubagentStop", Stop}, {"SessionEnd", SessionEnd},
	}
}

func claudeTools() dialect {
	return dialect{
		path: []string{"file_path"}, content: []string{"content"},
		old: "old_string", new: "new_string", all: "replace_all", patch: "command",
	}
}

func decodeClaude(input []byte) (Event, error) {
	var in struct {
		payload
		Mode          string `json:"permission_mode"`
		CursorVersion string `json:"cursor_version"`
		Conversation  string `json:"conversation_id"`
	}
	if err := json.Unmarshal(input, &in); err != nil {
		return Event{}, err
	}
	if in.CursorVersion != "" || in.Conversation != "" || cursorEvents().moment(in.Name) != "" {
		event, err := decodeCursorAsClaude(input)
		event.Delivery = deliveryOf(in.Name)
		return event, err
	}
	if in.Name == "SubagentStop" {
		in.payload = in.ofSubagent()
	}
	event := in.event(claudeEvents().moment(in.Name), claudeTools())
	event.Delivery = deliveryOf(in.Name)
	event.Failed = in.Name == "PostToolUseFailure"
	event.CanAllow = event.Moment == BeforeTool
	// In these modes a hook's question may be answered without a person.
	event.CanAsk = event.CanAllow && !slices.Contains([]string{"bypassPermissions", "dontAsk", "auto"}, in.Mode)
	return event, nil
}

func encodeClaude(event Event, reply Reply) []byte {
	if cursorEvents().moment(event.Name) != "" {
		return encodeCursor(event, reply)
	}
	out := answer{Notice: reply.Notice}
	switch {
	case event.Moment == BeforeTool:
		out.Specific = specific{Permission: reply.Decision, Reason: reply.Reason, Context: reply.Context}
	case reply.Decision == Deny:
		out.Decision, out.Reason = "block", reply.Reason
	}
	return out.printedFor(event, reply)
}
