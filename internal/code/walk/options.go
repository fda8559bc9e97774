package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// applyOption evaluates the methods of Rust's Option and Result.
func (m *machine) applyOption(n *ir.Node, op string, args []value) (value, bool) {
	v := args[0]
	isSome := func() (value, bool) { return m.isVariant(v, compound(variant, "Some", value{})) }
	lazy := func(f func() value) (value, bool) { return m.lazily(n, func(use) value { return f() }, v), true }
	switch op {
	case "same":
		return v, v.kind != list
	case "sameText":
		return v, m.isText(m.peek(v))
	case "mapErr":
		return v, v.kind != variant
	case "isSome", "isNone":
		return lazy(func() value {
			_, some := isSome()
			return truth(some == (op == "isSome"))
		})
	case "isOk", "isErr":
		if v.in != nil && v.in.call == "" && !m.peek(v).known() {
			break // any type may have such a method
		}
		_, good := m.inquire(v)
		return truth(good == (op == "isOk")), true
	case "ok":
		inner, good := m.inquire(v)
		return option(inner, good), true
	case "okOr":
		if v = m.peek(m.settle(v, asVariant)); v.kind == unread {
			return v, true
		}
		if inner, good := m.outcome(v, false); good {
			return compound(variant, "Ok", inner), true
		}
		return compound(variant, "Err", value{}), true
	case "unwrap":
		return m.unwrap(n, v), true
	case "or":
		if len(args) != 2 || !m.isOption(v) {
			break
		}
		result, _ := lazy(func() value { return m.someOr(v, args[1]) })
		result.yields = variant
		return result, true
	case "unwrapOr":
		if v.in != nil && v.in.call != "" || len(args) != 2 {
			break
		}
		return lazy(func() value {
			if d := m.source(m.settle(v, asVariant)); d != nil {
				d.items().uses |= useOf(args[1].kind)
			}
			held, some := isSome()
			if held.str == "Ok" {
				m.doubt()
			}
			if some {
				return derived(m.item(held, 0))
			}
			return derived(args[1])
		})
	}
	return value{}, false
}

// lookUps are the methods that give None for a reason that the lines around them may rule out.
const lookUps = "get get_mut pop next first last remove find position"

// fallBack evaluates unwrap_or or unwrap_or_default, where the edit trades it for a way to stop at a failure. Then
// it matters whether there is one, even if nothing reads the result. It reports false for any other call.
func (m *machine) fallBack(n *ir.Node, receiver value, args []value) (value, bool) {
	callee := n.Kid(0)
	if !Mentions("unwrap_or unwrap_or_default", callee.Name) || !m.scene.changed[n] || !m.scene.insistsOn(callee.Kid(0)) {
		return value{}, false
	} else if source := callee.Kid(0); source.Is(ir.Call) && Mentions(lookUps, source.Kid(0).Name) {
		return value{}, false
	} else if receiver.kind == unread && receiver.in.call == "" {
		if m.domain(receiver.in).typ.alien || Mentions(m.side.Returns, "Result") && !m.isOption(receiver) {
			return value{}, false // it may be a Result
		}
		m.isVariant(receiver, compound(variant, "Some", value{}))
	}
	inner, good := m.outcome(receiver, true)
	if good {
		return inner, true
	}
	m.explain(n, callee.Name, "falls back")
	if len(args) == 0 {
		return value{}, true
	}
	return derived(args[0]), true
}

// insistsOn reports whether the edit added or deleted an unwrap, an expect or a ? on an expression.
func (s *Scene) insistsOn(operand *ir.Node) bool {
	insists := func(n *ir.Node) bool {
		callee := n.Kid(0)
		return s.changed[n] && (n.Is(ir.Propagate) && callee.Sum == operand.Sum ||
			n.Is(ir.Call) && callee.Is(ir.Member) && s.dialect.methods[callee.Name] == "unwrap" && callee.Kid(0).Sum == operand.Sum)
	}
	return s.old != nil && ir.Any(ir.Own(slices.Concat(s.old.Code, s.now.Statements())...), insists)
}

// unwrap evaluates unwrap or expect.
func (m *machine) unwrap(n *ir.Node, v value) value {
	if v.kind == unread && slices.ContainsFunc(m.world.Facts, func(f Fact) bool { return f.IsEmpty() && strings.HasPrefix(v.in.origin, f.origin+".") }) {
		m.refuse() // it is most likely the first, the last or the largest item
	}
	inner, good := m.outcome(v, false)
	if !good {
		m.crash(n, "a value that cannot be unwrapped")
	}
	if inner.kind == unread && inner.has(anonymous) && len(n.Text) <= longLabel {
		inner.in.label, inner.in.flags = n.Source(), inner.in.flags&^(anonymous|nameless)
	}
	return inner
}

