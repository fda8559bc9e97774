package walk

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// AwaitedAnew returns the calls that one side of a JavaScript function awaits, and the other makes
// without. A function that has only now become async may have called one that gave no promise.
func AwaitedAnew(lang code.Language, old, now *Side) (calls []*ir.Node) {
	if !lang.IsScript() || !old.isAsync() || !now.isAsync() {
		return nil
	}
	for _, sides := range [][2]*Side{{old, now}, {now, old}} {
		for call := range ir.Own(sides[0].Code...) {
			isTwin := func(n *ir.Node) bool { return n.Is(ir.Call) && n.Text == call.Text }
			if call.Is(ir.Call) && call.Awaited && ir.Any(ir.Own(sides[1].Code...), isTwin) &&
				!ir.Any(ir.Own(sides[1].Code...), func(n *ir.Node) bool { return isTwin(n) && n.Awaited }) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func (s *Side) isAsync() bool {
	if s == nil || s.Function == nil {
		return false
	}
	head, _, _ := strings.Cut(s.Function.Text, "(")
	return Mentions(head, "async")
}

// promise returns what a call gives that is not awaited. This code sees neither its result nor its
// failure, so no premise may speak of those, unless the other side awaits it.
func (m *machine) promise(call *ir.Node, v value) value {
	label, isReturned := v.in.call, m.statement.Is(ir.Return) && m.statement.Kid(0) == call
	isStated := m.scene.awaitedAnew[label]
	if isStated && m.testing == 0 {
		m.scene.mayFail(Failure{Call: label})
	}
	switch {
	case label != m.world.Failure.Call:
		if isStated && m.testing > 0 {
			m.note("`" + label + "` returns a promise of its stated value")
			m.explain(call, label, "is not awaited, and a promise is truthy")
			return m.fresh(label, made|beyond)
		}
	case !isStated || !isReturned && m.statement != call:
		m.refuse() // a line below may yet await it
	default:
		m.failures++
		m.trace.Failed = true
		m.explain(call, label, "is not awaited, so nothing is thrown here")
		if isReturned {
			m.trace.Unsure = append(m.trace.Unsure, Escapes) // the caller gets the rejection
			m.passesRejectionOn = true
		}
	}
	v.in.call = ""
	return v.with(beyond)
}
