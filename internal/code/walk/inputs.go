package walk

import (
	"strings"
)

// domain returns the domain of an input. Both sides share it, by label.
func (m *machine) domain(in *input) *domain {
	if in.dom == nil {
		if in.dom = m.scene.domains[in.label]; in.dom == nil {
			in.dom = &domain{label: in.label, edited: m.scene.edited}
			m.scene.domains[in.label] = in.dom
		}
	}
	return in.dom
}

// stated returns the index of the world's fact about an input, or -1.
func (m *machine) stated(in *input) int {
	facts := m.world.Facts // by index, since a fact is large and this runs most
	for i := range facts {
		if facts[i].origin == in.origin {
			return i
		}
	}
	label := labelOf(in, m.itemOf(in))
	for i := range facts {
		if facts[i].Label == label {
			return i
		}
	}
	return -1
}

// fact returns the value of an input, which is drawn if the world is open.
func (m *machine) fact(in *input) value {
	if in.flags&(beyond|spelt|broken|nameless) != 0 || m.isStillEmpty(value{in: in}) || m.domain(in).typ.big || in.flags&made != 0 && m.domain(in).uses&asNull != 0 {
		m.doubt()
	}
	i, item := m.stated(in), m.itemOf(in)
	if m.readsInTurn(in, item); i < 0 {
		if m.world.Rand == nil {
			m.doubt()
		}
		f := Fact{Label: labelOf(in, item), Item: item, origin: in.origin, dom: m.domain(in), Guessed: in.flags&guessed != 0}
		f = m.scene.Redraw(f, m.world.Rand)
		for try := 1; try < 4 && in.flags&constant != 0 && f.value.kind == text && f.IsBlank(); try++ {
			f = m.scene.Redraw(f, m.world.Rand) // few constants are empty
		}
		f.Constant = in.flags&constant != 0 && f.value.kind != boolean && f.value.kind != tuple
		i, m.world.Facts = len(m.world.Facts), append(m.world.Facts, f)
	}
	f := m.world.Facts[i]
	if f.value.kind == unlike && (f.dom.uses&asScalar != 0 || len(f.value.items()) == 0) {
		m.doubt() // it was drawn before the code showed what the input is
	}
	// One name for two values would leave the reader to guess which is meant.
	if free := "‹" + in.label + "›"; f.Label == in.label && (f.origin == free) != (in.origin == free) && !strings.ContainsAny(in.label, "( ") {
		m.refuse()
	}
	if m.loops > 0 && item == 0 && f.origin != in.origin && strings.HasSuffix(f.origin, "]") && strings.HasSuffix(in.origin, "]") {
		m.refuse() // the other side's counter had got to another item
	}
	if strings.HasSuffix(f.Label, ")") && areBeforeAndAfter(f.origin, in.origin) {
		m.refuse() // one side asks once it has changed the object
	}
	for _, label := range []string{f.Label, labelOf(in, item)} {
		if origin, seen := m.meant[label]; seen && origin != in.origin {
			m.refuse()
		}
	}
	if _, seen := m.meant[f.Label]; !seen {
		m.meant[f.Label] = in.origin
		m.trace.Facts = append(m.trace.Facts, f)
	}
	return m.adopt(f.value, in, m.domain(in))
}

// adopt ties a drawn value to its input, and gives a number its type.
func (m *machine) adopt(v value, in *input, d *domain) value {
	v.in, v.from, v.base = in, d, v.num
	if v.kind == number {
		v.typ = d.typ.num
		if m.dialect.dynamic {
			v.typ = numberType{whole: v.num == float64(int64(v.num))}
		}
	}
	return v
}

// settle computes a pending value. The result may still be an unread input.
func (m *machine) settle(v value, u use) value {
	for v.kind == pending {
		m.tick()
		v = v.later(u)
	}
	return v
}

// read returns what is known of a value that the code needs to know.
func (m *machine) read(v value, u use) value {
	v = m.settle(v, u)
	if v.kind == unread && v.in.literal != nil {
		return m.constant(v.in)
	}
	if v.kind == spoilt || v.seq != nil && v.seq.lost || v.has(foreign) && u&asNumber != 0 {
		m.doubt()
	}
	if v.in != nil && u&asNumber != 0 && m.domain(v.in).typ.distinct {
		m.doubt() // sets have a - and a <= of their own
	} else if v.in != nil {
		m.domain(v.in).uses |= u
		if u&(asSize|asEmptiness|asItems|asText|asVariant) != 0 && m.epoch[v.in.origin] > 0 || u&(asSize|asEmptiness) != 0 && v.has(cropped) {
			m.doubt()
		}
	}
	if v.kind == unread {
		v = m.fact(v.in)
	}
	if v.from != nil {
		v.from.heat = max(v.from.heat, m.heat)
	}
	return v
}

// constant returns the value of one of the file's constants. The question
// states it, unless it is what the edit changed.
func (m *machine) constant(in *input) value {
	claim := "= "
	spelling, ok := m.dialect.spell(*in.literal)
	if in.literal.isSet() {
		claim = "is the set of "
		spelling, ok = m.dialect.spellAll(in.literal.items())
	}
	if ok && !m.scene.changedConstant(in.label) {
		m.note("`" + in.label + "` " + claim + spelling)
	}
	return *in.literal
}

// peek reads a value if the world already speaks of it.
func (m *machine) peek(v value) value {
	if v.kind == unread && v.in.flags&(beyond|spelt|broken|made) == 0 && m.stated(v.in) >= 0 {
		return m.fact(v.in)
	}
	return v
}

// source returns the domain that v's value comes from, or nil.
func (m *machine) source(v value) *domain {
	if v.kind == unread {
		return m.domain(v.in)
	}
	return v.from
}

// teach tells the input behind v that it is compared with other.
func (m *machine) teach(v, other value, below bool) {
	v.place.learn(other)
	other.place.learn(v)
	d := m.source(v)
	switch {
	case d == nil || !other.known():
	case other.isDuration() && (v.derived && !v.isDuration() || d.typ.kind == number):
	case other.from != nil && !other.isDuration():
		d.uses |= asPeer
		other.from.uses |= asPeer
		if other.kind == text {
			d.words = m.scene.wordsOf(other.from)
		} else if other.kind == char && !other.derived && m.scene.isNamedCharacter(other.from) && !m.scene.isNamedCharacter(d) {
			d.add(other)
		}
	case other.kind == number:
		m.teachEdge(d, v, other, below)
	case other.kind != boolean && !v.isSize:
		if d.add(other); other.kind == text && v.derived && d.prefix+d.suffix != "" {
			d.add(textOf(d.prefix + other.str + d.suffix))
			d.add(textOf(d.prefix + d.prefix + other.str + d.suffix + d.suffix))
		} else if other.kind == text && v.derived && d.separator != "" && other.str != d.separator {
			d.add(textOf(other.str + d.separator + "b"))
			d.add(textOf("a" + d.separator + other.str))
		}
	}
}

// teachEdge teaches an input the values at and beside the one on which v would equal a number.
func (m *machine) teachEdge(d *domain, v, other value, below bool) {
	edge, step := other.num+v.base-v.num, m.dialect.stepBeside(other)
	if d.startsSearchAt(other) {
		d.uses |= asSigned
	}
	for _, n := range []float64{edge, edge + step, edge - step} {
		if v.isSize {
			d.addSize(int(n))
		} else if isSentinel := edge == -1 && !below; n >= 0 || other.num < 0 && (!isSentinel || n == edge) || (below || m.conduct != nil) && edge >= 0 {
			d.add(value{kind: number, num: n, str: other.str})
		}
	}
}
