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
	case ir.Match:
		return truth(m.test(n))
	case ir.Other:
		return m.unknown(n)
	}
	return m.control(n)
}

func (m *machine) evalAll(nodes []*ir.Node) []value {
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

// skip passes over code that is not evaluated, unless it may matter.
func (m *machine) skip(n *ir.Node) {
	if callee, _, _ := strings.Cut(m.world.Failure.Call, "("); Mentions(n.Text, lastName(callee)) {
		m.refuse()
	}
	if n.Is(ir.Func) {
		return
	}
	if n.Has(ir.Assign, ir.Return, ir.Break, ir.Continue, ir.Throw, ir.Propagate, ir.Borrow, ir.Effect) {
		m.refuse()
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
	for _, v := range m.evalAll(n.Kids) {
		m.lend(v)
	}
	if n.Kind == ir.New {
		m.attempt(n, m.scene.labels[n])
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
			p = m.readAs(p, asText)
			joined.str += m.format(p)
		}
		return joined
	}, parts...)
}

// format writes a value into a string.
func (m *machine) format(v value) string {
	switch {
	case v.kind == text:
		return v.str
	case v.kind == number && v.typ.whole:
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
	return m.count(from, to)
}

func (m *machine) count(from, to int) value {
	if to-from > maxRounds {
		m.doubt()
	}
	var items []value
	for i := from; i < to; i++ {
		items = append(items, integer(i))
	}
	return compound(list, "", items...)
}

func (m *machine) whole(v value) int {
	if v = m.read(v, asNumber); v.kind != number || v.num != float64(int(v.num)) {
		m.doubt()
	}
	return int(v.num)
}

// deref prepares to look inside a value, which fails if it is null.
func (m *machine) deref(v value, n *ir.Node) value {
	if v.yields == null {
		v = m.settle(v, 0)
	}
	if v = m.peek(v); v.kind == unread && !v.has(made|beyond|spelt) && m.domain(v.in).uses&asNull != 0 {
		v = m.read(v, 0)
	}
	switch {
	case v.has(broken), v.kind == falsy, v.kind == hollow && !m.dialect.script:
		m.refuse()
	case v.kind != null:
	case m.dialect.errors == byErrorValue && !n.Is(ir.Member), strings.HasPrefix(n.Name, "__"):
		m.refuse()
	default:
		m.crash(n, "a "+v.str+" value")
	}
	return v
}

// object evaluates what a Member, an Index or a Call is applied to. It reports
// false if an optional chain stops there.
func (m *machine) object(n *ir.Node) (value, bool) {
	v := m.eval(n.Kid(0))
	if v.cut && v.kind == null && n.Kid(0).Is(ir.Member, ir.Index, ir.Call) {
		return v, false
	}
	if n.Optional {
		if v = m.peek(m.settle(v, asNull)); v.kind == unread && m.testing > 0 && !v.has(made) {
			v = m.read(v, asNull)
		}
		if v.kind == null {
			return value{kind: null, str: "undefined", cut: true}, false
		}
	}
	return m.deref(v, n), true
}

func (m *machine) member(n *ir.Node) value {
	if _, local := m.side.Locals[n.Name]; m.dialect.identity && n.Kid(0).Text == "this" && !local && m.local(n.Name) == nil {
		return m.variable(n.Name)
	}
	object, ok := m.object(n)
	if !ok {
		return object
	}
	if m.dialect.properties[n.Name] != "" && n.Kid(0).Text != "this" {
		return m.lazily(n, func(use) value { return m.length(object, "_."+n.Name) }, object)
	}
	if i, err := strconv.Atoi(n.Name); err == nil && object.kind == tuple && !object.seq.lost {
		return m.item(object, i)
	}
	v := m.inside(n, object, "."+n.Name)
	if v.kind == unread && m.isConstant(n, object) {
		v.in.flags |= constant | foreign
	}
	return v
}

func (m *machine) isConstant(n *ir.Node, object value) bool {
	if m.dialect.errors == byErrorValue {
		return object.has(constant) && n.Kid(0).Is(ir.Name)
	}
	return !ir.IsVariable(n.Name) && (object.has(constant) || n.Name == strings.ToUpper(n.Name))
}

// inside returns a field or an element of an input.
func (m *machine) inside(n *ir.Node, object value, suffix string) value {
	if object.in == nil {
		if object.kind == pending {
			return inputValue(object.origin()+suffix, n.Source(), guessed)
		}
		return m.fresh(n.Source(), beyond)
	}
	origin := m.within(object) + suffix
	if f, ok := m.fields[origin]; ok {
		if f.path != n.Source() {
			return value{}
		}
		return f.value
	}
	v := inputValue(origin, Shorten(strings.ReplaceAll(n.Source(), "?.", "."), 2*longLabel), object.in.flags&(beyond|spelt|guessed))
	if object.scalar() || object.kind == list || n.Is(ir.Index) && m.epoch[object.in.origin] > 0 {
		v.in.flags |= beyond
	}
	return v
}

func (m *machine) index(n *ir.Node) value {
	object, ok := m.object(n)
	if !ok {
		return object
	}
	if r := n.Kid(1); r.Is(ir.Range) && r.Name == ".." {
		return m.slice(n, object, r.Kid(0), r.Kid(1))
	}
	key := m.peek(m.eval(n.Kid(1)))
	if object.kind == pending && key.kind == number {
		object = m.mildly(func() value { return m.settle(object, 0) })
	}
	switch {
	case object.kind == list || object.kind == text || object.kind == tuple:
		return m.element(n, m.read(object, asItems), m.whole(key))
	case object.kind == sized && key.kind != text:
		// It may be a map, which has no bounds.
		if i := m.whole(key); i >= int(object.num) || i < 0 && (!m.dialect.floors || -i > int(object.num)) {
			if object.from.typ.kind != list || m.epoch[object.in.origin] > 0 {
				m.refuse()
			}
			return m.outOfRange(n)
		}
	}
	v := m.inside(n, object, "["+key.origin()+"]")
	if key.in != nil && key.scalar() && v.kind == unread {
		v.in.flags |= guessed
	}
	return v
}

func (m *machine) element(n *ir.Node, object value, i int) value {
	length := len(object.items()) + len(object.str)
	if object.kind != text {
		length = len(object.items())
	}
	if i < 0 && m.dialect.floors {
		i += length
	}
	switch {
	case i < 0 || i >= length:
		return m.outOfRange(n)
	case object.kind != text:
		return m.item(object, i)
	case m.dialect.dynamic:
		return value{kind: text, str: object.str[i : i+1], from: object.from, derived: true}
	}
	return value{kind: char, num: float64(object.str[i]), derived: true}
}

func (m *machine) outOfRange(n *ir.Node) value {
	if !m.dialect.script {
		m.crash(n, "an index out of range")
	}
	return value{kind: null, str: "undefined"}
}

// slice takes part of a string or a list. It is never put off if its bounds
// could be wrong for a length that is known.
func (m *machine) slice(n *ir.Node, object value, from, to *ir.Node) value {
	object = m.deref(object, n)
	ends := m.evalAll([]*ir.Node{from, to})
	if !object.known() || object.kind == present || object.kind == truthy || object.kind == filled {
		return m.inside(n, object, "["+ends[0].origin()+":"+ends[1].origin()+"]")
	}
	if object.kind != text {
		m.refuse()
	}
	bounds := [2]int{0, len(object.str)}
	for i, end := range []*ir.Node{from, to} {
		if end != nil {
			bounds[i] = m.whole(ends[i])
		}
		if m.dialect.floors && bounds[i] < 0 {
			bounds[i] += len(object.str)
		}
	}
	if bounds[0] < 0 || bounds[0] > bounds[1] || bounds[1] > len(object.str) {
		m.refuse()
	}
	return value{kind: text, str: object.str[bounds[0]:bounds[1]], from: object.from, derived: true}
}
