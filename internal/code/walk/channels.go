package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Of several cases that are ready, Go's select takes one at random. So a premise names the only one
// that is, or says that none is. That is one input for all the selects of both sides.

// Blocks is the event of a run that ends at a channel which is not ready.
const Blocks = "it blocks on a channel that is not ready"

// readinessLabel is the label of that input. No variable can have it.
const readinessLabel = "select"

// A transfer is a send or a receive.
type transfer struct {
	// node is all of it, and way what is left without the value that is sent.
	node *ir.Node
	way  string
}

// transferOf returns the transfer that a node is, or whose result it assigns.
func transferOf(n *ir.Node) (t transfer, ok bool) {
	switch {
	case n.Is(ir.Assign):
		return transferOf(n.Kid(1))
	case n.Is(ir.Unary) && n.Name == "<-":
		return transfer{n, "<-" + n.Kid(0).Source()}, true
	case n.Is(ir.Effect) && n.Name == "send":
		return transfer{n, n.Kid(0).Source() + " <- …"}, true
	}
	return t, false
}

func (t transfer) channel() *ir.Node { return t.node.Kid(0) }

// isTimed recognises a channel that time alone makes ready.
func (t transfer) isTimed() bool {
	source := t.channel().Source()
	return strings.HasSuffix(source, ".C") || strings.Contains(source, ".After(") || strings.Contains(source, ".Tick(")
}

// waysIn lists the transfers of a side: all of them, or only the cases of its selects.
func waysIn(side *Side, onlyCases bool) (ways []string) {
	for n := range ir.Own(side.Statements()...) {
		if onlyCases {
			n = n.Communication()
		}
		if t, ok := transferOf(n); ok && !slices.Contains(ways, t.way) {
			ways = append(ways, t.way)
		}
	}
	return ways
}

func (s *Scene) findSelects() {
	if s.dialect.errors == byErrorValue {
		s.selected = slices.Compact(slices.Sorted(slices.Values(slices.Concat(waysIn(s.old, true), waysIn(s.now, true)))))
	}
}

// TradesChannel reports whether a case that only one side has may be the other's by another name:
// that side has a transfer, a call or a test of its own, or uses the channel otherwise.
func (s *Scene) TradesChannel() bool {
	mayStandIn := func(side *Side) bool {
		lacked := without(s.selected, waysIn(side, false))
		return len(lacked) > 0 && ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
			_, isTransfer := transferOf(n)
			isOwn := s.changed[n] && (isTransfer && !n.Is(ir.Assign) || n.IsTest() || n.Is(ir.Call) && !Sleeps(n))
			return isOwn || slices.Contains(lacked, "<-"+n.Text) || slices.Contains(lacked, n.Text+" <- …")
		})
	}
	return slices.ContainsFunc(s.sides(), mayStandIn)
}

// Sleeps recognises the call that a select on a timer mostly takes the place of.
func Sleeps(call *ir.Node) bool { return call.Kid(0).Text == "time.Sleep" }

// isReady reports whether a transfer is the one that the premise names.
func (m *machine) isReady(t transfer) bool {
	ready := inputValue(readinessLabel, readinessLabel, 0)
	for _, way := range append([]string{""}, m.scene.selected...) {
		m.domain(ready.in).add(value{kind: variant, str: way})
	}
	if len(t.way) > 2*longLabel || m.readies(t) {
		m.refuse()
	}
	return m.read(ready, asVariant|asReadiness).str == t.way
}

// readies reports whether the function itself closes a transfer's channel, or serves its other end.
func (m *machine) readies(t transfer) bool {
	return ir.Any(ir.Own(m.side.Function.Kid(1)), func(n *ir.Node) bool {
		other, isTransfer := transferOf(n)
		return isTransfer && other.way != t.way && other.channel().Sum == t.channel().Sum ||
			n.Is(ir.Call) && n.Text == "close("+t.channel().Text+")"
	})
}

func phraseReadiness(v value) (subject, claim string) {
	if v.str == "" {
		return readinessLabel, "has no ready case"
	}
	return v.str, "is the only ready case"
}

// selectCase runs a select.
func (m *machine) selectCase(n *ir.Node) {
	taken := m.takenIn(n)
	outer := m.block
	m.block = len(m.variables)
	if comm := taken.Communication(); comm.Is(ir.Assign) {
		m.destructure(comm.Kid(0), m.fresh(comm.Kid(1).Source(), anonymous), comm.Declares())
	}
	m.block = outer
	if left := m.catch(func() { m.eval(taken.Kid(2)) }); left != nil && (left.kind != ir.Break || left.labelled) {
		panic(left)
	}
}

// takenIn evaluates the operands of all a select's cases, as Go does, and returns the case that it takes.
func (m *machine) takenIn(n *ir.Node) (taken *ir.Node) {
	var fallback *ir.Node
	isTimed := false
	for _, c := range n.Kids {
		t, isTransfer := transferOf(c.Communication())
		if !isTransfer {
			fallback = c
			continue
		}
		operands := m.evalAll(t.node.Kids)
		if isTimed = isTimed || t.isTimed(); !m.heated(c.Kid(0), func() bool { return m.isReady(t) }) {
			continue
		} else if taken != nil || m.peek(operands[0]).kind == null {
			m.refuse() // a nil channel is never ready
		}
		m.explain(c, t.way, "is ready")
		m.did(t.way, operands[1:]...)
		taken = c
		m.transfers++
	}
	if taken == nil && fallback == nil {
		m.stall(n, isTimed)
	} else if taken == nil {
		m.explain(fallback, "default", "is taken")
		return fallback
	}
	return taken
}

// transfer makes a send or a receive outside a select. It may block if it is a case on the other side.
func (m *machine) transfer(n *ir.Node) {
	t, _ := transferOf(n)
	if !slices.Contains(m.scene.selected, t.way) {
		return
	}
	isReady := m.isReady(t)
	if !isReady && slices.Contains(waysIn(m.side, true), t.way) {
		m.refuse() // it is there to wait for what its select did not
	} else if !isReady {
		m.stall(n, t.isTimed())
	}
	m.transfers++
}

// stall ends a run at a channel. If time will let it go on, nothing is sure of what it has yet to do.
func (m *machine) stall(n *ir.Node, isTimed bool) {
	if m.transfers > 0 || isTimed && (m.probe.Callee != "" || m.loops > 0) {
		m.refuse()
	}
	if isTimed {
		for statement := range ir.Own(m.side.Code...) {
			m.trace.Unsure = append(m.trace.Unsure, m.scene.event(statement))
		}
	}
	m.explain(n, "", "has no channel that is ready")
	panic(&exit{kind: ir.Select, event: Blocks, resumes: isTimed})
}
