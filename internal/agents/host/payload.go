package host

import (
	"cmp"
	"encoding/json"

	"gitpf/internal/tool"
)

// payload has the input fields of Claude Code's hooks, which the other hosts' build on.
type payload struct {
	Name            string          `json:"hook_event_name"`
	Session         string          `json:"session_id"`
	Agent           string          `json:"agent_id"`
	AgentType       string          `json:"agent_type"`
	Dir             string          `json:"cwd"`
	Transcript      string          `json:"transcript_path"`
	AgentTranscript string          `json:"agent_transcript_path"`
	Model           string          `json:"model"`
	Tool            string          `json:"tool_name"`
	CallID          string          `json:"tool_use_id"`
	Input           json.RawMessage `json:"tool_input"`
	LastMessage     string          `json:"last_assistant_message"`
	SentBack        bool            `json:"stop_hook_active"`
	Context         json.RawMessage `json:"context_window"`
}

func (p payload) event(moment Moment, tools dialect) Event {
	return Event{
		Moment: moment, Name: p.Name, Session: p.Session, Agent: p.Agent, Dir: p.Dir,
		Transcript: p.Transcript, Model: p.Model, Call: p.call(moment, tools),
		LastMessage: p.LastMessage, SentBack: p.SentBack,
		Window: p.window(), Reviewer: p.Agent != "" && (p.AgentType == ReviewerName || p.AgentType == pluginReviewer),
	}
}

// window is 0 unless the host states one. No event is lost over a field of another shape.
func (p payload) window() int {
	if size := optional[int](readArguments(p.Context), "context_window_size"); size != nil {
		return max(0, *size)
	}
	return 0
}

func (p payload) call(moment Moment, tools dialect) tool.Call {
	if moment != BeforeTool && moment != Permission && moment != AfterTool {
		return tool.Call{}
	}
	return tools.call(p.Tool, p.CallID, p.Dir, p.Input)
}

// ofSubagent makes sure that a subagent's stop is not taken for the session's.
func (p payload) ofSubagent() payload {
	p.Agent = cmp.Or(p.Agent, p.AgentType, "subagent")
	p.Transcript = cmp.Or(p.AgentTranscript, p.Transcript)
	return p
}

// answer is the output of Claude Code's hooks, which Codex and Gemini CLI share in part.
type answer struct {
	Decision string   `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Notice   string   `json:"systemMessage,omitempty"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event      string   `json:"hookEventName"`
	Permission Decision `json:"permissionDecision,omitempty"`
	Reason     string   `json:"permissionDecisionReason,omitempty"`
	Context    string   `json:"additionalContext,omitempty"`
	Verdict    verdict  `json:"decision,omitzero"`
}

type verdict struct {
	Behavior Decision `json:"behavior"`
	Message  string   `json:"message,omitempty"`
}

// printedFor adds the context only where it is safe: at a stop it would continue the turn.
func (a answer) printedFor(event Event, reply Reply) []byte {
	if event.Moment == SessionStart || event.Moment == AfterTool {
		a.Specific.Context = reply.Context
	}
	if a.Specific != (specific{}) {
		a.Specific.Event = event.Name
	}
	return printed(a)
}
