package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A table holds what a run has put in a set or a map. Its keys are all texts or all whole numbers.
type table struct{ keys, items []value }

// onTable evaluates a use of a table.
func (m *machine) onTable(n *ir.Node, u tableUse) value {
	switch u.access {
	case creates:
		set(&m.tables, u.name, &table{})
		m.bind(u.name, value{}, n.Declares())
		return value{}
	case measures:
		return derived(integer(len(m.tableOf(u).keys)))
	}
	key := m.keyOf(u)
	var operand value
	if len(u.operands) > 1 {
		operand = m.eval(u.operands[1])
	}
	t := m.tableOf(u)
	at := m.placeOf(t, key)
	switch u.access {
	case addsKey:
		m.put(u, key, operand)
		return derived(truth(at < 0))
	case puts:
		m.put(u, key, operand)
		return value{}
	case removes:
		if m.did(u.name+" loses", key); at >= 0 {
			t.keys, t.items = slices.Delete(t.keys, at, at+1), slices.Delete(t.items, at, at+1)
		}
		return value{}
	case holdsKey, lacksKey:
		return derived(truth(at >= 0 == (u.access == holdsKey)))
	case looksUp:
		return compound(tuple, "", m.entry(u, at, operand), derived(truth(at >= 0)))
	}
	return m.entry(u, at, operand)
}

func (m *machine) tableOf(u tableUse) *table {
	if m.tables[u.name] == nil {
		m.refuse()
	}
	return m.tables[u.name]
}

// keyOf reads a key, and teaches its input to come up more than once.
func (m *machine) keyOf(u tableUse) value {
	n := u.operands[0]
	for m.dialect.errors == byResult && n.Is(ir.Call) && len(n.Kids) == 1 && Mentions("clone to_owned", n.Kid(0).Name) && n.Kid(0).Is(ir.Member) {
		n = n.Kid(0).Kid(0)
	}
	v, declared := m.peek(m.settle(m.eval(n), 0)), parseType(u.key).kind
	if d := m.source(v); u.key != "" && declared != text && declared != number ||
		u.key == "" && v.kind == unread && d.scalarUses() == 0 && (d.typ.alien || d.uses != 0 || m.looksInto(n)) {
		m.refuse() // it is an object, and which two are the same is not known
	}
	guess := asText
	if keys := m.tableOf(u).keys; declared == number || declared == spoilt && (len(keys) > 0 && keys[0].kind == number || v.kind == unread && natureOf(v.in.label) == number) {
		guess = asNumber
	}
	v = m.mildly(func() value { return m.readAs(v, guess) })
	if isWhole := v.kind == number && v.num == float64(int(v.num)); v.kind != text && !isWhole || u.key != "" && v.kind != declared || m.dialect.identity && !m.isBoxedAs(u, v) {
		m.refuse()
	}
	if v.from != nil {
		v.from.uses |= asKey
	}
	return v
}

// isBoxedAs reports whether Java would box a key as a String or an Integer. Its tables can be asked for anything.
func (m *machine) isBoxedAs(u tableUse, key value) bool {
	if key.kind == text {
		return m.mayBeText(key)
	}
	for _, other := range m.scene.tableUses {
		if other.name == u.name && (other.access == addsKey || other.access == puts) && other.operands[0].Sum == u.operands[0].Sum {
			return true // the compiler has seen to it
		}
	}
	return key.typ.bits == 32 && key.typ.whole
}

// looksInto reports whether the code takes a field or a method of what a node gives.
func (m *machine) looksInto(object *ir.Node) bool {
	for n := range ir.Own(m.side.Code...) {
		if n.Is(ir.Member) && n.Kid(0).Sum == object.Sum && m.dialect.methods[n.Name] == "" && m.dialect.properties[n.Name] == "" && !Mentions("clone to_owned", n.Name) {
			return true
		}
	}
	return false
}

// placeOf returns the index of a key, or -1.
func (m *machine) placeOf(t *table, key value) int {
	if len(t.keys) > 0 && t.keys[0].kind != key.kind {
		m.refuse()
	}
	return slices.IndexFunc(t.keys, func(k value) bool { return k.num == key.num && k.str == key.str })
}

// put stores an item. One that could be altered in place, or is of a type with rules of its own, is not kept track of.
func (m *machine) put(u tableUse, key, item value) {
	if m.did(u.name+" gains", key); u.isMap {
		m.did("with", item)
	}
	if m.lend(item); item.seq != nil || !m.dialect.dynamic && !u.hasPlainItems() {
		item = value{}
	} else if u.item == "int" {
		item = m.convert(item, u.item)
	}
	t := m.tableOf(u)
	if at := m.placeOf(t, key); at >= 0 {
		t.items[at] = item
	} else {
		t.keys, t.items = append(t.keys, key), append(t.items, item)
	}
}

// entry returns the item in some place, or what stands in for one that is not there.
func (m *machine) entry(u tableUse, at int, fallback value) value {
	if at >= 0 {
		fallback = m.tableOf(u).items[at]
	}
	switch {
	case m.dialect.identity:
		return m.retype(fallback, func(v value) value {
			if u.item != "int" || v.num > 127 || v.num < -128 {
				m.doubt() // two boxes of it may not be the same
			}
			return v
		})
	case at >= 0 || len(u.operands) > 1:
		return fallback
	case m.dialect.script:
		return m.zero("")
	case u.access == gets:
		return value{kind: null, str: m.dialect.null}
	case m.dialect.floors:
		m.refuse()
	case u.hasPlainItems():
		return m.zero(u.item)
	}
	return value{}
}

func (t *tableType) hasPlainItems() bool {
	return t.item == "bool" || t.item == "int" || t.item == "string"
}
