package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"strings"
)

// chat is the Chat Completions dialect. Its fields are how servers differ.
type chat struct {
	// limit names the field that caps the reply. With none the server's own
	// cap holds, since some reject or bill a cap that does not fit.
	limit string
	// jsonOnly is for a server that can promise JSON but not a schema.
	jsonOnly bool
	// routed is for a gateway, which must choose an upstream that obeys the
	// request and be told what to cache.
	routed bool
}

func (chat) path(base string) string { return withSuffix(base, "/chat/completions") }

func (c chat) encode(p plan) object {
	body := object{"model": p.model, "messages": c.messages(p)}
	if c.limit != "" {
		body[c.limit] = p.maxTokens()
	}
	if len(p.Tools) > 0 {
		body["tools"] = functionTools(p.Tools)
		if p.Final {
			body["tool_choice"] = "none"
		}
	}
	switch {
	case p.Schema == nil:
	case c.jsonOnly:
		body["response_format"] = object{"type": "json_object"}
	default:
		format := object{"name": "reply", "strict": true, "schema": p.Schema.encode(p.local)}
		body["response_format"] = object{"type": "json_schema", "json_schema": format}
	}
	if c.routed {
		body["provider"] = object{"require_parameters": true}
	}
	if p.effort != "" {
		body["reasoning_effort"] = p.effort
	}
	if p.Steady && p.local {
		body["temperature"] = 0
	}
	if p.Stream != nil {
		body["stream"], body["stream_options"] = true, object{"include_usage": true}
	}
	return body
}

func (c chat) messages(p plan) []any {
	out := []any{object{"role": "system", "content": p.System}}
	for i, m := range p.Messages {
		for _, result := range m.Results {
			out = append(out, object{"role": "tool", "tool_call_id": result.Call.ID, "content": result.Text})
		}
		switch {
		case m.raw != nil:
			out = append(out, m.raw)
		case i == 0 && c.routed && strings.HasPrefix(p.model, "anthropic/"):
			out = append(out, object{"role": "user", "content": p.openingBlocks()})
		case m.Text != "":
			out = append(out, object{"role": m.role(), "content": m.Text})
		}
	}
	return out
}

func (m Message) role() string {
	if m.FromModel {
		return "assistant"
	}
	return "user"
}

func functionTools(tools []Tool) []any {
	var out []any
	for _, tool := range tools {
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters.encode(false)}
		out = append(out, object{"type": "function", "function": function})
	}
	return out
}

type chatUsage struct {
	Prompt     int          `json:"prompt_tokens"`
	Completion int          `json:"completion_tokens"`
	Details    cachedTokens `json:"prompt_tokens_details"`
	CacheHits  int          `json:"prompt_cache_hit_tokens"`
	Cost       any          `json:"cost"`
	Ticks      *float64     `json:"cost_in_usd_ticks"`
}

type cachedTokens struct {
	Cached int `json:"cached_tokens"`
}

func (u chatUsage) usage() Usage {
	usage := Usage{Input: u.Prompt, Cached: cmp.Or(u.Details.Cached, u.CacheHits), Output: u.Completion}
	if dollars, ok := u.Cost.(float64); ok {
		usage.Cost = &dollars
	} else if u.Ticks != nil {
		usage.Cost = new(*u.Ticks / 1e10)
	}
	return usage
}

func (chat) decode(body []byte) (Message, Usage, error) {
	var reply struct {
		Choices []struct {
			Message json.RawMessage
			Finish  string `json:"finish_reason"`
			Error   json.RawMessage
		}
		Usage chatUsage
	}
	if err := unmarshalBody(body, &reply); err != nil {
		return Message{}, Usage{}, err
	}
	usage := reply.Usage.usage()
	if len(reply.Choices) == 0 {
		return Message{}, usage, ErrEmpty
	}
	choice := reply.Choices[0]
	switch problem := errorIn(marshal(object{"error": choice.Error})); {
	case problem != "" || choice.Finish == "error":
		return Message{}, usage, reported(cmp.Or(problem, "generation failed"))
	case choice.Finish == "length":
		return Message{}, usage, ErrTruncated
	case choice.Finish == "content_filter":
		return Message{}, usage, refusal("a content filter stopped it")
	}
	message, err := decodeChatMessage(choice.Message)
	return message, usage, err
}

// decodeChatMessage reads a message of this dialect, or of Ollama's.
func decodeChatMessage(raw json.RawMessage) (Message, error) {
	var message struct {
		Content any
		Refusal string
		Calls   []struct {
			ID       string
			Function struct {
				Name      string
				Arguments json.RawMessage
			}
		} `json:"tool_calls"`
	}
	var whole object
	if len(raw) == 0 {
		return Message{}, ErrEmpty
	}
	if json.Unmarshal(raw, &message) != nil || json.Unmarshal(raw, &whole) != nil || whole == nil {
		return Message{}, errors.New("the reply's message is malformed")
	}
	if message.Refusal != "" {
		return Message{}, refusal(message.Refusal)
	}
	// Servers add empty fields that they would reject on the way back.
	for name, value := range whole {
		if list, ok := value.([]any); ok && len(list) == 0 || value == nil && name != "content" {
			delete(whole, name)
		}
	}
	whole["role"] = "assistant"
	out := Message{Text: contentText(message.Content), raw: marshal(whole)}
	for i, call := range message.Calls {
		out.Calls = append(out.Calls, Call{ID: cmp.Or(call.ID, callID(i)), Name: call.Function.Name, Arguments: argumentText(call.Function.Arguments)})
	}
	return out, nil
}

// contentText accepts a string or a list of parts.
func contentText(content any) string {
	text, _ := content.(string)
	parts, _ := content.([]any)
	for _, part := range parts {
		if part, ok := part.(object); ok && part["type"] == "text" {
			piece, _ := part["text"].(string)
			text += piece
		}
	}
	return text
}

func (chat) assemble(events iter.Seq2[[]byte, error], stream func(string)) ([]byte, error) {
	type chunk struct {
		Choices []struct {
			Delta  object
			Finish string `json:"finish_reason"`
		}
		Usage object
	}
	message, finish, usage := object{}, "", object{}
	err := each(events, func(event chunk) {
		if event.Usage != nil {
			usage = event.Usage
		}
		for _, choice := range event.Choices {
			stream(contentText(choice.Delta["content"]))
			extend(message, choice.Delta)
			finish = cmp.Or(choice.Finish, finish)
		}
	})
	if err != nil || finish == "" {
		return nil, cmp.Or(err, errBrokenStream)
	}
	if pieces, ok := message["tool_calls"].([]any); ok {
		message["tool_calls"] = joinCalls(pieces)
	}
	return marshal(object{"choices": []any{object{"message": message, "finish_reason": finish}}, "usage": usage}), nil
}

// joinCalls puts streamed tool calls together. A piece continues the call with
// its index, unless it brings a new id: some servers number every call 0.
func joinCalls(pieces []any) []object {
	var calls []object
	latest := map[float64]object{}
	for _, piece := range pieces {
		piece, _ := piece.(object)
		index, _ := piece["index"].(float64)
		delete(piece, "index")
		call := latest[index]
		if id, _ := piece["id"].(string); call == nil || id != "" && id != call["id"] {
			call = object{}
			calls, latest[index] = append(calls, call), call
		}
		extend(call, piece)
	}
	return calls
}
