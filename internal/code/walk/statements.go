package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// statements runs a list of statements and returns the value of the last.
func (m *machine) statements(list []*ir.Node) (last value) {
	outer := m.statement
	for _, n := range list {
		if n.Is(ir.Other) && n.Whole != "" {
			m.refuse()
		}
		m.visit(n)
		m.statement = n
		if event := m.scene.event(n); event == "" || n.Is(ir.Defer, ir.Assert) {
			last = m.eval(n)
		} else {
			last = m.perform(n, event)
		}
	}
	m.statement = outer
	return last
}

func (s *Scene) event(n *ir.Node) string {
	event, ok := s.events[n]
	if !ok {
		event = Event(n)
		set(&s.events, n, event)
	}
	return event
}

// perform runs a simple statement. It is unsure until it has completed, and
// stays so if it holds the call that fails.
func (m *machine) perform(n *ir.Node, event string) value {
	instance, failures := m.instanceOf(n), m.failures
	at := len(m.trace.Unsure)
	m.trace.Unsure = append(m.trace.Unsure, event, instance)
	v, leaves := m.simple(n)
	if m.failures == failures {
		m.trace.Unsure = slices.Delete(m.trace.Unsure, at, at+2)
	}
	m.trace.Ran = append(m.trace.Ran, event)
	if instance != "" {
		m.trace.Instances = append(m.trace.Instances, instance)
	}
	if call := MainCall(n); call != nil && m.failures == failures {
		m.trace.Calls = append(m.trace.Calls, call.Kid(0).Source())
	}
	if event == m.probe.Until && leaves == nil && m.failures == failures {
		m.explain(n, event, "runs")
		panic(doubt{answered: true})
	}
	if leaves != nil {
		if !leaves.failure {
			leaves.event = event
		}
		m.explain(n, event, "runs")
		panic(leaves)
	}
	return v
}

// MainCall returns the call that a simple statement consists of, or nil.
func MainCall(n *ir.Node) *ir.Node {
	if n.Is(ir.Assign) {
		n = n.Kid(1)
	}
	if n.Is(ir.Propagate, ir.Defer) {
		n = n.Kid(0)
	}
	if n.Is(ir.Call) {
		return n
	}
	return nil
}

// simple evaluates a statement up to the exit that it takes, if it takes one.
func (m *machine) simple(n *ir.Node) (value, *exit) {
	switch n.Kind {
	case ir.Return:
		if m.probe.Result && m.scene.changed[n.Kid(0)] && IsPredicate(m.scene.lang, n.Kid(0)) {
			return value{}, &exit{kind: ir.Return, value: m.answer(n.Kid(0))}
		}
		v := m.eval(n.Kid(0))
		m.unboxInto(m.side.Returns, n, n.Kid(0), v)
		return value{}, &exit{kind: ir.Return, value: v, rejects: IsRejection(m.scene.lang, m.side, n)}
	case ir.Break, ir.Continue:
		// A labelled statement is never run, so the label lies outside this code. Rust
		// puts its labels on the loop itself.
		if n.Kid(0) != nil && m.dialect.errors == byResult {
			m.refuse()
		}
		return value{}, &exit{kind: n.Kind, labelled: n.Kid(0) != nil}
	case ir.Throw:
		return value{}, m.throw(n.Kid(0))
	case ir.Call:
		if callee := n.Kid(0).Text; m.stops(callee) {
			m.evalAll(n.Kids[1:])
			if len(m.handlers)+len(m.deferred) > 0 && !slices.Contains(m.dialect.throws, callee) {
				m.refuse()
			}
			return value{}, &exit{kind: ir.Throw, rejects: IsRejection(m.scene.lang, m.side, n)}
		} else if n.Whole != "" && slices.Contains(m.dialect.aborts, callee) && m.side.Bindings[callee] == 0 && len(m.handlers)+len(m.deferred) == 0 {
			m.evalAll(n.Kids[1:])
			m.note("`" + callee + "` never returns")
			return value{}, &exit{kind: ir.Throw}
		}
	}
	return m.eval(n), nil
}

