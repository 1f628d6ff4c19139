// Package host speaks each agent program's hook protocol, and edits its settings.
// It decides nothing.
package host

import "gitpf/internal/tool"

// Moment says where in an agent's loop a hook is called.
type Moment string

// The moments that git pf acts on. Any other is the empty one.
const (
	SessionStart Moment = "session-start"
	SessionEnd   Moment = "session-end"
	// Prompt begins a turn, on hosts that have such an event. One may also come in the middle of a turn.
	Prompt     Moment = "prompt"
	BeforeTool Moment = "before-tool"
	// Permission comes when the host is about to ask a person, on hosts that have such an event.
	Permission Moment = "permission"
	AfterTool  Moment = "after-tool"
	Stop       Moment = "stop"
)

// Delivery says what made the host call the hook.
type Delivery int

// The deliveries.
const (
	BySettings Delivery = iota
	ByPlugin
	// ByPluginToo is the plugin's call for an event that the project's settings hook as well. The host may not have loaded them.
	ByPluginToo
)

// Event is a hook's input.
type Event struct {
	Moment Moment
	// Name is the host's own word for the event.
	Name     string
	Delivery Delivery
	Session  string
	// Agent is set within a subagent.
	Agent string
	// Reviewer means that the host names that subagent as our reviewer.
	Reviewer bool
	// Dir is the agent's working folder, and may be empty.
	Dir        string
	Transcript string
	Model      string
	// Tokens and Window are set by hosts that report their context's use and size.
	Tokens, Window int

	// Call is set before and after a tool, and for a permission.
	Call tool.Call
	// Failed means that the host reports the call as failed.
	Failed bool
	// CanAsk and CanAllow say which decisions the host would act on for this event.
	CanAsk, CanAllow bool

	// LastMessage is what the agent said before it stopped.
	LastMessage string
	// SentBack means that a hook has already kept this turn from ending.
	SentBack bool
}

// Decision is a reply's effect on a tool call or a stop.
type Decision string

// The decisions. The empty one leaves the matter to the host.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask"
	// Deny refuses a call, or sends a stopping agent back to work.
	Deny Decision = "deny"
)

// Reply is a hook's answer. The zero one prints nothing.
type Reply struct {
	Decision Decision
	Reason   string
	// Context is for the model, at a session's start and after a tool.
	Context string
	// Notice is for the person.
	Notice string
	// Env holds NAME=value pairs for the session's later commands.
	Env []string
}
