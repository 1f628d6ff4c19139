package host

import (
	"encoding/json"
	"slices"
	"strings"

	"gitpf/internal/shell"
	"gitpf/internal/tool"
)

func codex() Host {
	return Host{
		name: "codex", window: 272_000, decode: decodeCodex, encode: encodeCodex,
		hooks:    settings{path: ".codex/hooks.json", host: "codex", perSecond: 1, events: codexEvents()},
		commands: skills(".agents/skills", "$pf-dev"),
		reviewer: codexReviewer(),
		note:     "Codex runs no hook that is new or changed until you trust it: start codex here, trust the folder, then trust git pf's hooks in /hooks.",
	}
}

func codexEvents() events {
	return events{
		{"SessionStart", SessionStart}, {"UserPromptSubmit", Prompt}, {"PreToolUse", BeforeTool}, {"PermissionRequest", Permission},
		{"PostToolUse", AfterTool}, {"Stop", Stop}, {"SubagentStop", Stop}, {"SessionEnd", SessionEnd},
	}
}

// decodeCodex never sets Failed: a hook gets a command's output, but not its exit status.
func decodeCodex(input []byte) (Event, error) {
	var in payload
	if err := json.Unmarshal(input, &in); err != nil {
		return Event{}, err
	}
	if in.Name == "SubagentStop" {
		in = in.ofSubagent()
	}
	event := in.event(codexEvents().moment(in.Name), claudeTools())
	event.CanAllow = event.Moment == Permission
	event.CanAsk = event.Moment == Permission
	// What Codex is allowed here, it runs outside its sandbox.
	event.Call.Unsandboxed = event.Moment == Permission
	// Codex itself applies a patch that is handed to its shell.
	if event.Call.Command != "" && appliesPatch(event.Call) {
		event.Call.Edits, _ = readPatch(event.Call.Command)
	}
	return event, nil
}

func encodeCodex(event Event, reply Reply) []byte {
	out := answer{Notice: reply.Notice}
	switch {
	case reply.Decision == Allow:
		out.Specific.Verdict = verdict{Behavior: Allow}
	case reply.Decision != Deny:
		// Left alone, a permission request goes on to the person.
	case event.Moment == Permission:
		out.Specific.Verdict = verdict{Behavior: Deny, Message: reply.Reason}
	case event.Moment == BeforeTool:
		out.Specific = specific{Permission: Deny, Reason: reply.Reason}
	default:
		out.Decision, out.Reason = "block", reply.Reason
	}
	return out.printedFor(event, reply)
}

func appliesPatch(call tool.Call) bool {
	if strings.HasPrefix(strings.TrimSpace(call.Command), "apply_patch") {
		// A here-document that is never closed cannot be parsed, and a shell runs it all the same.
		return true
	}
	return strings.Contains(call.Command, "apply_patch") &&
		slices.ContainsFunc(shell.Read(call.Command, call.Dir).Commands, func(c shell.Command) bool { return c.Program() == "apply_patch" })
}
