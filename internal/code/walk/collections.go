package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// unordered marks a list as a set, of which only what it holds is known.
const unordered = "set"

func (v value) isSet() bool { return v.kind == list && v.str == unordered }

// longCollection is the length past which a collection is too much for a premise.
const longCollection = 72

// isTooLong reports whether a constant is a collection that a question could neither state
// nor, as it does one that the edit changed, cite.
func (m *machine) isTooLong(declaration *ir.Node) bool {
	const citable = 32
	if m.scene.changedConstant(declaration.Kid(0).Name) {
		return declaration.End-declaration.Line >= citable
	}
	return ir.IsCollection(declaration.Kid(1)) && len(declaration.Kid(1).Source()) > longCollection
}

// members evaluates a collection that is written out.
func (m *machine) members(n *ir.Node) value {
	nodes, ordered := ir.Members(n)
	items := m.evalAll(nodes)
	if !ordered {
		return compound(list, unordered, items...)
	}
	return compound(list, "", items...)
}

// suggestEdited teaches what is looked for in one of the file's collections the items that
// the edit added to it or took out, which would be lost among the rest.
func (m *machine) suggestEdited(haystack, needle value) {
	if haystack.in == nil || !m.scene.changedConstant(haystack.in.label) {
		return
	}
	before, _ := ir.Members(m.scene.old.Constants[haystack.in.label].Kid(1))
	after, _ := ir.Members(m.scene.now.Constants[haystack.in.label].Kid(1))
	for _, item := range slices.Concat(before, after) {
		isSame := func(other *ir.Node) bool { return other.Sum == item.Sum }
		if d := m.source(m.settle(needle, 0)); d != nil && slices.ContainsFunc(before, isSame) != slices.ContainsFunc(after, isSame) {
			d.add(m.literal(item))
		}
	}
}

// lookUp evaluates has on one of the file's sets, and contains on a range. It reports false
// for any other call.
func (m *machine) lookUp(call *ir.Node) (value, bool) {
	callee := call.Kid(0)
	switch over := callee.Kid(0); {
	case len(call.Kids) != 2 || !callee.Is(ir.Member):
	case callee.Name == "contains" && over.Is(ir.Range) && over.Kid(0) != nil && over.Kid(1) != nil:
		ends, v := m.evalAll(over.Kids), m.eval(call.Kid(1))
		return m.lazily(call, func(use) value { return derived(truth(m.isBetween(call, v, ends, over.Name == "..="))) }, v), true
	case callee.Name == "has" && m.dialect.script && over.Is(ir.Name):
		if all := m.variable(over.Name); all.in != nil && all.in.literal != nil && all.in.literal.isSet() {
			v := m.eval(call.Kid(1))
			return m.lazily(call, func(use) value { return derived(truth(m.contains(call, all, v))) }, v), true
		}
	}
	return value{}, false
}

// canLookIn gives a run up in which asking a constant collection for an item would fail:
// JavaScript's sets have no includes, and Java's List.of and Set.of reject a null.
func (m *machine) canLookIn(haystack, needle value) {
	if haystack.in == nil || haystack.in.literal == nil {
		return
	}
	if m.dialect.script && haystack.in.literal.isSet() || m.dialect.identity && m.peek(needle).kind == null {
		m.refuse()
	}
}

func (m *machine) isBetween(n *ir.Node, v value, ends []value, inclusive bool) bool {
	below := "<"
	if inclusive {
		below = "<="
	}
	return m.ordered(n, v, ends[0], ">=") && m.ordered(n, v, ends[1], below)
}

// isInRange evaluates Python's `v in range(a, b)`. It reports false if n is another test.
func (m *machine) isInRange(n *ir.Node, v value) (is, ok bool) {
	call := n.Kid(1)
	if !m.dialect.floors || !isCount(call) || len(call.Kids) != 3 || m.shadowed("range") || call.Kid(1).Has(ir.Call) || call.Kid(2).Has(ir.Call) {
		return false, false
	}
	is = m.isBetween(call, v, m.evalAll(call.Kids[1:]), false)
	m.whole(v)
	return is, true
}
