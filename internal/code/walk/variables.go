package walk

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

type variable struct {
	name  string
	value value
}

// A field is a value that the code stored in a field or an element.
type field struct {
	// path is how the code reached it. Another path with the same origin may
	// lead to a copy.
	path  string
	value value
}

func (m *machine) local(name string) *variable {
	for _, v := range slices.Backward(m.variables) {
		if v.name == name {
			return v
		}
	}
	return nil
}

// variable returns what a name holds.
func (m *machine) variable(name string) value {
	if m.captured[name] {
		return value{}
	}
	if v := m.local(name); v != nil {
		return v.value
	}
	if v, ok := m.outer[name]; ok {
		return v
	}
	if name == "None" && m.dialect.errors == byResult {
		return value{kind: variant, str: name}
	}
	free := freeVariable{m.side, name}
	if in := m.scene.free[free]; in != nil {
		return value{kind: unread, in: in}
	}
	v := m.freeVariable(name)
	set(&m.scene.free, free, v.in)
	return v
}

// A freeVariable is a name that one side uses and does not define.
type freeVariable struct {
	side *Side
	name string
}

func (m *machine) freeVariable(name string) value {
	typ, inScope := m.side.Types[name]
	v := inputValue("‹"+name+"›", name, 0)
	m.domain(v.in).declare(m.side.Shapes.Resolve(m.scene.lang, cmp.Or(typ, m.side.typeInPattern(name))))
	if name == "this" && m.dialect.identity {
		v.in.flags = made
	} else if c := m.side.Constants[name]; c != nil && !m.isTooLong(c) {
		v.in.flags = constant
		if literal := m.literalOf(c); literal.known() {
			v.in.literal = &literal
		} else {
			v.in.flags |= foreign
		}
	} else if g := m.side.Globals[name]; m.dialect.identity && g != nil && g.Name == ir.Constant && g.Type == "String" {
		v.in.flags = constant | foreign
	} else if !ir.IsVariable(name) || !inScope && m.dialect.errors == byErrorValue {
		if v.in.flags = constant; name != code.LastName(name) || name == "NaN" || name == "Infinity" {
			v.in.flags |= foreign
		} else if m.side.Globals[name].Kid(1).Is(ir.List) {
			v.in.flags |= spelt
		}
	}
	return v
}

func (m *machine) literalOf(declaration *ir.Node) (v value) {
	if ir.IsCollection(declaration.Kid(1)) {
		return m.members(declaration.Kid(1))
	}
	doubted(func() { v = m.settle(m.convert(m.eval(declaration.Kid(1)), declaration.Type), 0) })
	v.derived = false
	return v
}

// origin identifies a value within a run, and between the runs of both sides.
func (v value) origin() string {
	switch {
	case v.in != nil:
		return v.in.origin
	case v.scalar() || v.kind == null || v.kind == pending:
		return v.str + strconv.FormatFloat(v.num, 'g', -1, 64)
	}
	return "?"
}

// maxOrigin bounds an origin, which doubles each time that a variable is updated from two uses of itself.
const maxOrigin = 1024

// bounded gives up on a value whose origin has grown too long.
func (v value) bounded() value {
	if len(v.str) > maxOrigin || v.in != nil && len(v.in.origin) > maxOrigin {
		return value{}
	}
	return v
}

// hasIdentity reports whether a value's origin tells it from others.
func (v value) hasIdentity() bool { return v.in != nil || v.scalar() || v.kind == null }

// fresh returns an input that is no other.
func (m *machine) fresh(label string, f flags) value {
	m.serial++
	return inputValue("‹"+label+"#"+strconv.Itoa(m.serial)+"›", label, f)
}

// part returns an input that is a piece of v, to be named by what binds it.
func (m *machine) part(v value, suffix string) value {
	if v.in == nil {
		return value{}
	}
	return inputValue(v.in.origin+suffix, v.in.label+suffix, anonymous|v.in.flags&(beyond|spelt|guessed|broken))
}

// item returns an item of a list, or a field of a tuple or a variant.
func (m *machine) item(v value, i int) value {
	var item value
	if i < len(v.items()) {
		item = v.items()[i]
	}
	if v.in == nil || v.from == nil || item.in != nil {
		return item
	}
	piece := m.part(v, "["+strconv.Itoa(i)+"]")
	if v.kind == variant {
		piece.in.flags |= nameless
	}
	if v.kind == list || v.str == "Some" {
		piece.in.dom = v.from.items()
	}
	if item.known() {
		return m.adopt(item, piece.in, m.domain(piece.in))
	}
	return piece
}

// bind gives a variable a value.
func (m *machine) bind(name string, v value, declare bool) {
	if name == "_" && !m.dialect.dynamic {
		return
	}
	isAmbiguous := v.kind == unread && (m.scene.bound[name] > 1 || m.side.Bound[name] > 1 && (!declare || strings.Contains(v.in.label, "#")))
	if v.kind == unread && (v.has(anonymous) || len(v.in.label) > longLabel && !v.has(constant) && !isAmbiguous) {
		named := *v.in
		named.label, named.flags = name, named.flags&^(anonymous|nameless)
		if isAmbiguous {
			named.label += " from " + Shorten(strings.TrimPrefix(sourceOf(v), name+" from "), longLabel)
		}
		if v.in.dom != nil && !v.has(anonymous) {
			named.dom = nil
		}
		v.in = &named
	}
	v = v.bounded()
	v.cut = false
	if typ := m.side.Types[name]; typ != "" {
		v = m.convert(v, typ)
	} else if !declare && !m.dialect.dynamic {
		v = m.assignedTo(v, m.variable(name))
	}
	if declare {
		m.variables = append(m.variables, &variable{name, v})
	} else if local := m.local(name); local != nil {
		local.value = v
	} else {
		m.didAssign(name, v)
		set(&m.outer, name, v)
	}
}

