package behaviour

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A refactoring can make two sides look different that are not: a test moves into
// a helper, a value gets another name. This file tells when a difference could be
// made up by the premises, so that no question claims one.

// A footprint is what one side read and tested, in any run.
type footprint struct {
	*walk.Side
	facts map[string]walk.Fact
	tests map[uint64]*ir.Node
	text  string
}

func (s *study) footprint(side *walk.Side, trace func(run) *walk.Trace) footprint {
	f := footprint{Side: side, facts: map[string]walk.Fact{}, tests: map[uint64]*ir.Node{}}
	for _, n := range side.Code {
		f.text += strings.NewReplacer("?.[", "[", "?.", ".", " not in ", " in ").Replace(n.Source()) + "\n"
	}
	for _, one := range s.runs {
		if t := trace(one); t != nil {
			for _, fact := range t.Facts {
				f.facts[fact.Label] = fact
			}
			for _, d := range t.Decisions {
				f.tests[d.Test.Sum] = d.Test
			}
		}
	}
	return f
}

// isUnfair reports whether the sides could differ without the program doing so.
func (s *study) isUnfair() bool {
	old := s.footprint(s.before, func(one run) *walk.Trace { return one.old })
	now := s.footprint(s.after, func(one run) *walk.Trace { return one.now })
	lost, gained := testsOnlyIn(old, now), testsOnlyIn(now, old)
	ownOld, ownNew := old.inputsNotIn(now), now.inputsNotIn(old)
	if len(ownOld) == 1 && len(ownNew) == 1 && ownOld[0].SharesPath(ownNew[0]) {
		ownOld, ownNew = nil, nil
	}
	rebinds := func(f walk.Fact) bool { return binds(old.Side, f.Label) && binds(now.Side, f.Label) }
	if s.forestalls(s.added, s.dropped, s.before) || s.forestalls(s.dropped, s.added, s.after) || s.assumesWork(ownNew, s.before) || s.assumesWork(ownOld, s.after) {
		return true
	}
	if old.renames(now) || now.renames(old) || slices.ContainsFunc(slices.Concat(ownOld, ownNew), rebinds) || slices.ContainsFunc(lost, s.namesWhatIsGone) && len(gained) > 0 {
		return true
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(now.facts)), s.hidesEditAbove) || s.movesAssignment(s.before, now, s.scope) || s.movesAssignment(s.after, old, s.oldScope) {
		return true
	}
	if now.hides(ownNew, old) || old.hides(ownOld, now) || old.declaresAny(ownNew) || now.declaresAny(ownOld) || s.extracts(ownNew, now) {
		return true
	}
	if len(lost) == 1 && len(gained) == 1 && s.outline(lost[0]) != s.outline(gained[0]) && !slices.ContainsFunc(slices.Concat(ownOld, ownNew), s.isIndirect) {
		return false // one test of plain fields in place of quite another
	}
	return len(ownOld) > 0 && (len(ownNew)+len(gained) > 0 || now.propagations() > old.propagations()) || len(lost) > 0 && slices.ContainsFunc(ownNew, standsIn) ||
		s.delegates(old, now, len(lost) > len(gained)) || s.delegates(now, old, len(gained) > len(lost)) ||
		slices.ContainsFunc(ownOld, func(f walk.Fact) bool { return s.old.assigned[f.Label] && !binds(old.Side, f.Label) }) ||
		slices.ContainsFunc(lost, s.movedAway) || len(gained) > 0 && s.takesOverRejection()
}

// relocatesName reports whether both sides use a constant, or a function of the library's
// name, that only one of their files defines. One side would have to make its value up.
func (r *region) relocatesName() bool {
	for n := range ir.Own(r.after.Code...) {
		if !n.Is(ir.Name) {
			continue
		}
		shadows := (r.old.bindings[n.Name] == 0) != (r.now.bindings[n.Name] == 0) && walk.Evaluates(r.lang, n.Name)
		if (shadows || (r.old.constants[n.Name] == nil) != (r.now.constants[n.Name] == nil)) && walk.Mentions(sourceOf(r.before), n.Name) {
			return true
		}
	}
	return false
}

