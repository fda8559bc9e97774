package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// longLabel is the length past which an input takes its variable's name.
const longLabel = 30

// eval evaluates a node for its effects, and as little of its value as it can.
func (m *machine) eval(n *ir.Node) value {
	if n == nil {
		return value{}
	}
	m.tick()
	m.visit(n)
	if u, ok := m.scene.tableUses[n]; ok && !n.Is(ir.Call, ir.Binary) {
		return m.onTable(n, u)
	} else if l, ok := m.scene.likenings[n]; ok {
		return derived(truth(m.heated(n, func() bool { return m.liken(n, l) })))
	} else if r, ok := m.scene.retrievals[n]; ok {
		return m.retrieve(n, r)
	} else if r, ok := m.scene.recounts[n]; ok {
		return m.recount(n, r)
	} else if isChecked, ok := m.scene.assertions[n]; ok {
		return m.assertType(n, isChecked)
	}
	switch n.Kind {
	case ir.Nop:
		return value{}
	case ir.Number, ir.String, ir.Char, ir.Bool, ir.Null:
		return m.literal(n)
	case ir.Name:
		return m.variable(n.Name)
	case ir.Member:
		return m.member(n)
	case ir.Index:
		return m.index(n)
	case ir.Slice:
		return m.slice(n, m.eval(n.Kid(0)), n.Kid(1), n.Kid(2))
	case ir.Call:
		return m.call(n)
	case ir.Keyword:
		return m.eval(n.Kid(0))
	case ir.New, ir.Record, ir.Func:
		return m.construct(n)
	case ir.List, ir.Tuple:
		return m.collection(n)
	case ir.Template:
		return m.template(n)
	case ir.Range:
		return m.span(n)
	case ir.Unary:
		return m.unary(n)
	case ir.Binary:
		return m.binary(n)
	case ir.Borrow:
		return m.borrow(n)
	case ir.Propagate:
		return m.propagate(n)
	case ir.Is:
		operand := m.eval(n.Kid(0))
		return m.lazily(n, func(use) value { return truth(m.isInstance(n, operand)) }, operand)
	case ir.Quantifier:
		return m.quantify(n)
	case ir.Match:
		return truth(m.test(n))
	case ir.Other:
		return m.unknown(n)
	}
	return m.control(n)
}

func (m *machine) evalAll(nodes []*ir.Node) []value {
	m.arguments++
	defer func() { m.arguments-- }()
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = m.eval(n)
	}
	return values
}

func (m *machine) literal(n *ir.Node) value {
	switch n.Kind {
	case ir.String:
		return textOf(n.Name)
	case ir.Bool:
		return truth(n.Name == m.dialect.booleans[1])
	case ir.Null:
		return value{kind: null, str: n.Name}
	case ir.Char:
		if len(n.Name) == 1 {
			return value{kind: char, num: float64(n.Name[0])}
		}
	default:
		if v, whole, ok := n.Value(); ok {
			return value{kind: number, num: v, typ: numberType{whole: whole || m.dialect.script && v == float64(int(v)), float: !whole}}
		}
	}
	return inputValue(n.Text, n.Text, constant|foreign)
}

// mildly returns f's value, or a spoilt one if that cannot be known.
func (m *machine) mildly(f func() value) (v value) {
	if d := doubted(func() { v = f() }); d != nil && !d.mild {
		panic(*d)
	}
	return v
}

// lazily puts off an operation until its result is needed, so that its operands
// need no facts before then. One whose operands are known, or that might go
// wrong on what is known of them, is done at once.
func (m *machine) lazily(n *ir.Node, compute func(use) value, operands ...value) value {
	if m.probe.asksForValue() && m.scene.changed[n] && !n.IsTest() {
		compute = m.explaining(n, compute)
	}
	ready, origin := true, n.Name+"("
	for _, v := range operands {
		v = m.peek(v)
		if v.kind == null || v.kind == list || v.kind == falsy || v.kind == hollow {
			return m.mildly(func() value { return compute(0) })
		}
		ready = ready && v.known()
		origin += v.origin() + ","
	}
	if ready {
		return m.mildly(func() value { return compute(0) })
	}
	return value{kind: pending, str: origin + ")", later: compute}
}

