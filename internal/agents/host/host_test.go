package host

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
	"gitpf/internal/tool"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func hostNamed(name string) Host {
	h, err := Named(name)
	if err != nil {
		panic(err)
	}
	return h
}

func decoded(t *testing.T, host, input string) Event {
	t.Helper()
	event, err := hostNamed(host).Decode([]byte(input))
	testkit.NoError(t, err)
	return event
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", what, printed(got), printed(want))
	}
}

func TestEvents(t *testing.T) {
	for _, c := range []struct {
		host, input string
		want        Event
	}{
		{"claude", "\ufeff" + `{"hook_event_name":"SessionStart","session_id":"s","cwd":"/p","transcript_path":"/t","model":"m","new":[1]}`,
			Event{Moment: SessionStart, Session: "s", Dir: "/p", Transcript: "/t", Model: "m"}},
		{"claude", `{"hook_event_name":"PreToolUse","permission_mode":"default","agent_id":"a"}`, Event{Moment: BeforeTool, Agent: "a", CanAsk: true, CanAllow: true}},
		{"claude", `{"hook_event_name":"PreToolUse","permission_mode":"bypassPermissions"}`, Event{Moment: BeforeTool, CanAllow: true}},
		{"claude", `{"hook_event_name":"PermissionRequest"}`, Event{}},
		{"claude", `{"hook_event_name":"Stop","context_window":{"context_window_size":1000000}}`, Event{Moment: Stop, Window: 1_000_000}},
		{"claude", `{"hook_event_name":"Stop","context_window":7,"agent_type":"pf-reviewer"}`, Event{Moment: Stop}},
		{"claude", `{"hook_event_name":"Stop","agent_id":"a","agent_type":"git-pf:pf-reviewer"}`, Event{Moment: Stop, Agent: "a", Reviewer: true}},
		{"claude", `{"hook_event_name":"Stop","agent_id":"a","agent_type":"other:pf-reviewer"}`, Event{Moment: Stop, Agent: "a"}},
		{"claude", `{"hook_event_name":"PostToolUseFailure"}`, Event{Moment: AfterTool, Failed: true}},
		{"claude", `{"hook_event_name":"Stop","last_assistant_message":"done","stop_hook_active":true}`, Event{Moment: Stop, LastMessage: "done", SentBack: true}},
		{"claude", `{"hook_event_name":"SubagentStop","agent_transcript_path":"/a"}`, Event{Moment: Stop, Agent: "subagent", Transcript: "/a"}},
		{"claude", `{"hook_event_name":"PreToolUse","cursor_version":"3","conversation_id":"c"}`, Event{Moment: BeforeTool, Session: "c", CanAllow: true}},
		{"codex", `{"hook_event_name":"PreToolUse","transcript_path":null}`, Event{Moment: BeforeTool}},
		{"codex", `{"hook_event_name":"PermissionRequest"}`, Event{Moment: Permission, CanAsk: true, CanAllow: true}},
		{"codex", `{"hook_event_name":"PostToolUse","tool_response":"Exit code: 1"}`, Event{Moment: AfterTool}},
		{"gemini", `{"hook_event_name":"BeforeTool"}`, Event{Moment: BeforeTool}},
		{"gemini", `{"hook_event_name":"AfterTool","tool_response":{"error":{"message":"no"}}}`, Event{Moment: AfterTool, Failed: true}},
		{"gemini", `{"hook_event_name":"AfterTool","tool_response":{"error":null}}`, Event{Moment: AfterTool}},
		{"gemini", `{"hook_event_name":"AfterAgent","prompt_response":"done"}`, Event{Moment: Stop, LastMessage: "done"}},
		{"cursor", `{"hook_event_name":"beforeShellExecution","command":"ls","cwd":"","workspace_roots":["/p"]}`, Event{Moment: BeforeTool, Dir: "/p", CanAsk: true, CanAllow: true}},
		{"cursor", `{"hook_event_name":"postToolUseFailure"}`, Event{Moment: AfterTool, Failed: true}},
		{"cursor", `{"hook_event_name":"stop","status":"completed","loop_count":1}`, Event{Moment: Stop, SentBack: true}},
		{"cursor", `{"hook_event_name":"stop","status":"aborted"}`, Event{}},
		{"cursor", `{"hook_event_name":"subagentStop","subagent_type":"explore","summary":"done"}`, Event{Moment: Stop, Agent: "explore", LastMessage: "done"}},
		{"opencode", `{"tool":"bash","sessionID":"s"}`, Event{Moment: BeforeTool, Session: "s"}},
		{"opencode", `{"event":"session.idle","last_assistant_message":"done"}`, Event{Moment: Stop, LastMessage: "done"}},
		{"pi", `{"event":"tool_call","can_ask":true,"tokens":5,"window":10}`, Event{Moment: BeforeTool, CanAsk: true, Tokens: 5, Window: 10}},
		{"pi", `{"type":"tool_result","isError":true}`, Event{Moment: AfterTool, Failed: true}},
		{"pi", `{"event":"session_shutdown","session_id":"s"}`, Event{Moment: SessionEnd, Session: "s"}},
	} {
		got := decoded(t, c.host, c.input)
		got.Name, got.Call = "", tool.Call{}
		same(t, c.host+" "+c.input, got, c.want)
	}
}

func TestMalformedEventsAreRefused(t *testing.T) {
	for _, h := range all() {
		for _, input := range []string{"", "null", "[]", "{}", `{"cwd":1}`, `{"hook_event_name":"PreToolUse"`, strings.Repeat("[", 1<<20)} {
			if _, err := h.Decode([]byte(input)); !refusal.HasCode(err, "BAD_EVENT") {
				t.Errorf("%s %.40q: %v", h.name, input, err)
			}
		}
	}
	if _, err := Named("vim"); !refusal.HasCode(err, "USAGE") {
		t.Errorf("an unknown host: %v", err)
	}
}

