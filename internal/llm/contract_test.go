package llm

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sampleRequest() Request {
	return Request{
		System:   "Reply in JSON.",
		Preamble: strings.Repeat("a long diff <&>\n", 2000),
		Messages: []Message{{Text: "Ask \u009b2J \u202e."}},
		Tools:    []Tool{{Name: "read", Description: "Reads.", Parameters: Object(Field{"path", String(0)})}},
		Schema:   Object(Field{"say", String(50).AtLeast(1)}, Field{"more", Array(Enum("x"), 2)}),
		Steady:   true,
	}
}

// converse runs a tool call and its answer, and checks both.
func converse(t *testing.T, client *Client, req Request) {
	t.Helper()
	first, err := client.Send(t.Context(), req)
	require.NoError(t, err)
	require.Len(t, first.Calls, 1)
	assert.Equal(t, "read", first.Calls[0].Name)
	assert.JSONEq(t, `{"path":"a"}`, first.Calls[0].Arguments)

	req.Messages = append(req.Messages, first, Message{Results: []Result{{first.Calls[0], "TOOL OUTPUT"}}, Text: "Now answer."})
	req.Final = true
	second, err := client.Send(t.Context(), req)
	require.NoError(t, err)
	assert.JSONEq(t, `{"say":"hi"}`, second.Text)
	assert.Empty(t, second.Calls)

	usage := meterOf(client).usage
	assert.Equal(t, []int{2, 20, 4}, []int{meterOf(client).requests, usage.Input, usage.Output})
}

func TestEveryProviderAcceptsAToolLoop(t *testing.T) {
	for _, p := range Providers() {
		if p.IsProgram() {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			require.Contains(t, services(), p.Name)
			client, seen := services()[p.Name].serve(t, p.Name)
			converse(t, client, sampleRequest())
			assert.JSONEq(t, string(client.Preview(sampleRequest())), string(marshal((*seen)[0])), "the preview is the request")
			assert.Contains(t, string(client.Preview(sampleRequest())), `Ask \u009b2J \u202e.`)
			if !p.Local {
				assert.Equal(t, 8, meterOf(client).usage.Cached)
			}

			closed := sampleRequest()
			closed.Final = true
			_, err := client.Send(t.Context(), closed)
			require.NoError(t, err)
			assert.Regexp(t, `"(response_)?format":`, string(marshal((*seen)[2])), "with no tools to use, the schema is sent")
		})
	}
}

func TestEveryProviderStreams(t *testing.T) {
	for name, service := range services() {
		t.Run(name, func(t *testing.T) {
			client, _ := service.serve(t, name)
			var pieces []string
			req := sampleRequest()
			req.Schema, req.Stream = nil, func(text string) { pieces = append(pieces, text) }
			converse(t, client, req)
			assert.Equal(t, []string{`{"say":`, `"hi"}`}, pieces)
		})
	}
}

func TestAStreamThatBreaksOffIsAnError(t *testing.T) {
	for name, service := range services() {
		service.callStream = service.answerStream[:1]
		client, _ := service.serve(t, name)
		req := sampleRequest()
		req.Schema, req.Stream = nil, func(string) {}
		_, err := client.Send(t.Context(), req)
		assert.ErrorIs(t, err, errBrokenStream, name)
	}
}

func TestASchemaKeepsItsOrder(t *testing.T) {
	schema := Object(Field{"z", String(3)}, Field{"a", Array(Integer(), 2)})
	assert.Contains(t, string(schema.encode(false)), `{"z":{"type":"string"},"a":{"items":{"type":"integer"},"type":"array"}}`)
	assert.Contains(t, string(schema.encode(true)), `"maxLength":3`)
}

func TestCostIsOnlyWhatWasReported(t *testing.T) {
	for usage, want := range map[string]*float64{`{}`: nil, `{"cost":0.25}`: new(0.25), `{"cost_in_usd_ticks":5000000000}`: new(0.5)} {
		_, got, err := chat{}.decode([]byte(`{"choices":[{"message":{"content":"x"}}],"usage":` + usage + `}`))
		require.NoError(t, err)
		assert.Equal(t, want, got.Cost)
	}
}

func TestDecodeJSON(t *testing.T) {
	for text, ok := range map[string]bool{
		`{"say":"hi"}`: true,
		"Since `if (x) { y }`:\n```json\n{ \"say\":\"hi\"}\n```": true,
		`<think>{"say":"no"}</think>{"say":"hi"}`:                true,
		`<think>{"say":"hi"}`:                                    false,
		`You wrote {"say":"hi"}, but {"say":"no"}`:               false,
		`{"broken": [{"say":"hi"}`:                               false,
		`{"say":1}`:                                              false,
		`hi`:                                                     false,
	} {
		var got struct{ Say string }
		err := DecodeJSON(text, &got)
		assert.Equal(t, ok, err == nil && got.Say == "hi", "%s: %v", text, err)
	}
}

// FuzzReplies checks that whatever a dialect accepts can be sent back.
func FuzzReplies(f *testing.F) {
	for _, name := range []string{"openai", "anthropic", "gemini", "ollama"} {
		s := services()[name]
		f.Add(s.call)
		f.Add(s.answer)
		f.Add(strings.Join(s.callStream, "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, w := range []wire{chat{}, responses{}, anthropic{}, ollama{}} {
			assembled, _ := w.assemble(events(strings.NewReader(text), Key{}), func(string) {})
			for _, body := range [][]byte{[]byte(text), assembled} {
				if reply, _, err := w.decode(body); err == nil {
					reply = takeLookups(reply, true)
					require.NotEmpty(t, marshal(w.encode(plan{Request: Request{Messages: []Message{{Text: "Ask."}, reply}}})))
				}
			}
		}
	})
}
