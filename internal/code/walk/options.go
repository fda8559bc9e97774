package walk

import "github.com/git-sphinx/git-sphinx/internal/code/ir"

// applyOption evaluates the methods of Rust's Option and Result.
func (m *machine) applyOption(n *ir.Node, op string, args []value) (value, bool) {
	v := args[0]
	isSome := func() (value, bool) { return m.isVariant(v, compound(variant, "Some", value{})) }
	lazy := func(f func() value) (value, bool) { return m.lazily(n, func(use) value { return f() }, v), true }
	switch op {
	case "same":
		return v, v.kind != list
	case "mapErr":
		return v, v.kind != variant
	case "isSome", "isNone":
		return lazy(func() value {
			_, some := isSome()
			return truth(some == (op == "isSome"))
		})
	case "isOk", "isErr":
		_, good := m.outcome(v, true)
		return truth(good == (op == "isOk")), v.in == nil || v.in.call != "" || m.peek(v).known()
	case "ok":
		inner, good := m.outcome(v, true)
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
		inner, good := m.outcome(v, false)
		if !good {
			m.crash(n, "a value that cannot be unwrapped")
		}
		if inner.kind == unread && inner.has(anonymous) && len(n.Text) <= longLabel {
			inner.in.label, inner.in.flags = n.Source(), inner.in.flags&^(anonymous|nameless)
		}
		return inner, true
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

func takesClosure(method string) bool { return Mentions("is_some_and is_none_or map_or", method) }

// applyClosure evaluates a method of Rust's Option whose last argument is a closure
// of one expression. It reports false if the call is no such thing.
func (m *machine) applyClosure(n *ir.Node, receiver value) (value, bool) {
	closure, name := n.Kids[len(n.Kids)-1], n.Kid(0).Name
	parameter, body := closure.Kid(0).Kid(0), closure.Kid(1).Kid(0)
	if m.dialect.errors != byResult || !takesClosure(name) || !closure.Is(ir.Func) || !body.Is(ir.Return) || body.Kid(0) == nil || !parameter.Is(ir.Param) ||
		body.Kid(0).Has(ir.Block, ir.Assign, ir.Propagate, ir.Return, ir.Borrow, ir.Func) {
		return value{}, false
	}
	otherwise := truth(name == "is_none_or")
	if name == "map_or" {
		// A call's result may as well be a Result, which has this method too.
		if receiver.in != nil && receiver.in.call != "" || !n.Kid(1).Is(ir.Bool, ir.Number) {
			return value{}, false
		}
		otherwise = m.eval(n.Kid(1))
	}
	held, some := m.isVariant(receiver, compound(variant, "Some", value{}))
	if held.str == "Ok" || held.str == "Err" {
		m.doubt()
	} else if !some {
		return derived(otherwise), true
	}
	depth := len(m.variables)
	m.bind(parameter.Name, m.item(held, 0), true)
	result := m.eval(body.Kid(0))
	m.variables = m.variables[:depth]
	return result, true
}
