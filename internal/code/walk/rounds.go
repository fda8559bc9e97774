package walk

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A loop that polls, reads or retries makes one call over and over. What that call
// gives in each round is an input of its own, and their facts make up a series.

// roundMark goes before the item's mark in the origin of such an input.
const roundMark = "↻"

// maxPolls is how many rounds a premise can speak of.
const maxPolls = 4

// findPolls records the calls whose results differ from round to round.
func (s *Scene) findPolls() {
	for _, side := range s.sides() {
		for loop := range ir.Own(side.Code...) {
			if loop.Is(ir.Loop) || loop.Is(ir.Each) && isCount(loop.Kid(1)) {
				s.findPollsIn(loop)
			}
		}
	}
}

// isCount reports whether a loop's collection only numbers its rounds.
func isCount(collection *ir.Node) bool {
	return collection.Is(ir.Range, ir.Number) || collection.Is(ir.Call) && collection.Kid(0).Text == "range"
}

// findPollsIn takes a call for a poll if it is named as one, or if nothing else
// explains why the loop makes it again with the same arguments.
func (s *Scene) findPollsIn(loop *ir.Node) {
	bound, repeated := ir.Bindings(loop), loop.Kids[1:]
	if loop.Is(ir.Each) {
		repeated = loop.Kids[2:3]
	}
	isSteady := func(n *ir.Node) bool {
		return !ir.Any(ir.Own(n), func(d *ir.Node) bool { return d.Is(ir.Name) && bound[d.Name] > 0 })
	}
	endsOnCalls, stored := loop.Is(ir.Loop) && isSteady(loop.Kid(1)), map[*ir.Node]bool{}
	for n := range ir.Own(repeated...) {
		if n.Is(ir.Assign) {
			stored[MainCall(n)] = true
		} else if n.Is(ir.Call) && s.sites[calleeOf(n)] == 1 && !Evaluates(s.lang, n.Kid(0).Text) &&
			(ChangesState(n.Kid(0)) || (endsOnCalls || stored[n]) && isSteady(n)) {
			set(&s.polls, n, true)
		}
	}
}

// Polls reports whether a loop makes a call for a new result each round.
func (s *Scene) Polls(call *ir.Node) bool { return s.polls[call] }

// inRounds runs a loop, which numbers its rounds from 0 by calling enter.
func (m *machine) inRounds(run func(enter func(round int))) {
	at := len(m.rounds)
	m.rounds = append(m.rounds, 0)
	defer func() { m.rounds = m.rounds[:at] }()
	run(func(round int) { m.rounds[at] = round })
}

// roundOf returns what marks the origin of a call's result as this round's, or "".
func (m *machine) roundOf(call *ir.Node) string {
	if !m.scene.polls[call] || len(m.rounds) != 1 {
		return ""
	}
	return roundMark + itemMark(m.rounds[0])
}

// poll counts a call that has a result for each round. If an earlier round went without it,
// a reader could not tell which result is its own.
func (m *machine) poll(call *ir.Node) flags {
	made := m.polled[call]
	if set(&m.polled, call, made+1); made != m.rounds[0] {
		return beyond
	}
	return 0
}

// readsInTurn gives a run up in which a premise about each round would be too long, or could
// be misread. That is so if what follows from one round's result is looked at in another, or later.
func (m *machine) readsInTurn(in *input, item int) {
	at := strings.LastIndex(in.origin, roundMark)
	if at < 0 {
		return
	}
	_, rest, _ := strings.Cut(in.origin[at:], "›")
	isResult := strings.Count(in.origin, roundMark) == 1 && strings.Trim(rest, "#0123456789?") == ""
	if item == 0 || m.series != "" && m.series != roundMark || !isResult && (len(m.rounds) != 1 || m.rounds[0] != item-1) {
		m.refuse()
	}
	m.series = roundMark
}
