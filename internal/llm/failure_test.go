package llm

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

const goodReply = `{"choices":[{"finish_reason":"stop","message":{"content":"hi"}}]}`

// reply answers with a status, a body, and pairs of header names and values.
func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// scripted serves the handlers in turn, and the last one from then on.
func scripted(t *testing.T, provider string, handlers ...http.HandlerFunc) *Client {
	t.Helper()
	var served atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(served.Add(1)), len(handlers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return clientOf(t, provider, server.URL+"/v1")
}

func TestFailuresInsideA200AreNamedAndNotRepeated(t *testing.T) {
	for _, c := range []struct{ provider, body, want string }{
		{"groq", ``, "empty"},
		{"groq", `<html>proxy</html>`, "not from a model API"},
		{"groq", `{"error":{"message":"boom"}}`, "reported an error: boom"},
		{"groq", `{"error":"no model\u001b[2J loaded"}`, "no model [2J loaded"},
		{"groq", `{"choices":[]}`, "empty"},
		{"groq", `{"choices":[{"message":{"content":" "}}]}`, "empty"},
		{"groq", `{"choices":[{"finish_reason":"length","message":{"content":"{}"}}]}`, "cut off"},
		{"groq", `{"choices":[{"finish_reason":"content_filter","message":{"content":"{}"}}]}`, "refused"},
		{"groq", `{"choices":[{"message":{"refusal":"No."}}]}`, "refused to answer: No."},
		{"groq", `{"choices":[{"error":{"message":"upstream"},"message":{"content":"{}"}}]}`, "upstream"},
		{"groq", `{"choices":[{"finish_reason":"error","message":{"content":"{}"}}]}`, "generation failed"},
		{"groq", goodReply + strings.Repeat(" ", maxReply), "4 MiB"},
		{"openai", `{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"}}`, "cut off"},
		{"openai", `{"status":"incomplete","incomplete_details":{"reason":"content_filter"}}`, "refused"},
		{"openai", `{"status":"failed"}`, "failed"},
		{"openai", `{"status":"completed","output":[{"content":[{"type":"refusal","refusal":"No."}]}]}`, "refused"},
		{"anthropic", `{"stop_reason":"max_tokens"}`, "cut off"},
		{"anthropic", `{"stop_reason":"model_context_window_exceeded"}`, "cut off"},
		{"anthropic", `{"stop_reason":"refusal"}`, "refused"},
		{"anthropic", `{"stop_reason":"end_turn","content":[]}`, "empty"},
		{"ollama", `{"done":true,"done_reason":"length","message":{"content":"{}"}}`, "cut off"},
		{"ollama", `{"done":false,"message":{"content":"{}"}}`, "before it was complete"},
	} {
		client := scripted(t, c.provider, reply(200, c.body))
		_, err := client.Send(t.Context(), sampleRequest())
		assert.ErrorContains(t, err, c.want)
		assert.NotEmpty(t, hint.Of(err))
		assert.Equal(t, 1, meterOf(client).failed, c.want)
	}
}

func TestOnlyTemporaryFailuresAreRetried(t *testing.T) {
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, c := range map[string]struct {
		handler  http.HandlerFunc
		requests int
	}{
		"overloaded":  {reply(529, ""), 3},
		"rate limit":  {reply(429, ""), 3},
		"dropped":     {drop, 3},
		"told to":     {reply(400, "", "X-Should-Retry", "true"), 3},
		"told not to": {reply(500, "", "X-Should-Retry", "false"), 1},
		"bad key":     {reply(401, ""), 1},
		"bad request": {reply(400, ""), 1},
		"no credit":   {reply(402, ""), 1},
		"no quota":    {reply(429, `{"error":{"code":"insufficient_quota"}}`), 1},
		"spend limit": {reply(429, `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`), 1},
		"long wait":   {reply(429, "", "Retry-After", "1e300"), 1},
		"late date":   {reply(503, "", "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), 1},
	} {
		client := scripted(t, "groq", c.handler)
		_, err := client.Send(t.Context(), sampleRequest())
		assert.Error(t, err, name)
		assert.Equal(t, c.requests, meterOf(client).requests, name)
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	client := scripted(t, "groq", reply(429, "", "Retry-After-Ms", "80", "Retry-After", "3600"), reply(200, goodReply))
	start := time.Now()
	got, err := client.Send(t.Context(), sampleRequest())
	require.NoError(t, err)
	assert.Equal(t, "hi", got.Text)
	assert.GreaterOrEqual(t, time.Since(start), 80*time.Millisecond)
}

func TestTheMeterCapsRetriesToo(t *testing.T) {
	client := scripted(t, "groq", reply(500, ""))
	meterOf(client).limit = 2
	_, err := client.Send(t.Context(), sampleRequest())
	assert.ErrorIs(t, err, errCapped)
	assert.Equal(t, 2, meterOf(client).requests)
}

func TestASilentServerTimesOut(t *testing.T) {
	client := scripted(t, "groq", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	client.config.Timeout = 50 * time.Millisecond
	_, err := client.Send(t.Context(), sampleRequest())
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Contains(t, hint.Of(err), "sphinx.timeout")
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	for _, status := range []int{301, 302, 307, 308} {
		client := scripted(t, "anthropic", reply(status, "", "Location", elsewhere.URL+"/?k="+testKey))
		_, err := client.Send(t.Context(), sampleRequest())
		require.ErrorContains(t, err, "not followed")
		assert.NotContains(t, err.Error(), testKey)
	}
}

func TestAnEchoedKeyIsHidden(t *testing.T) {
	for _, handler := range []http.HandlerFunc{
		reply(401, `{"error":{"message":"bad key `+testKey+`"}}`),
		reply(200, testKey),
		reply(200, `data: {"error":"`+testKey+`"}`, "Content-Type", "text/event-stream"),
		reply(200, `{"choices":[{"message":{"content":"`+testKey+`"}}]}`),
	} {
		got, err := scripted(t, "groq", handler).Send(t.Context(), sampleRequest())
		said := fmt.Sprint(got.Text, err, hint.Of(err))
		assert.Contains(t, said, "[key]")
		assert.NotContains(t, said, testKey)
	}
}

func TestAServerWithoutToolsOrSchemasStillServes(t *testing.T) {
	client := scripted(t, "openai-compatible", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case strings.Contains(string(body), `"tools":`):
			reply(400, `{"error":"this model does not support tools"}`)(w, r)
		case strings.Contains(string(body), `"response_format":`):
			reply(400, `{"error":"unknown field response_format"}`)(w, r)
		default:
			reply(200, `{"choices":[{"message":{"content":`+lookupReply+`}}]}`)(w, r)
		}
	})
	for _, requests := range []int{3, 4} {
		got, err := client.Send(t.Context(), sampleRequest())
		require.NoError(t, err)
		assert.Len(t, got.Calls, 1)
		assert.Equal(t, requests, meterOf(client).requests, "what was rejected is not sent again")
	}
}
