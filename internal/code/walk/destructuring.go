package walk

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// destructure stores a value in a target, which may have several parts.
func (m *machine) destructure(target *ir.Node, v value, declare bool) {
	switch {
	case target == nil:
	case target.Is(ir.Name):
		if m.dialect.errors == byErrorValue && IsError(target.Name) && v.kind == unread && v.in.call != "" && !v.has(made) {
			v = m.errorOf(v.in, target.Name)
		}
		m.bind(target.Name, v, declare)
	case target.Is(ir.Member, ir.Index):
		m.store(target, v)
	case target.Is(ir.Tuple):
		m.unpack(target, m.deref(v, target), declare)
	default:
		m.bindFields(target, m.deref(v, target), declare)
	}
}

func (m *machine) bindFields(pattern *ir.Node, v value, declare bool) {
	if pattern.Has(ir.Member, ir.Index, ir.Assign) || pattern.IsDefaulted() && m.isWatched(pattern) || m.dialect.errors == byResult && pattern.Is(ir.Other) && !declare {
		m.refuse()
	}
	for _, name := range ir.Names(pattern) {
		piece := m.fieldPart(v, fieldOf(pattern, name))
		entry, isPlain := m.entryFor(pattern, name)
		switch {
		case piece.in != nil && isPlain && entry.IsDefaulted() && m.scene.changed[entry]:
			piece = m.orDefault(entry, piece)
		case !strings.Contains(pattern.Text, "=") || isPlain && !entry.IsDefaulted():
		case m.isWatched(cmp.Or(entry, pattern)):
			m.refuse() // a default may make the call that is asked about
		case piece.in != nil:
			piece.in.flags |= beyond // a default may stand in for it
		}
		m.bind(name, piece, declare)
	}
}

// fieldPart returns the field that a pattern takes. It is not known if the code has stored in it or
// changed its object, nor if it is a length.
func (m *machine) fieldPart(object value, suffix string) value {
	if object.in == nil || m.epoch[object.in.origin] > 0 || m.dialect.properties[suffix[1:]] != "" {
		return value{}
	}
	isStoredIn := func(origin string) bool {
		return origin == object.in.origin+suffix || suffix[0] == '#' && strings.HasPrefix(origin, object.in.origin)
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(m.fields)), isStoredIn) {
		return value{}
	}
	return m.part(object, suffix)
}

// entryFor returns the part of a flat JavaScript object pattern that binds a name to the field of that name.
func (m *machine) entryFor(pattern *ir.Node, name string) (*ir.Node, bool) {
	at := slices.IndexFunc(pattern.Kids, func(entry *ir.Node) bool {
		return entry.Text == name || entry.IsDefaulted() && entry.Kid(0).Text == name
	})
	if at < 0 || !m.dialect.script || pattern.Text[0] != '{' || fieldOf(pattern, name) != "."+name {
		return nil, false
	}
	return pattern.Kids[at], true
}

// orDefault returns a field, or if that is undefined the default that a pattern gives it. A null is kept.
func (m *machine) orDefault(entry *ir.Node, field value) value {
	field.in.flags &^= anonymous
	if written, d := entry.Kid(1), m.domain(field.in); isPlainOperand(written) {
		fallback := m.eval(written)
		if d.uses |= useOf(fallback.kind); fallback.scalar() && fallback.kind != boolean {
			d.add(value{kind: fallback.kind}) // which || would replace
		}
	}
	if m.heated(entry, func() bool { return m.isNull(field, value{kind: null, str: "undefined"}, false) }) {
		m.explain(entry, entry.Source(), "takes its default")
		return derived(m.eval(entry.Kid(1)))
	}
	return derived(m.peek(field))
}

// fieldOf says which part of a value a pattern binds to a name. In a nested pattern, it is
// one that nothing else reads.
func fieldOf(pattern *ir.Node, name string) string {
	if strings.Count(pattern.Text, "{") > 1 {
		return "#" + name
	}
	for entry := range strings.FieldsFuncSeq(pattern.Text, func(r rune) bool { return strings.ContainsRune("{,}", r) }) {
		if key, bound, renames := strings.Cut(entry, ":"); renames && Mentions(bound, name) {
			return "." + strings.TrimSpace(key)
		}
	}
	return "." + name
}

func (m *machine) unpack(target *ir.Node, v value, declare bool) {
	if v.kind == pending && m.dialect.dynamic {
		v = m.mildly(func() value { return m.settle(v, 0) })
	}
	// JavaScript takes as many items as there are names.
	if m.dialect.script && v.kind == list && v.in == nil && !v.seq.lost && strings.Count(target.Text, ",") == len(target.Kids)-1 &&
		!slices.ContainsFunc(target.Kids, func(t *ir.Node) bool { return !t.Is(ir.Name) }) {
		padding := slices.Repeat([]value{{kind: null, str: "undefined"}}, len(target.Kids))
		v = compound(list, "", slices.Concat(v.items(), padding)[:len(target.Kids)]...)
	}
	exact := v.kind == tuple || v.kind == list
	if exact && (len(v.items()) != len(target.Kids) || v.seq.lost) || !exact && v.known() && v.kind != present && v.kind != truthy {
		m.refuse()
	}
	goCall := m.dialect.errors == byErrorValue && v.kind == unread && v.in.call != ""
	for i, t := range target.Kids {
		piece := m.fieldPart(v, "#"+strconv.Itoa(i))
		switch {
		case exact:
			piece = m.item(v, i)
		case goCall && i == len(target.Kids)-1 && (IsError(t.Text) || v.in.call == m.world.Failure.Call):
			piece = m.errorOf(v.in, t.Text)
		case goCall && v.in.call == m.world.Failure.Call:
			piece.in.flags |= broken
		}
		m.destructure(t, piece, declare && !m.redeclares(t))
	}
}
