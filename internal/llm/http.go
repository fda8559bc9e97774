package llm

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"
)

// A wire is one dialect of HTTP API.
type wire interface {
	// path completes the path of a base URL.
	path(base string) string
	encode(p plan) object
	// decode reads a whole reply. Usage may be known even if there is an error.
	decode(body []byte) (Message, Usage, error)
	// assemble passes on a stream's text, and returns the body that the
	// provider would have sent without streaming.
	assemble(events iter.Seq2[[]byte, error], stream func(string)) ([]byte, error)
}

// post sends a request until it succeeds or is not worth repeating.
func (c *Client) post(ctx context.Context, req Request) (Message, error) {
	key, err := c.key()
	if err != nil {
		return Message{}, err
	}
	for attempt := 1; ; {
		if err := c.config.Meter.Allow(); err != nil {
			return Message{}, err
		}
		p := c.plan(req)
		reply, usage, err := c.exchange(ctx, p, req.Stream, key)
		var unsent *connectError
		if !errors.As(err, &unsent) {
			c.config.Meter.Record(usage, err != nil)
		}
		if err == nil {
			return reply, nil
		}
		if c.simplify(p, err) {
			continue
		}
		if err := c.pause(ctx, attempt, err); err != nil {
			return Message{}, c.explain(err, key)
		}
		attempt++
	}
}

// exchange makes one HTTP request.
func (c *Client) exchange(ctx context.Context, p plan, stream func(string), key Key) (Message, Usage, error) {
	resp, err := c.do(ctx, c.body(p), key)
	if err != nil {
		return Message{}, Usage{}, err
	}
	defer resp.Body.Close()

	var body []byte
	streamed := false
	source := &cappedReader{r: resp.Body, left: maxReply}
	if kind := resp.Header.Get("Content-Type"); resp.StatusCode == http.StatusOK && isStream(kind) {
		body, err = c.wire.assemble(events(source, key), func(text string) {
			if p.Stream != nil && text != "" {
				streamed = true
				p.Stream(text)
			}
		})
	} else {
		body, err = io.ReadAll(source)
		body = key.hideIn(body)
	}
	if resp.StatusCode/100 != 2 {
		return Message{}, Usage{}, &statusError{status: resp.StatusCode, header: resp.Header, body: body}
	}
	if err != nil {
		return Message{}, Usage{}, err
	}
	reply, usage, err := c.wire.decode(body)
	if err == nil {
		reply, err = p.finish(reply, stream, streamed)
	}
	return reply, usage, err
}

func (c *Client) do(ctx context.Context, body []byte, key Key) (*http.Response, error) {
	client, err := c.http()
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.target().String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "git-sphinx")
	if _, ok := c.wire.(anthropic); ok {
		req.Header.Set("Anthropic-Version", anthropicVersion)
	}
	switch {
	case key.secret == "":
	case c.keyHeader != "":
		req.Header.Set(c.keyHeader, key.secret)
	default:
		req.Header.Set("Authorization", "Bearer "+key.secret)
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, c.diagnose(err)
	}
	return resp, nil
}

// simplify gives up tools or the schema if the server has just rejected them,
// and reports whether the request is worth sending again. Each can happen once.
func (c *Client) simplify(p plan, err error) bool {
	var rejected *statusError
	if !errors.As(err, &rejected) {
		return false
	}
	switch {
	case rejected.status != 400 && rejected.status != 404 && rejected.status != 422:
		return false
	case len(p.Tools) > 0 && rejected.mentions("tool") && rejected.mentions("support", "requires", "not allowed", "unknown", "unrecognized"):
		c.noTools.Store(true)
	case p.Schema != nil && rejected.mentions("response_format", "json_schema", "output_config", "structured output"):
		c.noSchema.Store(true)
	default:
		return false
	}
	return true
}

func isStream(contentType string) bool {
	return strings.HasPrefix(contentType, "text/event-stream") || strings.HasPrefix(contentType, "application/x-ndjson")
}

// A cappedReader fails past its limit, where io.LimitReader would just end.
type cappedReader struct {
	r    io.Reader
	left int
}

func (c *cappedReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if c.left -= n; c.left < 0 {
		return 0, errTooLong
	}
	return n, err
}
