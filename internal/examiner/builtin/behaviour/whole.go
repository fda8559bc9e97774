package behaviour

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The sides of a region can differ while their function does what it did: the lines around them make up
// for it, or only the way to the same result is another. So before a difference is asked about,
// the old and the new function are run from start to end. That can only take a question away.

// For one difference a function is run in batches, until enoughVisits of its runs have come to the region.
const batch, maxBatches, enoughVisits = 16, 10, 32

// maxTries bounds the runs of a function for all its regions.
const maxTries = 1024

// A whole is both sides of a function, and their runs so far.
type whole struct {
	before, after *walk.Side
	scene         *walk.Scene
	rng           *rand.Rand
	// alike holds the runs in which the caller could not tell the sides apart, and visited the nodes that they came to.
	alike   []run
	visited map[*ir.Node]bool
	// mayDiffer is set once it could, or more than a few runs were not understood.
	mayDiffer     bool
	tries, doubts int
	// vain caches [study.comesToNothing].
	vain map[inquiry]bool
}

// An inquiry is what is asked of a region.
type inquiry struct {
	*region
	walk.Probe
}

// comesToNothing reports whether the difference in some runs is none to the function's caller.
func (s *study) comesToNothing(runs []run) bool {
	if !s.scope.Is(ir.Func) || !s.oldScope.Is(ir.Func) {
		return false
	} else if s.undone == nil {
		s.undone = s.undoneIn(s.oldScope.Kid(1), s.scope.Kid(1))
	}
	return s.isVainIn(s.wholeOf(s.oldScope.Kid(1)), runs) || s.isVainIn(s.wholeOf(s.undone), runs)
}

func (s *study) isVainIn(w *whole, runs []run) bool {
	asked := inquiry{s.region, s.probe}
	if w.mayDiffer || w.overlooksPartOf(s.region) {
		return false
	} else if isVain, isKnown := w.vain[asked]; isKnown {
		return isVain
	}
	witnesses := slices.DeleteFunc(slices.Clone(runs), func(one run) bool { return one.old == nil || !s.reachable(one.world) })
	if slices.ContainsFunc(witnesses, s.shows) {
		witnesses = slices.DeleteFunc(witnesses, func(one run) bool { return !s.shows(one) })
	} else if len(witnesses) == 0 {
		return false
	}
	w.vain[asked] = !slices.ContainsFunc(witnesses, s.needsRareText) && w.search(s.region, witnesses) && !s.callsOtherwise(w.alike, witnesses)
	return w.vain[asked]
}

// callsOtherwise reports whether a function makes a call that some witnesses are about more or less often than
// it did. Any other that only gives a result may come and go.
func (s *study) callsOtherwise(runs, witnesses []run) bool {
	atStake := s.probe.Callee
	for _, witness := range witnesses {
		atStake += " " + strings.Join(s.moved(witness), " ")
	}
	calls := func(t *walk.Trace) []string {
		return slices.DeleteFunc(slices.Sorted(slices.Values(t.Called)), func(callee string) bool { return !walk.Mentions(atStake, callee) })
	}
	return slices.ContainsFunc(runs, func(one run) bool { return !slices.Equal(calls(one.old), calls(one.now)) })
}

// wholeOf sets a region's function beside one with an earlier body.
func (r *region) wholeOf(earlier *ir.Node) *whole {
	for _, w := range r.wholes {
		if w.after.Function == r.scope && slices.Equal(w.before.Code, earlier.Kids) {
			return w
		}
	}
	w := &whole{before: r.wholeSide(r.old, r.oldScope), after: r.wholeSide(r.now, r.scope), rng: rand.New(rand.NewPCG(r.scope.Sum, 0)), visited: map[*ir.Node]bool{}, vain: map[inquiry]bool{}}
	w.before.Code = earlier.Kids
	if lost, gained := actionsOnlyIn(w.before, w.after), actionsOnlyIn(w.after, w.before); len(lost) == 0 || len(gained) == 0 {
		w.before.Overlooked, w.after.Overlooked = lost, gained // else the one may stand for the other
	}
	w.scene, r.wholes = walk.NewScene(r.lang, w.before, w.after, r.changed, w.rng), append(r.wholes, w)
	return w
}

func (c *change) wholeSide(f *file, fn *ir.Node) *walk.Side {
	side := f.side(fn.Kid(1).Kids, []*ir.Node{fn})
	side.EndsFunction, side.Helpers = true, c.helpersOf(f, side)
	return side
}

// actionsOnlyIn returns the calls that are statements of one function, and whose callee the other has no word of. To add
// a line of logging beside a rewrite does not make that a change.
func actionsOnlyIn(side, other *walk.Side) (calls []*ir.Node) {
	source := other.Function.Text
	for _, helper := range other.Helpers {
		source += helper.Text
	}
	for n := range ir.Own(side.Code...) {
		if n.Is(ir.Call) && n.Whole != "" && side.Helpers[n.Kid(0).Name] == nil && !walk.Mentions(source, n.Kid(0).Name) {
			calls = append(calls, n)
		}
	}
	return calls
}

// overlooksPartOf reports whether a region decides on a call of which the function's runs take no notice.
func (w *whole) overlooksPartOf(r *region) bool {
	return slices.ContainsFunc(slices.Concat(w.before.Overlooked, w.after.Overlooked), func(call *ir.Node) bool {
		return slices.ContainsFunc(slices.Concat(r.before.Code, r.after.Code, []*ir.Node{r.owner}), func(n *ir.Node) bool { return n != call && n.Holds(call) })
	})
}

