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
	strength     strength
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
	if len(t.rows) < 4 {
		return nil
	}
	var goals []target
	events := shuffled(s.rng, s.newEvents)
	slices.SortStableFunc(events, func(a, b event) int { return s.interest(b) - s.interest(a) })
	if s.after.IsCondition || s.probe.Result {
		events = append([]event{{}}, events...)
	}
	if t.ofFailures {
		events = append(events, event{key: walk.Escapes})
	}
	for _, e := range events {
		g := target{event: e.key}
		if g.strength = s.strengthOf(t, g, e); g.strength == moved && (e.node == nil || has(s.oldEvents, e.key)) && s.rng.IntN(2) == 0 {
			goals = append(goals, target{event: e.key, changed: true, strength: moved})
		}
		if g.strength != unrelated {
			goals = append(goals, g)
		}
	}
	for _, e := range s.oldEvents {
		if !t.ofFailures && len(s.added) == 0 && len(s.dropped) > 0 && s.changed[e.node] && e.node.Is(ir.Return, ir.Throw, ir.Continue, ir.Break, ir.Assert) && !has(s.newEvents, e.key) {
			goals = slices.Insert(goals, 0, target{event: e.key, old: true, strength: moved})
		}
	}
	slices.SortStableFunc(goals, func(a, b target) int { return int(b.strength - a.strength) })
	return goals[:min(len(goals), 4)]
}

func (s *study) strengthOf(t *table, g target, e event) strength {
	shared := e.node == nil || has(s.oldEvents, e.key)
	switch {
	case shared && slices.ContainsFunc(t.rows, func(r *row) bool { return s.compares(r.run) && g.splits(r.old, r.now) }):
		return moved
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

func (s *study) wordTarget(g target, inverted bool) string {
	const every = "Select every case in which "
	pick := func(plain, opposite string) string {
		if inverted {
			return opposite
		}
		return plain
	}
	now := ""
	if s.before != nil {
		now = "now "
	}
	statement, fails := strings.CutSuffix(g.event, " fails")
	statement = quote(walk.Shorten(statement, codeWidth))
	switch {
	case g.event == "" && g.changed:
		return every + "the edit changes the result."
	case g.event == "" && s.after.IsCondition:
		return every + "it is " + now + pick("true.", "false.")
	case g.event == "":
		return every + "it " + now + "returns " + pick("true.", "false.")
	case g.changed && g.event == walk.Escapes:
		return every + "the edit changes whether " + g.event + "."
	case g.event == walk.Escapes:
		return every + strings.Replace(g.event, "propagates", now+"propagates", 1) + "."
	case g.changed && fails:
		return every + "the edit changes whether " + statement + " fails."
	case g.changed:
		return every + "the edit changes whether " + statement + " runs."
	case g.old && fails:
		return every + statement + pick(" used to fail.", " did NOT fail before.")
	case g.old:
		return every + statement + pick(" used to run.", " did NOT run before.")
	case fails:
		return every + statement + " " + now + pick("fails.", "does NOT fail.")
	}
	return every + statement + " " + now + pick("runs.", "does NOT run.")
}

// explainCase says why a case has its answer.
func (s *study) explainCase(g target, text string, one run) string {
	word := func(t *walk.Trace) string {
		if yes, _ := g.outcome(t); g.event == "" {
			return t.Value
		} else if yes {
			return "happens"
		}
		return "does not happen"
	}
	shown, verdict := one.now, ""
	switch {
	case g.old:
		shown, verdict = one.old, "before, it "+word(one.old)
	case s.compares(one) && g.splits(one.old, one.now) && (g.event == "" || g.event == walk.Escapes || has(s.oldEvents, g.event)):
		verdict = "now " + word(one.now) + "; before, " + word(one.old)
	default:
		verdict = word(one.now)
	}
	told := s.tell(shown, 2)
	if told == "" {
		told = s.tell(&walk.Trace{Steps: []walk.Step{{Line: s.after.Code[0].Line, Result: "runs straight through"}}}, 1)
	}
	return text + ": " + verdict + "\n  " + told
}
