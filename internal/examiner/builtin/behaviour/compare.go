package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// finishes is the event of a run through assertions that takes no exit.
const finishes = "it gets past every assertion"

// happened reports whether an event happened in a trace, if that is sure.
func happened(t *walk.Trace, key string) (did, sure bool) {
	if t == nil {
		return false, false
	} else if key == finishes {
		return t.Exit == "", true
	} else if key == rejects {
		return t.Verdict == walk.Rejected, t.Verdict != walk.Undecided
	}
	did = slices.Contains(t.Ran, key) || slices.Contains(t.Instances, key)
	return did, !slices.Contains(t.Unsure, key) && (did || !isCrash(key) || !t.Crashed()) // to crash on something else is no plain no
}

// disagree reports whether two traces surely differ on an event.
func disagree(a, b *walk.Trace, key string) bool {
	x, sureX := happened(a, key)
	y, sureY := happened(b, key)
	return sureX && sureY && x != y
}

// compares reports whether the two sides of a run can be set side by side. They
// cannot if only one makes the call that fails, or holds the expression that crashes, or knows the list that is too short.
func (s *study) compares(one run) bool {
	return s.comparable && one.old != nil && (one.old.Failed == one.now.Failed || s.bothCall(one.world.Failure.Call)) &&
		!standsApart(one.old.CrashedAt, s.after, s.scope) && !standsApart(one.now.CrashedAt, s.before, s.oldScope) &&
		!mayCrashAlike(one.old, one.now) && !mayCrashAlike(one.now, one.old)
}

func mayCrashAlike(crashed, other *walk.Trace) bool {
	return crashed.Crashed() && !other.Crashed() && other.PicksBlindly
}

// standsApart reports whether a side lacks a slice or an index that the rest of its function has.
func standsApart(n *ir.Node, side *walk.Side, scope *ir.Node) bool {
	return n.Is(ir.Slice, ir.Index, ir.Call) && !strings.Contains(sourceOf(side), n.Source()) && strings.Contains(scope.Text, n.Text)
}

func (s *study) bothCall(label string) bool {
	callee, _, _ := strings.Cut(label, "(")
	calls := func(side *walk.Side) bool {
		return slices.ContainsFunc(side.Code, func(n *ir.Node) bool { return walk.Mentions(n.Source(), callee) })
	}
	if both := calls(s.before) && calls(s.after); !both || s.scene.Raises() {
		return both
	}
	was, is := resultsTaken(s.before, callee), resultsTaken(s.after, callee)
	return was == is || was == 0 || is == 0
}

// resultsTaken counts the variables that a side gives a call's results to. If the
// sides differ in that, the callee has changed too, and may no longer be able to fail.
func resultsTaken(side *walk.Side, callee string) int {
	for n := range ir.Own(side.Code...) {
		if call := walk.MainCall(n); n.Is(ir.Assign) && call != nil && call.Kid(0).Source() == callee {
			if n.Kid(0).Is(ir.Tuple) {
				return len(n.Kid(0).Kids)
			}
			return 1
		}
	}
	return 0
}

// moved returns the events that both sides have and only one side does.
func (s *study) moved(one run) []string {
	if !s.compares(one) {
		return nil
	}
	var keys []string
	for _, e := range s.eventsIn(one) {
		if (e.node == nil || has(s.oldEvents, e.key)) && disagree(one.old, one.now, e.key) {
			keys = append(keys, e.key)
		}
	}
	return keys
}

func (s *study) valueMoved(one run) bool {
	return s.compares(one) && one.old.Value != "" && one.now.Value != "" && one.old.Value != one.now.Value
}

// eventsIn returns the new side's events, with those that only a run shows: an
// unhandled failure, a crash, a block, and each round of a call in a loop.
func (s *study) eventsIn(one run) []event {
	events := slices.Clone(s.newEvents)
	traces := []*walk.Trace{one.now}
	if s.compares(one) {
		traces = append(traces, one.old)
	}
	for _, t := range traces {
		for _, key := range t.Instances {
			callee, _, _ := strings.Cut(key, "(")
			if slices.ContainsFunc(traces, func(t *walk.Trace) bool { return !tellsRoundsApart(t, callee) }) {
				continue
			}
			events = slices.DeleteFunc(events, func(e event) bool { return e.node != nil && strings.HasPrefix(e.key, callee+"(") })
			if !has(events, key) && (t == one.now || s.bothCall(key)) {
				events = append(events, event{key: key})
			}
		}
		if (t.Crashed() || t.Blocked() || t.Exit == walk.Escapes) && !has(events, t.Exit) {
			events = append(events, event{key: t.Exit})
		}
	}
	// Where both sides end in one statement, what it returns may still differ.
	if len(traces) == 2 && one.old.Exit == one.now.Exit && disagree(one.old, one.now, walk.Returned) {
		events = append(events, event{key: walk.Returned})
	}
	return events
}

// tellsRoundsApart reports whether a trace knows the arguments of each call that it made of a function.
func tellsRoundsApart(t *walk.Trace, callee string) bool {
	made := slices.DeleteFunc(slices.Clone(t.Calls), func(name string) bool { return name != callee })
	known := slices.DeleteFunc(slices.Clone(t.Instances), func(key string) bool { return !strings.HasPrefix(key, callee+"(") })
	return len(made) <= len(known)
}

// editsAssertions reports whether the edit changed assertions, in code that has no
// other way out.
func (s *study) editsAssertions() bool {
	events := slices.Concat(s.oldEvents, s.newEvents)
	return s.comparable && slices.ContainsFunc(events, func(e event) bool { return e.node.Is(ir.Assert) && s.changed[e.node] }) &&
		!slices.ContainsFunc(slices.Concat(s.before.Code, s.after.Code), func(n *ir.Node) bool {
			return n.Has(ir.Return, ir.Throw, ir.Break, ir.Continue, ir.Propagate)
		})
}

func holdsSource(side *walk.Side, e event) bool {
	return strings.Contains(sourceOf(side), e.node.Source())
}

// anyMentions reports whether one of some nodes holds a name or a path.
func anyMentions(nodes []*ir.Node, name string) bool {
	return slices.ContainsFunc(nodes, func(n *ir.Node) bool { return walk.Mentions(n.Text, name) })
}

func sourceOf(side *walk.Side) string {
	var b strings.Builder
	for _, n := range side.Code {
		b.WriteString(n.Source() + "\n")
	}
	return b.String()
}
