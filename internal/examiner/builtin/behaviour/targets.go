package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A target is what a question asks about each case.
type target struct {
	// event is "" for the truth of the condition, or of what is returned.
	event string
	// old asks about the old side, and changed whether the two sides differ.
	old, changed bool
	// inverted asks for the cases in which it does not happen.
	inverted bool
	strength strength
	// direction is 1 or -1 if the event only ever starts, or only stops, happening.
	direction int
	// dullness is what it loses for being of little consequence.
	dullness int
}

// appeal orders targets before any question is written.
func (g target) appeal() int {
	if g.changed {
		return 8*int(g.strength) + 4 - g.dullness
	}
	return 8*int(g.strength) - g.dullness
}

// directionOf says which way a target changes in the cases in which it does.
func directionOf(g target, changed []*row) int {
	starts := func(r *row) bool { yes, _ := g.outcome(r.now); return yes }
	switch {
	case !slices.ContainsFunc(changed, starts):
		return -1
	case !slices.ContainsFunc(changed, func(r *row) bool { return !starts(r) }):
		return 1
	}
	return 0
}

// outcome returns a target's answer for one trace, if it is sure.
func (g target) outcome(t *walk.Trace) (yes, sure bool) {
	if g.event != "" || t == nil {
		return happened(t, g.event)
	}
	yes = strings.EqualFold(t.Value, "true")
	return yes, yes || strings.EqualFold(t.Value, "false")
}

func (g target) splits(a, b *walk.Trace) bool {
	x, sureX := g.outcome(a)
	y, sureY := g.outcome(b)
	return sureX && sureY && x != y
}

// answer returns a target's answer for a case, if it is sure.
func (g target) answer(one run) (yes, sure bool) {
	before, sureBefore := g.outcome(one.old)
	after, sureAfter := g.outcome(one.now)
	switch {
	case g.changed:
		return before != after, sureBefore && sureAfter
	case g.old:
		return before, sureBefore
	}
	return after, sureAfter
}

// targets returns what could be asked about a table, best first.
func (s *study) targets(t *table) []target {
	if len(t.rows) < 2 {
		return nil
	}
	var goals []target
	for _, e := range s.eventsToAskOf(t) {
		g := target{event: e.key, dullness: s.dullnessOf(e)}
		if g.strength = s.strengthOf(t, g, e); g.strength == moved && (e.node == nil || has(s.oldEvents, e.key)) {
			goals = append(goals, target{event: e.key, changed: true, strength: moved, dullness: g.dullness})
		}
		if g.strength != unrelated && e.key != finishes {
			goals = append(goals, g)
		}
	}
	for _, e := range s.oldEvents {
		if !t.ofFailures && len(s.added) == 0 && len(s.dropped) > 0 && s.changed[e.node] && e.node.Is(ir.Return, ir.Throw, ir.Continue, ir.Break, ir.Assert) && !has(s.newEvents, e.key) {
			goals = append(goals, target{event: e.key, old: true, strength: moved, dullness: 2})
		}
	}
	slices.SortStableFunc(goals, func(a, b target) int { return b.appeal() - a.appeal() })
	return goals[:min(len(goals), 4)]
}

// eventsToAskOf returns what may happen in a table's cases, the most telling first.
func (s *study) eventsToAskOf(t *table) []event {
	events := shuffled(s.rng, s.newEvents)
	slices.SortStableFunc(events, func(a, b event) int { return s.interest(b) - s.interest(a) })
	if s.after.IsCondition || s.probe != (walk.Probe{}) {
		events = append([]event{{}}, events...)
	}
	if s.editsAssertions() && s.probe == (walk.Probe{}) {
		events = append([]event{{key: finishes}}, events...)
	}
	if all, _ := s.rejections(s.after); s.editsRejections() && !t.ofFailures && (s.differs || all > 1) {
		events = append([]event{{key: rejects}}, events...)
	}
	if t.ofFailures && !s.returnsErrorByHand() {
		events = append(events, event{key: walk.Escapes})
	}
	for _, r := range t.rows {
		for _, trace := range []*walk.Trace{r.now, r.old} {
			isCutShort := s.compares(r.run) && (trace.Crashed() && r.now.Crashed() != r.old.Crashed() || trace.Blocked() && r.now.Blocked() != r.old.Blocked())
			if isCutShort && !has(events, trace.Exit) {
				events = append(events, event{key: trace.Exit})
			}
		}
	}
	return slices.DeleteFunc(events, func(e event) bool { return s.isFutile(t, e) || s.isIdleReturn(t, e) })
}

func (s *study) strengthOf(t *table, g target, e event) strength {
	shared := e.node == nil || has(s.oldEvents, e.key)
	switch {
	case shared && slices.ContainsFunc(t.rows, func(r *row) bool { return s.compares(r.run) && g.splits(r.old, r.now) }):
		return moved
	case isCrash(e.key):
		return unrelated
	case !slices.ContainsFunc(t.rows, func(r *row) bool { return g.splits(r.mutant, r.now) }):
		if t.ofFailures && !shared && s.changed[e.node] && s.changesHandling() {
			return mutated // deleting the statement would change the key
		}
		if !shared && !t.ofFailures && s.isInserted(e) {
			return inserted
		}
		return unrelated
	case !shared && s.differs && len(s.dropped) == 0:
		return moved // a new guard: its exit is the thing to ask about
	}
	return mutated
}

func isCrash(event string) bool { return strings.HasPrefix(event, walk.Crashes) }
