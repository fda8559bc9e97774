package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// askFailures asks after which of several failures something happens.
func askFailures(s *study) *draft {
	if len(s.scene.Failures) == 0 || !s.changesHandling() && !s.differs {
		return nil
	}
	for _, pivot := range s.best(3, func(one run) int {
		if !one.now.Failed {
			return 0
		}
		return max(1, 20-3*len(one.world.Facts)+10*min(len(s.moved(one)), 1))
	}) {
		t := s.tabulateFailures(pivot.world)
		best := s.sortFailures(t)
		for _, goal := range s.targets(t) {
			if d := s.askAbout(t, goal); d != nil && (best == nil || d.worth > best.worth) {
				return d
			} else if d != nil {
				break
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// sortFailures asks where each of several failures leads: to which handler, or out of the code.
func (s *study) sortFailures(t *table) *draft {
	if !s.changesHandling() || len(t.rows) < sortedCases-1 || s.probe != (walk.Probe{}) {
		return nil
	}
	t = s.withOneStranger(t)
	telling := slices.DeleteFunc(slices.Clone(s.newEvents), func(e event) bool { return e.node.Is(ir.Assign) && !s.isHandling(e.node) || s.isAlsoCalledOtherwise(e) })
	j := s.junctionOf(t, append(telling, event{key: walk.Escapes}))
	o := s.sortingOf(j)
	rows := s.pickWays(o)
	if rows == nil || !slices.ContainsFunc(j.marks, func(e event) bool { return s.changed[e.node] && s.isHandling(e.node) }) {
		return nil
	}
	o.goal.strength = mutated
	return s.askToSort(o, rows)
}

// isAlsoCalledOtherwise reports whether Go makes a statement's call in another spelling too, or outside the region. That
// the statement does not run would be read as the call not being made.
func (r *region) isAlsoCalledOtherwise(e event) bool {
	call := walk.MainCall(e.node)
	return r.lang == code.Go && call != nil && strings.Count(r.scope.Text, call.Text) > len(linesOfEvent(r.after, e.key))
}

// withOneStranger returns a table with at most one case in which a class that the code does not
// name escapes. A second would be made up, and say the same.
func (s *study) withOneStranger(t *table) *table {
	fewer, strangers := *t, 0
	fewer.rows = slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool {
		if class := r.world.Failure.Raises; class == "" || r.now.Exit != walk.Escapes || walk.Mentions(sourceOf(s.after), class) {
			return false
		}
		strangers++
		return strangers > 1
	})
	return &fewer
}

// isHandling reports whether a statement stands in a handler, a finally, or a Go branch that does as much.
func (r *region) isHandling(statement *ir.Node) bool {
	for n := range ir.Own(r.after.Code...) {
		if n.Is(ir.Catch) && n.Holds(statement) || n.Is(ir.Try) && n.Kid(2).Holds(statement) || r.actsAnewOnError(n) && n.Kid(2).Holds(statement) {
			return true
		}
	}
	return false
}

// failUnguarded adds the runs in which a call fails on an item that a deleted guard
// used to keep from it.
func (s *study) failUnguarded() {
	for _, one := range slices.Clone(s.runs) {
		for _, key := range s.moved(one) {
			if f := (walk.Failure{Call: key}); slices.Contains(one.now.Instances, key) && !slices.Contains(s.scene.Failures, f) {
				s.scene.Failures = append(s.scene.Failures, f)
				if failed, ok := s.run(&walk.World{Facts: slices.Clone(one.world.Facts), Failure: f, Rand: s.rng}, s.probe); ok {
					s.runs = append(s.runs, failed)
				}
			}
		}
	}
}

// tabulateFailures makes a case of each way in which a world could fail.
func (s *study) tabulateFailures(base *walk.World) *table {
	t := &table{ofFailures: true}
	failures := slices.Concat([]walk.Failure{base.Failure, {}}, shuffled(s.rng, s.scene.Failures), shuffled(s.rng, s.scene.Relatives(base.Failure)))
	if base.Failure.Raises == "" && len(s.scene.Relatives(base.Failure)) > 0 {
		// Beside named classes, "an exception" would be too vague.
		vague := base.Failure
		failures = slices.DeleteFunc(failures, func(f walk.Failure) bool { return f == vague })
	}
	for _, st := range s.stepsOf(s.after) {
		if label := s.scene.Label(st.call); s.scene.Raises() && !slices.ContainsFunc(failures, func(f walk.Failure) bool { return f.Call == label }) {
			failures = append(failures, walk.Failure{Call: label})
		}
	}
	failures = withoutWrappers(slices.DeleteFunc(failures, s.isBesideThePoint), base.Failure)
	watched := base.Failure.Call
	for _, f := range failures {
		if base.Failure = f; len(t.rows) < 12 {
			s.fill(t, base, nil)
		}
	}
	t.rows = slices.DeleteFunc(t.rows, func(r *row) bool {
		// A call that is only there for its result is not said to fail as well.
		call := r.world.Failure.Call
		return r.text != nothingFails && (!r.now.Failed || r.now.Exit == walk.Escapes && call != watched && indexOf(base.Facts, walk.Fact{Label: call}) >= 0)
	})
	return t
}

// withoutWrappers drops the failure of a call whose own argument can fail in the same way, or that one if the first is
// to be kept. The two would read as one.
func withoutWrappers(failures []walk.Failure, kept walk.Failure) []walk.Failure {
	wraps := func(outer, inner walk.Failure) bool {
		return inner.Call != "" && inner.Raises == outer.Raises && strings.HasSuffix(outer.Call, "("+inner.Call+")")
	}
	return slices.DeleteFunc(slices.Clone(failures), func(f walk.Failure) bool {
		return f != kept && (wraps(kept, f) || slices.ContainsFunc(failures, func(inner walk.Failure) bool { return wraps(f, inner) }))
	})
}

// tellsFailuresApart reports whether cases that differ in what fails have anything to
// find out. That a handler catches the one class that it names goes without saying,
// and which classes derive from that is a fact about the library.
func (s *study) tellsFailuresApart(g target, runs []run) bool {
	calls, caught := map[string]bool{}, map[string]bool{}
	for _, one := range runs {
		if one.now.Failed {
			calls[one.world.Failure.Call] = true
		}
		if f := one.world.Failure; one.now.Failed && one.now.Exit != walk.Escapes && walk.Mentions(sourceOf(s.after), f.Raises) {
			caught[f.Raises] = true
		}
	}
	return len(calls) > 1 && partsFailures(g, runs) || len(caught) > 1 || g.changed && s.editsHandler()
}

// partsFailures reports whether a target's answer says more of some cases than that nothing fails in them.
func partsFailures(g target, runs []run) bool {
	if g.event == "" || g.changed {
		return true
	}
	answers := map[bool]bool{}
	for _, one := range runs {
		if one.now.Failed {
			answer, _ := g.answer(one)
			answers[answer] = true
		}
	}
	return len(answers) > 1
}

func (r *region) editsHandler() bool {
	return r.before != nil && slices.ContainsFunc(r.before.Code, func(n *ir.Node) bool { return n.Has(ir.Try) })
}

// isOfCleanUp reports whether a failure is that of a call which the edit moved into a finally, or out of one. The
// edit is about other calls' failures.
func (s *study) isOfCleanUp(f walk.Failure) bool {
	return f.Call != "" && ir.Any(ir.Own(slices.Concat(s.after.Code, s.before.Statements())...), func(n *ir.Node) bool {
		return n.Is(ir.Try) && s.changed[n.Kid(2)] && ir.Any(ir.Own(n.Kid(2)), func(call *ir.Node) bool { return s.scene.Label(call) == f.Call && !s.changed[call] })
	})
}

// handlesLock matches a call that takes a lock or gives it up.
var handlesLock = lazy.Regexp(`(?i)(lock|mutex)(\(\))?\.(lock|unlock|acquire|release)\(\)$`)

// isBesideThePoint reports whether nobody reckons with a failure. Rust makes its code do so for a lock.
func (s *study) isBesideThePoint(f walk.Failure) bool {
	return s.isOfCleanUp(f) || s.scene.Raises() && (handlesLock().MatchString(f.Call) || isHarmless(f.Call) && !s.isTriedAlone(f.Call))
}

var readsOrAdds = lazy.Regexp(`\.(get|is|has)[A-Z_]\w*\(\)$|^\w+\.(append|push)\w*\(.+\)$`)

// isHarmless recognises a call that is named as one that only reads, logs, or adds to a text or a list.
func isHarmless(call string) bool {
	callee, _, _ := strings.Cut(call, "(")
	return readsOrAdds().MatchString(call) || logger().MatchString(callee)
}

// isTriedAlone reports whether a try holds a call, and none that is likelier to fail. It must be there for that one.
func (s *study) isTriedAlone(call string) bool {
	return ir.Any(ir.Own(slices.Concat(s.after.Code, s.before.Statements())...), func(try *ir.Node) bool {
		holds := func(is func(label string) bool) bool {
			return ir.Any(ir.Own(try.Kid(0)), func(n *ir.Node) bool { return n.Is(ir.Call, ir.New) && is(s.scene.Label(n)) })
		}
		isLikelier := func(label string) bool {
			return !isHarmless(label) && slices.ContainsFunc(s.scene.Failures, func(f walk.Failure) bool { return f.Call == label })
		}
		return try.Is(ir.Try) && holds(func(label string) bool { return label == call }) && !holds(isLikelier)
	})
}

// failureCounts reports whether a run's failure bears on the edit. Otherwise it
// is one more thing to read.
func (s *study) failureCounts(one run) bool {
	if failure := one.world.Failure; failure.Call == "" || s.isBesideThePoint(failure) {
		return failure.Call == ""
	}
	w := one.world.Closed(one.world.Facts)
	w.Failure, w.Rand = walk.Failure{}, s.rng
	calm, ok := s.run(w, s.probe)
	if s.probe.Counts || s.probe.Callee != "" && s.valueMoved(one) {
		return !ok || calm.now.Value != one.now.Value || calm.old != nil && one.old != nil && calm.old.Value != one.old.Value
	} else if moved := s.moved(one); len(moved) > 0 {
		return !ok || !slices.Equal(moved, s.moved(calm))
	}
	return s.changesHandling() && (!ok || !slices.Equal(calm.now.Ran, one.now.Ran))
}
