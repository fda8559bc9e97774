package behaviour

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// maxTyped is the longest value that a person is asked to type.
const maxTyped = 22

// askValue asks what is returned, or what a variable ends up holding.
func askValue(s *study) *draft {
	if s.after.IsCondition || len(s.added)+len(s.dropped) == 0 && !s.changesSum() && !s.comparable {
		return nil
	}
	var best *draft
	for _, probe := range s.valueProbes() {
		barren, last := 0, []walk.Fact{}
		for try := 0; try < s.valueTries(best) && barren < 5; try++ {
			one, ok := s.run(&walk.World{Rand: s.rng}, probe)
			if barren++; !ok || !typeable(one.now.Value) {
				continue
			}
			barren, last = 0, one.world.Facts
			best = better(best, s.askFor(one, probe))
		}
		if s.comparable && (best == nil || !best.twoSided) {
			best = better(better(best, s.askWithLargeNumbers(last, probe)), s.askAfterFailure(probe))
		}
	}
	return best
}

// askWithLargeNumbers looks for a value that differs where an input is as large as the code's own
// numbers. Small ones never reach a cap or fill a unit.
func (s *study) askWithLargeNumbers(facts []walk.Fact, probe walk.Probe) (best *draft) {
	for range hunts / 2 {
		stretched, ok := s.scene.Stretch(facts, s.rng)
		if !ok {
			break
		}
		best = better(best, s.askIfMoved(&walk.World{Facts: stretched, Rand: s.rng}, probe))
	}
	return best
}

// askAfterFailure looks for a value that differs once a call has failed, if the edit touched a handler.
func (s *study) askAfterFailure(probe walk.Probe) (best *draft) {
	if !ir.Any(ir.Own(s.after.Code...), func(n *ir.Node) bool { return n.Is(ir.Catch) && s.changed[n] }) {
		return nil
	}
	for _, failure := range s.scene.Failures[:min(len(s.scene.Failures), 4)] {
		best = better(best, s.askIfMoved(&walk.World{Failure: failure, Rand: s.rng}, probe))
	}
	return best
}

// askIfMoved asks for a value if it differs between the sides in a world.
func (s *study) askIfMoved(w *walk.World, probe walk.Probe) *draft {
	if one, ok := s.run(w, probe); ok && typeable(one.now.Value) && s.valueMoved(one) {
		return s.askFor(one, probe)
	}
	return nil
}

// valueTries is how many worlds to search for a value. An edited test may show
// on one input alone, so a small region that has shown nothing yet gets more.
func (s *study) valueTries(best *draft) int {
	if s.comparable && len(s.added) > 0 && len(s.dropped) > 0 && s.lines() <= shortRegion && (best == nil || best.worth < goodWorth) {
		return 80
	}
	return 20
}

func (r *region) changesSum() bool {
	for n := range ir.Own(r.after.Code...) {
		if r.changed[n] && r.computes(n) {
			return true
		}
	}
	return r.before != nil && len(r.after.Code) != len(r.before.Code) || r.reordered() || r.swapsAssignments()
}

// valueProbes returns the values that the edit may have changed.
func (s *study) valueProbes() []walk.Probe {
	var probes []walk.Probe
	add := func(p walk.Probe) {
		if !slices.Contains(probes, p) && len(probes) < 3 {
			probes = append(probes, p)
		}
	}
	for n := range ir.Own(s.after.Code...) {
		if n.Is(ir.Return) && n.Kid(0) != nil && !n.Kid(0).IsTest() || n.Is(ir.Return) && n.Kid(0).Is(ir.Binary) && !n.Kid(0).Kid(1).IsTest() {
			add(walk.Probe{Result: true})
		}
	}
	for _, probe := range slices.Concat(s.builderProbes(), s.argumentProbes()) {
		add(probe)
	}
	for _, isEdited := range []bool{true, false} {
		for n := range ir.Own(s.after.Code...) {
			switch target := n.Kid(0); {
			case !n.Is(ir.Assign) || s.changed[n] != isEdited:
			case target.Is(ir.Name) && outlives(s.after, target.Name):
				add(walk.Probe{Variable: target.Name})
			case (isEdited || s.comparable) && s.isSteadyField(target) && !slices.ContainsFunc(probes, func(p walk.Probe) bool { return p.Variable == target.Text }):
				add(walk.Probe{Variable: target.Text, Field: target})
			}
		}
	}
	return probes
}

// isSteadyField reports whether a node is a field, or an entry with a written key, of a variable
// that neither side binds.
func (r *region) isSteadyField(n *ir.Node) bool {
	root := n.Kid(0)
	return (n.Is(ir.Member) || n.Is(ir.Index) && n.Kid(1).Is(ir.String) && r.isScripted()) && !n.Optional && root.Is(ir.Name) && len(n.Text) <= codeWidth && !binds(r.after, root.Name) && (r.before == nil || !binds(r.before, root.Name))
}

