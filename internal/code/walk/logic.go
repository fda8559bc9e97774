package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// test evaluates a condition.
func (m *machine) test(n *ir.Node) bool {
	m.visit(n)
	m.testing++
	defer func() { m.testing-- }()
	return m.heated(n, func() bool {
		switch l, likens := m.scene.likenings[n]; {
		case likens:
			return m.liken(n, l)
		case n.Is(ir.Binary) && n.Name == "&&":
			return m.test(n.Kid(0)) && m.test(n.Kid(1))
		case n.Is(ir.Binary) && n.Name == "||":
			return m.test(n.Kid(0)) || m.test(n.Kid(1))
		case n.Is(ir.Unary) && n.Name == "!":
			return !m.test(n.Kid(0))
		case n.Is(ir.Match):
			return m.match(n)
		case n.Is(ir.Binary) && m.scene.UsesTable(n):
			return m.onTable(n, m.scene.tableUses[n]).num != 0
		case n.IsTest() && n.Is(ir.Binary):
			a, b := m.operands(n)
			return m.compare(n, a, b)
		case n.Is(ir.Name) && m.dialect.identity && m.side.Types[n.Name] == "Boolean":
			return m.truthOf(m.deref(m.eval(n), n))
		}
		return m.truthOf(m.eval(n))
	})
}

// heated evaluates a test. If the edit changed it, the inputs that it reads are
// marked as worth varying.
func (m *machine) heated(n *ir.Node, test func() bool) bool {
	outer, decided := m.heat, len(m.trace.Decisions)
	if m.margin, m.searched = Wide, false; m.scene.changed[n] {
		m.heat = 2
		m.tested(n)
	} else {
		m.heat = min(m.heat, 1)
	}
	result := test()
	if m.heat = outer; len(m.trace.Decisions) == decided {
		m.trace.Decisions = append(m.trace.Decisions, Decision{n, result, m.margin, m.searched})
	}
	return result != (n == m.probe.Mutant)
}

// answer evaluates a call that answers yes or no, as the test that it is.
func (m *machine) answer(call *ir.Node) value {
	if _, likens := m.scene.likenings[call]; likens {
		return m.eval(call)
	}
	return derived(truth(m.heated(call, func() bool {
		v := m.read(m.eval(call), asBool)
		if v.kind != boolean {
			m.doubt()
		}
		return v.num != 0
	})))
}

func (m *machine) tested(n *ir.Node) {
	if !slices.Contains(m.trace.Tests, n) {
		m.trace.Tests = append(m.trace.Tests, n)
	}
}

func (m *machine) truthOf(v value) bool {
	if !m.dialect.dynamic {
		if v = m.read(v, asBool); v.kind != boolean {
			m.refuse()
		}
		return v.num != 0
	}
	if v = m.settle(v, asTruth); v.has(made) && m.dialect.script && !v.has(constant) {
		return true
	} else if v.has(made) && makesError(strings.Split(v.in.label, "(")[0]) {
		m.doubt() // nobody would believe that an exception is falsy
	}
	if v.in != nil && m.epoch[v.in.origin] > 0 && !m.dialect.script {
		m.doubt()
	}
	switch v = m.read(v, asTruth); v.kind {
	case number, boolean:
		return v.num != 0
	case text:
		return v.str != ""
	case null, falsy, hollow:
		return false
	case truthy, filled, copies:
		return true
	case list, tuple:
		return m.dialect.script || len(v.items()) > 0
	case sized:
		// In JavaScript an empty array is truthy and an empty string is not.
		if v.num > 0 || !m.dialect.script || v.from.typ.kind == list {
			return v.num > 0 || m.dialect.script
		} else if v.in != nil && (natureOf(v.in.label) == list || m.statement != nil && strings.Contains(m.statement.Source(), "Array.isArray("+v.in.label+")")) {
			m.assumeList(v)
			return true
		}
	}
	m.doubt()
	return false
}

