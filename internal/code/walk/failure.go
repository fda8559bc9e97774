package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// mayFail records that the code would notice if a call failed.
func (s *Scene) mayFail(f Failure) {
	if !slices.Contains(s.Failures, f) {
		s.Failures = append(s.Failures, f)
	}
}

// attempt makes an opaque call, which raises if it is the one that fails.
func (m *machine) attempt(n *ir.Node, label string) {
	m.mayReject(label)
	if slices.ContainsFunc(m.handlers, func(try *ir.Node) bool { return try.Promised() != n && try.Promised().Holds(n) }) {
		if label == m.world.Failure.Call {
			m.refuse() // it is made before there is a promise to reject
		}
		return
	}
	for _, try := range m.handlers {
		for _, name := range handled(try) {
			if m.catchesAll(name) {
				name = ""
			} else if m.arguments > 0 && !m.statement.Has(ir.New) {
				continue // a class is most likely named for the outermost call
			}
			m.scene.mayFail(Failure{Call: label, Raises: name})
		}
	}
	if failing := m.world.Failure.Call; label != failing {
		if failing != "" && label == m.scene.labels[n] && Mentions(failing, code.LastName(calleeOf(n))) && m.scene.sitesOf(failing, m.side) == 0 {
			m.refuse() // this may be the failing call, as this side spells it
		}
		if len(m.handlers) > 0 && slices.ContainsFunc(m.world.Facts, func(f Fact) bool { return f.value.kind == text && m.isGiven(n, f) }) {
			m.refuse() // a call that needs a handler would hardly accept a text that is made up
		}
		return
	}
	m.failures++
	m.trace.Failed = true
	m.explain(n, label, m.dialect.fails)
	if m.dialect.errors == byException {
		panic(&exit{kind: ir.Throw, event: Escapes, failure: true, raises: m.world.Failure.Raises, value: m.fresh("the exception", anonymous|made|raised)})
	}
}

// isGiven reports whether a constructor or a parser is given the input of a fact.
func (m *machine) isGiven(call *ir.Node, f Fact) bool {
	return (call.Is(ir.New) || call.Is(ir.Call) && Mentions("parse int float", firstWord(call.Kid(0).Name))) && Mentions(call.Text, f.Label)
}

// sitesOf counts the calls of a side that have a label.
func (s *Scene) sitesOf(label string, side *Side) (sites int) {
	for n := range ir.Own(side.Code...) {
		if s.labels[n] == label {
			sites++
		}
	}
	return sites
}

// Recurs reports whether a side makes the failing call in more than one place, or in a loop that tries it again.
func (s *Scene) Recurs(f Failure) bool {
	retries := func(n *ir.Node) bool {
		return n.Is(ir.Loop) && (n.Has(ir.Catch) || !s.Raises()) && s.sitesOf(f.Call, &Side{Code: n.Kids}) > 0
	}
	return slices.ContainsFunc(s.sides(), func(side *Side) bool {
		return s.sitesOf(f.Call, side) > 1 || ir.Any(ir.Own(side.Code...), retries)
	})
}

// handled returns the types that a try names, with "" for any.
func handled(try *ir.Node) []string {
	var names []string
	for _, c := range try.Kids[3:] {
		for _, t := range c.Kids[1:] {
			names = append(names, t.Source())
		}
		if len(c.Kids) == 1 {
			names = append(names, "")
		}
	}
	if len(names) == 0 {
		return []string{""}
	}
	return names
}

func (m *machine) catchesAll(name string) bool {
	return name == "" || name == "Exception" || name == "BaseException" || name == "Throwable"
}

func (m *machine) throw(what *ir.Node) *exit {
	if callee := what.Kid(0); what.Is(ir.Call) && callee.Is(ir.Member) && Mentions("with_traceback fillInStackTrace initCause", callee.Name) {
		what = callee.Kid(0) // each gives its receiver back
	}
	if what == nil || what.Is(ir.Name) && m.caught != nil && m.variable(what.Name).origin() == m.caught.value.origin() {
		if m.caught == nil {
			return &exit{kind: ir.Throw, raises: "?"}
		}
		if !m.caught.failure {
			m.trace.Unsure = append(m.trace.Unsure, Escapes) // it is the code's own error that goes on
		}
		again := *m.caught
		return &again
	}
	e := &exit{kind: ir.Throw, value: m.eval(what), raises: "?"}
	if e.value.has(raised) {
		e.event, e.failure, e.raises = Escapes, true, m.world.Failure.Raises // a variable has kept it
	} else if what.Is(ir.New) {
		e.raises = what.Name
	} else if what.Is(ir.Call) && !ir.IsVariable(code.LastName(what.Kid(0).Text)) {
		e.raises = what.Kid(0).Text
	}
	return e
}