// assumesTheDifference reports whether each side of a run reads an input of its own,
// or the new one the result of a call, where the two may well be one value.
func (s *study) assumesTheDifference(one run) bool {
	single := *s
	single.runs = []run{one}
	old := single.footprint(s.before, func(one run) *walk.Trace { return one.old })
	now := single.footprint(s.after, func(one run) *walk.Trace { return one.now })
	ownOld, ownNew := old.inputsNotIn(now), now.inputsNotIn(old)
	return old.renames(now) || len(ownOld) > 0 && len(ownNew) > 0 || old.hides(ownOld, now) || now.hides(ownNew, old) ||
		slices.ContainsFunc(slices.Concat(ownOld, ownNew), func(f walk.Fact) bool { return f.Guessed })
}

// hides reports whether a side gets a text or a number from a call of its own, which may
// follow from one that the other side reads: the call is given it, or this side only passes it on.
func (f footprint) hides(own []walk.Fact, other footprint) bool {
	for _, result := range own {
		_, arguments, isCall := strings.Cut(result.Label, "(")
		for label, source := range other.facts {
			_, isRead := f.facts[label]
			subject, _, isTest := strings.Cut(label, " == ")
			if result.IsScalar() && isCall && source.Varies() && (walk.Mentions(arguments, label) || !isRead && walk.Mentions(f.text, label)) ||
				result.Varies() && isTest && !isRead && walk.Mentions(arguments, subject) {
				return true
			}
		}
	}
	return false
}

// assumesWork reports whether one side is given a text or a number by a call of its own, where
// the other had the library work one out.
func (c *change) assumesWork(own []walk.Fact, other *walk.Side) bool {
	return slices.ContainsFunc(own, func(f walk.Fact) bool { return f.IsScalar() && strings.Contains(f.Label, "(") }) &&
		slices.ContainsFunc(slices.Collect(ir.Own(other.Code...)), func(n *ir.Node) bool {
			return n.Is(ir.Assign) && c.changed[n] && n.Kid(1).Is(ir.Call) && c.changed[n.Kid(1)] && walk.WorksOut(c.lang, n.Kid(1).Kid(0).Text)
		})
}

// movesAssignment reports whether one side assigns what the other takes as an input, while the
// other's function has a changed assignment to it further up.
func (c *change) movesAssignment(side *walk.Side, other footprint, othersScope *ir.Node) bool {
	targets := func(nodes []*ir.Node, above int) (found []string) {
		for n := range ir.Own(nodes...) {
			if n.Is(ir.Assign) && c.changed[n] && n.End < above {
				found = append(found, strings.Split(n.Kid(0).Source(), ", ")...)
			}
		}
		return found
	}
	elsewhere := targets(othersScope.Kids, other.Code[0].Line)
	return slices.ContainsFunc(targets(side.Code, math.MaxInt), func(name string) bool {
		_, isInput := other.facts[name]
		return isInput && slices.Contains(elsewhere, name)
	})
}

// declaresAny reports whether a side declares a variable that the other takes as an input.
func (f footprint) declaresAny(theirs []walk.Fact) bool {
	for n := range ir.Own(f.Code...) {
		if n.Declares() && slices.ContainsFunc(theirs, func(own walk.Fact) bool { return own.IsOfVariable() && slices.Contains(ir.Names(n.Kid(0)), own.Label) }) {
			return true
		}
	}
	return false
}

// extracts reports whether an input of the new side is a variable that the edit works out
// elsewhere, from something that only the old side names.
func (r *region) extracts(own []walk.Fact, now footprint) bool {
	before := sourceOf(r.before)
	isLeftOut := func(n *ir.Node) bool {
		return n.Is(ir.Name) && !walk.Mentions(now.text, n.Name) && walk.Mentions(before, n.Name)
	}
	for n := range ir.Own(r.scope.Kids...) {
		isTarget := func(f walk.Fact) bool { return f.IsOfVariable() && f.Label == n.Kid(0).Name }
		if n.Is(ir.Assign) && r.changed[n] && slices.ContainsFunc(own, isTarget) && slices.ContainsFunc(slices.Collect(ir.Own(n.Kid(1))), isLeftOut) {
			return true
		}
	}
	return false
}

