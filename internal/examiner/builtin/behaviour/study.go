package behaviour

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A study is a region, run in many random worlds.
type study struct {
	*region
	scene *walk.Scene
	rng   *rand.Rand
	probe walk.Probe
	runs  []run
	// turn goes round the failures, so that each is tried.
	turn int
	// comparable is set if a difference between the sides would be the edit's
	// doing, and not that of assuming different things about each.
	comparable bool
	// differs is set if they do differ in some run.
	differs bool
	// oldEvents and newEvents are the statements that a question can name.
	oldEvents, newEvents []event
	// libraryCalls are the first few of the changed calls that make one text of another.
	libraryCalls []*ir.Node
}

// A run is both sides in one world. old is nil if it is absent or in doubt.
type run struct {
	world    *walk.World
	old, now *walk.Trace
}

// An event is something that can be said to happen or not.
type event struct {
	key string
	// node is nil for an event that is no statement.
	node *ir.Node
}

// line orders events as the code does. One that is no statement comes last.
func (e event) line() int {
	if e.node == nil {
		return math.MaxInt32
	}
	return e.node.Line
}

// How many worlds teach a scene about its inputs, how many are then kept, and how
// many more are searched for a difference.
const (
	warmUp = 6
	worlds = 20
	hunts  = 60
)

func newStudy(r *region, seed uint64) *study {
	s := &study{region: r, rng: rand.New(rand.NewPCG(seed, r.sum())), newEvents: eventsOf(r.after), oldEvents: eventsOf(r.before)}
	s.newEvents, s.oldEvents = slices.DeleteFunc(s.newEvents, r.isDelegated), slices.DeleteFunc(s.oldEvents, r.isDelegated)
	s.libraryCalls = slices.DeleteFunc(r.workedOut(), func(n *ir.Node) bool { return !r.givesText(n) })
	s.libraryCalls = s.libraryCalls[:min(len(s.libraryCalls), 2)]
	r.after.Above = strings.Join(slices.Collect(maps.Values(r.definitions)), "\n")
	s.scene = walk.NewScene(r.lang, r.before, r.after, r.changed, s.rng)
	if s.probe.Result = r.returnsTest(); !s.probe.Result {
		s.probe.Variable = r.storedTest()
	}
	s.comparable, s.turn = r.mayCompare() && (s.probe.Variable == "" || !r.isUsedAnew(s.probe.Variable)), s.rng.IntN(64)
	if s.compare(); s.differs && len(s.dropped) > len(s.added) && s.scene.Raises() && len(s.scene.Failures) == 0 {
		s.failUnguarded()
	}
	return s
}

// compare runs both sides, and finds out whether they differ.
func (s *study) compare() {
	s.survey()
	if s.comparable && s.isUnfair() {
		s.comparable, s.runs = false, nil
		s.survey()
	}
	if s.differs = slices.ContainsFunc(s.runs, s.shows); !s.differs && s.comparable && len(s.added)+len(s.dropped) > 0 {
		s.hunt()
	}
	if s.differs && s.comesToNothing(s.runs) {
		s.comparable, s.differs, s.runs = false, false, nil
		s.survey()
	}
}

// shows reports whether the edit shows in a run.
func (s *study) shows(one run) bool {
	return len(s.moved(one)) > 0 || s.valueMoved(one) || s.compares(one) &&
		(disagree(one.old, one.now, finishes) && s.editsAssertions() || disagree(one.old, one.now, rejects) && s.editsRejections())
}

// hunt looks for a world in which an edited test shows, by redrawing just the
// inputs of that test in the runs that reached it.
func (s *study) hunt() {
	reached := slices.DeleteFunc(slices.Clone(s.runs), func(one run) bool { return len(one.now.Tests) == 0 && (one.old == nil || len(one.old.Tests) == 0) })
	for try := 0; try < hunts && len(reached) > 0 && !s.differs; try++ {
		from := reached[try%len(reached)].world
		w := &walk.World{Facts: slices.Clone(from.Facts), Failure: from.Failure, Rand: s.rng}
		for i, f := range w.Facts {
			if f.Heat() == 2 && !f.Constant {
				if try == hunts/2 {
					s.scene.Widen(f)
				}
				w.Facts[i] = s.scene.Redraw(f, s.rng)
			}
		}
		if one, ok := s.run(w, s.probe); ok && s.shows(one) && s.reachable(w) {
			s.runs, s.differs = append(s.runs, one), true
		}
	}
}

func (s *study) survey() {
	var one run
	for i := range warmUp + worlds {
		w, ok := s.newWorld(), false
		if i%2 == 1 && i > warmUp {
			w.Facts, _ = s.scene.Nudge(one.world.Facts, one.now, s.rng)
		}
		one, ok = s.run(w, s.probe)
		if ok && i >= warmUp {
			s.runs = append(s.runs, one)
		}
		// A region that needs no facts runs alike every time; one that is never
		// understood will not be now.
		if i >= warmUp+3 && (len(s.runs) == 0 && i >= 2*warmUp || ok && len(one.world.Facts)+len(s.scene.Failures) == 0) {
			break
		}
	}
}

