package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf16"

	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// Host is one agent program.
type Host struct {
	name   string
	window int
	decode func(input []byte) (Event, error)
	encode func(Event, Reply) []byte
	// envFile is the variable that names a script which the host runs before each command.
	envFile string
	// deniesByStatus is for hosts whose plugin may look at nothing but the exit status.
	deniesByStatus bool
	hooks          installer
	commands       commands
	// reviewer is the zero value where the host does not tell its hooks which subagent is at work.
	reviewer subagent
	// note says what a person must still do after an install.
	note string
}

func all() []Host { return []Host{claude(), codex(), gemini(), cursor(), opencode(), pi()} }

// Names lists the hosts.
func Names() []string {
	var names []string
	for _, h := range all() {
		names = append(names, h.name)
	}
	return names
}

// Named finds a host, in any letter case.
func Named(name string) (Host, error) {
	for _, h := range all() {
		if strings.EqualFold(h.name, name) {
			return h, nil
		}
	}
	unknown := refusal.BadUsage("there is no host %q", name)
	if name == "" {
		unknown = refusal.BadUsage("--host is missing")
	}
	return Host{}, unknown.WithFix("pass --host %s", strings.Join(Names(), "|"))
}

// Name is the value of --host.
func (h Host) Name() string { return h.name }

// Note says what a person must do before the host runs the hook.
func (h Host) Note() string { return h.note }

// Window is the usual size of the host's context, in tokens.
func (h Host) Window() int { return h.window }

// Decode reads a hook's input. An event that git pf does not act on has no Moment.
func (h Host) Decode(input []byte) (Event, error) {
	event, err := h.decode(text.UTF8(input))
	if err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return Event{}, h.unreadable(cmp.Or(wrong.Field, "it") + " cannot be a JSON " + wrong.Value)
		}
		return Event{}, h.unreadable(err.Error())
	}
	if event.Name == "" {
		return Event{}, h.unreadable("it names no event")
	}
	return event, nil
}

func (h Host) unreadable(cause string) error {
	return refusal.New("BAD_EVENT", "the input is not a hook event of %s: %s", h.name, cause).
		WithFix("git pf agent install --host %s", h.name)
}

// Encode returns what to print on stdout, or nil for no opinion.
func (h Host) Encode(event Event, reply Reply) []byte {
	if event.Moment == "" {
		return nil
	}
	reply.Decision = effective(event, reply.Decision)
	if reply.Decision == "" {
		reply.Reason = ""
	}
	reply.Context = capped(reply.Context)
	return h.encode(event, reply)
}

// Status is the exit status that goes with Encode's output.
func (h Host) Status(event Event, reply Reply) int {
	if h.deniesByStatus && event.Moment == BeforeTool && effective(event, reply.Decision) == Deny {
		return 2
	}
	return 0
}

// effective keeps a decision to what the host acts on. A question that nobody would see
// becomes a denial, since hosts run the tool when they cannot ask.
func effective(event Event, decision Decision) Decision {
	aboutCall := event.Moment == BeforeTool || event.Moment == Permission
	switch {
	case aboutCall && decision == Ask && !event.CanAsk:
		return Deny
	case aboutCall && (decision != Allow || event.CanAllow), event.Moment == Stop && decision == Deny:
		return decision
	}
	return ""
}

// contextLimit is Claude Code's, in UTF-16 units. No other host states a lower one.
const contextLimit = 10_000

func capped(context string) string {
	units, fits := 0, 0
	for at, r := range context {
		if units < contextLimit {
			fits = at
		}
		if units += utf16.RuneLen(r); units > contextLimit {
			return context[:fits] + "…"
		}
	}
	return context
}

// printed is nil for an answer with nothing in it.
func printed[T any](answer T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(answer) != nil || line.String() == "{}\n" {
		return nil
	}
	return line.Bytes()
}
