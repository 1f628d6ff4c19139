package marker

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
)

// Handoff is the passing of a story to the next agent.
type Handoff struct {
	// Agent is a bare name, as CheckAgent returns it.
	Agent string
	// Prefix makes it a command of the host, if "/pf-" does not.
	Prefix string
	// GUI says that a program reads markers; Relay, that nobody is asked first.
	GUI, Relay bool
	// Percent is the share of the context in use, if PercentKnown.
	Percent      int
	PercentKnown bool
	// ClearAt is the Percent from which the context is cleared; 0 is never.
	ClearAt int
}

// Command is an AGENT_COMMAND block: what an agent prints to end its turn.
type Command struct {
	Marker   string `json:"marker,omitempty"`
	Question string `json:"question,omitempty"`
	Fallback string `json:"fallback"`
	// RelayMode is set in a terminal only, as is ContextPercent when it is known.
	RelayMode      *bool  `json:"relay_mode,omitempty"`
	ContextPercent *int   `json:"context_percent,omitempty"`
	Invoke         string `json:"invoke,omitempty"`
	Error          bool   `json:"error,omitempty"`
}

var agentName = lazy.Regexp(`^[\pL\pN][\pL\pN_.]*(-[\pL\pN_.]+)*$`)

// CheckAgent returns the bare name of an agent written as dev, /dev or /pf-dev.
func CheckAgent(name string) (string, error) {
	bare := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(name), "/"), "pf-")
	if !agentName.MatchString(bare) {
		return "", refusal.BadUsage("%.80q is not an agent's name", name).
			WithFix("use letters, digits and single hyphens, as in dev or tech-writer")
	}
	return bare, nil
}

// Command returns the block that makes the handoff.
func (h Handoff) Command() Command {
	next := cmp.Or(h.Prefix, "/pf-") + h.Agent
	if h.GUI && !strings.HasPrefix(next, "/") {
		next = "/pf-" + h.Agent // A marker takes only a slash command.
	}
	full := h.PercentKnown && h.ClearAt > 0 && h.Percent >= h.ClearAt
	command := Command{Fallback: "Run `" + next + "` to continue"}
	switch {
	case !h.GUI:
		command.RelayMode = &h.Relay
		if h.Relay {
			command.Invoke = next
		}
		if h.PercentKnown {
			command.ContextPercent = &h.Percent
			advice := ""
			if full {
				advice = " - consider /clear before continuing"
			}
			command.Fallback += fmt.Sprintf(" (context: %d%%%s)", h.Percent, advice)
		}
	case !h.Relay:
		command.Marker = Marker{typeQuestion, "yesno"}.comment()
		command.Question = "Ready to hand off to " + next + "?"
	case full:
		command.Marker = Marker{typeContextClear, next}.comment()
	default:
		command.Marker = Marker{typeHandoff, next}.comment()
	}
	return command
}

// Failure returns the block that reports why no handoff was made.
func Failure(text string) Command {
	return Command{Fallback: text, Error: true}
}

// Block returns the command as YAML between two "---" lines, with no final newline.
func (c Command) Block() string {
	lines := []string{"---", blockTitle}
	add := func(key, value string) { lines = append(lines, "  "+key+": "+value) }
	if c.Marker != "" {
		add("marker", quoteMarker(c.Marker))
	}
	if c.Question != "" {
		add("question", quote(c.Question))
	}
	add("fallback", quote(c.Fallback))
	if c.RelayMode != nil {
		add("relay_mode", strconv.FormatBool(*c.RelayMode))
		if c.ContextPercent == nil {
			add("context_percent", quote("unknown"))
		} else {
			add("context_percent", strconv.Itoa(*c.ContextPercent))
		}
	}
	if c.Invoke != "" {
		add("invoke", quote(c.Invoke))
	}
	if c.Error {
		add("error", "true")
	}
	return strings.Join(append(lines, "---"), "\n")
}

// quote writes text as a YAML scalar on one line, in which no comment opens.
// Every escape that Go writes for valid UTF-8 means the same in YAML.
func quote(text string) string {
	return strings.ReplaceAll(strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")), "<!--", `\u003c!--`)
}

// quoteMarker leaves the marker's own opening, and no other, as it is.
func quoteMarker(marker string) string {
	if rest, opens := strings.CutPrefix(marker, "<!--"); opens {
		return `"<!--` + quote(rest)[1:]
	}
	return quote(marker)
}
