package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// Config holds the user's own settings. None of it may come from a repository.
type Config struct {
	Provider string
	Model    string
	BaseURL  string
	// CABundle is a PEM file of authorities to trust beside the system's.
	CABundle string
	// Program is the path of a provider that is a program, in place of the one
	// on PATH. LastSeen is where "install" found one, for when PATH is short.
	Program, LastSeen string
	// Effort is the provider's own word for how hard to reason.
	Effort string
	// Timeout bounds one reply, retries included.
	Timeout time.Duration
	Keys    Keys
	// Meter may be nil.
	Meter Meter
}

// A Client sends requests to one model. It is safe for concurrent use.
type Client struct {
	Endpoint
	config Config

	key  func() (Key, error)
	http func() (*http.Client, error)
	// backoff is the first pause between attempts.
	backoff time.Duration
	// What the server has rejected once is not sent again.
	noTools, noSchema atomic.Bool
}

// New checks the settings. It uses neither the network nor the keyring.
func New(config Config) (*Client, error) {
	endpoint, err := Locate(config.Provider, config.BaseURL)
	if err != nil {
		return nil, err
	}
	config.Model = cmp.Or(config.Model, endpoint.Model)
	config.Timeout = cmp.Or(config.Timeout, 3*time.Minute)
	if config.Model == "" && !endpoint.IsProgram() {
		return nil, hint.Wrap(fmt.Errorf("provider %s: sphinx.model is not set", endpoint.Name),
			"run 'git config --global sphinx.model NAME'")
	}
	if config.Meter == nil {
		config.Meter = unmetered{}
	}
	endpoint.Model = config.Model
	return &Client{
		Endpoint: endpoint,
		config:   config,
		key:      sync.OnceValues(func() (Key, error) { return config.Keys.require(endpoint) }),
		http:     sync.OnceValues(func() (*http.Client, error) { return newHTTPClient(config.CABundle, endpoint) }),
		backoff:  400 * time.Millisecond,
	}, nil
}

type unmetered struct{}

func (unmetered) Allow() error       { return nil }
func (unmetered) Record(Usage, bool) {}

// Timeout is the longest wait for one reply.
func (c *Client) Timeout() time.Duration { return c.config.Timeout }

// WithTimeout bounds work of several requests as if it were one reply.
func (c *Client) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	late := hint.Wrap(fmt.Errorf("no reply within %s: %w", c.config.Timeout, context.DeadlineExceeded),
		"try again, or allow more time with 'git config --global sphinx.timeout 10m'")
	return context.WithTimeoutCause(ctx, c.config.Timeout, late)
}

// Send returns the model's next message, which has text, tool calls or both.
// No error holds the key.
func (c *Client) Send(ctx context.Context, req Request) (Message, error) {
	ctx, cancel := c.WithTimeout(ctx)
	defer cancel()
	send := c.post
	if c.IsProgram() {
		send = c.run
	}
	reply, err := send(ctx, req)
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return Message{}, fmt.Errorf("%s: %w", c.Name, err)
	}
	return reply, nil
}

// Preview returns exactly what Send would send first: the body of the HTTP
// request, or a program's arguments and input. It needs no key.
func (c *Client) Preview(req Request) json.RawMessage {
	if c.IsProgram() {
		return inert(marshal(c.program.invoke(c.plan(req), "TEMPORARY-FOLDER")))
	}
	return c.body(c.plan(req))
}

func (c *Client) body(p plan) []byte { return inert(marshal(c.wire.encode(p))) }

// inert escapes the controls that JSON lets stand, such as C1 codes and marks
// that reorder text, so that the very bytes that are sent are safe to print.
func inert(body []byte) []byte {
	out := make([]byte, 0, len(body))
	for _, r := range string(body) {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// A plan is a request, reduced to what its provider accepts.
type plan struct {
	Request
	model, effort string
	local         bool
	// lookups is set if tool calls travel inside the reply's text, and wrapped
	// if the caller's plain text does too.
	lookups, wrapped bool
}

// maxTokens bounds a reply, reasoning included.
func (p plan) maxTokens() int {
	if p.local {
		return 4096
	}
	return 16000
}

func (c *Client) plan(req Request) plan {
	p := plan{Request: req, model: c.Model, effort: c.config.Effort, local: c.Local}
	if p.Preamble != "" {
		p.Messages = slices.Clone(p.Messages)
		p.Messages[0].Text = p.Preamble + p.Messages[0].Text
	}
	native := !c.IsProgram() && !c.noTools.Load()
	switch {
	case len(p.Tools) == 0:
	case !native, c.tools == inside && p.Schema != nil:
		p = moveToolsInside(p)
	case c.tools == before && p.Schema != nil && p.Final && !slices.ContainsFunc(p.Messages, hasCalls):
		p.Tools = nil
	case c.tools == before:
		p.Schema = nil
	}
	if c.noSchema.Load() {
		p.Schema = nil
	}
	return p
}

func hasCalls(m Message) bool { return len(m.Calls) > 0 }

// finish turns what a provider said into what the caller asked for. streamed
// tells whether the caller has seen the text already.
func (p plan) finish(reply Message, stream func(string), streamed bool) (Message, error) {
	reply.FromModel = true
	if p.lookups {
		reply = takeLookups(reply, p.wrapped)
	}
	if strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0 {
		return Message{}, ErrEmpty
	}
	if stream != nil && !streamed && reply.Text != "" {
		stream(reply.Text)
	}
	return reply, nil
}

// advise adds what to type to the errors that any dialect can report.
func advise(err error) error {
	switch {
	case errors.Is(err, ErrTruncated), errors.Is(err, ErrEmpty):
		return hint.Wrap(err, "try again; if it repeats, lower sphinx.effort or choose another sphinx.model")
	case errors.Is(err, ErrRefused):
		return hint.Wrap(err, "see what was sent with 'git sphinx prompt', or choose another sphinx.model")
	}
	return hint.Wrap(err, "try again; if it repeats, check sphinx.baseUrl and sphinx.model with 'git sphinx doctor'")
}