// propagations counts the uses of Rust's ?, each of which is a test that nobody wrote.
func (f footprint) propagations() (count int) {
	for n := range ir.Own(f.Code...) {
		if n.Is(ir.Propagate) {
			count++
		}
	}
	return count
}

// renames reports whether a side has an input of its own that goes by the name of one of the
// other's in the end, as size and this.size() do.
func (f footprint) renames(other footprint) bool {
	alone := func(f, other footprint) (names []string) {
		for label := range f.facts {
			if _, shared := other.facts[label]; !shared {
				names = append(names, strings.TrimSuffix(label, "()"))
			}
		}
		return names
	}
	theirs := alone(other, f)
	for label := range f.facts {
		if _, both := other.facts[label]; !both && other.facts[strings.TrimSuffix(label, "()")].Label != "" {
			return true
		}
	}
	return slices.ContainsFunc(alone(f, other), func(a string) bool {
		return slices.ContainsFunc(theirs, func(b string) bool { return strings.HasSuffix("."+a, "."+b) || strings.HasSuffix(b, "."+a) })
	})
}

// namesWhatIsGone reports whether an old test has a constant of which the file now has no
// word. Its place may have been taken by the same one under another name.
func (c *change) namesWhatIsGone(test *ir.Node) bool {
	var callee *ir.Node
	for n := range ir.Own(test) {
		if n.Is(ir.Call) {
			callee = n.Kid(0)
		} else if n != callee && n.Is(ir.Name, ir.Member) && !ir.IsVariable(n.Name) && !walk.Mentions(c.now.root.Text, n.Name) {
			return true
		}
	}
	return false
}

// tradesTests reports whether the tests that one side of a window has to itself may be
// made elsewhere on the other: on the way to the window, or in a call that is new.
func (c *change) tradesTests(old, now place, both cell) bool {
	was, is := old.conditionsAt(both.old[0]), now.conditionsAt(both.now[0])
	before, after := testsIn(both.old), testsIn(both.now)
	lost, gained := surplus(before, after), surplus(after, before)
	return len(gained) > 0 && len(surplus(was, is)) > 0 || len(lost) > 0 && len(surplus(is, was)) > 0 ||
		len(lost) > len(gained) && len(now.funcs) > 0 && len(old.funcs) > 0 && c.callsAnew(old.funcs[len(old.funcs)-1], now.funcs[len(now.funcs)-1])
}

func testsIn(statements []*ir.Node) (tests []*ir.Node) {
	for n := range ir.Own(statements...) {
		if test := n.Condition(); test != nil && !passesErrorOn(n) {
			tests = append(tests, test)
		}
	}
	return tests
}

// surplus returns the nodes of a list that another has no equal of.
func surplus(nodes, others []*ir.Node) []*ir.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *ir.Node) bool {
		return n == nil || slices.ContainsFunc(others, func(other *ir.Node) bool { return other != nil && other.Sum == n.Sum })
	})
}

// callsAnew reports whether a function now has a statement that calls something of which
// it had no word.
func (c *change) callsAnew(was, is *ir.Node) bool {
	for n := range ir.Own(is.Kid(1)) {
		if call := callOf(n); call != nil && c.changed[call] && !walk.Mentions(was.Text, call.Kid(0).Name) && !walk.Evaluates(c.lang, call.Kid(0).Text) {
			return true
		}
	}
	return false
}

// isIndirect reports whether an input is anything but a field of a parameter.
func (r *region) isIndirect(f walk.Fact) bool {
	root, _, isField := strings.Cut(f.Label, ".")
	return !isField || strings.Contains(f.Label, "(") || !slices.Contains(r.after.Parameters, root)
}

// standsIn reports whether an input could be another name for a test or a literal.
func standsIn(f walk.Fact) bool {
	return f.Constant || strings.HasSuffix(f.Label, ")") && !f.Varies()
}

