package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// inOrder starts the last line of a question about order, and so marks one.
const inOrder = "Type, in order, those of these calls that now complete: "

// A step is a statement that consists of a call, which is its callee's only one. It may be the one that opens Go's if.
type step struct {
	callee, name    string
	statement, call *ir.Node
}

func (st step) opensIf() bool { return walk.Event(st.statement) == "" }

// stepsOf returns the steps of a side that a short name tells apart.
func (r *region) stepsOf(side *walk.Side) []step {
	var steps []step
	uses := map[string]int{}
	short := func(call *ir.Node) string {
		name := call.Kid(0).Name
		return name[strings.LastIndex(name, ":")+1:]
	}
	for _, statement := range side.Code {
		statement.Walk(func(n *ir.Node) bool {
			if n.Is(ir.Call) {
				uses[short(n)]++
			}
			return true
		})
	}
	for n := range ir.Own(side.Code...) {
		isStep := walk.Event(n) != ""
		if n.Is(ir.If) && n.Kid(0) != nil {
			n, isStep = n.Kid(0), true
		}
		if call := walk.MainCall(n); call != nil && isStep && call.Kid(0).Is(ir.Name, ir.Member) && uses[short(call)] == 1 && !side.Unawaited[call] &&
			!walk.Evaluates(r.lang, call.Kid(0).Text) && !walk.Stops(r.lang, call.Kid(0).Text) {
			steps = append(steps, step{call.Kid(0).Source(), short(call), n, call})
		}
	}
	return steps
}

// sharedSteps returns the steps that both sides have, in each side's order.
func (r *region) sharedSteps() (before, after []step) {
	if r.before == nil || r.before.IsCondition {
		return nil, nil
	}
	missingFrom := func(steps []step) func(step) bool {
		return func(s step) bool {
			return !slices.ContainsFunc(steps, func(o step) bool { return o.callee == s.callee })
		}
	}
	before, after = r.stepsOf(r.before), r.stepsOf(r.after)
	before = slices.DeleteFunc(before, missingFrom(after))
	return before, slices.DeleteFunc(after, missingFrom(before))
}

// overtaken returns the callees of the ifs' opening calls that the edit moved behind another call.
func (r *region) overtaken() (names []string) {
	before, after := r.sharedSteps()
	for i, st := range after {
		if was := slices.IndexFunc(before, func(other step) bool { return other.callee == st.callee }); st.opensIf() && was < i && before[was].opensIf() {
			names = append(names, st.name)
		}
	}
	return names
}

// reordered reports whether the edit changed the order of calls.
func (r *region) reordered() bool {
	before, after := r.sharedSteps()
	return !slices.EqualFunc(before, after, func(a, b step) bool {
		return a.callee == b.callee && a.statement.Is(ir.Defer) == b.statement.Is(ir.Defer)
	})
}

// swapsAssignments reports whether the edit changed the order of two assignments to one variable.
func (r *region) swapsAssignments() bool {
	targets := func(side *walk.Side) map[string][]uint64 {
		sums := map[string][]uint64{}
		for _, n := range side.Statements() {
			if n.Is(ir.Assign) && n.Kid(0).Is(ir.Name) {
				sums[n.Kid(0).Name] = append(sums[n.Kid(0).Name], n.Sum)
			}
		}
		return sums
	}
	before := targets(r.before)
	for name, after := range targets(r.after) {
		if was := before[name]; !slices.Equal(was, after) && slices.Equal(slices.Sorted(slices.Values(was)), slices.Sorted(slices.Values(after))) {
			return true
		}
	}
	return false
}

// askOrder asks which calls complete, and in what order, after a reordering.
func askOrder(s *study) *draft {
	if !s.comparable || !s.reordered() {
		return nil
	}
	_, steps := s.sharedSteps()
	steps = slices.DeleteFunc(steps, step.opensIf)
	failures := append([]walk.Failure{{}}, s.scene.Failures...)
	if s.scene.Raises() && len(s.scene.Failures) == 0 {
		for _, st := range steps {
			failures = append(failures, walk.Failure{Call: s.scene.Label(st.call)})
		}
	}
	var best *draft
	for range 16 {
		one, ok := s.run(&walk.World{Rand: s.rng, Failure: failures[s.rng.IntN(len(failures))]}, walk.Probe{})
		if !ok || !s.compares(one) || !s.reachable(one.world) {
			continue
		}
		if d := s.askSequence(one, steps); d != nil && (best == nil || d.worth > best.worth) {
			best = d
		}
	}
	return best
}

func (s *study) askSequence(one run, steps []step) *draft {
	p := &premises{failure: one.world.Failure}
	p.add(nil, one.now)
	replay, ok := s.run(p.world(), walk.Probe{})
	if !ok {
		return nil
	}
	steps = slices.DeleteFunc(slices.Clone(steps), func(st step) bool {
		_, sure := happened(replay.now, walk.Event(st.statement))
		_, sureBefore := happened(one.old, walk.Event(st.statement))
		return !sure || !sureBefore || s.scene.Label(st.call) == p.failure.Call
	})
	steps = shuffled(s.rng, steps)[:min(len(steps), 5)]
	completed := func(t *walk.Trace) (names []string) {
		for _, callee := range t.Calls {
			if i := slices.IndexFunc(steps, func(st step) bool { return st.callee == callee }); i >= 0 {
				names = append(names, steps[i].name)
			}
		}
		return names
	}
	before, after := completed(one.old), completed(replay.now)
	if len(steps) < 3 || len(after) < 2 || !allDifferent(after) || slices.Equal(before, after) {
		return nil
	}
	var names []string
	for _, st := range steps {
		names = append(names, quote(st.name))
	}
	sk := sketch{style: typeOrder, strength: moved, premises: p, cases: []run{replay}}
	if len(before) != len(after) && !s.cleansUp() || swapsDeferred(steps, before, after) {
		sk.dullness = -34 // not the order alone, which can be read off
	}
	d := s.draft(Order, sk)
	if d == nil {
		return nil
	}
	d.question = s.pose(quiz.Text, p, false, inOrder+strings.Join(names, ", ")+".")
	d.question.Key = quiz.Key{
		Text: strings.Join(after, ", "), Points: after,
		Explanation: s.story(nil, replay.now) + "\n  completing " + strings.Join(after, ", ") + "\nBefore, these did: " + orNone(before),
	}
	return d
}

// swapsDeferred reports whether deferred steps complete in another order, which is not the one in which they are written.
func swapsDeferred(steps []step, before, after []string) bool {
	deferred := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !slices.ContainsFunc(steps, func(st step) bool { return st.name == name && st.statement.Is(ir.Defer) })
		})
	}
	return len(before) == len(after) && !slices.Equal(deferred(before), deferred(after))
}

func orNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
