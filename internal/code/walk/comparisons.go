package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// compare evaluates a comparison.
func (m *machine) compare(n *ir.Node, a, b value) bool {
	switch n.Name {
	case "==", "===", "is":
		return m.equality(n, a, b, n.Name)
	case "!=", "!==":
		return !m.equality(n, a, b, "="+n.Name[1:])
	case "is not":
		return !m.equality(n, a, b, "is")
	case "in":
		return m.isIn(n, a, b)
	case "not in":
		return !m.isIn(n, a, b)
	}
	return m.ordered(n, a, b, n.Name)
}

func (m *machine) equality(n *ir.Node, a, b value, op string) bool {
	result := m.equal(n, a, b, op)
	if m.dialect.identity {
		m.unboxOperands(n, a, b)
	}
	return m.agreed(n.Kid(0).Source()+" "+op+" "+n.Kid(1).Source(), result)
}

// agreed returns a test's result, unless the world assumes the opposite. That
// can happen when other facts settle a test that elsewhere had to be assumed.
func (m *machine) agreed(label string, result bool) bool {
	if slices.ContainsFunc(m.world.Facts, func(f Fact) bool { return f.Label == label && (f.value.num != 0) != result }) {
		m.refuse()
	}
	return result
}

func (m *machine) isIn(n *ir.Node, a, b value) bool {
	if is, ok := m.isInRange(n, a); ok {
		return is
	}
	if b = m.deref(b, n); !m.dialect.script && m.searchable(b, a) {
		return m.contains(n, b, a)
	}
	if b.in != nil && m.epoch[b.in.origin] > 0 {
		m.doubt() // the code has just altered what it holds
	}
	return m.assume(m.labelOfTest(n, "in"), a.origin()+" in "+b.origin(), b)
}

// assume makes an input of a test that cannot be computed. That is sound only
// while no fact gives a value to what it speaks of.
func (m *machine) assume(label, origin string, about ...value) bool {
	v := inputValue(origin, Shorten(label, 2*longLabel), 0)
	for _, subject := range about {
		subject = m.peek(subject)
		if subject.kind == spoilt || m.isStillEmpty(subject) || subject.has(spelt|beyond|broken) && !subject.has(constant) || subject.known() && subject.kind < present || subject.kind == notFinite || subject.kind == sized && subject.num == 0 {
			m.doubt()
		}
		if subject.in != nil {
			v.in.origin += m.within(subject)
		}
	}
	return m.read(v, asBool|asTest).num != 0
}

// pair settles two operands, each with the other's type as its hint.
func (m *machine) pair(a, b value) (value, value) {
	if a.kind == pending && b.kind != pending {
		b, a = m.pair(b, a)
		return a, b
	}
	a = m.peek(m.settle(a, 0))
	return a, m.peek(m.settle(b, useOf(a.kind)))
}

// equal compares two values. op is ==, ===, is, equals or case.
func (m *machine) equal(n *ir.Node, a, b value, op string) bool {
	a, b = m.pair(a, b)
	if rank(a) > rank(b) {
		a, b = b, a
	}
	// Now b is the better known of the two.
	switch {
	case op == "is" && (isSentinel(a, b) || isSentinel(b, a)):
		m.doubt()
	case m.isOfOwnType(b) && a.in != nil && Mentions("any interface{}", m.side.Types[a.in.label]):
		m.doubt() // an interface that holds the same number may hold it as another type
	case b.kind == null:
		return m.equalsNull(n, a, b, op)
	case a.isObject() && b.scalar() && op != "==":
		return false
	case a.has(typeOf) && b.kind == text && b.str == "undefined":
		return m.isNull(a.in.about[0], value{kind: null, str: b.str}, false)
	case b.kind == variant && b.seq == nil && b.in == nil:
		_, is := m.isVariant(a, b)
		return is
	case a.isBareConstant() && b.isBareConstant() && m.holdsOneOf(n, a, b):
		return m.sameConstant(a, b)
	case b.kind == unread && b.has(constant) && (!a.has(constant) || m.dialect.errors == byResult && op == "case") && m.byName(a, b):
		m.suggestCases(a, b.in.label)
		_, is := m.isVariant(a, value{kind: variant, str: b.in.label})
		return is
	case b.kind == unread && b.in.literal == nil && m.domain(b.in).scalarUses() == 0 || b.has(foreign) || b.kind >= present:
		if a.kind == unread && m.domain(a.in).scalarUses() != 0 && b.kind == unread && !b.has(foreign) {
			a, b = b, a
			break
		}
		return m.assumeEqual(n, a, b, op)
	}
	if d := m.source(a); m.dialect.script && op == "==" && a.in != nil && m.scene.isStrictElsewhere(n) && m.scene.takesAnyType(d) {
		d.uses |= asType | asLoose
	} else if op == "is" && b.kind == boolean && a.in != nil && m.scene.takesAnyType(d) && natureOf(d.label) != boolean {
		d.uses |= asType // what Python holds against True by identity is often no boolean
	}
	b = m.read(b, 0)
	if b.kind == null {
		return m.equal(n, a, b, op)
	}
	m.teach(a, b, false)
	if a = m.read(a, useOf(b.kind)); a.kind == null || a.isObject() && b.scalar() && op != "==" {
		return false
	}
	return m.same(n, a, b, op)
}

