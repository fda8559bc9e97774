package walk

import (
	"math/rand/v2"
	"slices"
)

// A Failure is the assumption that a call fails, wherever it is made.
type Failure struct {
	Call string
	// Raises is the exception's type, if a handler cares.
	Raises string
}

// A World is a set of assumptions. In it, calls succeed unless it says that one
// fails, and they change no input.
type World struct {
	Facts   []Fact
	Failure Failure
	// Rand draws a fact for each further input that a run needs. Without it the
	// world is closed: such a run is given up.
	Rand *rand.Rand
}

// Closed returns a closed world with the same failure and only these facts.
func (w *World) Closed(facts ...[]Fact) *World {
	return &World{Facts: slices.Concat(facts...), Failure: w.Failure}
}

// Redraw returns a fact about the same input, most likely with another value.
func (s *Scene) Redraw(f Fact, rng *rand.Rand) Fact {
	f.value, f.uses = s.draw(f.dom, rng), f.dom.uses
	f.Subject, f.Claim = s.phrase(f)
	return f
}

// CouldDraw reports whether a fact is one of this scene's, and no vaguer than what it would draw now.
func (s *Scene) CouldDraw(f Fact) bool {
	return s.domains[f.dom.label] == f.dom && f.uses == f.dom.uses
}