// callsMethodOf reports whether a side calls a method of an object that may well
// change its fields.
func (r *region) callsMethodOf(object *ir.Node) bool {
	return ir.Any(ir.Own(slices.Concat(r.before.Code, r.after.Code)...), func(n *ir.Node) bool {
		return n.Is(ir.Call) && n.Kid(0).Is(ir.Member) && n.Kid(0).Name != "get" && n.Kid(0).Kid(0).Sum == object.Sum
	})
}

func binds(side *walk.Side, name string) bool {
	return ir.Bindings(&ir.Node{Kind: ir.Group, Kids: side.Code})[name] > 0
}

// outlives reports whether a name stands for one variable throughout a side,
// that is still there at its end.
func outlives(side *walk.Side, name string) bool {
	assigned := false
	for n := range ir.Own(side.Code...) {
		binds := n.Is(ir.Assign, ir.Each, ir.Match, ir.Case) && slices.Contains(ir.Names(n.Kid(0)), name)
		if binds && (!n.Is(ir.Assign) || n.Declares() && !slices.Contains(side.Code, n)) {
			return false
		}
		assigned = assigned || binds
	}
	return assigned
}

// oddEscape matches a backslash in a value, unless it spells a line's end or a tab.
var oddEscape = lazy.Regexp(`\\[^nrt]`)

func typeable(value string) bool {
	return value != "" && len(value) <= maxTyped && !oddEscape().MatchString(value) && value[0] != '(' && !strings.Contains(value, "::") && !strings.Contains(value, "*time.")
}

func isYesOrNo(value string) bool {
	value = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(value, "Ok("), "Some("), ")")
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

func (s *study) askFor(one run, probe walk.Probe) *draft {
	compared := s.valueMoved(one) && typeable(one.old.Value) && (probe.Result || probe.Callee != "" || probe.Counts || probe.Builder != "" || s.hadField(probe) || s.hadVariable(one, probe.Variable))
	if compared && (s.assumesTheDifference(one) || isShortcut(one) || probe.Field != nil && s.callsMethodOf(probe.Field.Kid(0))) || one.world.IsStrained() {
		return nil
	}
	if !compared && !s.isComputed(one, probe) || isYesOrNo(one.now.Value) || compared && isYesOrNo(one.old.Value) {
		return nil
	}
	p := &premises{failure: one.world.Failure}
	p.add(nil, one.now)
	if compared {
		p.add(nil, one.old)
	}
	replay, ok := s.run(p.world(), probe)
	if !ok || len(p.facts) == 0 && !probe.Counts && !one.meetsFailure() || replay.now.Value != one.now.Value || compared && (replay.old == nil || replay.old.Value != one.old.Value) || !s.reachable(replay.world) {
		return nil
	}
	sk, points := sketch{style: typeValue, strength: moved, premises: p, twoSided: compared}, []string{one.now.Value}
	if compared {
		points = []string{one.old.Value, one.now.Value}
	} else {
		sk.strength, replay.old = mutated, nil
	}
	sk.cases, sk.dullness = []run{replay}, s.dullnessOfValue(one, probe, compared)
	d := s.draft(Trace, sk)
	if d == nil {
		return nil
	}
	d.question = s.pose(quiz.Text, p, compared, s.wordValue(probe, compared))
	d.question.Key = quiz.Key{Text: strings.Join(points, ", then "), Points: points, Explanation: s.story(replay.old, replay.now)}
	return d
}

// dullnessOfValue says what a value loses for being easy to come by, or gains for the opposite.
func (s *study) dullnessOfValue(one run, probe walk.Probe, compared bool) (dullness int) {
	switch {
	case s.isPlainValue(one, compared):
		dullness = 36
	case compared && ir.IsNullWord(one.old.Value) && !one.now.Derived:
		dullness = 20 // the new value only has to be copied
	case compared:
	case probe.Builder != "":
		dullness = -s.twistsIn(one.now)
	case s.stepsTo(one, probe) > 1:
		dullness = -20 // the order of the steps is what a reader gets wrong
	}
	if value := one.now.Value; len(value) > len(`""`) && !plainWord().MatchString(value) {
		dullness += 4 // a text of nothing but separators looks like no real one
	}
	return dullness
}

// isPlainValue reports whether a value is one literal in place of another, one sum, or
// strings that are only joined.
func (s *study) isPlainValue(one run, compared bool) bool {
	switch isText := strings.HasPrefix(one.now.Value, `"`); {
	case !compared && one.now.Pieces > 0:
		return one.now.Pieces < 3 || len(one.now.Decisions) == 0
	case one.now.Pieces > 0 && turnsOnFlagsAlone(one.now):
		return true
	case compared && len(one.now.Decisions) > len(turnsOf([]*walk.Trace{one.now})):
		return false // a loop has picked it
	case compared:
		return len(s.added)+len(s.dropped) == 0 && (!one.old.Derived && !one.now.Derived || isText && !s.usesLibrary())
	case loops(one.now):
		return false
	default:
		return !s.usesLibrary() || len(one.now.Decisions) == 0 && isText && len(one.now.Facts) > 1
	}
}