// sourceOf returns the label of what an anonymous input is a piece of.
func sourceOf(v value) string {
	mark := "#"
	if v.has(nameless) {
		mark = "["
	} else if source, _, isOfVariant := strings.Cut(v.in.label, ")[0]."); isOfVariant && v.has(anonymous) {
		return source + ")"
	}
	if i := strings.LastIndex(v.in.label, mark); i > 0 && v.has(anonymous) {
		return strings.TrimSuffix(v.in.label[:i], "#item")
	}
	return v.in.label
}

// convert gives a value the type that its variable is declared with.
func (m *machine) convert(v value, typ string) value {
	typ = m.side.Shapes.Resolve(m.scene.lang, typ)
	t := parseType(typ)
	if v.kind == unread && v.in.literal == nil && (t.kind != number || t.num.bits == 32) {
		m.domain(v.in).declare(typ)
		return v
	}
	if m.dialect.dynamic || typ == "" || t.kind != number && t.kind != char && !t.alien {
		return v
	}
	return m.retype(v, func(v value) value {
		if t.kind == char && v.kind == char || t.alien && v.kind != number {
			return v
		}
		if v.kind != number || t.kind == char || !t.num.holds(v.num) {
			m.doubt()
		}
		v.typ = t.num
		return v
	})
}

// assignedTo makes a number forget its type when it is stored where the type is
// not known: 7 may have become 7.0.
func (m *machine) assignedTo(v, old value) value {
	return m.retype(v, func(v value) value {
		if v.kind == number && (old.kind != number || !old.typ.whole) {
			v.typ = numberType{}
		}
		return v
	})
}

// retype applies change to a number or a character, whenever it is computed.
func (m *machine) retype(v value, change func(value) value) value {
	switch {
	case v.kind == number || v.kind == char:
		return m.mildly(func() value { return change(v) })
	case v.kind == pending || v.kind == unread && (v.in.literal != nil || m.domain(v.in).typ.kind == number):
		return value{kind: pending, str: v.origin(), yields: v.yields, later: func(u use) value {
			settled := m.settle(v, u)
			if settled.kind == unread && (settled.in.literal != nil || m.domain(settled.in).typ.kind == number) {
				settled = m.readAs(settled, u)
			}
			if settled.kind == number || settled.kind == char {
				return change(settled)
			}
			return settled
		}}
	}
	return v
}

func (m *machine) assignment(n *ir.Node) value {
	target, from := n.Kid(0), n.Kid(1)
	var v value
	switch op := strings.TrimSuffix(n.Name, "="); {
	case from == nil:
		v = m.zero(n.Type)
		for _, name := range ir.Names(target) {
			m.bind(name, v, true)
		}
		return v
	case n.Name == "as":
		m.eval(from)
		v = m.fresh(target.Text, 0)
	case n.Declares() || n.Name == "=":
		v = m.eval(from)
	default:
		if target.Has(ir.Assign, ir.Call) {
			m.refuse()
		}
		update := &ir.Node{Kind: ir.Binary, Name: op, Kids: n.Kids[:2], Text: n.Text, Line: n.Line}
		if old := m.eval(target); old.kind == list || m.dialect.floors && from.Is(ir.List) {
			m.disturb(old)
		}
		if v = m.mutated(n, m.eval(update)); v.kind == unread && v.in.label == Shorten(update.Source(), 2*longLabel) {
			v.in.flags |= beyond // a statement has no value that a premise could give
		}
	}
	if target.Is(ir.Name) {
		m.unboxInto(cmp.Or(n.Type, m.side.Types[target.Name]), n, from, v)
		m.writeThrough(n)
	}
	if n.Type != "" && target.Is(ir.Name) {
		v = m.convert(v, n.Type)
	}
	if n.Kid(2) != nil {
		if !m.heated(target, func() bool { return m.matches(target, v) }) {
			m.explain(n, from.Source(), "does not match")
			m.eval(n.Kid(2))
			m.refuse()
		}
		return v
	}
	m.destructure(target, v, n.Declares())
	return v
}

// zero returns what a variable holds that is declared without a value.
func (m *machine) zero(typ string) value {
	if m.dialect.script {
		return value{kind: null, str: "undefined"}
	}
	if m.dialect.errors != byErrorValue {
		return value{}
	}
	switch t := parseType(typ); {
	case t.kind == list:
		return compound(list, m.dialect.null)
	case t.kind != spoilt:
		return value{kind: t.kind, typ: t.num}
	case typ == "error" || strings.HasPrefix(typ, "*"):
		return value{kind: null, str: m.dialect.null}
	}
	return m.fresh(typ, spelt)
}

// redeclares reports whether Go's := only assigns to one of its targets, because
// the same block has already declared it.
func (m *machine) redeclares(target *ir.Node) bool {
	if m.dialect.errors != byErrorValue || m.statement == nil || !m.statement.Is(ir.Assign) {
		return false
	}
	return slices.Contains(m.side.Code, m.statement) && slices.Contains(m.side.Declared, target.Name) ||
		slices.ContainsFunc(m.variables[m.block:], func(v *variable) bool { return v.name == target.Name })
}
