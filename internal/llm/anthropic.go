package llm

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
)

// anthropic is the Messages dialect. Thinking blocks are signed against the
// system prompt, the tools and every earlier message, so none of those may
// change within a conversation.
type anthropic struct{}

const anthropicVersion = "2023-06-01"

func (anthropic) path(base string) string { return withSuffix(cmp.Or(base, "/v1"), "/messages") }

func textBlock(text string) object { return object{"type": "text", "text": text} }

// cached marks the end of a prefix that the provider should keep.
func cached(block object) object {
	block["cache_control"] = object{"type": "ephemeral"}
	return block
}

func (a anthropic) encode(p plan) object {
	body := object{"model": p.model, "max_tokens": p.maxTokens(), "system": p.System, "messages": a.messages(p.Messages)}
	var tools []any
	for _, tool := range p.Tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Parameters.encode(false)})
	}
	if tools != nil {
		body["tools"] = tools
		if p.Final {
			body["tool_choice"] = object{"type": "none"}
		}
	}
	output := object{}
	if p.Schema != nil {
		output["format"] = object{"type": "json_schema", "schema": p.Schema.encode(false)}
	}
	if p.effort != "" {
		output["effort"] = p.effort
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
	if p.Stream != nil {
		body["stream"] = true
	}
	return body
}

// messages marks the first message for the cache: it holds the evidence, and
// every later turn and later round of questions begins with it.
func (anthropic) messages(messages []Message) []any {
	var out []any
	for i, m := range messages {
		if m.raw != nil {
			out = append(out, object{"role": "assistant", "content": m.raw})
			continue
		}
		var blocks []object
		for _, result := range m.Results {
			blocks = append(blocks, object{"type": "tool_result", "tool_use_id": result.Call.ID, "content": result.Text})
		}
		if m.Text != "" {
			blocks = append(blocks, textBlock(m.Text))
		}
		if i == 0 && len(blocks) > 0 {
			cached(blocks[0])
		}
		out = append(out, object{"role": m.role(), "content": blocks})
	}
	return out
}

type anthropicUsage struct {
	Input   int `json:"input_tokens"`
	Output  int `json:"output_tokens"`
	Read    int `json:"cache_read_input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
}

func (u anthropicUsage) usage() Usage {
	return Usage{Input: u.Input + u.Read + u.Written, Cached: u.Read, Output: u.Output}
}

func (anthropic) decode(body []byte) (Message, Usage, error) {
	var reply struct {
		Content json.RawMessage
		Stop    string `json:"stop_reason"`
		Usage   anthropicUsage
	}
	if err := unmarshalBody(body, &reply); err != nil {
		return Message{}, Usage{}, err
	}
	usage := reply.Usage.usage()
	switch reply.Stop {
	case "max_tokens", "model_context_window_exceeded":
		return Message{}, usage, ErrTruncated
	case "refusal":
		return Message{}, usage, ErrRefused
	case "schema_enforcement_failed":
		return Message{}, usage, reported("the reply could not be made to fit its schema")
	}
	var blocks []struct {
		Type, Text, ID, Name string
		Input                json.RawMessage
	}
	if err := unmarshalBody(reply.Content, &blocks); err != nil {
		return Message{}, usage, err
	}
	message := Message{raw: reply.Content}
	for _, block := range blocks {
		switch block.Type {
		case "text":
			message.Text += block.Text
		case "tool_use":
			message.Calls = append(message.Calls, Call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		}
	}
	return message, usage, nil
}

func (anthropic) assemble(events iter.Seq2[[]byte, error], stream func(string)) ([]byte, error) {
	type event struct {
		Type    string
		Index   int
		Block   object `json:"content_block"`
		Delta   object
		Usage   object
		Message struct{ Usage object }
	}
	var blocks []object
	var stop any
	usage := object{}
	err := each(events, func(e event) {
		maps.Copy(usage, e.Message.Usage)
		maps.DeleteFunc(e.Usage, func(_ string, count any) bool { return count == nil })
		maps.Copy(usage, e.Usage)
		switch {
		case e.Type == "content_block_start" && e.Block != nil:
			blocks = append(blocks, e.Block)
		case e.Type == "content_block_delta" && e.Index >= 0 && e.Index < len(blocks):
			stream(contentText(e.Delta["text"]))
			delete(e.Delta, "type")
			extend(blocks[e.Index], e.Delta)
		case e.Type == "message_delta":
			stop = e.Delta["stop_reason"]
		}
	})
	if err != nil || stop == nil {
		return nil, cmp.Or(err, errBrokenStream)
	}
	for _, block := range blocks {
		if input, _ := block["partial_json"].(string); json.Valid([]byte(input)) {
			block["input"] = json.RawMessage(input)
		}
		delete(block, "partial_json")
	}
	return marshal(object{"content": blocks, "stop_reason": stop, "usage": usage}), nil
}
