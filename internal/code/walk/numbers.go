package walk

import (
	"math"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// isWritten reports whether a value is a whole number that the file spells out.
func isWritten(v value) bool {
	if v.kind == unread && v.in.literal != nil {
		v = *v.in.literal
	}
	return v.kind == number && v.from == nil && v.typ.whole && !v.isDuration()
}

// canBeNumber reports whether an operand is, or may be given, a number.
func canBeNumber(v value) bool {
	return v.kind == number || v.kind == pending || v.kind == unread && (v.in.literal != nil || !v.has(constant|made|spelt|beyond))
}

// bitwise evaluates an operator on bits, if one of its operands is a mask or a count that
// the file spells out. Two inputs could as well be sets or booleans.
func (m *machine) bitwise(n *ir.Node) value {
	op, a, right := n.Name, m.eval(n.Kid(0)), n.Kid(1)
	b := m.eval(right)
	if op == "^" && !m.dialect.script && m.isYesOrNo(n.Kid(0)) && m.isYesOrNo(right) {
		return m.lazily(n, func(use) value { return derived(truth(m.truthOf(a) != m.truthOf(b))) }, a, b)
	}
	if (op == "&" || op == "|") && m.isYesOrNo(n.Kid(0)) && m.isYesOrNo(right) {
		x, y := m.truthOf(a), m.truthOf(b) // both are evaluated, whatever the first is
		both := truth(x && y || op == "|" && (x || y))
		if m.dialect.script {
			both = integer(int(both.num))
		}
		return derived(both)
	}
	mask := b
	inverts := right.Name == "~" || right.Name == "^" || right.Name == "!" && m.dialect.errors == byResult
	if op == "&" && right.Is(ir.Unary) && inverts && right.Kid(0).Is(ir.Name, ir.Number) {
		op, mask = "&^", m.eval(right.Kid(0))
	}
	if op == "&" && mask.has(foreign) && right.Is(ir.Number) {
		return m.unsupported(n, a, b).with(beyond) // a premise could have bits that the mask clears
	} else if !isWritten(a) && !isWritten(mask) || !canBeNumber(a) || !canBeNumber(mask) {
		return m.unsupported(n, a, b)
	}
	return m.mutated(n, m.lazily(n, func(use) value {
		if op != "<<" && op != ">>" {
			m.suggestBits(a, mask)
			m.suggestBits(mask, a)
		}
		return m.combineBits(op, m.plain(a), m.plain(mask))
	}, a, mask))
}

// isYesOrNo recognises a comparison, a negation and Python's bool().
func (m *machine) isYesOrNo(n *ir.Node) bool {
	return n.IsTest() && n.Name != "&&" && n.Name != "||" && (n.Name != "!" || m.dialect.errors != byResult) || n.Is(ir.Call) && Operation(m.scene.lang, n) == "truth"
}

// suggestBits teaches an input values with all, some and none of a mask's bits.
func (m *machine) suggestBits(v, mask value) {
	if v.kind != unread || v.in.literal != nil || !isWritten(mask) {
		return
	}
	bits := int(m.plain(mask).num)
	lowest, other := bits&-bits, ^bits&(bits+1)
	for _, n := range []int{bits, lowest, bits &^ lowest, other, bits | other} {
		m.domain(v.in).add(integer(n))
	}
}

func (m *machine) combineBits(op string, a, b value) value {
	x, y := int(a.num), int(b.num)
	if float64(x) != a.num || float64(y) != b.num || (y < 0 || y > 30) && (op == "<<" || op == ">>") {
		m.refuse() // it may fail, whether or not its result is needed
	} else if x < 0 || y < 0 {
		m.doubt()
	}
	r := value{kind: number, derived: true, typ: combine(a.typ, b.typ)}
	r.typ.whole = true
	switch op {
	case "&":
		r.num = float64(x & y)
	case "&^":
		r.num = float64(x &^ y)
	case "|":
		r.num = float64(x | y)
	case "^":
		r.num = float64(x ^ y)
	case "<<":
		r.num, r.typ = float64(x<<y), a.typ
	default:
		r.num, r.typ = float64(x>>y), a.typ
	}
	isLiteral := a.in == nil && b.in == nil && a.from == nil && b.from == nil
	if op == "<<" && !m.fits(r, a, b) && (!isLiteral || !r.typ.holds(r.num)) || op == ">>" && y > 7 && a.typ.bits < 32 && !m.dialect.dynamic {
		m.refuse() // Rust panics at a shift past a type's width
	}
	r.derived = !isLiteral || a.derived || b.derived
	return r
}

// power raises a number to a small whole one.
func (m *machine) power(a, b value, floats bool) value {
	a, b = m.plain(a), m.plain(b)
	if b.num < 0 || b.num > 16 || b.num != math.Trunc(b.num) {
		m.refuse()
	}
	if m.dialect.floors && !b.typ.whole {
		m.doubt() // Python's result would be a float
	}
	if floats {
		a.typ = numberType{float: true}
	}
	r := a
	r.num, r.from, r.derived = 1, nil, true
	for range int(b.num) {
		r = m.calculate("*", r, a)
	}
	r.in, r.from = nil, nil
	return r
}

// rounded evaluates floor, ceil, trunc or round, on whose ties the languages differ. Only the
// dynamic ones get an integer from them.
func (m *machine) rounded(op string, v value) value {
	if v.kind == unread && v.in.literal == nil {
		m.suggestFractions(m.domain(v.in))
	}
	if v = m.plain(v); op == "round" && v.num-math.Floor(v.num) == 0.5 {
		m.doubt()
	}
	v.num, v.in, v.from = map[string]func(float64) float64{"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": math.Round}[op](v.num)+0, nil, nil
	v.typ = numberType{whole: m.dialect.dynamic, float: !m.dialect.dynamic}
	return v
}

// suggestFractions teaches an input that is rounded values between whole numbers, if it can hold them.
func (m *machine) suggestFractions(d *domain) {
	if !d.typ.num.float && (!m.dialect.dynamic || d.typ.num.whole) {
		return
	}
	for _, n := range append(d.samplesOf(number), integer(2)) {
		if n.num >= 0 && n.num == math.Trunc(n.num) && int(n.num)%2 == 0 {
			d.add(value{kind: number, num: n.num + 0.75})
		}
	}
	d.add(value{kind: number, num: 3.25})
}

// clamping returns a function that computes Rust's clamp. That panics if its bounds are
// crossed, whether or not its result is needed.
func (m *machine) clamping(v, low, high value) func() value {
	if m.order(m.settle(low, asNumber), m.settle(high, asNumber), ">") > 0 {
		m.refuse()
	}
	return func() value { return m.extreme("min", m.extreme("max", v, low), high) }
}

// divideUp evaluates Rust's div_ceil, which only unsigned numbers have.
func (m *machine) divideUp(a, b value) value {
	if m.teach(a, b, false); a.num < 0 || b.num <= 0 {
		m.refuse()
	}
	a.num = b.num * math.Ceil(a.num/b.num)
	return m.calculate("/", a, b)
}

// cast converts a number to another type, if it fits. What is not known to be a number, as a
// character or an enum's case may not be, is left to a premise.
func (m *machine) cast(n *ir.Node, v value, typ string) value {
	t := parseType(typ).num
	if typ == "time.Duration" {
		t = numberType{whole: true, bits: 32}
	}
	isNumber := v.kind == number || v.kind == pending && v.yields == spoilt
	if v.kind == unread && canBeNumber(v) {
		isNumber = isWritten(v) || m.domain(v.in).scalarUses() == asNumber || m.domain(v.in).scalarUses() == 0 && (t.float || natureOf(v.in.label) == number)
	}
	if !isNumber || t == (numberType{}) {
		return m.unsupported(n, v)
	}
	return m.lazily(n, func(use) value {
		r := m.plain(v)
		if t.whole {
			r.num = math.Trunc(r.num) + 0
		}
		if !t.holds(r.num) || t.float && math.Abs(r.num) > 1<<20 {
			m.doubt()
		}
		r.in, r.typ = nil, t
		r.derived = r.derived || t.float // it is no untyped constant any more
		return r
	}, v)
}

// canTestNumber reports whether JavaScript's isNaN and its kin can be computed of a value.
func (m *machine) canTestNumber(v value) bool {
	if v = m.peek(v); v.kind == unread && canBeNumber(v) && !v.has(guessed) {
		d := m.domain(v.in)
		return d.scalarUses() == asNumber || m.scene.takesAnyType(d) && d.uses&asType != 0
	}
	return v.kind == pending || v.kind == number || v.kind == notFinite || v.in != nil && m.domain(v.in).uses&asType != 0
}

// testNumber evaluates those tests. Only the ones of Number convert no other type.
func (m *machine) testNumber(callee *ir.Node, v value) value {
	name := callee.Name
	if v = m.settle(v, 0); v.in != nil && v.in.literal == nil && m.heat == 2 {
		d := m.domain(v.in)
		d.add(value{kind: notFinite, str: "NaN"})
		d.add(value{kind: notFinite, str: "Infinity"})
		if strings.HasSuffix(name, "Integer") {
			d.add(value{kind: number, num: 2.5})
		}
	}
	if v.in != nil && m.canTestNumber(v) {
		v = m.read(v, 0)
	}
	switch v = m.peek(v); {
	case v.kind == notFinite:
		return derived(truth(name == "isNaN" && v.str == "NaN"))
	case callee.Is(ir.Member) && (v.kind == text || v.kind == boolean || v.kind == null || v.kind == list || v.isObject()):
		return derived(truth(false))
	case v.kind != number || math.IsNaN(v.num) || math.Abs(v.num) > math.MaxInt32:
		m.doubt()
	}
	return derived(truth(name == "isFinite" || strings.HasSuffix(name, "Integer") && v.num == math.Trunc(v.num)))
}
