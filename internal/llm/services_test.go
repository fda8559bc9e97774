package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const testKey = "key-for-tests-0042"

// A service imitates one provider. It answers with a tool call until it has
// seen a result, and rejects what the provider's documents say is rejected.
type service struct {
	path  string
	check func(r *http.Request, body object) error
	// call and answer are the two replies, whole and as streams.
	call, answer             string
	callStream, answerStream []string
}

// serve returns a client of the imitation, and the bodies that it accepted.
func (s service) serve(t *testing.T, provider string) (*Client, *[]object) {
	t.Helper()
	var seen []object
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		var body object
		err := json.Unmarshal(raw, &body)
		if err == nil {
			err = errors.Join(need(r.URL.Path == s.path, "no such path"), s.check(r, body))
		}
		if err != nil {
			t.Errorf("%s rejects the request: %v\n%s", provider, err, raw)
			http.Error(w, "rejected", http.StatusBadRequest)
			return
		}
		seen = append(seen, body)
		whole, stream := s.call, s.callStream
		if strings.Contains(string(raw), "TOOL OUTPUT") {
			whole, stream = s.answer, s.answerStream
		}
		switch {
		case body["stream"] != true:
			fmt.Fprint(w, whole)
		case provider == "ollama":
			w.Header().Set("Content-Type", "application/x-ndjson")
			fmt.Fprint(w, strings.Join(stream, "\n"))
		default:
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, ": keep-alive\r\n\r\ndata: "+strings.Join(stream, "\r\n\r\nevent: x\r\ndata: ")+"\r\n\r\n")
		}
	}))
	t.Cleanup(server.Close)
	return clientOf(t, provider, server.URL+"/v1"), &seen
}

func clientOf(t *testing.T, provider, url string) *Client {
	t.Helper()
	keys := Keys{Getenv: func(name string) string { return map[string]string{"SPHINX_API_KEY": testKey}[name] }}
	client, err := New(Config{Provider: provider, Model: "m", BaseURL: url, Keys: keys, Meter: &tally{}})
	require.NoError(t, err)
	client.backoff = 1
	return client
}

type tally struct {
	requests, failed, limit int
	usage                   Usage
}

var errCapped = errors.New("capped")

func (m *tally) Allow() error {
	if m.limit > 0 && m.requests >= m.limit {
		return errCapped
	}
	return nil
}

func (m *tally) Record(usage Usage, failed bool) {
	m.requests, m.usage = m.requests+1, m.usage.Add(usage)
	if failed {
		m.failed++
	}
}

func meterOf(c *Client) *tally { return c.config.Meter.(*tally) }

func need(ok bool, otherwise string) error {
	if ok {
		return nil
	}
	return errors.New(otherwise)
}

