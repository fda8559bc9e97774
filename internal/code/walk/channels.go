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

// TradesChannel reports whether a case that only one side has may be the other's by another name: that
// side has a transfer, a call or a test of its own, or its function uses the channel elsewhere.
func (s *Scene) TradesChannel() bool {
	return slices.ContainsFunc(s.sides(), func(side *Side) bool {
		lacked := without(s.selected, waysIn(side, false))
		mayStandIn := func(n *ir.Node) bool {
			_, isTransfer := transferOf(n)
			return s.changed[n] && (isTransfer && !n.Is(ir.Assign) || n.IsTest() || n.Is(ir.Call) && !Sleeps(n))
		}
		isLacked := func(n *ir.Node) bool {
			return slices.Contains(lacked, "<-"+n.Text) || slices.Contains(lacked, n.Text+" <- …")
		}
		return len(lacked) > 0 && (ir.Any(ir.Own(side.Code...), mayStandIn) || ir.Any(ir.Own(side.Function.Kid(1)), isLacked))
	})
}

// Sleeps recognises the call that a select on a timer mostly takes the place of.
func Sleeps(call *ir.Node) bool { return call.Kid(0).Text == "time.Sleep" }

// readyWay returns the way of the transfer that the premise names, or "".
func (m *machine) readyWay() string {
	ready := inputValue(readinessLabel, readinessLabel, 0)
	for _, way := range append([]string{""}, m.scene.selected...) {
		m.domain(ready.in).add(value{kind: variant, str: way})
	}
	return m.read(ready, asVariant|asReadiness).str
}

// isReady reports whether a transfer goes ahead. Only a channel that a call gives, as Done or After does, is ready more than once.
func (m *machine) isReady(t transfer) bool {
	isSettled := func(side *Side) bool { return ir.Any(ir.Own(side.Function.Kid(1)), t.isSettledBy) }
	if len(t.way) > 2*longLabel || slices.ContainsFunc(m.scene.sides(), isSettled) {
		m.refuse()
	} else if m.readyWay() != t.way {
		return false
	} else if m.hasTransferred && !t.channel().Is(ir.Call) {
		m.refuse()
	}
	m.hasTransferred = true
	return true
}

// isSettledBy reports whether a node has a say in whether a transfer is ready, or learns that in another way.
func (t transfer) isSettledBy(n *ir.Node) bool {
	isChannel := func(k *ir.Node) bool { return k != nil && k.Sum == t.channel().Sum }
	context, isDone := strings.CutSuffix(t.channel().Text, ".Done()")
	other, isTransfer := transferOf(n)
	switch {
	case isTransfer:
		return other.way != t.way && isChannel(other.channel())
	case isDone:
		return (n.IsTest() || n.Is(ir.Assign)) && strings.Contains(n.Text, context+".Err()") || n.Is(ir.Call) && n.Whole != "" && Mentions("cancel stop", n.Kid(0).Text)
	case n.Is(ir.Assign):
		return t.node.Is(ir.Effect) && isChannel(n.Kid(0)) // a new buffer has room
	}
	return (n.IsTest() || n.Is(ir.Call) && Mentions("close len cap", n.Kid(0).Text)) && slices.ContainsFunc(n.Kids, isChannel)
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
}

// stall ends a run at a channel. If time will let it go on, nothing is sure of what it has yet to do.
func (m *machine) stall(n *ir.Node, isTimed bool) {
	if m.hasTransferred || isTimed && (m.probe.Callee != "" || m.loops > 0 || m.readyWay() == "") {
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