func (m *machine) stops(callee string) bool {
	return slices.Contains(m.dialect.throws, callee) || slices.Contains(m.dialect.halts, callee)
}

// control evaluates the nodes that direct a run.
func (m *machine) control(n *ir.Node) (v value) {
	depth := len(m.variables)
	switch n.Kind {
	case ir.Group:
		return m.statements(n.Kids)
	case ir.Assign:
		return m.assignment(n)
	case ir.Block:
		outer := m.block
		m.block = depth
		v = m.statements(n.Kids)
		m.block = outer
	case ir.If:
		v = m.branch(n)
	case ir.Loop:
		m.inRounds(func(enter func(int)) { m.loop(n, enter) })
	case ir.Each:
		m.inRounds(func(enter func(int)) { m.each(n, enter) })
	case ir.Switch:
		v = m.choose(n)
	case ir.Select:
		m.selectCase(n)
	case ir.Try:
		v = m.try(n)
	case ir.With:
		m.with(n)
	case ir.Defer:
		m.postpone(n)
	case ir.Assert:
		m.assert(n)
	case ir.Effect:
		m.effect(n)
	case ir.Return, ir.Throw, ir.Break, ir.Continue:
		// An exit that is no event: it is inside an expression, or holds statements.
		_, leaves := m.simple(n)
		leaves.event = n.Source()
		panic(leaves)
	default:
		m.refuse()
	}
	m.variables = m.variables[:depth]
	return v
}

func (m *machine) branch(n *ir.Node) value {
	instance, failures := m.instanceOf(n.Kid(0)), m.failures
	if m.eval(n.Kid(0)); instance != "" && m.failures == failures {
		m.trace.Instances = append(m.trace.Instances, instance)
	} else if instance != "" {
		m.trace.Unsure = append(m.trace.Unsure, instance)
	}
	if !n.Kid(2).Is(ir.Block) {
		return m.conditional(n)
	}
	depth := len(m.variables)
	if m.decide(n.Kid(1)) {
		return m.eval(n.Kid(2))
	}
	m.variables = m.variables[:depth] // a pattern that failed binds nothing
	return m.eval(n.Kid(3))
}

// decide evaluates a condition that directs the run.
func (m *machine) decide(condition *ir.Node) bool {
	result := m.test(condition)
	m.explain(condition, condition.Source(), "is "+m.dialect.booleans[int(truth(result).num)])
	return result
}

func (m *machine) assert(n *ir.Node) {
	if !m.decide(n.Kid(0)) {
		event := m.scene.event(n)
		m.trace.Ran = append(m.trace.Ran, event)
		raises := "AssertionError"
		if m.dialect.identity {
			raises = "?" // each library's check has its own
		}
		panic(&exit{kind: ir.Throw, event: event, raises: raises})
	}
}

func (m *machine) effect(n *ir.Node) {
	if m.dialect.floors && Mentions(n.Text, "import") && len(n.Kids) == 0 {
		// Python's imports run, and can raise.
		if module, _, isFrom := strings.Cut(n.Source(), " import "); isFrom {
			m.attempt(n, module+" import …")
		} else {
			m.attempt(n, n.Source())
		}
	}
	m.didUse(n)
	for _, part := range n.Kids {
		switch {
		case n.Name == "delete" && part.Is(ir.Member, ir.Index):
			if part.Kid(0).Is(ir.Name) && (part.Is(ir.Member) || part.Kid(1).Is(ir.String)) {
				m.store(part, value{}) // no premise can say what it holds from here on
			}
			m.disturb(m.deref(m.eval(part.Kid(0)), part))
		case n.Name == "delete":
			m.refuse()
		case n.Name == "send" && part == n.Kid(0):
			m.disturb(m.eval(part))
		case n.Name == "go":
			m.skip(part)
			m.capture(part)
		default:
			m.eval(part)
		}
	}
	m.transfer(n)
}

// maxRounds bounds a loop at what a reader can follow.
const maxRounds = 6