// try returns the value of a try's body, or else of its handler.
func (m *machine) try(n *ir.Node) (v value) {
	m.handlers = append(m.handlers, n)
	taken := m.catch(func() { v = m.eval(n.Kid(0)) })
	if n.Kid(2) == nil {
		m.handlers = m.handlers[:len(m.handlers)-1]
	}
	if taken == nil {
		taken = m.catch(func() { m.eval(n.Kid(1)) })
	} else if c := m.handler(n, taken); c != nil {
		outer := m.caught
		m.caught = taken
		taken = m.catch(func() { v = m.handle(c) })
		m.caught = outer
	}
	if n.Kid(2) != nil {
		m.handlers = m.handlers[:len(m.handlers)-1]
		m.eval(n.Kid(2))
	}
	if taken != nil {
		panic(taken)
	}
	return v
}

func (m *machine) handle(c *ir.Node) value {
	if strings.ContainsAny(c.Name, "{[") {
		m.refuse()
	}
	m.explain(c, "", "this handler catches it")
	depth := len(m.variables)
	if c.Name != "" {
		m.bind(c.Name, m.caught.value, true)
	}
	v := m.eval(c.Kid(0))
	m.variables = m.variables[:depth]
	return v
}

// handler returns the clause of a try that catches an exit, or nil.
func (m *machine) handler(try *ir.Node, e *exit) *ir.Node {
	if e.kind != ir.Throw {
		return nil
	}
	for _, c := range try.Kids[3:] {
		if len(c.Kids) == 1 || slices.ContainsFunc(c.Kids[1:], func(t *ir.Node) bool { return m.isA(e.raises, t.Source()) }) {
			return c
		}
	}
	return nil
}

// with runs a with statement. Its manager may swallow an exception, unless it
// is a file or a lock.
func (m *machine) with(n *ir.Node) {
	if n.Kid(2) != nil {
		m.withRelease(n)
		return
	}
	var resources []value
	for _, resource := range n.Kid(0).Kids {
		resources = append(resources, m.eval(resource))
	}
	if m.dialect.identity { // synchronized
		m.deref(resources[0], n.Kid(0).Kid(0))
		m.eval(n.Kid(1))
		return
	}
	taken := m.catch(func() { m.eval(n.Kid(1)) })
	if taken == nil {
		return
	}
	for _, resource := range n.Kid(0).Kids {
		if s := resource.Text; taken.kind == ir.Throw && !strings.HasPrefix(s, "open(") && !strings.HasSuffix(s, "lock") {
			m.refuse()
		}
	}
	panic(taken)
}

// withRelease runs a block whose end stands for a statement, as a try with a finally.
func (m *machine) withRelease(n *ir.Node) {
	if m.world.Failure.Call == m.scene.labels[n.Kid(2).Kid(0)] {
		m.refuse() // its failure would undo a return that has run
	}
	m.note("leaving the " + map[bool]string{true: "`try`", false: "`with`"}[m.dialect.identity] + " counts as running `" + n.Kid(2).Kid(0).Text + "`")
	m.statements(n.Kid(0).Kids)
	m.try(&ir.Node{Kind: ir.Try, Kids: []*ir.Node{n.Kid(1), nil, n.Kid(2)}})
}

// A postponed call waits for the function to end.
type postponed struct {
	node *ir.Node
	// variables are those in scope, which a deferred closure shares.
	variables []*variable
}

// asksForPanic recognises Go's recover, if its function calls it just once. A deferred closure that
// has it is never run within the function that defers it, so here it only says whether there is a panic.
func (m *machine) asksForPanic(call *ir.Node) bool {
	return m.scene.lang == code.Go && call.Text == "recover()" && m.loops == 0 && m.helpers == 0 && !m.shadowed("recover") &&
		m.side.Function != nil && strings.Count(m.side.Function.Text, call.Text) == 1
}

func (m *machine) postpone(n *ir.Node) {
	if call := n.Kid(0); n.DeferredBody() == nil {
		if !call.Is(ir.Call) || m.stops(call.Kid(0).Text) {
			m.refuse()
		}
		m.skip(call)
	} else if m.probe.Result || Mentions(n.Text, "recover") {
		m.refuse()
	}
	m.deferred = append(m.deferred, postponed{n, slices.Clone(m.variables)})
}

// runDeferred runs the deferred calls if the function has ended. Otherwise they
// are still to come.
func (m *machine) runDeferred(taken *exit) {
	ended := taken == nil && m.side.EndsFunction || taken != nil && (taken.kind == ir.Return || taken.kind == ir.Throw)
	if m.defersClosure() && taken != nil && taken.kind == ir.Return && taken.event != "return" {
		m.setResults(taken.value)
	}
	for _, d := range slices.Backward(m.deferred) {
		body := d.node.DeferredBody()
		switch {
		case !ended:
			for n := range ir.Own(d.node) {
				m.trace.Unsure = append(m.trace.Unsure, m.scene.event(n))
			}
		case body == nil:
			m.trace.Ran = append(m.trace.Ran, m.scene.event(d.node))
			m.trace.Calls = append(m.trace.Calls, d.node.Kid(0).Kid(0).Source())
			m.explain(d.node, m.scene.event(d.node), "runs, deferred")
		default:
			m.runClosure(d)
		}
	}
}

