//go:build realhosts

package realhosts

import (
	"encoding/json"
	"fmt"
	"strings"
)

// stream is a move as the server-sent events of the protocol that a request's path names.
func stream(path string, next move, turn int) string {
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return "data: " + openAIChunk(next, turn) + "\n\ndata: [DONE]\n\n"
	case strings.HasSuffix(path, "/messages"):
		return messagesEvents(next, turn)
	case strings.HasSuffix(path, "/responses"):
		return responsesEvents(next, turn)
	}
	return "data: " + geminiChunk(next) + "\n\n"
}

func event(name, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%q%s}\n\n", name, name, fields)
}

func messagesEvents(next move, turn int) string {
	block, delta, finish := `"type":"text","text":""`, `"type":"text_delta","text":`+encode(next.say), "end_turn"
	if next.tool != "" {
		block = fmt.Sprintf(`"type":"tool_use","id":"toolu_%d","name":%q,"input":{}`, turn, next.tool)
		delta, finish = `"type":"input_json_delta","partial_json":`+encode(next.arguments()), "tool_use"
	}
	return event("message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"script","content":[],`+
		`"usage":{"input_tokens":%d,"output_tokens":1}}`, turn, next.contextTokens())) +
		event("content_block_start", `,"index":0,"content_block":{`+block+`}`) +
		event("content_block_delta", `,"index":0,"delta":{`+delta+`}`) +
		event("content_block_stop", `,"index":0`) +
		event("message_delta", `,"delta":{"stop_reason":`+encode(finish)+`},"usage":{"output_tokens":10}`) +
		event("message_stop", "")
}

func responsesEvents(next move, turn int) string {
	item := fmt.Sprintf(`"type":"message","role":"assistant","id":"msg_%d","content":[{"type":"output_text","text":%s}]`, turn, encode(next.say))
	if next.tool != "" && next.inCode && next.namespace == "" {
		code := fmt.Sprintf("text(await tools.%s(%s))", next.tool, next.arguments())
		item = fmt.Sprintf(`"type":"custom_tool_call","call_id":"call_%d","name":"exec","input":%s`, turn, encode(code))
	} else if next.tool != "" {
		item = fmt.Sprintf(`"type":"function_call","call_id":"call_%d","name":%q,"arguments":%s`, turn, next.tool, encode(next.arguments()))
	}
	if next.namespace != "" {
		item += `,"namespace":` + encode(next.namespace)
	}
	return event("response.created", fmt.Sprintf(`,"response":{"id":"resp_%d"}`, turn)) +
		event("response.output_item.done", `,"item":{`+item+`}`) +
		event("response.completed", fmt.Sprintf(`,"response":{"id":"resp_%d","usage":{"input_tokens":%d,"output_tokens":10,"total_tokens":%d}}`,
			turn, next.contextTokens(), next.contextTokens()+10))
}

func openAIChunk(next move, turn int) string {
	delta, finish := `"content":`+encode(next.say), "stop"
	if next.tool != "" {
		finish = "tool_calls"
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%s}}]`,
			turn, next.tool, encode(next.arguments()))
	}
	return fmt.Sprintf(`{"id":"chat_%d","choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":1000,"completion_tokens":10,"total_tokens":1010}}`, turn, delta, finish)
}

func geminiChunk(next move) string {
	part := `"text":` + encode(next.say)
	if next.tool != "" {
		part = fmt.Sprintf(`"functionCall":{"name":%q,"args":%s}`, next.tool, next.arguments())
	}
	return fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[{%s}]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":1000,"candidatesTokenCount":10,"totalTokenCount":1010}}`, part)
}

func encode[T string | map[string]string](value T) string {
	text, _ := json.Marshal(value) // Strings always encode.
	return string(text)
}