// equalsNull compares a value with one that is null.
func (m *machine) equalsNull(n *ir.Node, v, none value, op string) bool {
	if m.isSentinelError(v) && !n.Kid(0).Is(ir.Null) && !n.Kid(1).Is(ir.Null) {
		return false
	} else if none.cut && v.kind == unread && !m.scene.bothMention(v.in.label) {
		m.doubt() // it would take a premise that the other operand is there, which nobody doubts
	}
	is := m.isNull(v, none, m.dialect.script && op == "==")
	if is && (none.cut && v.in != nil || v.cut && none.in != nil) {
		m.refuse() // that both are missing is not what the test is for
	}
	return is
}

// isOfOwnType reports whether a value is a Go constant of the file that is declared with a type.
func (m *machine) isOfOwnType(v value) bool {
	return m.dialect.errors == byErrorValue && v.has(constant) && v.in.literal != nil && m.side.Constants[v.in.label] != nil && m.side.Constants[v.in.label].Type != ""
}

// isSentinel reports whether a constant that the file does not spell out is tested by identity
// against an input that holds a literal. It is an object, which no premise may make that literal.
func isSentinel(c, input value) bool {
	return c.has(constant) && c.in.literal == nil && input.in != nil && (input.scalar() || input.kind == null)
}

// equalsSafely evaluates Java's Objects.equals, to which two nulls are equal.
func (m *machine) equalsSafely(n *ir.Node, a, b value) bool {
	none := value{kind: null, str: m.dialect.null}
	if m.isNull(a, none, true) {
		return m.isNull(b, none, true)
	}
	return m.equal(n, a, b, "equals")
}

// rank orders operands by how much is known of them.
func rank(v value) int {
	switch {
	case v.kind == null:
		return 4
	case v.known() && v.in == nil && v.from == nil:
		return 3
	case v.has(constant):
		return 2
	case v.known() && v.kind < present:
		return 1
	}
	return 0
}

// byName reports whether a constant is best compared as a name, not a value.
func (m *machine) byName(a, c value) bool {
	if c.has(spelt) || c.in.label == "NaN" || c.in.label[0] <= '9' || m.scene.changedConstant(c.in.label) {
		return false
	}
	if a.kind == unread {
		return m.domain(a.in).scalarUses() == 0 || m.domain(a.in).uses&asScalar == 0 && (c.in.literal == nil || m.scene.hasManyConstants() || m.side.enumeration(c.in.label) != nil)
	}
	return a.kind == variant || a.kind == unlike
}

// hasManyConstants reports whether the values of the file's constants that the code uses
// would be too many to state.
func (s *Scene) hasManyConstants() bool {
	const most = 3
	if s.constants == nil {
		s.constants = map[string]bool{}
		for _, side := range s.sides() {
			for n := range ir.Own(side.Code...) {
				if n.Is(ir.Name) && side.Constants[n.Name] != nil {
					s.constants[n.Name] = true
				}
			}
		}
	}
	return len(s.constants) > most
}

func (m *machine) assumeEqual(n *ir.Node, a, b value, op string) bool {
	if op == "case" || a.origin() == b.origin() {
		m.doubt()
	}
	for _, v := range []value{a, b} {
		if v.kind == unread && !v.has(made) && m.domain(v.in).uses&asNull != 0 && m.read(v, 0).kind == null {
			if m.equal(n, a, b, op) {
				m.refuse() // that both are null is not what the test is for
			}
			return false
		}
	}
	label := n.Source()
	if n.Is(ir.Binary) {
		label = m.labelOfTest(n, op)
	}
	is := m.assume(label, op+min(a.origin(), b.origin())+max(a.origin(), b.origin()), a, b)
	if is && (m.deniesZero(a, b) || m.deniesZero(b, a)) {
		m.refuse()
	}
	return is
}