// inquire opens a Result for code that wants to know whether a call succeeds, as in
// metadata().is_ok(). Either answer is then an everyday one, so success is stated too.
func (m *machine) inquire(v value) (inner value, good bool) {
	v = m.peek(m.settle(v, asVariant))
	if inner, good = m.outcome(v, true); good && v.kind == unread && v.in.call != "" && m.stated(v.in) < 0 {
		m.note(Succeeds(v.in.call))
	}
	return inner, good
}

// Succeeds words the note that a call does.
func Succeeds(call string) string { return "`" + call + "` succeeds" }

// someOr evaluates Option's or.
func (m *machine) someOr(v, fallback value) value {
	if d, other := m.source(v), m.source(fallback); d != nil && other != nil {
		d.items().uses |= asPeer
		other.items().uses |= asPeer
	}
	if held, some := m.isVariant(v, compound(variant, "Some", value{})); some {
		return held
	}
	return fallback
}

// isOption reports whether a value is known to be one, and no Result or iterator.
func (m *machine) isOption(v value) bool {
	if v.kind == pending {
		return v.yields == variant
	}
	isCase := func(v value) bool { return v.kind == variant && (v.str == "Some" || v.str == "None") }
	if v.kind != unread {
		return isCase(v)
	}
	d := m.domain(v.in)
	return d.typ.kind == spoilt && d.typ.item != "" || slices.ContainsFunc(d.samples, isCase)
}

// sharedClosures are the methods of Option that other types have too.
const sharedClosures = "map filter and_then or_else unwrap_or_else"

func takesClosure(method string) bool {
	return Mentions("is_some_and is_none_or map_or "+sharedClosures, method)
}

// applyClosure evaluates a method of Rust's Option whose last argument is a closure
// of one expression. It reports false if the call is no such thing.
func (m *machine) applyClosure(n *ir.Node, receiver value) (value, bool) {
	closure, name := n.Kids[len(n.Kids)-1], n.Kid(0).Name
	if m.dialect.errors != byResult || !takesClosure(name) || !isPlainClosure(closure) || !m.takesForOption(n, receiver) {
		return value{}, false
	}
	held, some := m.isVariant(receiver, compound(variant, "Some", value{}))
	if held.str == "Ok" || held.str == "Err" {
		m.doubt()
	}
	apply := func() value {
		if closure.Kid(0).Kid(0) == nil {
			return m.applyTo(closure)
		}
		return m.applyTo(closure, m.item(held, 0))
	}
	switch isFallback := strings.HasSuffix(name, "or_else"); {
	case isFallback && !some, !isFallback && some && name != "map" && name != "filter":
		return apply(), true
	case name == "unwrap_or_else":
		return derived(m.item(held, 0)), true
	case some && name == "map":
		return option(apply(), true), true
	case some && name == "filter":
		return option(m.item(held, 0), m.truthOf(apply())), true
	case name == "map_or":
		return derived(m.eval(n.Kid(1))), true
	case strings.HasPrefix(name, "is_"):
		return derived(truth(name == "is_none_or")), true
	}
	return held, true
}

// isPlainClosure reports whether a node is a closure of one expression, whose parameter, if
// it has one, is a name.
func isPlainClosure(n *ir.Node) bool {
	parameter, body := n.Kid(0).Kid(0), n.Kid(1).Kid(0)
	return n.Is(ir.Func) && body.Is(ir.Return) && body.Kid(0) != nil && (parameter == nil || parameter.Is(ir.Param)) &&
		!body.Kid(0).Has(ir.Block, ir.Assign, ir.Propagate, ir.Return, ir.Borrow, ir.Func)
}

// takesForOption reports whether a method's receiver is surely an Option.
func (m *machine) takesForOption(call *ir.Node, receiver value) bool {
	switch name := call.Kid(0).Name; {
	case name == "map_or":
		return (receiver.in == nil || receiver.in.call == "" && !m.domain(receiver.in).typ.alien) && call.Kid(1).Is(ir.Bool, ir.Number)
	case Mentions(sharedClosures, name):
		return m.isOption(m.peek(receiver))
	}
	return true
}