// inputsNotIn returns the inputs that the other side has no word of, or sets itself.
func (f footprint) inputsNotIn(other footprint) (own []walk.Fact) {
	for label, fact := range f.facts {
		isStrange := func(name string) bool {
			for _, mark := range []string{"⟨", "…", " ⋚", " from "} {
				name, _, _ = strings.Cut(name, mark)
			}
			name = strings.TrimLeft(name, "= ")
			return binds(other.Side, name) || !walk.Mentions(other.text, strings.TrimSuffix(name, "("))
		}
		if subject, _, isTypeTest := strings.Cut(label, " instanceof "); isTypeTest && other.testsForNull(subject) {
			continue // a null is of no type, which ties the two tests together
		}
		operands := strings.Split(label, " ==")
		if len(operands) > 1 && !strings.Contains(operands[1], "(") {
			operands = operands[:1] // another plain value to compare with is a real change
		}
		if _, shared := other.facts[label]; !shared && slices.ContainsFunc(operands, isStrange) {
			own = append(own, fact)
		}
	}
	return own
}

// testsForNull reports whether a side asks of an input whether it is null, and not for its type.
func (f footprint) testsForNull(label string) bool {
	fact, isRead := f.facts[label]
	return isRead && fact.MayBeNull() && !strings.Contains(f.text, label+" instanceof ")
}

// testsOnlyIn returns the tests that a side has more often than the other.
func testsOnlyIn(f, other footprint) []*ir.Node {
	surplus := map[uint64]int{}
	for n := range ir.Own(f.Code...) {
		surplus[n.Sum]++
	}
	for n := range ir.Own(other.Code...) {
		surplus[n.Sum]--
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(f.tests)), func(test *ir.Node) bool { return surplus[test.Sum] <= 0 })
}

// delegates reports whether a side has a call of its own that may do what the other
// spells out: its further tests, or a store to a field.
func (s *study) delegates(spelt, calling footprint, hasMoreTests bool) bool {
	stores := false
	for n := range ir.Own(spelt.Code...) {
		stores = stores || n.Is(ir.Assign) && n.Kid(0).Is(ir.Member) && s.changed[n] && !strings.Contains(calling.text, n.Kid(0).Source()+" =")
	}
	for n := range ir.Own(calling.Code...) {
		if call := callOf(n); call != nil && (stores || hasMoreTests) && s.changed[call] && (!walk.Mentions(spelt.text, call.Kid(0).Name) || s.edits(call.Kid(0).Name)) &&
			!walk.Evaluates(s.lang, call.Kid(0).Text) && !walk.Stops(s.lang, call.Kid(0).Text) {
			return true
		}
	}
	return false
}

// isDelegated reports whether a statement also stands in a function that the edit wrote, and
// now calls. To say that it no longer runs would be true of the cited lines alone.
func (r *region) isDelegated(e event) (found bool) {
	if r.before == nil || walk.MainCall(e.node) == nil && !e.node.Kid(0).Is(ir.Call) {
		return false
	}
	for n := range ir.Own(r.after.Code...) {
		if name := n.Kid(0); n.Is(ir.Call) && r.changed[n] && r.edits(name.Name) && !walk.Mentions(sourceOf(r.before), name.Name) {
			r.now.root.Walk(func(fn *ir.Node) bool {
				found = found || fn.Is(ir.Func) && fn.Name == name.Name && fn != r.scope && strings.Contains(fn.Source(), e.key)
				return !found && (fn == r.now.root || r.changed[fn])
			})
		}
	}
	return found
}

// callOf returns the call that a statement makes, stores or returns the result of.
func callOf(n *ir.Node) *ir.Node {
	switch {
	case n.Whole == "":
		return nil
	case n.Is(ir.Return) && n.Kid(0) != nil:
		return walk.MainCall(n.Kid(0))
	}
	return walk.MainCall(n)
}

// movedAway reports whether the edit wrote a test like this one elsewhere in the file.
func (r *region) movedAway(test *ir.Node) bool {
	return len(test.Kids) > 0 && slices.ContainsFunc(r.now.written(r.changed)[skeleton(test)], func(n *ir.Node) bool {
		return !slices.ContainsFunc(r.after.Code, func(s *ir.Node) bool { return s.Line <= n.End && n.Line <= s.End })
	})
}

