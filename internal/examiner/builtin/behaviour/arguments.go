package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

var ordinals = []string{"first", "second", "third", "fourth"}

// argumentProbes returns the probes of the arguments that the edit computes anew, in calls
// that are made once at most.
func (r *region) argumentProbes() (probes []walk.Probe) {
	for _, statement := range r.after.Code {
		statement.Walk(func(n *ir.Node) bool {
			if !r.changed[n] || n.Is(ir.Func, ir.Loop, ir.Each, ir.Throw) {
				return false
			}
			for i := 1; i < min(len(n.Kids), len(ordinals)+1) && r.isAction(n) && !isRoutine(n.Kid(0)); i++ {
				if r.computesAnew(n.Kid(i)) && r.isSameCall(n, i) {
					probes = append(probes, walk.Probe{Callee: n.Kid(0).Name, Argument: i})
				}
			}
			return true
		})
	}
	return probes
}

// computesAnew reports whether an argument is a changed sum, or a changed choice of values.
func (r *region) computesAnew(argument *ir.Node) bool {
	if argument.Is(ir.Keyword) {
		argument = argument.Kid(0)
	}
	if !r.changed[argument] {
		return false
	}
	return !argument.IsTest() && !isMessage(argument) && (argument.Is(ir.If, ir.Unary) || r.computes(argument)) || r.fallsBack(argument)
}

// isSameCall reports whether a call's name tells it from every other of its side, and an
// argument means to it what it did to the old side's call, if there is one.
func (r *region) isSameCall(call *ir.Node, argument int) bool {
	name := call.Kid(0).Name
	isSpread := func(n *ir.Node) bool { return n.Is(ir.Other) }
	if !isSoleUse(callsByName(r.after)[name], r.after.Code...) || slices.ContainsFunc(call.Kids[1:], isSpread) {
		return false
	} else if r.before == nil {
		return true
	}
	was := callsByName(r.before)[name]
	if len(was) == 0 {
		return true
	}
	return isSoleUse(was, r.before.Code...) && !r.edits(name) && len(was[0].Kids) == len(call.Kids) && !slices.ContainsFunc(was[0].Kids[1:], isSpread) &&
		keywordOf(was[0].Kid(argument)) == keywordOf(call.Kid(argument)) && !isInLoop(was[0], r.before)
}

func keywordOf(argument *ir.Node) string {
	if argument.Is(ir.Keyword) {
		return argument.Name
	}
	return ""
}

func isInLoop(call *ir.Node, side *walk.Side) bool {
	for n := range ir.Own(side.Code...) {
		if n.Is(ir.Loop, ir.Each) && n.Holds(call) {
			return true
		}
	}
	return false
}

// placeOf says which of its call's arguments a probe is about, if there are several.
func (r *region) placeOf(probe walk.Probe) string {
	call := callsByName(r.after)[probe.Callee][0]
	if name := keywordOf(call.Kid(probe.Argument)); name != "" {
		return " as " + quote(name)
	} else if len(call.Kids) > 2 {
		return " as its " + ordinals[probe.Argument-1] + " argument"
	}
	return ""
}
