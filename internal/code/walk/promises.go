package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// AwaitedAnew returns the calls that one side of a JavaScript function awaits, and the other makes
// without. A function that has only now become async may have called one that gave no promise,
// and an await is often dropped because there is none.
func AwaitedAnew(lang code.Language, old, now *Side) []*ir.Node {
	if !lang.IsScript() || old == nil || now == nil || !old.Function.IsAsync() || !now.Function.IsAsync() {
		return nil
	}
	isChain := func(n *ir.Node) bool { return n.Promised() != nil }
	if ir.Any(ir.Own(old.Function.Kid(1), now.Function.Kid(1)), isChain) {
		return nil // a handler's result is waited for without a word
	}
	dropped := slices.DeleteFunc(awaitedOnlyIn(old, now), func(call *ir.Node) bool { return !now.showsPromise(call) })
	return slices.DeleteFunc(append(awaitedOnlyIn(now, old), dropped...), func(call *ir.Node) bool {
		return old.givesNoPromise(call) || now.givesNoPromise(call) || !slices.Equal(old.introductionsOf(call), now.introductionsOf(call))
	})
}

var (
	importing = lazy.Regexp(`\bimport\s[^"']*["'].*|\b(const|let|var)\s[^=]*=\s*require\(.*`)
	// promising matches a name with the parameters and the type that say it gives a promise.
	promising = lazy.Regexp(`[\w$]+\??(<[^()]*>)?\s*[:=]?\s*(async\s*)?\([^()]*\)\s*(:|=>)\s*Promise\b|.*\bPromise\b.*`)
)

// introductionsOf returns what the file says of a call's function: the type of its object, its imports, and types with a promise.
func (s *Side) introductionsOf(call *ir.Node) []string {
	callee := call.Kid(0)
	root, _, _ := strings.Cut(callee.Text, ".")
	found := slices.Concat(importing().FindAllString(s.File.Text, -1), promising().FindAllString(s.File.Text, -1))
	found = slices.DeleteFunc(found, func(text string) bool { return !Mentions(text, root) && !Mentions(text, callee.Name) })
	if callee.Is(ir.Member) {
		found = append(found, s.typeOf(callee.Kid(0)))
	}
	return found
}

// awaitedOnlyIn returns the calls that a side awaits, and the other makes outside any await.
func awaitedOnlyIn(side, other *Side) (calls []*ir.Node) {
	for call := range ir.Own(side.Code...) {
		if !call.Is(ir.Call) || !call.Awaited {
			continue
		}
		isTwin := func(n *ir.Node) bool { return n.Is(ir.Call) && n.Text == call.Text }
		if ir.Any(ir.Own(other.Code...), isTwin) && !ir.Any(ir.Own(other.Code...), func(n *ir.Node) bool { return n.Awaited && ir.Any(ir.Own(n), isTwin) }) {
			calls = append(calls, call)
		}
	}
	return calls
}

var synchronous = lazy.Regexp(`^(JSON|console|Object|Math|Array|Number)\.|Sync$`)

// givesNoPromise reports whether a call is of the library, or of a function that the file writes without a word of promises.
func (s *Side) givesNoPromise(call *ir.Node) bool {
	callee := call.Kid(0).Text
	return synchronous().MatchString(callee) || Evaluates(code.JavaScript, callee) ||
		slices.ContainsFunc(s.functionsNamedBy(call), func(fn *ir.Node) bool { return !Mentions(fn.Text, "async") && !Mentions(fn.Text, "Promise") })
}

// showsPromise reports whether the file declares a call's function, or still awaits it somewhere.
func (s *Side) showsPromise(call *ir.Node) bool {
	return len(s.functionsNamedBy(call)) > 0 || strings.Contains(s.File.Text, "await "+call.Kid(0).Text+"(")
}

// functionsNamedBy returns those of the file's functions that a call may be of.
func (s *Side) functionsNamedBy(call *ir.Node) (found []*ir.Node) {
	if callee := call.Kid(0); callee.Is(ir.Name) || callee.Is(ir.Member) && callee.Kid(0).Text == "this" {
		s.File.Walk(func(n *ir.Node) bool {
			if n.Is(ir.Func) && n.Name == callee.Name {
				found = append(found, n)
			}
			return true
		})
	}
	return found
}

// isChainedTo reports whether a side gives a call's promise a handler, which would not see the call itself throw.
func (s *Scene) isChainedTo(label string) bool {
	handles := func(n *ir.Node) bool {
		return n.Promised() != nil && s.labels[n.Promised()] == label
	}
	return slices.ContainsFunc(s.sides(), func(side *Side) bool { return ir.Any(ir.Own(side.Code...), handles) })
}

// mayReject records that the code would notice if a call failed which only one side awaits.
func (m *machine) mayReject(label string) {
	if m.scene.awaitedAnew[label] && m.testing == 0 {
		m.scene.mayFail(Failure{Call: label})
	}
}

// promise returns what a call gives that is not awaited. This code sees neither its result nor its
// failure, so no premise may speak of those, unless the other side awaits it.
func (m *machine) promise(call *ir.Node, v value) value {
	label, isReturned := v.in.call, m.statement.Is(ir.Return) && m.statement.Kid(0) == call
	m.mayReject(label)
	switch isStated := m.scene.awaitedAnew[label]; {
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
