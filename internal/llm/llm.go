// Package llm talks to language models: over HTTP in four dialects, or through
// a signed-in program. It knows nothing of git or of quizzes.
//
// A [Client] speaks to exactly one provider and never falls back to another.
// A reply that was refused, cut short or empty is an error, never a [Message].
package llm

import (
	"encoding/json"
	"errors"
)

// A Request is one turn of a conversation. Providers cache, and some sign, what
// came before, so a caller only ever appends to Messages.
type Request struct {
	System string
	// Preamble opens the first message. It is what other conversations begin
	// with too, and is marked for the cache where a provider needs that.
	Preamble string
	Messages []Message
	Tools    []Tool
	// Final forbids further tool calls. Tools stays as it was.
	Final bool
	// Schema is the form of the reply, if it is to be JSON. Not every provider
	// enforces it, so System must describe it too and the caller must check.
	Schema *Schema
	// Steady asks for the likeliest reply, where a provider allows that.
	Steady bool
	// Stream, if set, is given the reply's text as it arrives.
	Stream func(text string)
}

// A Message is what one side said in one turn.
type Message struct {
	FromModel bool
	Text      string
	// Calls are the tools that the model wants to have run.
	Calls []Call
	// Results answer every call of the message before.
	Results []Result

	// raw is a model's message as its provider wrote it. It is sent back
	// unchanged, since it may hold signed reasoning.
	raw json.RawMessage
}

// A Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Parameters  *Schema
}

// A Call is the model's wish to run a tool. Arguments may be any text.
type Call struct {
	ID        string
	Name      string
	Arguments string
}

// A Result is the output of a [Call].
type Result struct {
	Call Call
	Text string
}

// Usage is what a provider reported for one request.
type Usage struct {
	// Input includes Cached.
	Input  int `json:"inputTokens"`
	Cached int `json:"cachedTokens"`
	Output int `json:"outputTokens"`
	// Cost is in US dollars, and nil unless the provider states it.
	Cost *float64 `json:"cost"`
}

// Add returns the sum of two usages.
func (u Usage) Add(v Usage) Usage {
	sum := Usage{Input: u.Input + v.Input, Cached: u.Cached + v.Cached, Output: u.Output + v.Output}
	for _, cost := range []*float64{u.Cost, v.Cost} {
		if cost == nil {
			continue
		}
		if sum.Cost == nil {
			sum.Cost = new(float64)
		}
		*sum.Cost += *cost
	}
	return sum
}

// A Meter counts requests, retries included, and may cap them.
type Meter interface {
	// Allow is asked before each request. An error stops it.
	Allow() error
	// Record is told of each request that may have reached the provider.
	Record(usage Usage, failed bool)
}

// The ways in which a provider answers without a usable reply.
var (
	ErrRefused   = errors.New("the model refused to answer")
	ErrTruncated = errors.New("the model's reply was cut off at its token limit")
	ErrEmpty     = errors.New("the model's reply was empty")
)

// maxReply is the most that is read from a provider for one request.
const maxReply = 4 << 20

var errTooLong = errors.New("the reply is longer than the limit of 4 MiB")

// object is a JSON object under construction.
type object = map[string]any
