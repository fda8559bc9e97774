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

// mayCompare reports whether a region's code, before any of it is run, lets its sides be compared.
func (r *region) mayCompare() bool {
	if r.fair == nil {
		fair := r.before != nil && !r.relocatesName() && !r.startsOtherwise() && !r.lendsOtherwise() && !r.takesOver() && !r.tradesThrow() && !slices.ContainsFunc(r.awaitedAnew(), r.callsEdited)
		r.fair = &fair
	}
	return *r.fair
}

// isUnfair reports whether the sides could differ without the program doing so.
func (s *study) isUnfair() bool {
	old := s.footprint(s.before, func(one run) *walk.Trace { return one.old })
	now := s.footprint(s.after, func(one run) *walk.Trace { return one.now })
	lost, gained := testsOnlyIn(old, now), testsOnlyIn(now, old)
	ownOld, ownNew := old.inputsNotIn(now), now.inputsNotIn(old)
	if len(ownOld) == 1 && len(ownNew) == 1 && ownOld[0].IsTiedTo(ownNew[0]) {
		ownOld, ownNew = nil, nil
	}
	rebinds := func(f walk.Fact) bool { return binds(old.Side, f.Label) && binds(now.Side, f.Label) }
	if s.scene.RetypesOptional() || s.scene.TradesChannel() || s.forestalls(s.added, s.dropped, s.before) || s.forestalls(s.dropped, s.added, s.after) || s.assumesWork(ownNew, s.before) || s.assumesWork(ownOld, s.after) {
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
	if s.respells(old, now, lost, gained) || s.respells(now, old, gained, lost) || s.leavesToHelper(s.now, s.after, lost) || s.leavesToHelper(s.old, s.before, gained) {
		return true
	}
	if s.namesLiteral(s.now, s.scope, ownNew, old) || s.namesLiteral(s.old, s.oldScope, ownOld, now) || s.leavesCheckToCall(s.before, s.after) || s.leavesCheckToCall(s.after, s.before) {
		return true
	}
	if len(lost) == 1 && len(gained) == 1 && s.outline(lost[0]) != s.outline(gained[0]) && !slices.ContainsFunc(slices.Concat(ownOld, ownNew), s.isIndirect) {
		return false // one test of plain fields in place of quite another
	}
	return len(ownOld) > 0 && (len(ownNew)+len(gained) > 0 || now.propagations() > old.propagations()) || len(lost) > 0 && slices.ContainsFunc(ownNew, standsIn) ||
		s.delegates(old, now, len(lost) > len(gained)) || s.delegates(now, old, len(gained) > len(lost)) ||
		slices.ContainsFunc(ownOld, func(f walk.Fact) bool { return s.old.assigned[f.Label] && !binds(old.Side, f.Label) }) ||
		slices.ContainsFunc(lost, s.movedAway) || len(gained) > 0 && s.movesRejection(s.after, s.before, s.old) || len(lost) > 0 && s.movesRejection(s.before, s.after, s.now)
}

// relocatesName reports whether both sides use a constant, or a function of the library's
// name, that only one of their files defines. One side would have to make its value up.
func (r *region) relocatesName() bool {
	for n := range ir.Own(r.after.Code...) {
		if n.Is(ir.Member) && walk.IsLibraryFunction(r.lang, n.Text) && r.isBoundOnOneSide(n.Kid(0).Text) {
			return true
		} else if !n.Is(ir.Name) {
			continue
		}
		shadows := r.isBoundOnOneSide(n.Name) && walk.Evaluates(r.lang, n.Name)
		if (shadows || (r.old.constants[n.Name] == nil) != (r.now.constants[n.Name] == nil)) && walk.Mentions(sourceOf(r.before), n.Name) {
			return true
		}
	}
	return false
}

// isBoundOnOneSide reports whether one side's file gives a name a meaning, and the other's does not.
func (c *change) isBoundOnOneSide(name string) bool {
	return (c.old.bindings[name] == 0) != (c.now.bindings[name] == 0)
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

// assumesWork reports whether one side is given a text or a number by a call of its own, where
// the other had the library work one out.
func (c *change) assumesWork(own []walk.Fact, other *walk.Side) bool {
	return slices.ContainsFunc(own, func(f walk.Fact) bool { return f.IsScalar() && strings.Contains(f.Label, "(") }) &&
		ir.Any(ir.Own(other.Code...), func(n *ir.Node) bool {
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

// extracts reports whether an input of the new side is a variable that the edit works out
// elsewhere, from something that only the old side names.
func (r *region) extracts(own []walk.Fact, now footprint) bool {
	before := sourceOf(r.before)
	isLeftOut := func(n *ir.Node) bool {
		return n.Is(ir.Name) && !walk.Mentions(now.text, n.Name) && walk.Mentions(before, n.Name)
	}
	for n := range ir.Own(r.scope.Kids...) {
		isTarget := func(f walk.Fact) bool { return f.IsOfVariable() && f.Label == n.Kid(0).Name }
		if n.Is(ir.Assign) && r.changed[n] && slices.ContainsFunc(own, isTarget) && ir.Any(ir.Own(n.Kid(1)), isLeftOut) {
			return true
		}
	}
	return false
}

// namesLiteral reports whether one of a side's own inputs is a variable that its file sets to a
// literal, which the other side writes out in changed code.
func (c *change) namesLiteral(f *file, scope *ir.Node, own []walk.Fact, other footprint) bool {
	if len(own) == 0 {
		return false
	}
	theirs := slices.Collect(ir.Own(other.Code...))
	for n := range ir.Own(slices.Concat(f.root.Kids, scope.Kids)...) {
		isTarget := func(input walk.Fact) bool { return input.Label == n.Kid(0).Name && f.constants[input.Label] == nil }
		isValue := func(k *ir.Node) bool { return k != nil && k.Sum == n.Kid(1).Sum }
		holdsValue := func(k *ir.Node) bool { return c.changed[k] && slices.ContainsFunc(k.Kids, isValue) }
		if n.Declares() && isSpeltOut(n.Kid(1)) && slices.ContainsFunc(own, isTarget) && slices.ContainsFunc(theirs, holdsValue) {
			return true
		}
	}
	return false
}

func isSpeltOut(n *ir.Node) bool { return n.Is(ir.String, ir.Char, ir.Number) || ir.IsBytes(n) }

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

// isIndirect reports whether an input is anything but a field of a parameter.
func (r *region) isIndirect(f walk.Fact) bool {
	root, _, isField := strings.Cut(f.Label, ".")
	return !isField || strings.Contains(f.Label, "(") || !slices.Contains(r.after.Parameters, root)
}

// standsIn reports whether an input could be another name for a test or a literal.
func standsIn(f walk.Fact) bool {
	return f.Constant || strings.HasSuffix(f.Label, ")") && !f.Varies()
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

// callsEdited reports whether a call is of a function that the edit changed.
func (c *change) callsEdited(call *ir.Node) bool { return c.edits(call.Kid(0).Name) }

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