// explaining makes an operation show its result in the trace, once.
func (m *machine) explaining(n *ir.Node, compute func(use) value) func(use) value {
	isShown := false
	return func(u use) value {
		v := compute(u)
		if spelling, ok := m.dialect.spell(v); ok && !isShown && m.testing == 0 && spelling != n.Text && v.kind != boolean {
			m.explain(n, n.Source(), "is `"+spelling+"`")
			isShown = true
		}
		return v
	}
}

// skip passes over code that is not evaluated, unless it may matter.
func (m *machine) skip(n *ir.Node) {
	if m.isWatched(n) {
		m.refuse()
	}
	if m.didUse(n); n.Is(ir.Func) {
		return
	}
	if n.Has(ir.Assign, ir.Return, ir.Break, ir.Continue, ir.Throw, ir.Propagate, ir.Effect) {
		m.refuse()
	} else if n.Has(ir.Borrow) {
		m.capture(n)
	}
	absent := func(v value) bool {
		return v.kind == null || v.kind == falsy || v.has(broken) || v.kind == variant && v.str == "None" && Mentions(n.Text, "unwrap")
	}
	if slices.ContainsFunc(m.world.Facts, func(f Fact) bool { return absent(f.value) && Mentions(n.Text, f.Label) }) {
		m.refuse()
	}
	for d := range ir.Own(n) {
		if d.Is(ir.Name) && absent(m.peek(m.variable(d.Name))) {
			m.refuse()
		}
	}
}

// unknown makes an input of an expression that is not understood.
func (m *machine) unknown(n *ir.Node) value {
	m.skip(n)
	m.capture(n)
	v := inputValue("‹"+n.Source()+"›", Shorten(n.Source(), 2*longLabel), 0)
	if len(n.Kids) == 0 && strings.ContainsAny(n.Text[:min(len(n.Text), 3)], `"'0123456789`) {
		v.in.flags |= spelt | constant // a literal of a kind that is not decoded
	}
	for d := range ir.Own(n) {
		if d.Is(ir.Name) {
			operand := m.peek(m.variable(d.Name))
			if v.in.origin += operand.origin(); operand.scalar() || operand.kind == list {
				v.in.flags |= beyond
			}
		}
	}
	if slices.ContainsFunc(m.world.Facts, func(f Fact) bool { return f.value.scalar() && f.Label != v.in.label && Mentions(n.Text, f.Label) }) {
		v.in.flags |= beyond
	}
	return v
}

func (m *machine) construct(n *ir.Node) value {
	label := Shorten(n.Source(), longLabel)
	if n.Kind == ir.Func {
		m.skip(n)
		m.capture(n)
		if n.Whole != "" && n.Name != "" && !strings.HasPrefix(n.Whole, "return") {
			m.bind(n.Name, m.fresh(n.Name, made), false)
		}
		return m.fresh(label, made|anonymous)
	}
	parts := m.evalAll(slices.DeleteFunc(slices.Clone(n.Kids), func(k *ir.Node) bool { return k == nil }))
	m.did(label, parts...)
	for _, v := range parts {
		m.lend(v)
	}
	if n.Kind == ir.New {
		if n.Name != "Error" && !makesError(n.Name) {
			m.attempt(n, m.scene.labels[n])
		}
		if ir.IsEmpty(n) {
			return m.fresh(label, made|anonymous|empty)
		}
		return m.fresh(label, made|anonymous)
	}
	return m.fresh(label, made|spelt)
}

// lend gives up on a list that other code now holds.
func (m *machine) lend(v value) {
	if v.kind == list && v.in == nil {
		v.seq.lost = true
	}
}