// labelOfTest writes a comparison's operands around op, as a premise would state it.
func (m *machine) labelOfTest(n *ir.Node, op string) string {
	if slices.ContainsFunc(n.Kids, bindsLoosely) {
		m.doubt()
	}
	return n.Kid(0).Source() + " " + op + " " + n.Kid(1).Source()
}

// bindsLoosely reports whether an operand would be misread without its brackets.
func bindsLoosely(n *ir.Node) bool {
	return n.Is(ir.If, ir.Assign) || n.Is(ir.Binary) && (n.IsTest() || slices.Contains([]string{"&&", "||", "??"}, n.Name))
}

// same compares two values that are known.
func (m *machine) same(n *ir.Node, a, b value, op string) bool {
	numeric := func(v value) bool { return v.kind == number || v.kind == char }
	byAddress := op == "is" || op == "==" && m.dialect.identity
	switch {
	case a.kind == tuple && b.kind == tuple && m.dialect.floors && !byAddress:
		return slices.EqualFunc(a.items(), b.items(), func(x, y value) bool { return m.equal(n, x, y, op) })
	case numeric(a) && numeric(b):
		if m.mayBeTwoObjects(a, b, op) {
			break
		}
		m.inOneUnit(a, b)
		m.trace.Edge = m.trace.Edge || m.heat == 2 && a.num == b.num
		m.noteEdge(a, b)
		return a.num == b.num
	case a.kind == copies && b.kind == text && b.str == "" && !byAddress:
		return false
	case a.kind == boolean && b.kind == boolean:
		return a.num == b.num
	case a.kind == text && b.kind == text && !byAddress && m.areStrings(a, b):
		return a.str == b.str
	case a.kind != b.kind && m.dialect.dynamic && (a.scalar() || a.kind == list) && b.scalar():
		return m.sameAcrossTypes(a, b, op)
	case a.kind == variant && b.kind == variant:
		if !m.sameName(a.str, b.str) {
			return false
		}
		if len(a.items()) == 0 || a.str == "Some" && m.equal(n, m.item(a, 0), m.item(b, 0), op) {
			return true
		}
		if a.str == "Some" {
			return false
		}
	}
	m.doubt()
	return false
}

// mayBeTwoObjects reports whether a test could tell two equal numbers apart: by their addresses, or the classes of their boxes.
func (m *machine) mayBeTwoObjects(a, b value, op string) bool {
	boxed := a.in != nil && b.in != nil && max(a.num, -a.num) > 127
	return op == "is" || op == "equals" && (a.kind != char || b.kind != char) || op == "==" && m.dialect.identity && boxed || m.dialect.script && a.standsForObject()
}

// areStrings reports whether two texts can be compared by what they spell.
func (m *machine) areStrings(a, b value) bool {
	return !m.dialect.identity || m.mayBeText(a) && m.mayBeText(b)
}

// mayBeText reports whether a value is neither written nor declared as something else, such
// as a StringBuilder, which equals no String.
func (m *machine) mayBeText(v value) bool {
	if v.in == nil {
		return v.kind == text || !v.scalar()
	}
	typ := m.domain(v.in).typ
	return !typ.alien && (typ.kind == spoilt || typ.kind == text)
}

// isNull compares a value with a null. If loose, any null equals any other.
func (m *machine) isNull(v, with value, loose bool) bool {
	v = m.settle(v, asNull)
	if v.has(made) || v.kind == unread && v.has(constant) && v.in.literal != nil || m.failed(v) || m.isConverted(v) {
		return false
	}
	if v.in != nil && m.domain(v.in).typ.null == "" {
		m.domain(v.in).add(with)
	}
	switch v = m.read(v, asNull); {
	case v.kind == null:
		return loose || v.str == with.str
	case v.kind == list && v.str == with.str:
		return true
	case v.isEmptyNotNil():
	case m.dialect.errors == byErrorValue && v.kind == text && v.str == "":
		m.doubt() // bytes that are empty may be nil
	case v.kind == falsy, m.dialect.errors == byErrorValue && v.in != nil && v.kind == sized && v.num == 0,
		m.dialect.errors == byErrorValue && v.in != nil && v.kind == list && len(v.items()) == 0:
		m.doubt()
	}
	return false
}