func TestReplies(t *testing.T) {
	deny, ask, allow := Reply{Decision: Deny, Reason: "r"}, Reply{Decision: Ask, Reason: "r"}, Reply{Decision: Allow}
	told := Reply{Context: "c", Notice: "n", Env: []string{"A=b=c"}}
	const denied = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"r"}}`
	for _, c := range []struct {
		host, event string
		reply       Reply
		want        string
		status      int
	}{
		{"claude", "PreToolUse", deny, denied, 0},
		{"claude", "PreToolUse", allow, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}`, 0},
		{"claude", "SessionStart", told, `{"systemMessage":"n","hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"c"}}`, 0},
		{"claude", "Stop", deny, `{"decision":"block","reason":"r"}`, 0},
		{"claude", "Stop", told, `{"systemMessage":"n"}`, 0},
		{"claude", "PostToolUse", deny, "", 0},
		{"claude", "stop", deny, `{"followup_message":"r"}`, 0},
		{"codex", "PreToolUse", ask, denied, 0},
		{"codex", "PreToolUse", allow, "", 0},
		{"codex", "PermissionRequest", ask, "", 0},
		{"codex", "PermissionRequest", allow, `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`, 0},
		{"codex", "PermissionRequest", deny, `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"r"}}}`, 0},
		{"codex", "Stop", deny, `{"decision":"block","reason":"r"}`, 0},
		{"gemini", "BeforeTool", ask, `{"decision":"deny","reason":"r"}`, 0},
		{"gemini", "BeforeTool", allow, "", 0},
		{"gemini", "AfterAgent", deny, `{"decision":"deny","reason":"r"}`, 0},
		{"cursor", "preToolUse", ask, `{"permission":"deny","user_message":"r","agent_message":"r"}`, 0},
		{"cursor", "beforeShellExecution", ask, `{"permission":"ask","user_message":"r","agent_message":"r"}`, 0},
		{"cursor", "sessionStart", told, `{"additional_context":"c","env":{"A":"b=c"}}`, 0},
		{"opencode", "tool.execute.before", ask, `{"decision":"deny","reason":"r"}`, 2},
		{"pi", "tool_call", deny, `{"decision":"deny","reason":"r"}`, 2},
		{"pi", "agent_end", deny, `{"decision":"deny","reason":"r"}`, 0},
		{"pi", "session_start", told, `{"context":"c","notice":"n","env":["A=b=c"]}`, 0},
	} {
		h, what := hostNamed(c.host), c.host+" "+c.event
		event := decoded(t, c.host, `{"command":"ls","hook_event_name":"`+c.event+`","event":"`+c.event+`"}`)
		same(t, what, strings.TrimSpace(string(h.Encode(event, c.reply))), c.want)
		same(t, what+" status", h.Status(event, c.reply), c.status)
		same(t, what+" with no opinion", h.Encode(event, Reply{}), nil)
	}
}

func TestContextIsCapped(t *testing.T) {
	full := strings.Repeat("é", contextLimit)
	same(t, "at the limit", capped(full), full)
	var out answer
	line := claude().Encode(Event{Moment: AfterTool}, Reply{Context: strings.Repeat("😀", contextLimit)})
	testkit.NoError(t, json.Unmarshal(line, &out))
	same(t, "past it", out.Specific.Context, strings.Repeat("😀", contextLimit/2-1)+"…")
}

func TestOneCursorCommandIsOneCall(t *testing.T) {
	root := t.TempDir()
	event := func(host, name string) Event {
		return decoded(t, host, `{"hook_event_name":"`+name+`","cursor_version":"3","workspace_roots":[`+string(printed(root))+
			`],"tool_name":"Shell","tool_use_id":"1","tool_input":{"command":"ls"},"command":"ls"}`)
	}
	same(t, "Claude's hook alone", event("claude", "postToolUse").Moment, AfterTool)
	_, err := cursor().Install(root)
	testkit.NoError(t, err)
	same(t, "Claude's hook beside Cursor's", event("claude", "postToolUse").Moment, "")

	first, second := event("cursor", "preToolUse"), event("cursor", "beforeShellExecution")
	same(t, "through Claude's hook", event("claude", "preToolUse"), first)
	same(t, "can allow", []bool{first.CanAllow, second.CanAllow}, []bool{true, false})
	same(t, "can ask", []bool{first.CanAsk, second.CanAsk}, []bool{true, true})
	same(t, "the first question", cursor().Encode(first, Reply{Decision: Ask, Reason: "r"}), nil)
}

func TestSetenv(t *testing.T) {
	path := filepath.Join(t.TempDir(), "env")
	t.Setenv("CLAUDE_ENV_FILE", path)
	testkit.NoError(t, os.WriteFile(path, []byte("export OTHER=1"), 0o600))
	const awkward = "it's $(echo x) `y`\n\\ ~"
	for _, env := range [][]string{{"A=1"}, {"A=2"}, {"A=1", "B=" + awkward}, {"A=1", "B=" + awkward}} {
		testkit.NoError(t, claude().Setenv(env))
	}
	testkit.NoError(t, codex().Setenv([]string{"C=1"}))
	if err := claude().Setenv([]string{"a b=1"}); !refusal.HasCode(err, "BAD_ENV") {
		t.Errorf("a bad name: %v", err)
	}
	same(t, "exports", strings.Count(read(t, path), "export "), 5)
	out, err := exec.Command("sh", "-c", `. "$CLAUDE_ENV_FILE"; printf %s "$OTHER$A$B"`).Output()
	testkit.NoError(t, err)
	same(t, "values", string(out), "11"+awkward)
}
