package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// What a call does to the objects that it is given can only be told from names.

var (
	// keepsState matches the name of something that remembers what it was given, or how far it got.
	keepsState = lazy.Regexp(`(?i)(decoder|encoder|reader|stream|queue|scanner|lexer|tokeni[sz]er|cursor|counter|limiter|iter(ator)?)$`)
	// leavesTrace matches the name of a method after which the same call may well go another way.
	leavesTrace = lazy.Regexp(`^(?i:post|patch|send|submit|register|save|allow|acquire|login)$`)
	// writes matches the name of a function that changes what it is given, however deep in its arguments.
	writes = lazy.Regexp(`^(?i:create|run|invoke|seed|save|register|sync|load)([A-Z_]|$)`)
	// onlyReads matches the name of a function that leaves what it is given as it is.
	onlyReads = lazy.Regexp(`^(?i:get|find|select|expect|parse|safe|is|has|can|to|as|from|clone|copy|match|matches|value|child|first|last|contains|includes|equals|len|str|stringify|repr|format|keys|join|path)([A-Z_]|$)`)
)

// mutates reports whether a statement holds a call that is named as one which changes its
// receiver, or gives another result each time.
func mutates(statement *ir.Node) (found bool) {
	statement.Walk(func(n *ir.Node) bool {
		found = found || n.Is(ir.Call) && (walk.ChangesState(n.Kid(0)) || n.Kid(0).Is(ir.Member) && leavesTrace().MatchString(n.Kid(0).Name)) && !isThrownAway(n.Kid(0).Kid(0))
		return !found
	})
	return found
}

// isThrownAway reports whether a receiver is made on the spot, out of nothing that another could share.
func isThrownAway(receiver *ir.Node) bool {
	return receiver.Is(ir.New) && !slices.ContainsFunc(receiver.Kids[1:], func(arg *ir.Node) bool { return !isScalar(arg) && !arg.Is(ir.Call, ir.New) })
}

// isStep reports whether an assertion's subject is sure to change something, and nothing else in it
// does. All that follows in its test then depends on it.
func (s Scene) isStep(a Assertion, statement *ir.Node) bool {
	if a.Subject == nil || !a.IsValue() || a.Subject.Awaited || !a.Subject.Has(ir.Call) || !strings.Contains(statement.Text, a.Subject.Text) {
		return false
	}
	receiver := a.Subject
	for receiver.Is(ir.Call, ir.Member, ir.Index) {
		receiver = receiver.Kid(0)
	}
	return mutates(a.Subject) || strings.HasPrefix(a.Subject.Text, receiver.Name+".") && s.binds(receiver.Name) &&
		(keepsState().MatchString(receiver.Name) || walk.Mentions(s.test.Text, "mut "+receiver.Name) || a.Outcome == Succeeds || a.Outcome == Fails)
}

// mayChange reports whether a step may change a variable that some code goes on to use. Anything
// may leave a trace in a holder of state. A method that is asserted to give a text or a structure is a query.
func (s Scene) mayChange(step *ir.Node, variable string, isHolder bool, later string) bool {
	a, isAsserted := s.asserted[step]
	return worksOn(step, variable, func(callee string, isMethod bool) bool {
		return isHolder && (!isMethod || !isAsserted) || a.Result == Result{} && mayWrite(callee, later)
	})
}

// Disturbs reports whether a declaration may change a variable that some code goes on to use.
func Disturbs(step *ir.Node, variable, later string) bool {
	return worksOn(step, variable, func(callee string, _ bool) bool { return mayWrite(callee, later) })
}

// mayWrite reports whether a function is neither named as one that only reads, nor the very one
// that some later code asks about.
func mayWrite(callee, later string) bool {
	return !onlyReads().MatchString(callee) && !strings.Contains(later, callee+"(")
}

// worksOn reports whether a step hands a variable to a call that counts, or something to such a
// method of the variable.
func worksOn(step *ir.Node, variable string, counts func(callee string, isMethod bool) bool) (found bool) {
	isIt := func(n *ir.Node) bool {
		return isVariable(n, variable) || n.Is(ir.Borrow, ir.Unary) && isVariable(n.Kid(0), variable)
	}
	mentionsIt := func(n *ir.Node) bool { return slices.Contains(Words(n.Text), variable) }
	step.Walk(func(n *ir.Node) bool {
		if callee := n.Kid(0); n.Is(ir.Call) && len(n.Kids) > 1 {
			if callee.Name == "call" && callee.Kid(0).Is(ir.Member) {
				callee = callee.Kid(0) // as in hasOwnProperty.call(x, key)
			}
			_, asserts := read(n)
			isMethod := callee.Is(ir.Member) && isIt(callee.Kid(0))
			isGiven := slices.ContainsFunc(n.Kids[1:], isIt) || writes().MatchString(callee.Name) && slices.ContainsFunc(n.Kids[1:], mentionsIt)
			found = found || !asserts && (isMethod || isGiven) && counts(code.LastName(callee.Name), isMethod)
		}
		return !found
	})
	return found
}

func isVariable(n *ir.Node, name string) bool { return n.Is(ir.Name) && n.Name == name }

// holderOf returns the variable whose state an expression reads by a method without arguments, or "".
func holderOf(n *ir.Node) string {
	for ; n.Is(ir.Call, ir.Member, ir.Index); n = n.Kid(0) {
		if method := n.Kid(0); n.Is(ir.Call) && len(n.Kids) == 1 && method.Is(ir.Member) && method.Kid(0).Is(ir.Name) {
			return method.Kid(0).Name
		}
	}
	return ""
}

// HoldsObject reports whether a step gives its variables something that a call could change.
func HoldsObject(step *ir.Node) bool {
	value := step.Kid(1)
	if !step.Is(ir.Assign) || value == nil {
		return step.Is(ir.Assign)
	}
	_, isText := textOf(value)
	return !isText && !isScalar(value) && !value.Is(ir.Func, ir.Template) && !strings.HasPrefix(value.Text, "require(")
}