// setResults stores what is returned in the function's named results, where a deferred closure
// finds it. In an inner block their names may be those of other variables.
func (m *machine) setResults(returned value) {
	target := &ir.Node{Kind: ir.Tuple}
	for _, name := range m.side.Results {
		target.Kids = append(target.Kids, &ir.Node{Kind: ir.Name, Name: name, Text: name})
	}
	m.variables = nil // the results belong to no block
	switch {
	case len(target.Kids) == 0:
	case !slices.Contains(m.side.Function.Kid(1).Kids, m.side.Body()[0]):
		for _, name := range m.side.Results {
			set(&m.captured, name, true)
		}
	case len(target.Kids) == 1:
		m.destructure(target.Kid(0), returned, false)
	default:
		m.destructure(target, returned, false)
	}
}

func (m *machine) runClosure(d postponed) {
	body := d.node.DeferredBody()
	if body.Has(ir.Defer) {
		m.refuse()
	}
	m.variables = d.variables
	if left := m.catch(func() { m.eval(body) }); left != nil && left.kind != ir.Return {
		m.refuse()
	}
}

// errorOf returns the error that a Go call returned.
func (m *machine) errorOf(call *input, name string) value {
	m.scene.mayFail(Failure{Call: call.call})
	if call.call != m.world.Failure.Call {
		return value{kind: null, str: m.dialect.null}
	}
	return inputValue(call.origin+"!", name, made)
}

// IsError reports whether a Go variable is named as errors are.
func IsError(name string) bool {
	return name == "err" || strings.HasSuffix(name, "Err") || strings.HasSuffix(name, "err") && len(name) == 4 ||
		strings.HasPrefix(name, "err") && len(name) == 4 && name[3] <= '9'
}

// ErrorOf starts the label of what a Rust call fails with.
const ErrorOf = "the error of "

// IsOfError reports whether a fact speaks of what a call fails with.
func (f Fact) IsOfError() bool {
	return strings.HasPrefix(f.Label, ErrorOf) || strings.HasSuffix(f.origin, "›!")
}

// outcome opens a Rust Result or Option. It is good unless the world says not.
func (m *machine) outcome(v value, handled bool) (inner value, good bool) {
	v = m.peek(m.settle(v, asVariant))
	if v.kind == unread && m.domain(v.in).uses&asVariant == 0 {
		if v.has(beyond) || slices.ContainsFunc(m.world.Facts, v.in.isSaidToBeError) {
			m.refuse()
		}
		if v.in.call != "" && handled {
			m.scene.mayFail(Failure{Call: v.in.call})
		}
		if inner = m.part(v, "?"); v.in.call != "" && v.in.call == m.world.Failure.Call {
			inner.in.label = ErrorOf + v.in.label
			return inner, false
		}
		return inner, true
	}
	if v = m.read(v, asVariant); v.kind != variant || !slices.Contains([]string{"Some", "None", "Ok", "Err"}, v.str) {
		m.refuse()
	}
	return m.item(v, 0), v.str == "Some" || v.str == "Ok"
}

// isSaidToBeError reports whether a fact has an input answer is_err or is_ok as an error would.
func (in *input) isSaidToBeError(f Fact) bool {
	return strings.HasPrefix(f.origin, in.origin+".is_err›") && f.affirms() || strings.HasPrefix(f.origin, in.origin+".is_ok›") && !f.affirms()
}

func (m *machine) propagate(n *ir.Node) value {
	v := m.settle(m.eval(n.Kid(0)), asVariant)
	inner, good := m.outcome(v, true)
	if !good {
		event := Escapes
		if m.peek(v).str == "None" {
			event = "return None"
		}
		if callee := n.Kid(0).Kid(0); callee.Is(ir.Member) && Mentions("mapErr okOr", m.dialect.methods[callee.Name]) {
			m.trace.Unsure = append(m.trace.Unsure, Escapes) // another error is made of it
		}
		m.explain(n, "?", "returns early")
		panic(&exit{kind: ir.Return, event: event, failure: true, passedOn: v})
	}
	return inner
}

// noteReturned records whether a Go function returns the world's failure. It is
// sure only of a plain variable or nil, with nothing deferred that could alter it.
func (m *machine) noteReturned(v value) {
	switch v, closes := m.errorAmong(v), m.defersClosure(); {
	case !closes && v.isFailure():
		m.trace.Ran = append(m.trace.Ran, Returned)
	case closes || v.kind != null:
		m.trace.Unsure = append(m.trace.Unsure, Returned)
	}
}

// errorAmong returns the result that would hold a function's error: in Go, the last.
func (m *machine) errorAmong(results value) value {
	if items := results.items(); m.dialect.errors == byErrorValue && results.kind == tuple && len(items) > 0 {
		return items[len(items)-1]
	}
	return results
}

// isFailure reports whether a value is the error that [machine.errorOf] made for the failing call.
func (v value) isFailure() bool { return v.has(made) && strings.HasSuffix(v.in.origin, "›!") }

// defersClosure reports whether a closure is still to run, which could alter what is returned.
func (m *machine) defersClosure() bool {
	return slices.ContainsFunc(m.deferred, func(d postponed) bool { return d.node.DeferredBody() != nil })
}
