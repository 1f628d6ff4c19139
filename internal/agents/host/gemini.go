package host

import (
	"encoding/json"
	"strings"
	"unicode"
)

func gemini() Host {
	return Host{
		name: "gemini", window: 1_048_576, decode: decodeGemini, encode: encodeGemini,
		hooks:    settings{path: ".gemini/settings.json", host: "gemini", perSecond: 1000, events: geminiEvents()},
		commands: tomlCommands(".gemini/commands"),
		note:     "Gemini CLI runs a project's hooks only in a trusted folder: start gemini here and trust it, or use /permissions.",
	}
}

func geminiEvents() events {
	return events{
		{"SessionStart", SessionStart}, {"BeforeTool", BeforeTool}, {"AfterTool", AfterTool},
		{"AfterAgent", Stop}, {"SessionEnd", SessionEnd},
	}
}

func decodeGemini(input []byte) (Event, error) {
	var in struct {
		payload
		Response     string          `json:"prompt_response"`
		ToolResponse json.RawMessage `json:"tool_response"`
	}
	if err := json.Unmarshal(input, &in); err != nil {
		return Event{}, err
	}
	tools := claudeTools()
	tools.folder, tools.all = "dir_path", "allow_multiple"
	event := in.event(geminiEvents().moment(in.Name), tools)
	event.LastMessage = in.Response
	// CanAsk stays false: a headless run hangs on a question, and a hook cannot tell that it is in one.
	event.Failed = optional[json.RawMessage](readArguments(in.ToolResponse), "error") != nil
	return event, nil
}

// promptedURLs finds what web_fetch would fetch: each word of its prompt that holds "://".
func promptedURLs(args *arguments) []string {
	var urls []string
	if url := optional[string](args, "url"); url != nil && *url != "" {
		urls = append(urls, *url)
	}
	if prompt := optional[string](args, "prompt"); prompt != nil {
		// The spaces are JavaScript's.
		isSpace := func(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }
		for word := range strings.FieldsFuncSeq(*prompt, isSpace) {
			if strings.Contains(word, "://") {
				urls = append(urls, word)
			}
		}
	}
	args.wrong = args.wrong || len(urls) == 0
	return urls
}

func encodeGemini(event Event, reply Reply) []byte {
	out := answer{Decision: string(reply.Decision), Reason: reply.Reason, Notice: reply.Notice}
	return out.printedFor(event, reply)
}
