package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// isInstance evaluates instanceof and isinstance.
func (m *machine) isInstance(n *ir.Node, v value) bool {
	label := n.Kid(0).Source() + " instanceof " + n.Name
	if m.dialect.floors {
		label = n.Source()
	}
	return m.agreed(label, m.hasType(n, label, v))
}

func (m *machine) hasType(n *ir.Node, label string, v value) bool {
	if e := m.caught; e != nil && e.failure && e.raises != "" && v.origin() == e.value.origin() {
		return slices.ContainsFunc(typeNames(n.Name), func(class string) bool { return m.isA(e.raises, class) })
	}
	kinds := m.scene.kindsOf(n.Kid(0))
	if m.isOfUnsureKind(n.Kid(0)) {
		m.doubt()
	}
	if len(without(kinds, drawnTypes)) == 0 || v.in != nil && m.domain(v.in).uses&(asType|asScalar) != 0 {
		v = m.readForType(v, asNull|asScalar)
	}
	if is, sure := m.isBuiltIn(m.peek(v), n.Name); sure {
		return is
	} else if kinds != nil {
		return m.isOfKind(n.Kid(0), v, typeNames(n.Name)...)
	}
	switch {
	case v.kind == null && !strings.Contains(n.Name, "None") && !Mentions(n.Name, "object"):
		return false
	case v.has(made) && !v.has(raised):
		m.doubt()
	}
	is := m.assume(label, "is "+n.Name, v)
	if earlier := m.instance[v.origin()]; is && earlier != "" && earlier != n.Name && (!m.dialect.floors || !mayOverlap(earlier, n.Name)) {
		m.refuse()
	} else if is {
		set(&m.instance, v.origin(), n.Name)
	}
	return is
}

// typeOf evaluates JavaScript's typeof.
func (m *machine) typeOf(n *ir.Node, v value) value {
	switch v = m.readForType(v, asNull|asScalar|asTruth); {
	case v.kind == number, v.kind == notFinite:
		return textOf("number")
	case v.kind == text, v.kind == copies:
		return textOf("string")
	case v.kind == boolean:
		return textOf("boolean")
	case v.kind == null && v.str == "undefined":
		return textOf("undefined")
	case v.kind == null, v.kind == list, v.isObject():
		return textOf("object")
	case v.in == nil || v.has(made|beyond) || v.kind != unread && v.kind != present && v.kind != truthy:
		m.doubt()
	}
	result := inputValue("typeof "+v.in.origin, "typeof "+n.Kid(0).Source(), typeOf)
	result.in.about = []value{v}
	m.domain(result.in).closed = true
	return result
}

// readForType reads a value whose type is asked for, if it is to have a value of
// its own: because it has one of the given uses, or could be of any type.
func (m *machine) readForType(v value, telling use) value {
	if v = m.peek(m.settle(v, 0)); v.in == nil || v.has(made|beyond|spelt|constant) {
		return v
	}
	d := m.domain(v.in)
	if m.scene.takesAnyType(d) {
		return m.read(v, asType|asNull)
	} else if v.kind == unread && d.uses&telling != 0 {
		return m.read(v, 0)
	}
	return v
}

// builtInTypes are the Python types that no value here belongs to by inheritance,
// but for a bool, which is an int.
var builtInTypes = []string{"str", "int", "bool", "list", "float", "bytes", "bytearray", "memoryview", "tuple", "dict", "set", "frozenset"}

// drawnTypes are those of which an input can be given a value.
var drawnTypes = builtInTypes[:4]

// isBuiltIn evaluates Python's isinstance on a value that is known.
func (m *machine) isBuiltIn(v value, types string) (is, sure bool) {
	own := map[kind]string{text: "str", copies: "str", number: "int", boolean: "bool int", list: "list", null: "None"}[v.kind]
	if !m.dialect.floors || own == "" || v.kind == number && (!v.typ.whole || v.isDuration()) || v.kind == list && v.in != nil && v.from.uses&asType == 0 {
		return false, false
	}
	sure = true
	for _, name := range typeNames(types) {
		standard := slices.Contains(builtInTypes, name) && !m.shadowed(name)
		is, sure = is || standard && Mentions(own, name), sure && standard
	}
	return is, is || sure
}

func typeNames(types string) []string {
	return strings.FieldsFunc(types, func(r rune) bool { return strings.ContainsRune("(),| ", r) })
}

// isArray evaluates JavaScript's Array.isArray.
func (m *machine) isArray(n *ir.Node, v value) bool {
	switch v = m.readForType(v, asNull|asScalar); {
	case v.kind == list && (v.in == nil || v.from.uses&asType != 0):
		return true
	case v.scalar(), v.kind == null, v.isObject(), v.kind == falsy, v.kind == hollow:
		return false
	case v.has(made):
		m.doubt()
	}
	return m.assume(n.Source(), "is an array", v)
}

// sameAcrossTypes compares a scalar with a value of another type, in a language
// that allows it.
func (m *machine) sameAcrossTypes(a, b value, op string) bool {
	switch {
	case m.dialect.script && op != "==", op == "is", m.dialect.floors && (a.kind == text || a.kind == list || b.kind == text):
		return false
	case a.kind == list, op == "case" && a.kind != b.kind && m.dialect.floors:
		m.doubt()
	}
	return m.coerced(a) == m.coerced(b)
}

// coerced returns the number that == takes a scalar for.
func (m *machine) coerced(v value) float64 {
	if v.kind != text || strings.TrimSpace(v.str) == "" {
		return v.num
	}
	n, err := strconv.ParseUint(v.str, 10, 31)
	if err != nil {
		m.doubt()
	}
	return float64(n)
}