func (m *machine) collection(n *ir.Node) value {
	items := m.evalAll(n.Kids)
	if slices.ContainsFunc(n.Kids, func(k *ir.Node) bool { return k.Is(ir.Other) }) && m.dialect.dynamic {
		m.did("list", items...)
		return m.fresh(Shorten(n.Source(), longLabel), made|spelt)
	}
	if n.Kind == ir.Tuple {
		return compound(tuple, "", items...)
	}
	for i := 0; i < len(items) && !m.dialect.dynamic; i++ {
		items[i] = m.assignedTo(items[i], value{})
	}
	return compound(list, "", items...)
}

func (m *machine) template(n *ir.Node) value {
	if len(n.Kids) == 0 {
		return m.fresh(Shorten(n.Source(), longLabel), made|spelt|constant)
	}
	parts := m.evalAll(n.Kids)
	return m.lazily(n, func(use) value {
		joined := value{kind: text, derived: true}
		for _, p := range parts {
			if p.kind == unread && natureOf(p.in.label) == number {
				p = m.readAs(p, asNumber)
			}
			p = m.readAs(p, asText)
			joined.str += m.format(p)
		}
		return joined
	}, parts...)
}

// sprintf fills in a Go format whose only verbs are %s and %d.
func (m *machine) sprintf(format string, args []value) value {
	pieces := strings.Split(format, "%")
	if len(pieces) != len(args)+1 {
		m.doubt()
	}
	joined := value{kind: text, str: pieces[0], derived: true}
	for i, piece := range pieces[1:] {
		want := map[string]kind{"s": text, "d": number}[piece[:min(1, len(piece))]]
		if want == spoilt || m.source(args[i]) != nil && m.source(args[i]).typ.alien {
			m.doubt()
		}
		v := m.readAs(args[i], useOf(want))
		if v.kind != want {
			m.doubt()
		}
		joined.str += m.format(v) + piece[1:]
	}
	return joined
}

// format writes a value into a string.
func (m *machine) format(v value) string {
	switch {
	case v.kind == text:
		return v.str
	case v.kind == number && v.typ.whole && !v.isDuration():
		return strconv.Itoa(int(v.num))
	}
	m.doubt()
	return ""
}

// readAs reads a value as the scalar that it is known to be, or else as guess.
func (m *machine) readAs(v value, guess use) value {
	if v = m.settle(v, guess); v.known() || v.kind == unread && m.domain(v.in).scalarUses() != 0 {
		guess = 0
	}
	if m.dialect.errors == byResult && v.in != nil && m.epoch[v.in.origin] > 0 {
		m.doubt() // Rust changes texts and characters in place
	}
	return m.read(v, guess)
}

// span makes a list of a short Rust range.
func (m *machine) span(n *ir.Node) value {
	ends := m.evalAll(n.Kids)
	if m.statement == nil || !m.statement.Is(ir.Each) || m.statement.Kid(1) != n {
		return m.fresh(n.Source(), made|spelt)
	}
	from, to := m.whole(ends[0]), m.whole(ends[1])
	if n.Name == "..=" {
		to++
	}
	return m.count(from, to, 1)
}

func (m *machine) pythonRange(args []value) value {
	if len(args) == 1 {
		return m.count(0, m.whole(args[0]), 1)
	} else if len(args) == 2 {
		return m.count(m.whole(args[0]), m.whole(args[1]), 1)
	}
	return m.count(m.whole(args[0]), m.whole(args[1]), m.whole(args[2]))
}

// count lists the numbers from one up or down to just short of another.
func (m *machine) count(from, to, step int) value {
	if step == 0 {
		m.refuse()
	}
	var items []value
	for i := from; (to-i)*step > 0; i += step {
		if items = append(items, integer(i)); len(items) > maxRounds {
			m.doubt()
		}
	}
	return compound(list, "", items...)
}

func (m *machine) whole(v value) int {
	if v = m.read(v, asNumber); v.kind != number || v.num != float64(int(v.num)) || v.isDuration() {
		m.doubt()
	}
	return int(v.num)
}
