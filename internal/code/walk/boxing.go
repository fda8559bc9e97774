package walk

import (
	"cmp"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Java converts between numbers and their boxes without a word. This file has the places
// where that shows: a null that cannot be unboxed, and types that must agree.

var boxes = pairs("int=Integer long=Long short=Short byte=Byte char=Character boolean=Boolean float=Float double=Double")

// isPrimitive reports whether an expression's type is surely no class.
func (m *machine) isPrimitive(n *ir.Node) bool {
	return n.Is(ir.Number, ir.Char, ir.Bool, ir.Unary) || n.Is(ir.Name) && boxes[m.side.Types[n.Name]] != "" ||
		n.Is(ir.Binary) && (n.Name != "+" || m.isPrimitive(n.Kid(0)) && m.isPrimitive(n.Kid(1)))
}

// unbox fails at n if the value of an expression is null.
func (m *machine) unbox(n, expression *ir.Node, v value) {
	if v = m.peek(v); v.kind == null && m.isPrimitive(expression) {
		m.refuse()
	} else if v.kind == null {
		m.crash(n, v.absence())
	}
}

// unboxInto unboxes what a statement stores or returns, if that is to be of a primitive type.
func (m *machine) unboxInto(typ string, n, expression *ir.Node, v value) {
	if m.dialect.identity && boxes[typ] != "" {
		m.unbox(n, expression, v)
	}
}

// unboxOperands unboxes the operands of ==, if one of them is primitive. A number that a call
// gives may or may not be.
func (m *machine) unboxOperands(n *ir.Node, a, b value) {
	a, b = m.pair(a, b)
	switch {
	case m.isPrimitive(n.Kid(0)) || m.isPrimitive(n.Kid(1)):
		m.unbox(n, n.Kid(0), a)
		m.unbox(n, n.Kid(1), b)
	case a.kind == null && b.kind == number && !n.Kid(0).Is(ir.Null) && !n.Kid(1).Is(ir.Name),
		b.kind == null && a.kind == number && !n.Kid(1).Is(ir.Null) && !n.Kid(0).Is(ir.Name):
		m.refuse()
	case a.kind == number && b.kind == number && a.num == b.num && max(a.num, -a.num) > 127 && (m.isBox(n.Kid(0)) || m.isBox(n.Kid(1))):
		m.refuse() // only small numbers are sure to share a box
	}
}

// isBox reports whether an expression is a variable that is declared as a boxed number.
func (m *machine) isBox(n *ir.Node) bool {
	typ := m.side.Types[n.Name]
	return n.Is(ir.Name) && typ != "" && Mentions("Integer Long Short Float Double", typ)
}

// promote gives the value of one arm of a ? b : c the type that both arms share.
func (m *machine) promote(n, arm *ir.Node, v value) value {
	other := n.Kid(2)
	if other == arm {
		other = n.Kid(3)
	}
	if !m.dialect.identity || !other.Is(ir.Name) && !m.isPrimitive(other) {
		return v
	} else if m.isPrimitive(other) && !arm.Is(ir.Null) {
		m.unbox(n, arm, v)
	}
	if !m.isFloating(other) {
		return v
	}
	return m.retype(v, func(v value) value {
		v.typ = numberType{float: true}
		return v
	})
}

// isFloating reports whether an expression has a part that is written or declared as a float.
func (m *machine) isFloating(n *ir.Node) bool {
	switch {
	case n.Is(ir.Number):
		_, whole, _ := n.Value()
		return !whole
	case n.Is(ir.Name):
		return parseType(m.side.Types[n.Name]).num.float
	case n.Is(ir.Unary) && strings.HasPrefix(n.Name, ir.As):
		return parseType(strings.TrimPrefix(n.Name, ir.As)).num.float
	}
	return n.Is(ir.Unary, ir.Binary) && !n.IsTest() && (m.isFloating(n.Kid(0)) || m.isFloating(n.Kid(1)))
}

// boxesAlike reports whether contains is given a variable of the very type of its
// collection's items. An Integer never equals a Long.
func (m *machine) boxesAlike(call *ir.Node) bool {
	given := m.side.Types[call.Kid(1).Source()]
	return given != "" && strings.HasSuffix(m.side.Types[call.Kid(0).Kid(0).Source()], "<"+cmp.Or(boxes[given], given)+">")
}