func (m *machine) loop(n *ir.Node, enter func(round int)) {
	m.eval(n.Kid(0))
	m.loops++
	for round := 0; ; round++ {
		if n.Name != "do" { // whose condition ends a round
			enter(round)
		}
		if condition := n.Kid(1); condition != nil && !condition.Is(ir.Nop) && (round > 0 || n.Name != "do") && !m.decide(condition) {
			m.eval(n.Kid(4))
			return
		}
		if enter(round); round == maxRounds {
			m.refuse()
		}
		if !m.round(n.Kid(3)) {
			return
		}
		m.eval(n.Kid(2))
	}
}

// round runs a loop's body and reports whether the loop goes on.
func (m *machine) round(body *ir.Node) bool {
	taken := m.catch(func() { m.eval(body) })
	if taken != nil && (taken.kind != ir.Break && taken.kind != ir.Continue || taken.labelled) {
		panic(taken)
	}
	return taken == nil || taken.kind == ir.Continue
}

func (m *machine) each(n *ir.Node, enter func(round int)) {
	if strings.HasPrefix(n.Name, "var ") || n.Name == "range" && Mentions(m.side.Types[n.Kid(1).Text], "chan") {
		m.refuse()
	}
	over, position := m.numbered(n)
	if callee := over.Kid(0); m.dialect.errors == byResult && over.Is(ir.Call) && callee.Is(ir.Member) && (callee.Name == "iter" || callee.Name == "into_iter") {
		over = callee.Kid(0)
	}
	var collection value
	if spelt := m.textSpeltBy(n, over); spelt != nil {
		collection = m.spellOut(spelt)
	} else {
		collection = m.settle(m.eval(over), asItems)
	}
	length := len(collection.items())
	for round, item := range m.itemsOf(n, collection) {
		enter(round)
		if position.kind == number {
			item = compound(tuple, "", position, item)
			position.num++
		}
		depth := len(m.variables)
		m.destructure(n.Kid(0), item, !m.dialect.floors)
		outer := m.looping
		m.looping = ir.Names(n.Kid(0))
		more := m.round(n.Kid(2))
		m.variables, m.looping = m.variables[:depth], outer
		if len(collection.items()) != length || collection.seq != nil && collection.seq.lost || collection.in != nil && m.epoch[collection.in.origin] > 0 {
			m.refuse()
		}
		if !more {
			return
		}
	}
	m.eval(n.Kid(3))
}

// numbered returns what a loop goes through and, if it numbers that with enumerate, the first
// number. One that it cannot follow must not become an input.
func (m *machine) numbered(loop *ir.Node) (over *ir.Node, first value) {
	over, first = loop.Kid(1), integer(0)
	numbersOtherwise := strings.HasSuffix(over.Text, ".entries()") || strings.HasSuffix(over.Text, ".char_indices()")
	switch counter, callee, start := loop.Kid(0).Kid(0), over.Kid(0), over.Kid(2); {
	case numbersOtherwise && (m.dialect.errors == byResult || counter != nil && Mentions("i j n idx index", counter.Text)):
	case !Mentions(over.Text, "enumerate"):
		return over, value{}
	case !over.Is(ir.Call) || callee.Name != "enumerate":
	case m.dialect.errors == byResult && callee.Is(ir.Member):
		first.typ = parseType("usize").num
		return callee.Kid(0), first
	case !m.dialect.floors || !callee.Is(ir.Name) || m.shadowed(callee.Name) || over.Kid(1) == nil || over.Kid(1).Is(ir.Keyword):
	case start == nil:
		return over.Kid(1), first
	case start.Is(ir.Number), start.Is(ir.Keyword) && start.Kid(0).Is(ir.Number):
		return over.Kid(1), integer(m.whole(m.eval(cmp.Or(start.Kid(0), start))))
	}
	m.refuse()
	return nil, value{}
}

