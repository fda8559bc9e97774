package llm

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"
)

// ollama is Ollama's own dialect. Its compatible one cannot set the context
// size, and drops without a word the oldest messages that do not fit: the diff.
type ollama struct{}

func (ollama) path(base string) string {
	for _, suffix := range []string{"/chat", "/api", "/v1"} {
		base = strings.TrimSuffix(base, suffix)
	}
	return base + "/api/chat"
}

func (ollama) encode(p plan) object {
	messages := []any{object{"role": "system", "content": p.System}}
	for _, m := range p.Messages {
		for _, result := range m.Results {
			messages = append(messages, object{"role": "tool", "tool_name": result.Call.Name, "content": result.Text})
		}
		if m.raw != nil {
			messages = append(messages, m.raw)
		} else if m.Text != "" {
			messages = append(messages, object{"role": m.role(), "content": m.Text})
		}
	}
	options := object{"num_ctx": contextFor(len(marshal(messages)), p.maxTokens()), "num_predict": p.maxTokens()}
	if p.Steady {
		options["temperature"] = 0
	}
	body := object{
		"model": p.model, "messages": messages, "options": options,
		"stream": p.Stream != nil, "truncate": false, "shift": false,
	}
	// Ollama has no way to forbid a call but to offer no tools.
	if len(p.Tools) > 0 && !p.Final {
		body["tools"] = functionTools(p.Tools)
	}
	if p.Schema != nil {
		body["format"] = p.Schema.encode(true)
	}
	switch p.effort {
	case "":
	case "none":
		body["think"] = false
	default:
		body["think"] = p.effort
	}
	return body
}

// contextFor returns a context that holds the prompt and the reply. It grows
// by doubling, since Ollama loads the model again whenever the size changes.
func contextFor(promptBytes, replyTokens int) int {
	const bytesPerToken = 2 // numbered code is denser than prose
	size := 8192
	for size < promptBytes/bytesPerToken+replyTokens {
		size *= 2
	}
	return size
}

func (ollama) decode(body []byte) (Message, Usage, error) {
	var reply struct {
		Message json.RawMessage
		Done    bool
		Reason  string `json:"done_reason"`
		Input   int    `json:"prompt_eval_count"`
		Output  int    `json:"eval_count"`
	}
	if err := unmarshalBody(body, &reply); err != nil {
		return Message{}, Usage{}, err
	}
	usage := Usage{Input: reply.Input, Output: reply.Output}
	switch {
	case reply.Reason == "length":
		return Message{}, usage, ErrTruncated
	case !reply.Done:
		return Message{}, usage, errBrokenStream
	}
	message, err := decodeChatMessage(reply.Message)
	return message, usage, err
}

func (ollama) assemble(events iter.Seq2[[]byte, error], stream func(string)) ([]byte, error) {
	message, last := object{}, object{}
	err := each(events, func(event object) {
		delta, _ := event["message"].(object)
		stream(contentText(delta["content"]))
		extend(message, delta)
		last = event
	})
	if err != nil || last == nil {
		return nil, cmp.Or(err, errBrokenStream)
	}
	last["message"] = message
	return marshal(last), nil
}
