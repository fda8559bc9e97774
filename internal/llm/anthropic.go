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

// openingBlocks returns the first message, with a mark after the part that the
// provider should cache.
func (p plan) openingBlocks() []object {
	text := p.Messages[0].Text
	stable := cmp.Or(p.Preamble, text)
	blocks := []object{textBlock(stable)}
	blocks[0]["cache_control"] = object{"type": "ephemeral"}
	if rest := text[len(stable):]; rest != "" {
		blocks = append(blocks, textBlock(rest))
	}
	return blocks
}

func (a anthropic) encode(p plan) object {
	body := object{"model": p.model, "max_tokens": p.maxTokens(), "system": p.System, "messages": a.messages(p)}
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

func (anthropic) messages(p plan) []any {
	out := []any{object{"role": "user", "content": p.openingBlocks()}}
	for _, m := range p.Messages[1:] {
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