// search runs the function in search of a region's difference. It reports whether it would have found one, and has not.
func (w *whole) search(r *region, witnesses []run) bool {
	visits := slices.DeleteFunc(slices.Clone(w.alike), func(one run) bool { return !one.comesTo(r) })
	for try := 1; try <= batch*maxBatches && w.tries < maxTries && !w.mayDiffer; try++ {
		if one, ok := w.run(witnesses[try/2%len(witnesses)].world, visits); ok && one.comesTo(r) {
			visits = append(visits, one)
		}
		if try%batch == 0 && !w.mayDiffer && len(visits) >= enoughVisits && w.hasMet(witnesses, visits) && w.hasUsed(r, r.before, w.before) && w.hasUsed(r, r.after, w.after) {
			return true
		}
	}
	return false
}

func (one run) comesTo(r *region) bool {
	return slices.ContainsFunc(slices.Concat(r.before.Body(), r.after.Body()), func(n *ir.Node) bool { return one.old.Visited[n] || one.now.Visited[n] })
}

// run runs both sides with a witness's failure, and every other time on its facts. Most runs take
// other facts from one of some visits, so as to get as far, or step over an edge that it met.
func (w *whole) run(witness *walk.World, visits []run) (run, bool) {
	world, isSeeded := &walk.World{Failure: witness.Failure, Rand: w.rng}, w.tries%2 == 0
	if len(visits) == 0 {
		visits = w.alike
	}
	if len(visits) > 0 && w.rng.IntN(4) > 0 {
		visit, isNudged := visits[w.rng.IntN(len(visits))], false
		own := slices.DeleteFunc(slices.Clone(visit.world.Facts), func(f walk.Fact) bool { return !w.scene.CouldDraw(f) })
		if world.Facts, isNudged = w.scene.Nudge(own, visit.now, w.rng); !isNudged || w.rng.IntN(2) == 0 {
			world.Facts = slices.DeleteFunc(slices.Clone(own), func(walk.Fact) bool { return w.rng.IntN(len(own)) < 1+len(own)/4 })
		}
	}
	if isSeeded {
		world.Facts = slices.Concat(witness.Facts, slices.DeleteFunc(world.Facts, func(f walk.Fact) bool { return indexOf(witness.Facts, f) >= 0 }))
	}
	one := run{world: world}
	one.old, one.now, w.mayDiffer = w.scene.Compare(world)
	if w.tries++; one.now == nil {
		if !isSeeded { // else its facts may just say too little
			w.doubts++
		}
		w.mayDiffer = w.doubts > 3+w.tries/32
		return one, false
	}
	w.alike = append(w.alike, one)
	maps.Copy(w.visited, one.old.Visited)
	maps.Copy(w.visited, one.now.Visited)
	return one, true
}

// hasMet reports whether some visits have met the tests and the failures that witnesses did, and an edge if all of those stand on one.
func (w *whole) hasMet(witnesses, visits []run) bool {
	isOnEdge := func(one run) bool { return one.now.Edge || one.old.Edge }
	if !slices.ContainsFunc(witnesses, func(one run) bool { return !isOnEdge(one) }) && !slices.ContainsFunc(visits, isOnEdge) {
		return false
	}
	return !slices.ContainsFunc(witnesses, func(witness run) bool {
		failsAlike := func(one run) bool { return one.meetsFailure() && one.world.Failure == witness.world.Failure }
		isMissed := func(d walk.Decision) bool { return !w.visited[d.Test] && d.Test.IsTest() }
		return witness.meetsFailure() && !slices.ContainsFunc(visits, failsAlike) || slices.ContainsFunc(slices.Concat(witness.old.Decisions, witness.now.Decisions), isMissed)
	})
}

// needsRareText reports whether a run turns on a text that one of its function would hardly come upon: a match of
// a pattern, or one that the function works out for a changed test.
func (r *region) needsRareText(one run) bool {
	return slices.ContainsFunc(slices.Concat(one.old.Decisions, one.now.Decisions), func(d walk.Decision) bool { return d.Searched }) ||
		slices.ContainsFunc(one.world.Facts, func(f walk.Fact) bool {
			return isHot(f) && f.IsText() && f.IsOfVariable() && r.after.Bound[f.Label] > 0 && !slices.Contains(r.after.Parameters, f.Label)
		})
}

// hasUsed reports whether the runs have come to each use, further down, of the variables that a side assigns
// from its first change on.
func (w *whole) hasUsed(r *region, side, function *walk.Side) bool {
	edited := side.Code[max(0, slices.IndexFunc(side.Code, func(n *ir.Node) bool { return r.changed[n] })):]
	assigned, targets := assignedIn(slices.Collect(ir.Own(edited...))), map[*ir.Node]bool{}
	last, isBelow := side.Code[len(side.Code)-1], false
	for n := range ir.Own(function.Code...) {
		if isBelow = isBelow || n == last; n.Is(ir.Assign, ir.Each) {
			n.Kid(0).Walk(func(target *ir.Node) bool { targets[target] = true; return target.Is(ir.Tuple) })
		} else if n.Is(ir.Name) && assigned[n.Name] && isBelow && !targets[n] && !w.visited[n] && !last.Holds(n) {
			return false
		}
	}
	return true
}
