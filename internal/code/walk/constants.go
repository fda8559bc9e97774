package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A constant whose value is not known still tells one state from another.

// isNamedConstant reports whether a value is a constant that is written as one, and has not been read.
func (v value) isNamedConstant() bool {
	return v.kind == unread && v.has(constant) && v.in.literal == nil && !ir.IsVariable(code.LastName(v.in.label))
}

// isBareConstant reports whether such a constant can be compared by its name.
func (v value) isBareConstant() bool {
	return v.isNamedConstant() && !v.has(spelt) && v.in.label != "NaN"
}

// holdsOneOf reports whether a comparison gets at one of two constants through a variable. No premise can then speak of its outcome.
func (m *machine) holdsOneOf(n *ir.Node, a, b value) bool {
	return n.Is(ir.Binary) && slices.ContainsFunc(n.Kids, func(operand *ir.Node) bool { return operand.Text != a.in.label && operand.Text != b.in.label })
}

func (m *machine) sameConstant(a, b value) bool {
	if a.origin() == b.origin() {
		return true
	} else if a.in.label == b.in.label || m.stated(a.in) >= 0 || m.stated(b.in) >= 0 {
		m.doubt()
	}
	return m.sameName(a.in.label, b.in.label)
}
