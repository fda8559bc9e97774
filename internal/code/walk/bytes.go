package walk

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Within ASCII, bytes are a text, as long as nothing writes to them.

// bytesCall evaluates a function of Go's package bytes.
func (m *machine) bytesCall(n *ir.Node, op string) value {
	args := make([]value, len(n.Kids)-1)
	isText := !m.scene.writesItems()
	for i, argument := range n.Kids[1:] {
		if ir.IsBytes(argument) {
			argument = argument.Kid(1)
		}
		args[i] = m.evalAll([]*ir.Node{argument})[0]
		isText = isText && !argument.Is(ir.Other) && !m.isSpeltBytes(args[i])
	}
	if isText {
		if v, ok := m.apply(n, op, args); ok {
			return v
		}
	}
	v := m.opaque(n, value{}, args)
	if v.has(guessed) {
		return v.with(beyond)
	}
	return v
}

// isSpeltBytes reports whether an input is a conversion that the file writes out, so that no text may be made up for it.
func (m *machine) isSpeltBytes(v value) bool {
	if v.in == nil {
		return false
	}
	global := m.side.Globals[v.in.label]
	return strings.HasPrefix(v.in.label, "[]byte(") || global != nil && strings.HasPrefix(global.Kid(1).Text, "[]byte")
}

// writesItems reports whether a side stores into a slice, of which a text may be a part.
func (s *Scene) writesItems() bool {
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			if n.Is(ir.Assign, ir.Borrow) && n.Kid(0).Has(ir.Index) || n.Is(ir.Call) && Mentions("copy clear append", n.Kid(0).Text) && mayAlias(n) {
				return true
			}
		}
	}
	return false
}

// mayAlias reports whether a built-in function may write within a slice's length. Only an append to a part can.
func mayAlias(call *ir.Node) bool { return call.Kid(0).Text != "append" || call.Kid(1).Is(ir.Slice) }
