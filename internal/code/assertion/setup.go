package assertion

import (
	"maps"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// SetUp returns the statements that one of the scene's subjects depends on, in order. It
// reports false if it depends on what the test is given, or on what an assertion did.
func (s Scene) SetUp(subject *ir.Node) (steps []*ir.Node, whole bool) {
	needed, holder := map[string]bool{}, holderOf(subject)
	isNeeded := func(name string) bool { return needed[name] }
	need(needed, subject)
	// A statement that declares nothing may change anything, through any alias.
	for _, step := range slices.Backward(s.steps) {
		if names := Declared(step); len(names) == 0 || slices.ContainsFunc(names, isNeeded) || handsOver(step, holder) || feeds(step, holder) {
			steps = append(steps, step)
			if need(needed, step); OnlyDeclares(step) && step.Kid(0).Is(ir.Name) && step.Kid(1) != nil && !walk.Mentions(step.Kid(1).Text, names[0]) {
				delete(needed, names[0]) // an earlier value is gone
			}
		}
	}
	slices.Reverse(steps)
	isGiven := func(name string) bool { return needed[name] && !slices.Contains(s.Tools(), name) }
	wasHanded := func(earlier *ir.Node) bool { return earlier.Line < subject.Line && handsOver(earlier, holder) }
	return steps, !slices.ContainsFunc(s.parameters(), isGiven) && !slices.ContainsFunc(s.asserted, wasHanded) && !s.isTally(subject)
}

// need adds the names that a statement takes from outside. The parameters of its functions are none.
func need(needed map[string]bool, statement *ir.Node) {
	uses := map[string]int{}
	for _, name := range Words(statement.Text) {
		uses[name]++
	}
	for n := range ir.Own(statement) {
		if n.Is(ir.Func) {
			own := ir.Bindings(n.Kid(0))
			for _, name := range Words(n.Text) {
				uses[name] -= min(own[name], 1)
			}
		}
	}
	for name, count := range uses {
		needed[name] = needed[name] || count > 0
	}
}

// holderOf returns the variable whose state an expression reads by a method without arguments, or "".
func holderOf(n *ir.Node) string {
	for ; n.Is(ir.Call, ir.Member, ir.Index); n = n.Kid(0) {
		if method := n.Kid(0); n.Is(ir.Call) && len(n.Kids) == 1 && method.Is(ir.Member) && method.Kid(0).Is(ir.Name) && ir.IsVariable(method.Kid(0).Name) {
			return method.Kid(0).Name
		}
	}
	return ""
}

// handsOver reports whether a statement gives a variable to a call, which may leave a trace in it.
func handsOver(statement *ir.Node, variable string) bool {
	return calls(statement, func(call *ir.Node) bool {
		return slices.ContainsFunc(call.Kids[1:], func(arg *ir.Node) bool {
			return isVariable(arg, variable) || arg.Is(ir.Borrow) && isVariable(arg.Kid(0), variable)
		})
	})
}

// feeds reports whether a statement gives something to a method of a variable.
func feeds(statement *ir.Node, variable string) bool {
	return calls(statement, func(call *ir.Node) bool {
		return len(call.Kids) > 1 && call.Kid(0).Is(ir.Member) && isVariable(call.Kid(0).Kid(0), variable)
	})
}

func isVariable(n *ir.Node, name string) bool { return n.Is(ir.Name) && n.Name == name }

// calls reports whether a statement holds a call of some sort that is no assertion.
func calls(statement *ir.Node, is func(call *ir.Node) bool) (found bool) {
	statement.Walk(func(n *ir.Node) bool {
		if n.Is(ir.Call) && is(n) {
			_, asserts := read(n)
			found = found || !asserts
		}
		return !found
	})
	return found
}

// isTally reports whether an expression only reads a variable that starts as a literal. What
// fills such a variable in is a callback, and anything may have run that.
func (s Scene) isTally(n *ir.Node) bool {
	for n.Is(ir.Member, ir.Index) {
		n = n.Kid(0)
	}
	return n.Is(ir.Name) && slices.ContainsFunc(s.steps, func(step *ir.Node) bool {
		return step.Is(ir.Assign) && isVariable(step.Kid(0), n.Name) && step.Kid(1) != nil && isWritten(step.Kid(1))
	})
}

func (s Scene) parameters() []string { return slices.Collect(maps.Keys(ir.Bindings(s.test.Kid(0)))) }

// Tools returns the names of what a test is given that is the same for every test.
func (s Scene) Tools() []string {
	if s.isInMacro {
		return s.parameters()
	}
	return []string{"t"}
}