// shortCircuit evaluates &&, || or ?? for its value.
func (m *machine) shortCircuit(n *ir.Node) value {
	left := m.eval(n.Kid(0))
	return m.either(n, left, func(arms []value) value {
		if n.Kid(1).Is(ir.Number, ir.String) && m.dialect.dynamic {
			m.teachFallbacks(n)
			if v := m.settle(left, 0); v.kind == unread && m.domain(v.in).scalarUses() == 0 {
				m.domain(v.in).uses |= useOf(m.literal(n.Kid(1)).kind)
			}
		}
		goesOn := m.heated(n, func() bool {
			if n.Name == "??" {
				return m.isNull(left, value{kind: null, str: m.dialect.null}, true)
			}
			return m.truthOf(left) == (n.Name == "&&")
		})
		if !goesOn {
			v := m.resolve(left)
			v.derived = true
			return v
		}
		return m.arm(n.Kid(1), arms, 0)
	}, n.Kid(1))
}

// teachFallbacks gives the inputs of a ?? b ?? "c" the type of its literal, and values that
// tell them apart.
func (m *machine) teachFallbacks(chain *ir.Node) {
	var operands []*ir.Node
	left := chain.Kid(0)
	for ; left.Is(ir.Binary) && left.Name == chain.Name; left = left.Kid(0) {
		operands = append(operands, left.Kid(1))
	}
	if len(operands) == 0 || chain.Name == "&&" {
		return
	}
	for _, operand := range append(operands, left) {
		d := m.domain(&input{label: cmp.Or(m.scene.labels[operand], plain(operand.Source()))})
		if d.scalarUses() == 0 && d.uses&^(asNull|asTruth) == 0 {
			d.uses |= useOf(m.literal(chain.Kid(1)).kind)
		}
		d.uses |= asPeer
	}
}

// conditional evaluates a ? b : c.
func (m *machine) conditional(n *ir.Node) value {
	if n.Kid(1).Has(ir.Assign) {
		m.refuse()
	}
	if m.testing > 0 || m.scene.changed[n.Kid(1)] {
		if m.decide(n.Kid(1)) {
			return m.promote(n, n.Kid(2), m.eval(n.Kid(2)))
		}
		return m.promote(n, n.Kid(3), m.eval(n.Kid(3)))
	}
	condition := m.eval(n.Kid(1))
	return m.either(n, condition, func(arms []value) value {
		if m.truthOf(condition) {
			return m.promote(n, n.Kid(2), m.arm(n.Kid(2), arms, 0))
		}
		return m.promote(n, n.Kid(3), m.arm(n.Kid(3), arms, 1))
	}, n.Kid(2), n.Kid(3))
}

// either puts off a choice between arms, if evaluating all of them does nothing
// that could be seen. Otherwise it chooses now, and choose gets no values.
func (m *machine) either(n *ir.Node, chooser value, choose func(arms []value) value, arms ...*ir.Node) value {
	loud := func(arm *ir.Node) bool {
		return m.isWatched(arm) ||
			arm.Has(ir.Assign, ir.Block, ir.Propagate, ir.Borrow, ir.Return, ir.Throw, ir.Break, ir.Continue, ir.Effect, ir.Match) || m.disturbs(arm)
	}
	if m.peek(chooser).known() || n.Whole != "" || slices.ContainsFunc(arms, loud) {
		return choose(nil)
	}
	var values []value
	steps, testing := len(m.trace.Steps), m.testing
	if doubted(func() {
		if m.catch(func() { values = m.evalAll(arms) }) != nil {
			m.doubt()
		}
	}) != nil {
		m.trace.Steps, m.testing = m.trace.Steps[:steps], testing
		return choose(nil)
	}
	origin := n.Name + "(" + chooser.origin() + values[0].origin() + ")"
	return value{kind: pending, str: origin, yields: null, later: func(use) value { return choose(values) }}
}

func (m *machine) arm(n *ir.Node, values []value, i int) value {
	if values == nil {
		return m.eval(n)
	}
	return values[i]
}
