package behaviour

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The sides of a region can differ while their function does what it did: the lines around them make up
// for it, or only the way to the same result is another. So before a difference is asked about,
// the old and the new function are run from start to end. That can only take a question away.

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
	if s.before == nil || !s.scope.Is(ir.Func) || !s.oldScope.Is(ir.Func) {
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