// at follows names and indexes into decoded JSON.
func at(value any, path ...any) any {
	for _, step := range path {
		if name, ok := step.(string); ok {
			fields, _ := value.(object)
			value = fields[name]
		} else if items := list(value); step.(int) < len(items) {
			value = items[step.(int)]
		} else {
			return nil
		}
	}
	return value
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

func only(body object, allowed string) error {
	for name := range body {
		if !slices.Contains(strings.Fields(allowed), name) {
			return fmt.Errorf("unknown or forbidden field %q", name)
		}
	}
	return nil
}

// strict checks the rules of strict schemas. A missing schema is fine.
func strict(schema any) error {
	s, _ := schema.(object)
	err := only(s, "type properties required additionalProperties items enum")
	if properties, ok := s["properties"].(object); ok {
		err = errors.Join(err, need(s["additionalProperties"] == false, "an object is open"))
		for name := range maps.Keys(properties) {
			err = errors.Join(err, need(slices.Contains(list(s["required"]), any(name)), name+" is optional"), strict(properties[name]))
		}
	}
	if s["items"] != nil {
		err = errors.Join(err, strict(s["items"]))
	}
	return err
}

// chatService has the rules of one provider on top of the dialect's.
func chatService(fields string, rules func(body object) error) service {
	const message = `{"role":"assistant","content":null,"annotations":[],"reasoning_content":"hm","reasoning_details":[{"data":"d"}],` +
		`"tool_calls":[{"id":"c1","type":"function","function":{"name":"read","arguments":"{\"path\":\"a\"}"},"extra_content":{"google":{"thought_signature":"sig"}}}]}`
	const usage = `"usage":{"prompt_tokens":10,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":4}}`
	return service{
		path: "/v1/chat/completions",
		check: func(r *http.Request, body object) error {
			err := errors.Join(
				need(r.Header.Get("Authorization") == "Bearer "+testKey, "no bearer token"),
				only(body, "model messages tools tool_choice response_format stream stream_options "+fields),
				need(body["tool_choice"] == nil || body["tool_choice"] == "none" && body["tools"] != nil, "tool_choice is forced or has no tools"),
				need(at(body, "messages", 0, "role") == "system", "the first role is not system"), rules(body))
			if turn := at(body, "messages", 2); at(body, "messages", 3, "role") == "tool" {
				err = errors.Join(err,
					need(body["tools"] != nil, "a call in the history names no tool"),
					need(at(body, "messages", 3, "tool_call_id") == at(turn, "tool_calls", 0, "id"), "a result answers no call"),
					need(at(turn, "tool_calls", 0, "function", "arguments") == `{"path":"a"}`, "arguments are not a string"),
					need(at(turn, "annotations") == nil && at(turn, "tool_calls", 0, "index") == nil, "an output-only field came back"),
					need(at(turn, "reasoning_content") == "hm" && at(turn, "reasoning_details", 0, "data") == "d", "reasoning was dropped"),
					need(at(turn, "tool_calls", 0, "extra_content", "google", "thought_signature") == "sig", "the signature was dropped"))
			}
			return err
		},
		call:   `{"choices":[{"finish_reason":"tool_calls","message":` + message + `}],` + usage + `}`,
		answer: `{"choices":[{"finish_reason":"stop","message":{"content":"{\"say\":\"hi\"}"}}],` + usage + `}`,
		callStream: []string{
			`{"choices":[{"delta":{"role":"assistant","reasoning_content":"h"}}],"usage":null}`,
			`{"choices":[{"delta":{"role":"assistant","reasoning_content":"m","reasoning_details":[{"data":"d"}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":"read","arguments":"{\"pa"},"extra_content":{"google":{"thought_signature":"sig"}}}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"th\":\"a\"}"}}]},"finish_reason":"tool_calls"}]}`,
			`{"choices":[],` + usage + `}`, "[DONE]",
		},
		answerStream: []string{
			`{"choices":[{"delta":{"content":"{\"say\":"}}]}`,
			`{"choices":[{"delta":{"content":"\"hi\"}"},"finish_reason":"stop"}],` + usage + `}`, "[DONE]",
		},
	}
}

func responsesService(authorised func(r *http.Request) bool) service {
	const usage = `"error":null,"usage":{"input_tokens":10,"output_tokens":2,"input_tokens_details":{"cached_tokens":4}}`
	const call = `{"status":"completed","output":[{"type":"reasoning","id":"r1","encrypted_content":"sealed"},` +
		`{"type":"function_call","call_id":"c1","name":"read","arguments":"{\"path\":\"a\"}"}],` + usage + `}`
	const answer = `{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":"{\"say\":\"hi\"}"}]}],` + usage + `}`
	return service{
		path: "/v1/responses",
		check: func(r *http.Request, body object) error {
			err := errors.Join(need(authorised(r), "no key"), need(body["store"] == false, "the code would be stored"),
				only(body, "model instructions input max_output_tokens store include tools tool_choice text reasoning stream"),
				need(at(body, "tools", 0, "name") == "read", "tools are not flat"),
				need(body["text"] == nil || at(body, "text", "format", "name") != nil, "the format has no name"),
				strict(at(body, "tools", 0, "parameters")), strict(at(body, "text", "format", "schema")))
			if len(list(body["input"])) > 1 {
				err = errors.Join(err, need(at(body, "input", 1, "encrypted_content") == "sealed", "a call came without its reasoning"),
					need(at(body, "input", 3, "type") == "function_call_output" && at(body, "input", 3, "call_id") == "c1", "no output for the call"))
			}
			return err
		},
		call: call, answer: answer,
		callStream: []string{`{"type":"response.function_call_arguments.delta","delta":"{"}`, `{"type":"response.completed","response":` + call + `}`},
		answerStream: []string{
			`{"type":"response.output_text.delta","delta":"{\"say\":"}`, `{"type":"response.output_text.delta","delta":"\"hi\"}"}`,
			`{"type":"response.completed","response":` + answer + `}`,
		},
	}
}

func anthropicService() service {
	const usage = `"usage":{"input_tokens":5,"cache_read_input_tokens":4,"cache_creation_input_tokens":1,"output_tokens":2}`
	var signed string
	return service{
		path: "/v1/messages",
		check: func(r *http.Request, body object) error {
			err := errors.Join(need(r.Header.Get("X-Api-Key") == testKey && r.Header.Get("Authorization") == "", "no x-api-key"),
				need(r.Header.Get("Anthropic-Version") == "2023-06-01", "no version"), need(body["max_tokens"] != nil, "no max_tokens"),
				only(body, "model max_tokens system messages tools tool_choice output_config stream"),
				need(body["tool_choice"] == nil || at(body, "tool_choice", "type") == "none", "a forced tool"),
				need(at(body, "messages", 0, "content", 0, "cache_control", "type") == "ephemeral", "nothing is cached"),
				strict(at(body, "tools", 0, "input_schema")), strict(at(body, "output_config", "format", "schema")))
			prefix := string(marshal([]any{body["system"], body["tools"], at(body, "messages", 0)}))
			if len(list(body["messages"])) == 1 {
				signed = prefix
				return err
			}
			turn := at(body, "messages", 1, "content")
			return errors.Join(err, need(prefix == signed, "the thinking block's prefix changed"),
				need(at(turn, 0, "signature") == "sig" && at(turn, 0, "thinking") == "", "the thinking block was changed"),
				need(at(turn, 1, "input", "path") == "a" && at(turn, 1, "partial_json") == nil, "the call was changed"),
				need(at(body, "messages", 2, "content", 0, "tool_use_id") == "c1", "a result must come first"))
		},
		call: `{"stop_reason":"tool_use","content":[{"type":"thinking","thinking":"","signature":"sig"},` +
			`{"type":"tool_use","id":"c1","name":"read","input":{"path":"a"}}],` + usage + `}`,
		answer: `{"stop_reason":"end_turn","content":[{"type":"text","text":"{\"say\":\"hi\"}"}],` + usage + `}`,
		callStream: []string{
			`{"type":"message_start","message":{` + usage + `}}`, `{"type":"ping"}`,
			`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"sig"}}`,
			`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"c1","name":"read","input":{}}}`,
			`{"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":"{\"path\""}}`,
			`{"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":":\"a\"}"}}`,
			`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":2,"input_tokens":null}}`,
		},
		answerStream: []string{
			`{"type":"message_start","message":{` + usage + `}}`,
			`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"{\"say\":"}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"\"hi\"}"}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`,
		},
	}
}

// lookupReply is a tool call in the text, as a grammar would make a model write it.
const lookupReply = `"{\"say\":\"\",\"lookups\":[{\"tool\":\"read\",\"arguments\":{\"path\":\"a\"}}]}"`

func localChatService() service {
	s := chatService("max_tokens temperature", func(body object) error {
		return errors.Join(need(at(body, "response_format", "type") != "json_object", "json_object"), notBoth(body, "response_format"))
	})
	s.call = `{"choices":[{"finish_reason":"stop","message":{"content":` + lookupReply + `}}],"usage":{"prompt_tokens":10,"completion_tokens":2}}`
	return s
}

func notBoth(body object, format string) error {
	return need(body["tools"] == nil || body[format] == nil, "tools with a format")
}

func ollamaService() service {
	const end = `"done":true,"done_reason":"stop","prompt_eval_count":10,"eval_count":2}`
	return service{
		path: "/api/chat",
		check: func(_ *http.Request, body object) error {
			size, _ := at(body, "options", "num_ctx").(float64)
			_, text := at(body, "messages", 2, "tool_calls", 0, "function", "arguments").(string)
			return errors.Join(only(body, "model messages options stream truncate shift tools format think"), notBoth(body, "format"),
				need(body["stream"] != nil, "it streams by default"), need(!text, "arguments must be an object"),
				need(body["truncate"] == false && body["shift"] == false && int(size) > len(marshal(body["messages"]))/2, "the prompt may be cut"))
		},
		call:   `{"message":{"role":"assistant","content":` + lookupReply + `},` + end,
		answer: `{"message":{"role":"assistant","content":"{\"say\":\"hi\"}"},` + end,
		callStream: []string{
			`{"message":{"role":"assistant","content":"","tool_calls":[{"function":{"name":"read","arguments":{"path":"a"}}}]},"done":false}`,
			`{"message":{"role":"assistant","content":""},` + end,
		},
		answerStream: []string{`{"message":{"content":"{\"say\":"},"done":false}`, `{"message":{"content":"\"hi\"}"},` + end},
	}
}

func services() map[string]service {
	hosted := func(body object) error {
		return errors.Join(notBoth(body, "response_format"), strict(at(body, "response_format", "json_schema", "schema")))
	}
	return map[string]service{
		"openai":    responsesService(func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+testKey }),
		"azure":     responsesService(func(r *http.Request) bool { return r.Header.Get("Api-Key") == testKey }),
		"anthropic": anthropicService(),
		"gemini":    chatService("", hosted),
		"openrouter": chatService("max_tokens provider", func(body object) error {
			return errors.Join(strict(at(body, "response_format", "json_schema", "schema")), need(at(body, "provider", "require_parameters") == true, "the schema may be ignored"))
		}),
		"deepseek": chatService("max_tokens", func(body object) error {
			return need(at(body, "response_format", "type") != "json_schema", "json_schema")
		}),
		"groq":              chatService("max_completion_tokens", hosted),
		"xai":               chatService("max_completion_tokens", hosted),
		"moonshot":          chatService("max_completion_tokens", hosted),
		"openai-compatible": chatService("", hosted),
		"llama.cpp":         localChatService(),
		"lmstudio":          localChatService(),
		"ollama":            ollamaService(),
	}
}
