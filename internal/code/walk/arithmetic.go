package walk

import (
	"cmp"
	"math"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

func (m *machine) unary(n *ir.Node) value {
	operand := m.eval(n.Kid(0))
	switch n.Name {
	case "!":
		if m.dialect.errors == byResult && (operand.kind == number || operand.has(constant)) {
			break
		}
		return m.lazily(n, func(use) value {
			return derived(truth(m.heated(n, func() bool { return !m.truthOf(operand) })))
		}, operand)
	case "typeof":
		return m.lazily(n, func(use) value { return m.typeOf(n, operand) }, operand)
	case "-":
		if operand.has(foreign) {
			break
		}
		return m.lazily(n, func(use) value {
			v := m.numeric(operand)
			if v.num = 0 - v.num; !v.typ.holds(v.num) {
				m.refuse()
			}
			v.in, v.from = nil, nil
			return v
		}, operand)
	case "<-":
		m.transfer(n)
		return m.fresh(n.Source(), anonymous)
	}
	if typ, converts := strings.CutPrefix(n.Name, ir.As); converts {
		return m.cast(n, operand, typ)
	}
	return m.unsupported(n, operand)
}

func derived(v value) value {
	v.derived = true
	return v
}

// unsupported makes an input of an operation that is not computed.
func (m *machine) unsupported(n *ir.Node, operands ...value) value {
	v := inputValue(n.Name, Shorten(n.Source(), 2*longLabel), constant|foreign)
	for _, operand := range operands {
		operand = m.peek(operand)
		v.in.origin += "(" + operand.origin() + ")"
		if operand.kind == null && !m.dialect.script {
			m.refuse()
		}
		if !operand.has(constant) && (operand.in != nil || !operand.scalar()) {
			v.in.flags &^= constant | foreign
		}
		if (operand.in != nil || operand.derived) && operand.known() || operand.kind == spoilt || operand.has(beyond) {
			v.in.flags |= beyond
		}
	}
	return v
}

func (m *machine) binary(n *ir.Node) value {
	switch n.Name {
	case "&&", "||", "??":
		return m.shortCircuit(n)
	case "&", "&^", "|", "^", "<<", ">>":
		return m.bitwise(n)
	}
	if m.scene.UsesTable(n) {
		return derived(truth(m.test(n))) // the table may not stay as it is
	}
	a, b := m.operands(n)
	if m.dialect.floors && (n.Name == "-" || n.Name == "//") && (m.peek(a).kind == text || m.peek(b).kind == text) {
		m.refuse() // it raises, whether or not its result is needed
	}
	if n.IsTest() {
		return m.lazily(n, func(use) value {
			return derived(truth(m.heated(n, func() bool { return m.compare(n, a, b) })))
		}, a, b)
	}
	switch n.Name {
	case "/", "//", "%":
		if a.kind == text || a.has(spelt) {
			return m.fresh(Shorten(n.Source(), longLabel), beyond|made)
		}
		if divisor := m.peek(b); divisor.kind == number && divisor.num == 0 && m.failsOnZero(n, m.peek(a), divisor) {
			m.crash(n, "a division by zero")
		} else if divisor.kind == number && divisor.num == 0 || divisor.kind == falsy || divisor.kind == hollow {
			m.refuse()
		}
	case "+", "-", "*", "**":
	default:
		return m.unsupported(n, a, b)
	}
	if a.has(foreign) || b.has(foreign) {
		return m.unsupported(n, a, b)
	}
	if d := m.source(a); d != nil && n.Name == "+" && n.Kid(0).Is(ir.Slice) && !m.dialect.dynamic {
		d.uses |= asText // no other slice can be added to
	}
	if strings.Contains("// %", n.Name) {
		m.suggestForDivision(n, a, b)
	}
	v := m.lazily(n, func(u use) value {
		if strings.Contains("// %", n.Name) && (m.isEdited(n) || m.probe.asksForValue()) {
			m.suggestDividends(n.Name, m.settle(a, asNumber), m.peek(b))
		}
		return m.operate(n.Name, a, b, u)
	}, a, b)
	if v.kind == pending && n.Name == "+" && (a.kind == text || b.kind == text) {
		v.yields = text
	}
	return m.mutated(n, v)
}

func (m *machine) isEdited(n *ir.Node) bool { return m.scene.changed[n] || m.heat == 2 }

// mutated records a changed sum, and raises it by one if it is the mutant.
func (m *machine) mutated(n *ir.Node, v value) value {
	if m.scene.changed[n] && !m.side.IsCondition && m.probe.asksForValue() {
		m.tested(n)
	}
	if n != m.probe.Mutant || m.testing > 0 {
		return v
	}
	return value{kind: pending, later: func(u use) value {
		mutant := m.read(v, u)
		if mutant.num++; mutant.kind == text {
			mutant.str += "!"
		}
		return mutant
	}}
}

func (m *machine) operate(op string, a, b value, u use) value {
	a, b = m.pair(a, b)
	isText := func(v value) bool {
		return v.kind == text || v.kind == unread && (m.domain(v.in).scalarUses() == asText || v.in.literal != nil && v.in.literal.kind == text)
	}
	if op == "+" && (isText(a) || isText(b) || u == asText && a.kind != number && b.kind != number) {
		return m.concatenate(m.readAs(a, asText), m.readAs(b, asText))
	}
	if op == "+" && (a.kind == list || b.kind == list) {
		m.doubt()
	}
	if op == "**" {
		return m.power(a, b, false)
	}
	a, b = m.numeric(a), m.numeric(b)
	if a.from != nil && b.from != nil {
		m.teach(a, b, false)
	}
	return m.calculate(op, a, b)
}

func (m *machine) concatenate(a, b value) value {
	if a.kind != b.kind && m.dialect.floors {
		for _, v := range []value{a, b} {
			if v.from != nil && (v.kind == present || v.kind == truthy) && !v.from.typ.alien && natureOf(v.from.label) != number {
				v.from.uses |= asText // nothing else can be joined to one, so later runs draw that
			}
		}
		m.refuse()
	} else if a.kind != text && b.kind != text {
		m.doubt()
	}
	joined := value{kind: text, str: m.format(a) + m.format(b), derived: true}
	if a.kind == b.kind {
		joined.from = cmp.Or(a.from, b.from)
	}
	return joined
}

func (m *machine) numeric(v value) value {
	if v = m.read(v, asNumber); v.kind != number {
		if v.kind == null && !m.dialect.script || v.kind == text && m.dialect.floors {
			m.refuse()
		}
		m.doubt()
	}
	return v
}

// calculate does arithmetic, wherever its result is the same for every type
// that the operands could have.
func (m *machine) calculate(op string, a, b value) value {
	r := value{kind: number, derived: true, from: a.from, base: a.base, isSize: a.isSize, typ: m.typeOfResult(a, b)}
	if a.from == nil {
		r.from, r.base, r.isSize = b.from, b.base, b.isSize
	}
	if r.str = m.unitOfResult(op, a, b); r.isDuration() && (op == "*" || op == "/" || a.isDuration() != b.isDuration()) {
		r.from = nil // the input may only count units, and must not be taught durations
	}
	switch op {
	case "+":
		r.num = a.num + b.num
	case "-":
		r.num = a.num - b.num
	case "*":
		r.num = a.num * b.num
	default:
		r.num, r.typ = m.divide(op, a.num, b.num, r.typ)
	}
	if r.num == 0 {
		r.num = 0 // not minus zero
	}
	if r.num*4 != math.Trunc(r.num*4) || r.typ.float && math.Abs(r.num) > 1<<20 {
		m.doubt()
	}
	if !m.fits(r, a, b) {
		m.refuse()
	}
	return r
}

// typeOfResult is the type of a sum. In Go, a constant such as 2.0 takes the other operand's.
func (m *machine) typeOfResult(a, b value) numberType {
	if b.typ.float {
		a, b = b, a
	}
	isUntyped := a.typ.float && a.from == nil && !a.derived && a.num == math.Trunc(a.num)
	switch {
	case m.dialect.errors != byErrorValue || !isUntyped || b.typ.float:
		return combine(a.typ, b.typ)
	case b.typ.bits > 0:
		return b.typ
	}
	return numberType{}
}

func combine(a, b numberType) numberType {
	if a.float || b.float {
		return numberType{float: true}
	}
	if b.bits > a.bits {
		a, b = b, a
	}
	a.whole = a.whole && b.whole
	return a
}

func (m *machine) divide(op string, a, b float64, t numberType) (float64, numberType) {
	if b == 0 {
		m.refuse()
	}
	quotient := a / b
	switch {
	case quotient < 0 && op != "/" && m.dialect.floors && Mentions(m.side.File.Text, "Decimal"):
		m.doubt() // that type rounds towards zero
	case op == "%" && m.dialect.floors:
		return a - b*math.Floor(quotient), t
	case op == "%":
		return math.Mod(a, b), t
	case op == "//":
		return math.Floor(quotient), t
	case m.dialect.dynamic:
		return quotient, numberType{whole: m.dialect.script && quotient == math.Trunc(quotient)}
	case t.whole:
		return math.Trunc(quotient), t
	case !t.float && quotient != math.Trunc(quotient):
		m.doubt()
	}
	return quotient, t
}

// fits reports whether a result is safe from overflow. If the type is unknown,
// it has to fit the narrowest that holds the operands.
func (m *machine) fits(r, a, b value) bool {
	t := r.typ
	t.whole = false
	literals := a.from == nil && b.from == nil && !a.derived && !b.derived && a.typ.whole && b.typ.whole
	if t.bits == 0 && !t.float && !m.dialect.dynamic {
		t.unsigned = m.dialect.unsigned && a.num >= 0 && b.num >= 0
		switch widest := max(math.Abs(a.num), math.Abs(b.num)); {
		case literals && m.dialect.errors != byResult || widest >= 1<<16 || literals && widest > 255:
		case widest > 255:
			t.bits = 16
		default:
			t.bits = 8
		}
	}
	return t.holds(r.num)
}