// orderMark stands for the operator in the label of an assumed comparison.
const orderMark = "⋚"

// ordered evaluates <, <=, > or >=.
func (m *machine) ordered(n *ir.Node, a, b value, op string) bool {
	a, b = m.pair(a, b)
	var order int
	if (a.has(foreign) || b.has(foreign)) && n.Is(ir.Binary) {
		order = m.assumeOrder(n, a, b)
	} else {
		order = m.order(a, b, op)
	}
	if order == 0 {
		m.margin, m.trace.Edge = Equal, m.trace.Edge || m.heat == 2
	}
	return order == 0 && len(op) == 2 || order < 0 && op[0] == '<' || order > 0 && op[0] == '>'
}

func (m *machine) order(a, b value, op string) int {
	if rank(a) > rank(b) {
		return -m.order(b, a, strings.NewReplacer("<", ">", ">", "<").Replace(op))
	}
	if m.dialect.floors {
		if a, b = m.asVersions(a, b); a.kind == tuple && b.kind == tuple {
			return m.orderTuples(a.items(), b.items())
		}
	}
	b = m.readAs(b, asNumber)
	// A test for being below zero shows that the type has a sign.
	signed := op == "<" || op == ">=" || op == "<=" && (!m.dialect.unsigned || m.source(a) != nil && m.source(a).typ.num.whole)
	m.teach(a, b, (signed || m.partsAtZero(a, b)) && (!m.dialect.unsigned || !a.derived))
	if d := m.source(a); b.kind == char && d != nil && b.from == nil && !a.isSize {
		d.add(value{kind: char, num: min(b.num+1, '~')})
		d.add(value{kind: char, num: max(b.num-1, ' ')})
	}
	a = m.read(a, useOf(b.kind))
	if a.kind != number && a.kind != char || b.kind != number && b.kind != char {
		if m.dialect.script || a.kind == text && b.kind == text {
			m.doubt()
		}
		m.refuse()
	}
	if a.in != nil && b.in != nil && a.from != b.from && a.from.isOfItems() && b.from.isOfItems() {
		a.from.uses, b.from.uses = a.from.uses|asRanked, b.from.uses|asRanked
	}
	m.inOneUnit(a, b)
	if m.noteEdge(a, b); a.num-b.num == 1 || b.num-a.num == 1 {
		m.margin = ByOne
	}
	return cmp.Compare(a.num, b.num)
}

func (m *machine) orderTuples(a, b []value) int {
	for i := range min(len(a), len(b)) {
		x, y := m.pair(a[i], b[i])
		if order := m.order(x, y, "!="); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// assumeOrder makes an input of a comparison with another module's constant.
func (m *machine) assumeOrder(n *ir.Node, a, b value) int {
	origin := a.origin() + orderMark + b.origin()
	for _, v := range []value{a, b} {
		if v.has(foreign) {
			continue
		}
		if earlier := m.instance[orderMark+v.origin()]; v.kind != unread || v.has(beyond|spelt|broken) || earlier != "" && earlier != origin {
			m.doubt()
		}
		set(&m.instance, orderMark+v.origin(), origin)
	}
	label := n.Kid(0).Source() + " " + orderMark + " " + n.Kid(1).Source()
	if len(label) > 2*longLabel || a.origin() == "‹NaN›" || b.origin() == "‹NaN›" {
		m.doubt()
	}
	return int(m.read(inputValue(origin, label, 0), asOrder).num)
}

// isConverted reports whether a value comes of one of JavaScript's conversions, which give no null.
func (m *machine) isConverted(v value) bool {
	if v.in == nil || !m.dialect.script {
		return false
	}
	callee, _, _ := strings.Cut(v.in.call, "(")
	return Converts(callee) && !m.shadowed(callee)
}

// Converts reports whether a callee is one of JavaScript's conversions.
func Converts(callee string) bool {
	return Mentions("String Number Boolean BigInt parseInt parseFloat", callee)
}

// isSentinelError reports whether a value is named as one of Go's errors, such as io.EOF. If an error is held against it, it is not nil.
func (m *machine) isSentinelError(v value) bool {
	return m.dialect.errors == byErrorValue && v.has(constant) && sentinel().MatchString(v.in.label)
}