// write asks a form for a question. The form gets randomness of its own, so
// that what it writes does not depend on the forms before it.
func (s *study) write(f form, seed uint64) *draft {
	if len(s.runs) == 0 || s.begsTheQuestion() {
		return nil
	}
	s.rng = rand.New(rand.NewPCG(seed, uint64(len(f.name))+s.sum()))
	return f.write(s)
}

func (s *study) newWorld() *walk.World {
	w := &walk.World{Rand: s.rng}
	if failures := s.scene.Failures; len(failures) > 0 && s.rng.IntN(5) < 2 {
		s.turn++
		w.Failure = failures[s.turn%len(failures)]
	}
	return w
}

// run runs both sides. It reports false if the world is of no use.
func (s *study) run(w *walk.World, probe walk.Probe) (run, bool) {
	one := run{world: w, now: s.scene.Run(s.after, w, probe)}
	if s.comparable {
		one.old = s.scene.Run(s.before, w, probe)
	}
	if one.now == nil {
		return one, false
	}
	return one, w.Failure.Call == "" || one.meetsFailure()
}

// reachable reports whether the code could be reached in a world, as far as its
// facts and the conditions around the code show.
func (s *study) reachable(w *walk.World) bool {
	return !w.AtOdds() && !slices.ContainsFunc(s.guards, func(g guard) bool { return s.scene.Contradicts(s.after, w, g.condition, g.holds) })
}

// mutant runs the new side with one of the changed tests or sums that a trace
// evaluated altered. It returns nil if there is none.
func (s *study) mutant(w *walk.World, t *walk.Trace, probe walk.Probe) *walk.Trace {
	for _, n := range slices.Backward(t.Tests) {
		if slices.Contains(s.added, n) || !n.IsTest() && s.computes(n) && probe != s.probe {
			probe.Mutant = n
			open := w.Closed(w.Facts)
			open.Rand = s.rng
			return s.scene.Run(s.after, open, probe)
		}
	}
	return nil
}

// returnsTest reports whether the region is that of a function that answers yes
// or no.
func (r *region) returnsTest() bool {
	for n := range ir.Own(r.after.Code...) {
		if v := n.Kid(0); n.Is(ir.Return) && (v.Is(ir.Bool) || walk.OpensOptional(v) && v.Kid(1).Is(ir.Bool) || v.Is(ir.Name) && r.after.Types[v.Name] == "bool" || walk.IsPredicate(r.lang, v) || v.IsTest() && (v.Name != "||" || v.Kid(1).IsTest())) {
			return true
		}
	}
	return false
}

// storedTest returns the variable in which the region's last statement puts the
// outcome of a changed test, or "".
func (r *region) storedTest() string {
	last := r.after.Code[len(r.after.Code)-1]
	if name := last.Kid(0); last.Is(ir.Assign) && name.Is(ir.Name) && slices.Contains(r.added, last.Kid(1)) && !coalesces(last.Kid(1)) && !r.fallsBack(last.Kid(1)) &&
		len(r.after.Code) > 1 && outlives(r.after, name.Name) && (r.before == nil || outlives(r.before, name.Name)) {
		return name.Name
	}
	return ""
}

// eventsOf returns the statements of a side that an option can name without
// doubt: nothing that is not followed has the same text, and no jump is written twice.
func eventsOf(side *walk.Side) []event {
	if side == nil || side.IsCondition {
		return nil
	}
	var events []event
	followed, written := map[string]int{}, map[string]int{}
	for n := range ir.Own(side.Body()...) {
		if key := walk.Event(n); key != "" && !isBare(n) {
			if followed[key]++; followed[key] == 1 {
				events = append(events, event{key, n})
			}
		}
	}
	for _, statement := range side.Code {
		statement.Walk(func(n *ir.Node) bool {
			if n.Is(ir.Call) {
				written[n.Source()]++
			} else if !n.Is(ir.Defer) {
				written[walk.Event(n)]++
			}
			return true
		})
	}
	return slices.DeleteFunc(events, func(e event) bool {
		return written[e.key] > followed[e.key] || followed[e.key] > 1 && e.node.Is(ir.Break, ir.Continue)
	})
}

// isBare recognises a declaration that gives no value. Nobody would say that it runs.
func isBare(n *ir.Node) bool { return n.Declares() && n.Kid(1) == nil }

func has(events []event, key string) bool {
	return slices.ContainsFunc(events, func(e event) bool { return e.key == key })
}

// best returns the runs to which score gives most, in random order among
// equals, leaving out those that it gives nothing.
func (s *study) best(limit int, score func(run) int) []run {
	type scored struct {
		run
		score int
	}
	var all []scored
	for _, one := range s.runs {
		if n := score(one); n > 0 {
			all = append(all, scored{one, n*4 + s.rng.IntN(10)})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return b.score - a.score })
	var runs []run
	for _, one := range all {
		if len(runs) < limit && s.reachable(one.world) && s.failureCounts(one.run) {
			runs = append(runs, one.run)
		}
	}
	return runs
}
