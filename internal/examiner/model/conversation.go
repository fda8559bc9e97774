package model

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/llm"
)

// A Client is a model. [llm.Client] is one.
type Client interface {
	Send(ctx context.Context, req llm.Request) (llm.Message, error)
	// WithTimeout bounds the wait for one reply of the examiner.
	WithTimeout(ctx context.Context) (context.Context, context.CancelFunc)
}

const (
	// maxToolTurns and maxCallsPerTurn bound an investigation.
	maxToolTurns    = 4
	maxCallsPerTurn = 8
	// maxField bounds each text of a model's that is stored or shown.
	maxField = 2000
)

// ErrUnusable means that the provider works, but the model's replies do not.
var ErrUnusable = errors.New("the model twice gave a reply that could not be used")

// A conversation goes on until the model gives a reply that is accepted. It only
// ever appends to its messages, so that each request begins as the last did.
type conversation struct {
	client Client
	req    llm.Request
	// accept says what is wrong with a reply. The model gets one more try.
	accept func(text string) error
	// tools is nil if there are none.
	tools *toolbox
	// lastCall, if set, reports whether only one more request may be made.
	lastCall func() bool
}

func (c *conversation) run(ctx context.Context) error {
	began, corrected := time.Now(), false
	for turn := 1; ; turn++ {
		c.req.Final = c.req.Final || c.lastCall != nil && c.lastCall()
		reply, err := c.client.Send(ctx, c.req)
		if err != nil {
			return err
		}
		calling := c.tools != nil && len(reply.Calls) > 0 && !c.req.Final
		problem := c.accept(reply.Text)
		// Prose beside a call is a remark, but JSON that passes is the result.
		if problem == nil && (!calling || c.req.Schema != nil) {
			return nil
		}

		next := llm.Message{Results: c.results(ctx, reply.Calls, calling)}
		switch {
		case calling && turn < maxToolTurns && !c.tools.spent() && !halfGone(ctx, began):
		case calling:
			c.req.Final, next.Text = true, "No more tools can be used. Give your reply now, from what you have seen."
		case corrected:
			return hint.Wrap(fmt.Errorf("%w: %w", ErrUnusable, problem),
				"try again; if it repeats, choose a stronger sphinx.model")
		default:
			corrected, c.req.Final = true, true
			next.Text = fmt.Sprintf("That reply cannot be used: %v. Reply again in full, with no tools.", problem)
		}
		c.req.Messages = append(c.req.Messages, reply, next)
	}
}

// results answers every call, as providers require, even those that are not run.
func (c *conversation) results(ctx context.Context, calls []llm.Call, allowed bool) []llm.Result {
	var results []llm.Result
	for i, call := range calls {
		text := "Not run: too many calls."
		if allowed && i < maxCallsPerTurn {
			text = c.tools.run(ctx, call)
		}
		results = append(results, llm.Result{Call: call, Text: text})
	}
	return results
}

// halfGone reports whether it is time to stop looking and start writing.
func halfGone(ctx context.Context, began time.Time) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Since(began) > time.Until(deadline)
}