// itemsOf returns what a loop's target is bound to in each round.
func (m *machine) itemsOf(n *ir.Node, collection value) []value {
	v := m.read(collection, asItems)
	// Go's range gives keys first, which are indexes only if it is over a slice.
	keyed := n.Name == "range"
	direct := n.Name == "of" || keyed && (v.in == nil || v.from.typ.kind == list || n.Kid(0).Kid(0).Is(ir.Name) && n.Kid(0).Kid(0).Name == "_")
	var items []value
	switch {
	case v.kind == null && m.dialect.errors == byErrorValue, v.kind == sized && v.num == 0:
	case v.kind == number && keyed && !n.Kid(0).Is(ir.Tuple):
		return m.count(0, m.whole(v), 1).items()
	case v.kind == null && n.Name == "of":
		m.crash(n.Kid(1), v.absence())
	case v.isSet():
		m.doubt()
	case direct && (v.kind == list || v.kind == tuple && m.dialect.floors) && len(v.items()) <= maxRounds:
		for i := range v.items() {
			items = append(items, m.item(v, i))
		}
	case v.kind == sized && v.num == 1:
		only := m.part(v, "[0]")
		if !direct {
			return []value{only}
		}
		only.in.dom = v.from.items()
		items = []value{only}
	case v.kind == sized && direct:
		m.walksThrough(v)
		for i := range int(v.num) {
			item := m.part(v, "#item")
			item.in.origin, item.in.dom = v.in.origin+itemMark(i), v.from.items()
			items = append(items, item)
		}
	default:
		m.doubt()
	}
	for i := 0; keyed && i < len(items); i++ {
		key := integer(i)
		if items[i] = compound(tuple, "", key, items[i]); !n.Kid(0).Is(ir.Tuple) {
			items[i] = key
		}
	}
	return items
}

// choose runs a switch or a match.
func (m *machine) choose(n *ir.Node) (v value) {
	m.eval(n.Kid(0))
	subject := truth(true)
	if n.Kid(1) != nil {
		subject = m.eval(n.Kid(1))
	}
	cases := n.Kids[2:]
	first := m.firstMatch(n, subject)
	if first < 0 && (n.Name == "match" || n.Whole == "") {
		if subject = m.peek(subject); n.Name == "match" && subject.kind == unlike {
			subject.from.closed, subject.from.learnt = true, [4]int{} // the compiler has seen to it that there is no other case
		}
		m.refuse()
	}
	taken := m.catch(func() {
		for i := first; i >= 0 && i < len(cases); i++ {
			if v = m.eval(cases[i].Kid(2)); cases[i].Name != ir.Falls {
				break
			}
		}
	})
	if taken != nil && (taken.kind != ir.Break || taken.labelled || !m.dialect.breaksSwitch) {
		panic(taken)
	}
	return v
}

// firstMatch returns the index of the case that a switch goes to, or -1.
func (m *machine) firstMatch(n *ir.Node, subject value) int {
	fallback := -1
	for i, c := range n.Kids[2:] {
		depth := len(m.variables)
		switch {
		case !c.Is(ir.Case):
			m.refuse()
		case len(c.Kid(0).Kids) == 0 && c.Kid(1) == nil:
			fallback = i
		case m.caseMatches(n, c, subject):
			if n.Kid(1) != nil {
				m.explain(c, n.Kid(1).Source(), "matches this case")
			}
			return i
		}
		m.variables = m.variables[:depth]
	}
	if n.Kid(1) != nil {
		m.explain(n, n.Kid(1).Source(), "matches none of the listed cases")
	}
	return fallback
}

func (m *machine) caseMatches(n, c *ir.Node, subject value) bool {
	patterns := c.Kid(0)
	matched := len(patterns.Kids) == 0 || m.heated(patterns, func() bool {
		return slices.ContainsFunc(patterns.Kids, func(p *ir.Node) bool {
			switch {
			case n.Kid(1) == nil:
				return m.decide(p)
			case n.Name == "match":
				return m.matches(p, subject)
			case n.Name == ir.OfTypes && !p.Is(ir.Null):
				return m.isOfKind(n.Kid(1), subject, p.Source())
			case m.dialect.identity:
				subject = m.deref(subject, n.Kid(1))
			}
			return m.equal(n, subject, m.eval(p), "case")
		})
	})
	return matched && (c.Kid(1) == nil || m.decide(c.Kid(1)))
}