// wasElsewhere reports whether the edit deleted a test like this one, if not here.
func (r *region) wasElsewhere(test *ir.Node) bool {
	return len(test.Kids) > 0 && len(r.old.written(r.changed)[skeleton(test)]) > 0
}

// written returns the changed expressions of a file by their skeletons.
func (f *file) written(changed map[*ir.Node]bool) map[uint64][]*ir.Node {
	if f.skeletons == nil {
		f.skeletons = map[uint64][]*ir.Node{}
		f.root.Walk(func(n *ir.Node) bool {
			if changed[n] && n.Whole == "" && (n.IsTest() || n.Is(ir.Call, ir.Member)) {
				f.skeletons[skeleton(n)] = append(f.skeletons[skeleton(n)], n)
			}
			return true
		})
	}
	return f.skeletons
}

// skeleton is equal for expressions that differ only in whose fields they read,
// in the arguments of calls, and in whether an equality is negated.
func skeleton(n *ir.Node) uint64 {
	if n == nil {
		return 0
	} else if n.Is(ir.Call) && !n.Kid(1).Is(ir.String) {
		return skeleton(n.Kid(0)) + 1
	}
	var sum uint64
	for _, b := range []byte(strings.Replace(strings.Replace(n.Name, "!=", "==", 1), "is not", "is", 1)) {
		sum = sum*131 + uint64(b)
	}
	for i := 0; i < len(n.Kids) && !n.Is(ir.Member); i++ {
		sum = sum*1099511628211 + skeleton(n.Kids[i])
	}
	return sum
}

// assignedIn returns the variables that some of the nodes assign.
func assignedIn(nodes []*ir.Node) map[string]bool {
	names := map[string]bool{}
	for _, n := range nodes {
		if n.Is(ir.Assign) && n.Kid(0).Is(ir.Name) {
			names[n.Kid(0).Name] = true
		}
	}
	return names
}

// begsTheQuestion reports whether the edit only puts one input in place of
// another, as by wrapping it in an opaque call. Any assumption about that input
// would be the answer.
func (s *study) begsTheQuestion() bool {
	return s.before != nil && len(s.added) > 0 && slices.EqualFunc(s.added, s.dropped, func(a, b *ir.Node) bool {
		return !s.comparable && s.outline(a) == s.outline(b) || !s.differs && s.differInArguments(a, b)
	})
}

// differInArguments reports whether two nodes are alike but for what opaque calls are given.
func (r *region) differInArguments(a, b *ir.Node) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Is(ir.Call) && b.Is(ir.Call) && walk.IsOpaque(r.lang, a.Kid(0).Text):
		return r.differInArguments(a.Kid(0), b.Kid(0))
	}
	return a.Sum == b.Sum || a.Kind == b.Kind && a.Name == b.Name && len(a.Kids) > 0 && slices.EqualFunc(a.Kids, b.Kids, r.differInArguments)
}

// outline writes a test with every input blanked out.
func (r *region) outline(n *ir.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Is(ir.Call) && walk.Evaluates(r.lang, n.Kid(0).Text):
		callee := n.Kid(0)
		return callee.Name + r.outline(&ir.Node{Kind: ir.List, Kids: slices.Concat(callee.Kids, n.Kids[1:])})
	case n.Is(ir.Name, ir.Member, ir.Index, ir.Call, ir.Other):
		return "_"
	}
	outline := n.Name + "("
	for _, k := range n.Kids {
		outline += r.outline(k) + ","
	}
	return outline + ")"
}

// edits reports whether the edit wrote or changed a function of some name.
func (c *change) edits(function string) bool {
	if c.edited == nil {
		c.edited = map[string]bool{}
		c.now.root.Walk(func(n *ir.Node) bool {
			if n.Is(ir.Func) && n.Name != "" && c.changed[n] {
				c.edited[n.Name] = true
			}
			return n == c.now.root || c.changed[n]
		})
	}
	return c.edited[function] || c.elsewhere[function]
}
