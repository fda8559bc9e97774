package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// probing returns the study of one yes or no about its region, such as whether a
// variable ends up true.
func (s *study) probing(probe walk.Probe, comparable bool) *study {
	probed := *s
	probed.probe, probed.comparable = probe, s.comparable && comparable
	probed.runs, probed.newEvents, probed.oldEvents = nil, nil, nil
	probed.compare()
	return &probed
}

// askFlag asks in which cases a boolean ends up true, if several statements have a
// say in it or the edit changed that.
func askFlag(s *study) *draft {
	probe, writes := s.flag()
	if writes == 0 {
		return nil
	}
	flagged := s.probing(probe, s.comparable && (s.hadField(probe) || outlives(s.before, probe.Variable) && !s.isUsedAnew(probe.Variable)))
	if writes == 1 && !flagged.differs {
		return nil
	}
	d := askChanged(flagged)
	if d == nil {
		d = askCases(flagged)
	}
	if d != nil && writes > 1 {
		d.worth += 12 // the reader has to see which of them has the last word
	}
	return d
}

// flag returns the probe of a boolean that the edit assigns, and how often the
// region does. It prefers one that is assigned more than once, and then the last.
func (s *study) flag() (probe walk.Probe, writes int) {
	if len(s.added) == 0 || s.after.IsCondition {
		return probe, 0
	}
	counts, edited := map[string]int{}, map[string]bool{}
	for n := range ir.Own(s.after.Code...) {
		target, v := n.Kid(0), n.Kid(1)
		if !n.Is(ir.Assign) || v == nil || !v.Is(ir.Bool) && !walk.IsNamedAsFlag(target.Name) && (!v.IsTest() || s.fallsBack(v)) {
			continue
		}
		name := target.Text
		counts[name]++
		if edited[name] = edited[name] || s.changed[n]; !edited[name] || writes > 1 {
			continue
		} else if target.Is(ir.Name) && outlives(s.after, name) {
			probe, writes = walk.Probe{Variable: name, IsFlag: true}, counts[name]
		} else if s.isSteadyField(target) && v.IsTest() && !s.isResetLater(target) {
			probe, writes = walk.Probe{Variable: name, Field: target, IsFlag: true}, counts[name]
		}
	}
	return probe, writes
}

// isResetLater reports whether a finally or a deferred closure of the function names a field.
func (r *region) isResetLater(field *ir.Node) bool {
	return ir.Any(ir.Own(r.scope.Kids...), func(n *ir.Node) bool {
		return n.Is(ir.Defer) && walk.Mentions(n.Text, field.Text) || n.Is(ir.Try) && n.Kid(2) != nil && walk.Mentions(n.Kid(2).Text, field.Text)
	})
}

// askCall asks in which cases a call was made and is now. It serves an edit that changed
// both when a call is reached and the statement that holds it, and so shows in no statement.
func askCall(s *study) *draft {
	showsCalmly := func(one run) bool { return !one.meetsFailure() && s.shows(one) }
	if !s.comparable || s.after.IsCondition || slices.ContainsFunc(s.runs, showsCalmly) || !slices.ContainsFunc(s.runs, run.decides) {
		return nil
	}
	for _, callee := range append(s.overtaken(), s.rehoused()...) {
		if d := askChanged(s.probing(walk.Probe{Callee: callee}, true)); d != nil && !s.mayCallInstead(callee, d.question.Key.Points) {
			if len(callsByName(s.after)[callee])+len(callsByName(s.before)[callee]) > 2 {
				d.worth = min(d.worth, lastResort) // any of several calls will do, which says little of each
			}
			return d
		}
	}
	return nil
}

// rehoused returns the names of a few callees that each side calls, in code that
// the edit changed. Those with the fewest calls come first.
func (s *study) rehoused() (names []string) {
	before, after := callsByName(s.before), callsByName(s.after)
	var main *ir.Node // of the statement being walked
	for _, statement := range s.after.Code {
		statement.Walk(func(n *ir.Node) bool {
			if n.Whole != "" && has(s.oldEvents, walk.Event(n)) {
				return false
			} else if n.Whole != "" {
				main = callOf(n)
			}
			if callee := n.Kid(0); s.isAction(n) && !isRoutine(callee) && !s.scene.UsesTable(n) && (len(n.Kids) > 1 || n == main && !walk.IsNamedAsFlag(callee.Name)) {
				if was := before[callee.Name]; len(was) > 0 && !slices.Contains(names, callee.Name) && s.callsAlike(was, after[callee.Name]) {
					names = append(names, callee.Name)
				}
			}
			return !n.Is(ir.Func, ir.Throw) && s.changed[n] && !hasOptional(n)
		})
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(before[a]) + len(after[a]) - len(before[b]) - len(after[b]) })
	return names[:min(len(names), 3)]
}

// mayCallInstead reports whether a key denies a call to a side whose function has an edited one of that name beside the region.
func (r *region) mayCallInstead(callee string, ways []string) bool {
	callsIt := func(n *ir.Node) bool { return n.Is(ir.Call) && n.Kid(0).Name == callee }
	return slices.Contains(ways, onlyBefore) && r.changesOutside(r.after, callsIt) || slices.Contains(ways, onlyNow) && r.changesOutside(r.before, callsIt)
}

// callsAlike reports whether the calls of one name are likely to be of one function, which
// neither side reaches in another way. Several on a side must be written alike, and in no closure.
func (s *study) callsAlike(before, after []*ir.Node) bool {
	was, is := before[0].Kid(0), after[0].Kid(0)
	areAll := func(calls []*ir.Node, side *walk.Side) bool {
		uses := slices.DeleteFunc(slices.Collect(ir.Own(side.Code...)), func(n *ir.Node) bool { return !n.Is(is.Kind, ir.String) || n.Name != is.Name })
		isOdd := func(call *ir.Node) bool { return call.Kid(0).Sum != is.Sum || !slices.Contains(uses, call.Kid(0)) }
		return len(uses) <= len(calls) && (len(calls) == 1 || !slices.ContainsFunc(calls, isOdd) && !slices.ContainsFunc(side.Code, hasOptionalChain))
	}
	isOther := was.Kid(0).Is(ir.Name) && is.Kid(0).Is(ir.Name) && was.Kid(0).Name != is.Kid(0).Name
	return was.Kind == is.Kind && !isOther && areAll(before, s.before) && areAll(after, s.after)
}

// isRoutine recognises a constructor, and a built-in that only converts or arranges what it is given.
func isRoutine(callee *ir.Node) bool {
	return code.LastName(callee.Name) == "new" || callee.Is(ir.Name) && walk.Mentions("_ str repr sorted list set tuple frozenset dict sum String", callee.Name)
}

func callsByName(side *walk.Side) map[string][]*ir.Node {
	calls := map[string][]*ir.Node{}
	for _, statement := range side.Code {
		statement.Walk(func(n *ir.Node) bool {
			if n.Is(ir.Call) && n.Kid(0).Is(ir.Name, ir.Member) {
				calls[n.Kid(0).Name] = append(calls[n.Kid(0).Name], n)
			}
			return true
		})
	}
	return calls
}

// hasOptional reports whether a simple statement or an expression holds a ?. chain.
func hasOptional(n *ir.Node) bool {
	return !n.Has(ir.Block) && hasOptionalChain(n)
}

func hasOptionalChain(n *ir.Node) bool {
	return ir.Any(ir.Own(n), func(d *ir.Node) bool { return d.Optional })
}

func (one run) decides() bool { return len(one.now.Decisions) > 0 }
