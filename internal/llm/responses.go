package llm

import (
	"cmp"
	"encoding/json"
	"iter"
)

// responses is OpenAI's Responses dialect, used without server-side storage.
type responses struct{}

func (responses) path(base string) string {
	return withSuffix(cmp.Or(base, "/openai/v1"), "/responses")
}

func (responses) encode(p plan) object {
	var input []any
	for _, m := range p.Messages {
		for _, result := range m.Results {
			input = append(input, object{"type": "function_call_output", "call_id": result.Call.ID, "output": result.Text})
		}
		var items []json.RawMessage
		_ = json.Unmarshal(m.raw, &items) // only the model's own messages have any
		for _, item := range items {
			input = append(input, item)
		}
		if items == nil && m.Text != "" {
			input = append(input, object{"role": m.role(), "content": m.Text})
		}
	}
	body := object{
		"model": p.model, "instructions": p.System, "input": input, "max_output_tokens": p.maxTokens(),
		"store": false, "include": []string{"reasoning.encrypted_content"},
	}
	var tools []any
	for _, tool := range p.Tools {
		tools = append(tools, object{
			"type": "function", "name": tool.Name, "description": tool.Description,
			"parameters": tool.Parameters.encode(false), "strict": true,
		})
	}
	if tools != nil {
		body["tools"] = tools
		if p.Final {
			body["tool_choice"] = "none"
		}
	}
	if p.Schema != nil {
		body["text"] = object{"format": object{"type": "json_schema", "name": "reply", "strict": true, "schema": p.Schema.encode(false)}}
	}
	if p.effort != "" {
		body["reasoning"] = object{"effort": p.effort}
	}
	if p.Stream != nil {
		body["stream"] = true
	}
	return body
}

func (responses) decode(body []byte) (Message, Usage, error) {
	var reply struct {
		Status     string
		Output     json.RawMessage
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Usage      struct {
			Input   int          `json:"input_tokens"`
			Output  int          `json:"output_tokens"`
			Details cachedTokens `json:"input_tokens_details"`
		}
	}
	if err := unmarshalBody(body, &reply); err != nil {
		return Message{}, Usage{}, err
	}
	usage := Usage{Input: reply.Usage.Input, Cached: reply.Usage.Details.Cached, Output: reply.Usage.Output}
	switch {
	case reply.Incomplete.Reason == "content_filter":
		return Message{}, usage, refusal("a content filter stopped it")
	case reply.Status == "incomplete":
		return Message{}, usage, ErrTruncated
	case reply.Status != "completed" && reply.Status != "":
		return Message{}, usage, reported("the response's status is " + reply.Status)
	}
	message, err := decodeOutput(reply.Output)
	return message, usage, err
}

func decodeOutput(output json.RawMessage) (Message, error) {
	var items []struct {
		Type, Name string
		CallID     string `json:"call_id"`
		Arguments  json.RawMessage
		Content    []struct{ Type, Text, Refusal string }
	}
	if err := unmarshalBody(output, &items); err != nil {
		return Message{}, err
	}
	message := Message{raw: output}
	for _, item := range items {
		if item.Type == "function_call" {
			message.Calls = append(message.Calls, Call{ID: item.CallID, Name: item.Name, Arguments: argumentText(item.Arguments)})
		}
		for _, part := range item.Content {
			switch part.Type {
			case "refusal":
				return Message{}, refusal(part.Refusal)
			case "output_text":
				message.Text += part.Text
			}
		}
	}
	return message, nil
}

func (responses) assemble(events iter.Seq2[[]byte, error], stream func(string)) ([]byte, error) {
	type event struct {
		Type, Message string
		Delta         any
		Response      json.RawMessage
	}
	var body []byte
	ending := errBrokenStream
	err := each(events, func(e event) {
		switch e.Type {
		case "response.output_text.delta":
			stream(contentText(e.Delta))
		case "response.completed", "response.incomplete", "response.failed":
			body, ending = e.Response, nil
		case "error":
			ending = reported(e.Message)
		}
	})
	return body, cmp.Or(err, ending)
}
