package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// An edit can show in many statements. This file tells those that it is about from those
// that are only in its way.

// dullnessOf says what an event loses as a target for being of little consequence.
func (s *study) dullnessOf(e event) int {
	switch isBystander := s.isBystander(e); {
	case isBystander && !e.node.Is(ir.Assign) && s.hasOwnCheck(e.node):
		return 36
	case isInert(e.node):
		return 24
	case s.accumulates(e.node):
		return 40 // what it comes to says more than that it runs in some round
	case s.looped && e.node != nil && walk.BuilderOf(s.lang, e.node) != "":
		return 20
	case isLogging(e.node):
		return 16
	case e.node.Declares():
		return 10
	case s.isBoilerplate(e):
		return 12
	case isBystander:
		return 8
	case s.probe.Result && e.node.Is(ir.Return) && !e.node.Kid(0).Is(ir.Bool):
		return 12 // what it returns is the point
	}
	return 0
}

// accumulates reports whether a statement adds to a text or a count, within a loop that is run.
func (r *region) accumulates(n *ir.Node) bool {
	return n != nil && (walk.BuilderOf(r.lang, n) != "" || n.Is(ir.Assign) && n.Kid(0).Is(ir.Name) && (n.Name == "+=" || n.Name == "-=")) && isInLoop(n, r.after)
}

// isInert recognises a declaration that calls nothing, and any assignment that only allocates.
func isInert(n *ir.Node) bool {
	return n.Is(ir.Assign) && n.Kid(1).Is(ir.Call) && n.Kid(1).Kid(0).Text == "new" || n.Declares() && !n.Has(ir.Call) && (!n.Kid(1).Is(ir.New) || len(n.Kid(1).Kids) == 0)
}

var logger = lazy.Regexp(`(?i)^(\w+\.)*(_?log|logger|logging|tracing|console)(\.|::)\w+!?$|^(debug|trace|info)!?$`)

// isLogging recognises a statement that only writes to a log.
func isLogging(n *ir.Node) bool { return n.Is(ir.Call) && logger().MatchString(n.Kid(0).Text) }

// isBoilerplate reports whether a statement only passes an error on, or is written
// more than once, so that its name leaves open which is meant. Of a throw or a call, any will do.
func (s *study) isBoilerplate(e event) bool {
	count := 0
	for n := range ir.Own(s.after.Code...) {
		if e.node != nil && n.Whole == e.node.Whole {
			count++
		}
		if passesErrorOn(n) && n.Kid(2).Kid(0) == e.node {
			return true
		}
	}
	return count > 1 && !e.node.Is(ir.Throw, ir.Call)
}

// isBystander reports whether a statement is bookkeeping, or another check's refusal, that merely
// stands below an exit of the edit's. What that exit keeps from happening is better told otherwise.
func (s *study) isBystander(e event) bool {
	if !e.node.Is(ir.Assign) && !walk.IsRejection(s.lang, s.after, e.node) || s.changed[e.node] {
		return false
	}
	isBelow := false
	for n := range ir.Own(s.after.Code...) {
		if test := n.Condition(); n.Is(ir.If) && s.changed[test] && n.Holds(e.node) {
			return false
		} else if n.Is(ir.If) && s.changed[test] && n.End < e.node.Line && n.Has(ir.Return, ir.Throw, ir.Continue, ir.Break) ||
			n.Is(ir.Assert) && s.changed[n] && n.End < e.node.Line {
			isBelow = true
		}
	}
	return isBelow
}

// hasOwnCheck reports whether a statement is the body of a test that the edit left alone, or is such a test.
func (r *region) hasOwnCheck(statement *ir.Node) bool {
	for n := range ir.Own(r.after.Code...) {
		if n.Is(ir.If) && !r.changed[n] && n.Holds(statement) {
			return true
		}
	}
	return statement.Is(ir.Assert)
}

// isFutile reports whether a statement sets a variable that nothing reads, in all the cases in
// which only one side runs it: both then leave by one exit that has no word of it.
func (s *study) isFutile(t *table, e event) bool {
	name, splits := e.node.Kid(0), false
	if !e.node.Is(ir.Assign) || !name.Is(ir.Name) || walk.MainCall(e.node) != nil && s.isAction(walk.MainCall(e.node)) || s.after.Bound[name.Name] == 0 {
		return false
	}
	for _, r := range t.rows {
		if s.compares(r.run) && disagree(r.old, r.now, e.key) {
			if splits = true; !strings.HasPrefix(r.now.Exit, "return") || r.old.Exit != r.now.Exit || walk.Mentions(r.now.Exit, name.Name) {
				return false
			}
		}
	}
	return splits
}

// isIdleReturn reports whether a statement is a return that in some case only one side runs, while
// the other gives the same result: by another return, or for a bare one by the end of the function.
func (s *study) isIdleReturn(t *table, e event) bool {
	return e.node.Is(ir.Return) && slices.ContainsFunc(t.rows, func(r *row) bool {
		if !s.compares(r.run) || r.old.Exit == e.key == (r.now.Exit == e.key) {
			return false
		} else if e.node.Kid(0) != nil {
			return s.probe.Result && r.now.Value != "" && r.now.Value == r.old.Value
		}
		return r.now.Exit == "" && s.after.EndsFunction || r.old.Exit == "" && s.before.EndsFunction
	})
}

// picksWording reports whether a region's branches do nothing but return one sentence or another.
func (r *region) picksWording() bool {
	if r.arm != nil {
		return r.arm.Is(ir.String, ir.Template) && r.isWithinMessage(r.arm)
	}
	sentences := 0
	for n := range ir.Own(append([]*ir.Node{r.owner}, r.after.Code...)...) {
		if n.Is(ir.Return) && isMessage(n.Kid(0)) {
			sentences++
		} else if walk.Event(n) != "" && !n.Declares() {
			return false
		}
	}
	return sentences > 0
}

func (r *region) isWithinMessage(part *ir.Node) bool {
	for n := range ir.Own(r.scope.Kids...) {
		if isMessage(n) && n.Holds(part) {
			return true
		}
	}
	return false
}
