package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Go and Java put times in order by methods. Where the code compares one pair of them, one premise says
// which is the earlier, and each such call follows from that.

// instantMark stands for the verb in the label of such a premise.
const instantMark = " ≶ "

// instantVerbs word it, for an order of -1, 0 and 1.
var instantVerbs = [3]string{"is earlier than", "is the same time as", "is later than"}

// instantTests maps each method to the order on which it is true.
var instantTests = map[string]int{"Before": -1, "isBefore": -1, "Equal": 0, "isEqual": 0, "After": 1, "isAfter": 1}

// instantsOf returns the operands of a call of such a method, if a premise can name them.
func (s *Scene) instantsOf(call *ir.Node) (operands [2]*ir.Node, ok bool) {
	callee := call.Kid(0)
	if !call.Is(ir.Call) || len(call.Kids) != 2 || !callee.Is(ir.Member) || call.Whole != "" {
		return operands, false
	}
	_, ok = instantTests[callee.Name]
	operands = [2]*ir.Node{callee.Kid(0), call.Kid(1)}
	return operands, ok && operands[0].Is(ir.Name, ir.Member, ir.Call) && operands[1].Is(ir.Name, ir.Member, ir.Call) && len(call.Text) < 2*longLabel
}

// findInstants notes the one pair of times that the sides put in order, if there is just one. Three would have to agree.
func (s *Scene) findInstants() {
	if s.dialect.dynamic {
		return
	}
	var pair [2]*ir.Node
	isOrdered := false
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			operands, ok := s.instantsOf(n)
			if !ok && n.Is(ir.Call) && instantTests[n.Kid(0).Name] != 0 {
				return // it may order the same two under other names
			} else if !ok {
				continue
			} else if pair[0] == nil {
				pair = operands
			} else if !areSamePair(pair, operands) {
				return
			}
			isOrdered = isOrdered || instantTests[n.Kid(0).Name] != 0
		}
	}
	if isOrdered && pair[0].Sum != pair[1].Sum && !s.relatesOtherwise(pair) {
		s.instants = pair
	}
}

// relatesOtherwise reports whether a side also holds two times against each other in a way that is not computed, as equals and Sub do.
func (s *Scene) relatesOtherwise(pair [2]*ir.Node) bool {
	return ir.Any(ir.Own(slices.Concat(s.old.Statements(), s.now.Statements())...), func(n *ir.Node) bool {
		first := n.Kid(0)
		if n.Is(ir.Call) && first.Is(ir.Member) {
			first = first.Kid(0)
		}
		_, isComputed := s.instantsOf(n)
		return n.Is(ir.Call, ir.Binary) && len(n.Kids) == 2 && !isComputed && areSamePair(pair, [2]*ir.Node{first, n.Kid(1)})
	})
}

// orderInstants evaluates a call that compares that pair.
func (m *machine) orderInstants(call *ir.Node, receiver value, args []value) (value, bool) {
	pair := m.scene.instants
	if pair[0] == nil {
		return value{}, false
	}
	operands, ok := m.scene.instantsOf(call)
	if !ok || !areSamePair(pair, operands) {
		return value{}, false
	}
	a, b, want := receiver, args[0], instantTests[call.Kid(0).Name]
	if operands[0].Sum != pair[0].Sum {
		a, b, want = b, a, -want
	}
	return m.lazily(call, func(use) value {
		for _, v := range []value{m.peek(a), m.peek(b)} {
			if v.in == nil || v.has(beyond|broken) || v.known() && v.kind != present {
				m.doubt()
			}
		}
		order := m.read(inputValue(m.within(a)+instantMark+m.within(b), pair[0].Source()+instantMark+pair[1].Source(), 0), asOrder)
		if order.num == 0 {
			m.margin, m.trace.Edge = Equal, m.trace.Edge || m.heat == 2
		}
		return derived(truth(int(order.num) == want))
	}, a, b), true
}
