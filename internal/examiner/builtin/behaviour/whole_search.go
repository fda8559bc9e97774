package behaviour

import (
	"maps"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// That the runs of a function show no difference means something only if they went where one would show.

// For one difference a function is run in batches, until enoughVisits of its runs have come to the region.
const batch, maxBatches, enoughVisits = 16, 10, 32

// maxTries bounds the runs of a function for all its regions.
const maxTries = 1024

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