// hadVariable reports whether the old code ended with a variable that means what it does now.
// If that code left it alone, the new value has to be more than a literal in its place.
func (s *study) hadVariable(one run, name string) bool {
	leftAlone := !binds(s.before, name) && s.before.Bound[name] > 0 && !slices.ContainsFunc(s.after.Code, func(n *ir.Node) bool {
		return n.Declares() && slices.Contains(ir.Names(n.Kid(0)), name)
	})
	return (outlives(s.before, name) || leftAlone && one.now.Derived && indexOf(one.now.Facts, walk.Fact{Label: name}) >= 0) && !s.isUsedAnew(name) && !s.isFinishedBelow(name)
}

// hadField reports whether a probe asks about an entry, or a field that the old file names. Any other may be as new as the edit.
func (r *region) hadField(probe walk.Probe) bool {
	return probe.Field != nil && (!probe.Field.Is(ir.Member) || probe.Field.Name == "*" || walk.Mentions(r.old.root.Text, probe.Field.Name))
}

// isShortcut reports whether the old value is just what a premise says of a call that
// the new code skips. The code may well know that the call would give the same.
func isShortcut(one run) bool {
	return slices.ContainsFunc(one.old.Facts, func(f walk.Fact) bool {
		return strings.HasSuffix(f.Subject, ")") && f.Claim == "= "+one.old.Value && indexOf(one.now.Facts, f) < 0
	})
}

// loops reports whether a trace makes tests over and over.
func loops(t *walk.Trace) bool { return len(t.Decisions) >= len(turnsOf([]*walk.Trace{t}))+2 }

// isComputed reports whether a value comes of working through changed code, and
// cannot just be copied from the code or the premises.
func (s *study) isComputed(one run, probe walk.Probe) bool {
	value := one.now.Value
	if !one.now.Derived || slices.ContainsFunc(one.now.Facts, func(f walk.Fact) bool { return f.Claim == "= "+value }) ||
		slices.Contains([]string{"0", "1", `""`, "[]"}, value) || ir.IsNullWord(value) {
		return false
	}
	mutant := s.mutant(one.world, one.now, probe)
	return mutant != nil && mutant.Value != value || s.stepsTo(one, probe) > 1
}

// stepsTo counts the changed calls of the library without which a text would be another.
func (s *study) stepsTo(one run, probe walk.Probe) (steps int) {
	for _, probe.Omitted = range s.workedOut() {
		if without := s.scene.Run(s.after, one.world.Closed(one.world.Facts), probe); without != nil && isAnother(without.Value, one.now.Value) {
			steps++
		}
	}
	return steps
}

// isAnother reports whether two spellings are those of different texts.
func isAnother(a, b string) bool {
	return a != b && strings.HasPrefix(a, `"`) && strings.HasPrefix(b, `"`)
}

// workedOut returns the changed slices, and the changed calls that a reader has to work out.
func (r *region) workedOut() (found []*ir.Node) {
	for n := range ir.Own(r.after.Code...) {
		if r.changed[n] && (n.Is(ir.Slice) || n.Is(ir.Call) && walk.WorksOut(r.lang, n.Kid(0).Text) || walk.OpensOptional(n) && n.Kid(0).Has(ir.Func)) {
			found = append(found, n)
		}
	}
	return found
}

func (r *region) usesLibrary() bool { return len(r.workedOut()) > 0 }

func (s *study) wordValue(probe walk.Probe, compared bool) string {
	name := quote(probe.Variable)
	switch {
	case probe.Repeated != "":
		return fmt.Sprintf("Type how many times %s ran before, then how many times it runs now.", quote(probe.Repeated))
	case probe.Counts:
		return fmt.Sprintf("Type how many times %s was called before, then how many times it is called now.", quote(probe.Callee))
	case probe.Builder != "" && compared:
		return fmt.Sprintf("Type the whole text that this code added to %s before, then the one that it adds now.", quote(probe.Builder))
	case probe.Builder != "":
		return fmt.Sprintf("Type the whole text that this code adds to %s.", quote(probe.Builder))
	case probe.Argument > 0 && compared:
		return fmt.Sprintf("Type the value that %s was given%s before, then the one it is given now.", quote(probe.Callee), s.placeOf(probe))
	case probe.Argument > 0:
		return fmt.Sprintf("Type the value that %s is given%s.", quote(probe.Callee), s.placeOf(probe))
	case probe.Result && compared:
		return "Type what " + s.returner() + " returned before, then what it returns now."
	case probe.Result:
		return "Type the value that " + s.returner() + " returns."
	case compared:
		return fmt.Sprintf("Type the value that %s ended with before, then the one it ends with now.", name)
	}
	return fmt.Sprintf("Type the value that %s ends with.", name)
}
