package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"gitpf/internal/text"
)

// entry is a line of any host's log. The hosts' keys do not clash.
type entry struct {
	Type    string
	Message message

	// Claude Code
	UUID, Subtype                                            string
	IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool
	Origin                                                   struct{ Kind string }
	CompactMetadata                                          struct{ PostTokens uint32 }

	// pi, where the root's parent is null
	ID       string
	ParentID json.RawMessage

	// Codex
	Payload payload

	// Gemini CLI
	Content  content
	Model    string
	Tokens   struct{ Input uint32 }
	RewindTo string                        `json:"$rewindTo"`
	Set      struct{ Messages []struct{} } `json:"$set"`
	Patch    struct{ RemoveIDs []string }  `json:"$patch"`

	// Cursor
	Role string
}

type message struct {
	Role, Model, StopReason, ErrorMessage string
	Content                               content
	Usage                                 usage
}

type usage struct {
	// Claude Code
	Type          string
	Uncached      uint32 `json:"input_tokens"`
	CacheCreation uint32 `json:"cache_creation_input_tokens"`
	Cached        uint32 `json:"cache_read_input_tokens"`
	Iterations    []usage

	// pi
	TotalTokens, Input, Output, CacheRead, CacheWrite uint32
}

type payload struct {
	Type, Role string
	Content    content
	Info       struct {
		Window uint32 `json:"model_context_window"`
		Last   struct {
			Total uint32 `json:"total_tokens"`
		} `json:"last_token_usage"`
	}
}

type block struct {
	Type, Text string
	Thought    bool
}

// content is a list of blocks, or a string that stands for one block of text.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return unmarshalKnown(data, (*[]block)(c))
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Text != "" && !b.Thought && (b.Type == "" || b.Type == "text" || b.Type == "output_text") {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// unmarshalKnown leaves out a value of an unexpected type: the formats are not stable.
func unmarshalKnown[T any](data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return nil
	}
	return err
}

func decode(line []byte) (e entry, ok bool) {
	ok = unmarshalKnown(line[len(text.Mark(line)):], &e) == nil
	return e, ok
}

// use is final when earlier lines cannot tell more about the context.
func (e *entry) use() (use Use, final bool) {
	switch {
	case e.Subtype == "compact_boundary":
		return Use{Tokens: int(e.CompactMetadata.PostTokens)}, true
	case e.Type == "compaction", e.Type == "compacted",
		e.RewindTo != "", e.Set.Messages != nil, len(e.Patch.RemoveIDs) > 0:
		return Use{}, true
	case e.Type == "" && e.Role != "": // Cursor logs no usage.
		return Use{}, true
	case e.Payload.Type == "token_count":
		use = Use{Tokens: int(e.Payload.Info.Last.Total), Window: int(e.Payload.Info.Window)}
	case e.Type == "gemini":
		use = Use{Tokens: int(e.Tokens.Input), Model: e.Model}
	case e.isResponse() && e.Message.StopReason != "aborted" && e.Message.StopReason != "error":
		use = Use{Tokens: e.Message.Usage.context(), Model: e.Message.Model}
	}
	return use, use.Tokens > 0
}

// isResponse is false for the notices that Claude Code writes in the assistant's name.
func (e *entry) isResponse() bool {
	return cmp.Or(e.Message.Role, e.Role, e.Type) == "assistant" && e.Message.Model != "<synthetic>" && !e.IsAPIErrorMessage
}

func (u usage) context() int {
	// With iterations, the top level is their sum.
	for _, iteration := range slices.Backward(u.Iterations) {
		if iteration.Type == "message" {
			return iteration.context()
		}
	}
	return cmp.Or(
		int(u.Uncached)+int(u.CacheCreation)+int(u.Cached),
		int(u.TotalTokens),
		int(u.Input)+int(u.Output)+int(u.CacheRead)+int(u.CacheWrite))
}

func (e *entry) assistantText() string {
	switch {
	case e.isResponse():
		return e.Message.Content.text()
	case e.Payload.Role == "assistant":
		return e.Payload.Content.text()
	case e.Type == "gemini":
		return e.Content.text()
	}
	return ""
}

// isToldByHead reports, of the start of a line, that the rest is bulk such as a
// tool's result, which bears on neither the context nor the last message.
func (e *entry) isToldByHead() bool {
	switch e.Type {
	case "user", "progress", "attachment", "file-history-snapshot", "queue-operation", "compacted":
		return true
	case "message":
		return e.ID != "" && e.ParentID != nil && e.Message.Role != "" && e.Message.Role != "assistant"
	case "response_item", "event_msg":
		return e.Payload.Type != "" && e.Payload.Type != "message" && e.Payload.Type != "token_count"
	case "gemini":
		return e.Tokens.Input > 0 && e.Model != "" && e.Content != nil
	}
	return false
}

// decodeHead decodes the members, two levels deep, that are whole in the start of a line.
func decodeHead(head []byte) (entry, bool) {
	var cut, depth int
	var closers, closing string
	var inString bool
	for i := 0; i < len(head); i++ {
		switch c := head[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			if depth++; depth == 2 {
				closers = "}}"
				if c == '[' {
					closers = "]}"
				}
			}
		case c == '}' || c == ']':
			depth--
		case c == ',' && depth == 1:
			cut, closing = i, "}"
		case c == ',' && depth == 2:
			cut, closing = i, closers
		}
	}
	return decode(append(head[:cut:cut], closing...))
}
