package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// An effect is a statement, and the letter that says on which sides of the edit it runs.
type effect struct {
	event
	way string
	// isShared is set if both sides have the statement.
	isShared bool
}

// askEffects takes one case on which the edit shows, and asks of a few statements whether
// each ran before and runs now. It serves a change that turns on a single yes or no.
func askEffects(s *study) *draft {
	if !s.differs || s.after.IsCondition {
		return nil
	}
	plain := *s
	plain.probe = walk.Probe{}
	var best *draft
	for _, pivot := range s.best(3, s.promiseAsWitness) {
		best = better(best, plain.askEffectsIn(pivot.world))
	}
	return best
}

func (s *study) askEffectsIn(w *walk.World) *draft {
	whole, ok := s.run(w.Closed(w.Facts), s.probe)
	if !ok || !s.compares(whole) {
		return nil
	}
	p := &premises{failure: w.Failure}
	p.add(nil, whole.now, whole.old)
	one, ok := s.run(p.world(), s.probe)
	if !ok || !s.compares(one) || one.now.Crashed() || one.old.Crashed() {
		return nil
	}
	picked := s.pickEffects(s.effectsIn(one))
	if picked == nil {
		return nil
	}
	o := sorting{style: sortEffects, ask: "a letter for when it runs", labels: whenLabels, goal: target{changed: true, strength: moved}, table: &table{}}
	if !goesByPosition(picked) {
		o.goal.dullness = -8
	}
	var cases []sortedCase
	for _, e := range shuffled(s.rng, picked) {
		cases = append(cases, sortedCase{text: s.name(e.key), way: e.way})
	}
	d := s.listCases(o, &staging{premises: p, replays: []run{one}}, cases)
	if d != nil {
		d.worth = min(d.worth-6*(sortedCases-len(cases)), goodWorth-1) // one case shows no edge
		d.question.Key.Explanation += "\n" + s.story(one.old, one.now)
	}
	return d
}

// effectsIn returns the statements that do something, and of which a run leaves no doubt.
func (s *study) effectsIn(one run) (effects []effect) {
	for _, e := range shuffled(s.rng, s.newEvents) {
		before, sureBefore := happened(one.old, e.key)
		now, sureNow := happened(one.now, e.key)
		isShared := has(s.oldEvents, e.key)
		isPlain := e.node.Declares() && walk.MainCall(e.node) == nil || e.node.Is(ir.Assert) || s.isBoilerplate(e)
		if sureBefore && sureNow && !isPlain && s.canName(e.key) && (isShared || s.isInserted(e) && !holdsSource(s.before, e)) {
			effects = append(effects, effect{e, whenLetter(before, now), isShared})
		}
	}
	return effects
}

// pickEffects returns the statements to ask about, or nil. Of those that both sides have,
// the edit must bear on one and not on another. At most one is the edit's own.
func (s *study) pickEffects(rest []effect) (picked []effect) {
	appeal := func(e effect) int {
		score := 2 * min(s.interest(e.event), 3)
		for _, other := range picked {
			if other.way == e.way && other.isShared == e.isShared {
				score -= 8
			}
		}
		if !e.isShared && e.way == neitherTime {
			score -= 6
		}
		return score
	}
	for len(picked) < sortedCases && len(rest) > 0 {
		next := slices.MaxFunc(rest, func(a, b effect) int { return appeal(a) - appeal(b) })
		picked = append(picked, next)
		rest = slices.DeleteFunc(rest, func(e effect) bool { return e == next || !next.isShared && !e.isShared })
	}
	isMoved := func(e effect) bool { return e.isShared && (e.way == onlyBefore || e.way == onlyNow) }
	if len(picked) < sortedCases-1 || !slices.ContainsFunc(picked, isMoved) || !slices.ContainsFunc(picked, func(e effect) bool { return e.isShared && !isMoved(e) }) {
		return nil
	}
	return picked
}

// goesByPosition reports whether all that still runs stands above all that the edit bears on.
func goesByPosition(effects []effect) bool {
	return !slices.ContainsFunc(effects, func(kept effect) bool {
		return kept.way == bothTimes && (kept.node.Is(ir.Defer) || slices.ContainsFunc(effects, func(e effect) bool {
			return e.isShared && e.way != bothTimes && e.way != neitherTime && e.line() < kept.line()
		}))
	})
}
