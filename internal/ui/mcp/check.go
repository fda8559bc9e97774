package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/receipts"
)

type checkInput struct {
	ID     string `json:"id,omitempty" jsonschema:"a check's id, or the start of one; the default is the newest open check, or else what git push would send"`
	Staged bool   `json:"staged,omitempty" jsonschema:"check a commit of what is staged"`
}

// An asker is the tool that hands a check to the person.
type asker struct {
	open Opener

	mu sync.Mutex
	// parked are the sittings that wait for a later request, oldest first.
	parked []*sitting
}

const (
	// roundTripRevision is the first in which a server cannot send requests. It
	// returns a form instead, and the client repeats the call with the reply.
	roundTripRevision = "2026-07-28"
	formKey           = "form"
	mostParked        = 64
)

func (a *asker) call(ctx context.Context, req *sdk.CallToolRequest, in checkInput) (*sdk.CallToolResult, standing, error) {
	p, err := a.open(ctx)
	if err != nil {
		return nil, standing{}, forAgent(err)
	}
	defer p.Close()

	// The request state is a random ticket, good once, for a sitting that stays
	// here. So it tells nothing, and a reply that is forged or repeated is dropped.
	s := a.take(func(s *sitting) bool { return s.ticket != "" && s.ticket == req.Params.RequestState })
	var reply *sdk.ElicitResult
	if s != nil {
		reply, _ = req.Params.InputResponses[formKey].(*sdk.ElicitResult)
		in = checkInput{ID: s.id}
	}
	c, err := choose(ctx, p.Gate, in)
	switch {
	case err != nil:
		return conclude(standing{ID: in.ID}, err)
	case c == nil || len(c.Scope.Files) == 0 && !hasReceipt(ctx, p.Gate, c):
		return nil, standing{Status: "not-required", Next: nextNotRequired}, nil
	case s == nil:
		s = a.resume(c.Snapshot.ID)
	}
	if s.check, err = p.Sit(ctx, c); err != nil {
		return nil, standing{}, forAgent(err)
	}
	defer a.park(s)

	form, next, err := converse(ctx, req, s, reply)
	if form != nil {
		s.ticket = rand.Text()
		return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{formKey: form}, RequestState: s.ticket}, standing{}, nil
	}
	result := standingOf(c, s.view)
	if result.Next = next; next == nextGoOn {
		if others, _ := p.Gate.Pending(ctx); len(others) > 0 { // unread, git will name them
			result.Next = nextOthers
		}
	}
	return conclude(result, err)
}

// conclude makes a result of a stale check, which is no failure of the tool.
func conclude(result standing, err error) (*sdk.CallToolResult, standing, error) {
	if gate.IsStale(err) {
		return nil, standing{ID: result.ID, Operation: result.Operation, Status: string(receipts.StatusStale), Next: nextStale}, nil
	}
	return nil, result, forAgent(err)
}

// converse goes on until there is a form to return to the client, or a last word
// for the agent.
func converse(ctx context.Context, req *sdk.CallToolRequest, s *sitting, reply *sdk.ElicitResult) (form *sdk.ElicitParams, next string, err error) {
	s.ticket, s.hasForms = "", hasForms(req.ClientCapabilities())
	for {
		if form, next, err = s.step(ctx, reply); form == nil || req.ProtocolVersion() >= roundTripRevision {
			return form, next, err
		}
		// The SDK can do this for older clients, but turns a form that fails into
		// a protocol error, which names no other way and may quote the answer.
		if reply, err = req.Session.Elicit(ctx, form); err != nil {
			return nil, nextFormFailed, context.Cause(ctx)
		}
	}
}

func hasForms(client *sdk.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

// choose returns the saved check that the input picks, or nil if none is needed.
func choose(ctx context.Context, g *gate.Gate, in checkInput) (*gate.Check, error) {
	if _, err := g.Rules(); err != nil { // or every check would only look stale
		return nil, err
	}
	capture := g.CaptureNextPush
	switch {
	case in.ID != "" && in.Staged:
		return nil, errors.New("give an id or staged, not both")
	case in.ID != "":
		c, err := g.Find(ctx, in.ID)
		if err != nil {
			return nil, err
		}
		return g.Open(ctx, c.Snapshot)
	case in.Staged:
		capture = g.CaptureCommit
	default:
		if pending, err := g.Pending(ctx); err != nil {
			return nil, err
		} else if len(pending) > 0 {
			return g.Open(ctx, pending[0].Snapshot)
		}
	}
	snapshot, err := capture(ctx)
	if snapshot == nil || err != nil {
		return nil, err
	}
	return g.Open(ctx, snapshot)
}

// hasReceipt is false for an empty scope only if its receipt could not be saved.
func hasReceipt(ctx context.Context, g *gate.Gate, c *gate.Check) bool {
	standing, err := g.Standing(ctx, c.Snapshot)
	return err != nil || standing.Receipt != nil // the session then reports the error
}

// resume starts a sitting with whatever the last call left unsaid to the person.
func (a *asker) resume(id string) *sitting {
	if before := a.take(func(s *sitting) bool { return s.id == id && s.ticket == "" }); before != nil {
		return &sitting{id: id, unsaid: before.unsaid}
	}
	return &sitting{id: id}
}

func (a *asker) take(match func(*sitting) bool) *sitting {
	a.mu.Lock()
	defer a.mu.Unlock()
	i := slices.IndexFunc(a.parked, match)
	if i < 0 {
		return nil
	}
	s := a.parked[i]
	a.parked = slices.Delete(a.parked, i, i+1)
	return s
}

func (a *asker) park(s *sitting) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s.check.Session, s.check.Change = nil, nil // they belong to a project that is closed
	a.parked = append(a.parked[max(len(a.parked)-mostParked, 0):], s)
}
