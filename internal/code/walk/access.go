package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// deref prepares to look inside a value, which fails if it is null.
func (m *machine) deref(v value, n *ir.Node) value {
	if v.yields == null || v.yields == tuple {
		v = m.settle(v, 0)
	}
	if v = m.peek(v); v.kind == unread && !v.has(made|beyond|spelt) && m.domain(v.in).uses&asNull != 0 {
		v = m.read(v, 0)
	}
	if v.kind == falsy && v.in != nil {
		m.domain(v.in).uses |= asNull // what is both tested and looked into may be absent
	}
	switch {
	case v.has(broken), v.kind == falsy, v.kind == hollow && !m.dialect.script:
		m.refuse()
	case v.kind != null:
	case m.dialect.errors == byErrorValue && !n.Is(ir.Member), strings.HasPrefix(n.Name, "__"):
		m.refuse()
	default:
		m.crash(n, v.absence())
	}
	return v
}

// object evaluates what a Member, an Index or a Call is applied to. It reports
// false if an optional chain stops there.
func (m *machine) object(n *ir.Node) (value, bool) {
	v := m.eval(n.Kid(0))
	if v.cut && v.kind == null && n.Kid(0).Is(ir.Member, ir.Index, ir.Call) && strings.HasPrefix(n.Text, n.Kid(0).Text) { // brackets end a chain
		return v, false
	}
	if n.Optional {
		if v = m.peek(m.settle(v, asNull)); v.kind == unread && !m.isRequired(n.Kid(0)) && (m.testing > 0 || m.probe.Callee != "" || m.scene.guardsAnew(n)) && !v.has(made) {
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
	if ms := n.Milliseconds(); ms > 0 && m.dialect.errors == byErrorValue && !m.shadowed(n.Text) {
		return duration(float64(ms))
	} else if m.isSeparator(n) {
		return m.separator()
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
	m.checkAttribute(n, object)
	v := m.inside(n, object, "."+n.Name)
	if v.kind == unread && m.dialect.script && n.Kid(0).Text == "process.env" {
		m.domain(v.in).declare("string | undefined")
	} else if v.kind == unread && m.dialect.errors == byErrorValue && n.Name == "StatusCode" {
		m.domain(v.in).declare("int")
	}
	if v.kind == unread && len(m.side.Shapes) > 0 {
		m.declareField(n, v.in)
	}
	if v.kind == unread && m.isConstant(n, object) {
		v = v.with(constant | foreign)
		if known, err := strconv.Atoi(m.dialect.constants[n.Text]); err == nil {
			literal := integer(known)
			v.in.literal, v.in.flags = &literal, v.in.flags&^foreign
		}
	}
	return v
}

func (m *machine) isConstant(n *ir.Node, object value) bool {
	if isOfPackage := object.has(constant) && n.Kid(0).Is(ir.Name); m.dialect.errors == byErrorValue || m.dialect.identity && isOfPackage && n.Kid(0).Name != strings.ToUpper(n.Kid(0).Name) {
		return isOfPackage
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
	v := inputValue(origin, Shorten(plain(n.Source()), 2*longLabel), object.in.flags&(beyond|spelt|guessed))
	if object.scalar() || object.kind == list || n.Is(ir.Index) && m.epoch[object.in.origin] > 0 || m.isStale(object, n) {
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
	} else if r.Is(ir.Range) && r.Kid(1) != nil {
		one := &ir.Node{Kind: ir.Number, Name: "1", Text: "1"}
		return m.slice(n, object, r.Kid(0), &ir.Node{Kind: ir.Binary, Name: "+", Kids: []*ir.Node{r.Kid(1), one}, Text: r.Kid(1).Text + " + 1", Line: r.Line, End: r.End})
	} else if m.dialect.errors == byResult && strings.HasPrefix(r.Text, "..") {
		m.refuse() // a range that the grammar does not read
	}
	return m.subscript(n, object)
}

// isWalked reports whether a loop's counter picks an item of a list that has a length.
func (m *machine) isWalked(object value, key *ir.Node) bool {
	if m.loops == 0 || !key.Is(ir.Name) || object.kind != sized && object.kind != list || object.in == nil {
		return false
	}
	counter := m.settle(m.variable(key.Name), asNumber)
	return counter.kind == number && counter.in == nil
}

func (m *machine) subscript(n *ir.Node, object value) value {
	key := m.peek(m.eval(n.Kid(1)))
	if v, isMissing := m.missingEntry(n, object, key); isMissing {
		return v
	} else if m.dialect.floors && object.has(spelt) && object.in.label == "{}" {
		m.refuse() // a default that is empty lacks this key too
	} else if field := m.fieldNamed(n, object, key); field != nil {
		return m.inside(field, object, "."+field.Name)
	}
	if m.isWalked(object, n.Kid(1)) {
		key = m.settle(key, asNumber)
	}
	if key.kind == number {
		object = m.asList(object)
	}
	walked := m.isWalked(object, n.Kid(1))
	switch {
	case !m.dialect.dynamic && (object.kind == unread || object.kind >= present) && object.kind != sized && m.isNegative(key):
		if d := m.source(object); d == nil || d.typ.kind != list && d.typ.kind != text {
			m.refuse() // it fails whatever the length is, unless this is a map
		}
		return m.outOfRange(n)
	case object.kind == list || object.kind == text || object.kind == tuple:
		return m.element(n, m.read(object, asItems), m.whole(key))
	case object.kind == sized && key.kind != text:
		i, isWithin := m.itemPicked(object, key, n.Kid(1))
		if !isWithin {
			return m.outOfRange(n)
		} else if i != m.whole(key) {
			key = integer(i)
		}
	}
	if key.kind == number && object.kind != sized && object.in != nil && m.scene.isEditedCall(object.in.call) {
		m.trace.PicksBlindly = true
	}
	suffix := m.suffixOf(key)
	if walked && object.num > 1 {
		m.walksThrough(object)
		suffix = itemMark(int(key.num))
	}
	v := m.inside(n, object, suffix)
	if walked && v.kind == unread {
		// A loop goes through it, so later worlds give it items.
		object.from.uses |= asItems
		v.in.dom = object.from.items()
	}
	if key.in != nil && key.scalar() && v.kind == unread {
		v = v.with(guessed)
	}
	return v
}

// isEditedCall reports whether a label is that of a call which the edit wrote or deleted.
func (s *Scene) isEditedCall(label string) bool {
	for call, other := range s.labels {
		if other == label && s.changed[call] {
			return true
		}
	}
	return false
}

// itemPicked returns the item, from 0, that a key picks from an input of which only the length is
// known. It gives the run up if there is none, and that may be a map, which has no bounds.
func (m *machine) itemPicked(object, key value, written *ir.Node) (i int, isWithin bool) {
	if i = m.whole(key); i < 0 && m.dialect.floors {
		i += int(object.num)
	}
	isWithin = i >= 0 && i < int(object.num)
	if !isWithin && (m.epoch[object.in.origin] > 0 || object.from.typ.kind != list && !m.takesForList(object, written)) {
		m.refuse()
	}
	return i, isWithin
}

// takesForList reports whether an empty input of unknown type, of which the code takes the first item, can be
// assumed to be a list. It states that.
func (m *machine) takesForList(object value, position *ir.Node) bool {
	nature := natureOf(object.in.label)
	if object.num > 0 || position.Text != "0" || object.from.typ != (declared{}) || nature != list && (nature == text || object.from.sizeForm != "_.length") {
		return false
	}
	m.assumeList(object)
	return true
}

// assumeList states that an input is a list. That is said of all cases, of which some may give it a null.
func (m *machine) assumeList(v value) {
	name := v.in.label
	if d := m.source(v); d != nil && m.scene.mayBeNull(d) {
		m.note("`" + name + "` is " + m.dialect.aList + " or " + m.scene.nulls())
	} else {
		m.note("`" + name + "` is " + m.dialect.aList)
	}
}

// asList finds out what is in something that a number picks from, if that can be known.
func (m *machine) asList(object value) value {
	if object.kind == pending {
		return m.mildly(func() value { return m.settle(object, 0) })
	} else if object.kind == unread && !object.has(beyond|spelt|made|broken) && m.domain(object.in).hasScalarItems() {
		return m.read(object, 0)
	}
	return object
}

var fieldName = lazy.Regexp(`^[A-Za-z_]\w*$`)

func (m *machine) namesField(key value) bool {
	return m.dialect.script && key.kind == text && key.in == nil && key.str != "length" && fieldName().MatchString(key.str)
}

// suffixOf ends the origin of what a key picks. In JavaScript x["a"] is x.a.
func (m *machine) suffixOf(key value) string {
	if m.namesField(key) {
		return "." + key.str
	}
	return "[" + key.origin() + "]"
}

// fieldNamed writes JavaScript's x[key] as the field that it is, if a loop has taken the key from a written list. Else it returns nil.
func (m *machine) fieldNamed(n *ir.Node, object, key value) *ir.Node {
	if !slices.Contains(m.looping, n.Kid(1).Name) || !m.namesField(key) || object.in == nil || object.scalar() || object.kind == list {
		return nil
	}
	return &ir.Node{Kind: ir.Member, Name: key.str, Kids: n.Kids[:1], Text: n.Kid(0).Text + "." + key.str, Line: n.Line, End: n.End}
}

func (m *machine) element(n *ir.Node, object value, i int) value {
	length := len(object.items()) + len(object.str)
	if object.isSet() {
		m.doubt()
	} else if object.kind != text {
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
		return value{kind: text, str: object.str[i : i+1], from: object.from, place: positionIn(object, i), derived: true}
	}
	return value{kind: char, num: float64(object.str[i]), place: positionIn(object, i), derived: true}
}

func (m *machine) isNegative(v value) bool {
	v = m.peek(v)
	return v.kind == number && v.num < 0
}

// takesItem gives a run up in which a method asks a list for an item that it has not got,
// since a question assumes that calls succeed.
func (m *machine) takesItem(call *ir.Node, receiver value, args []value) {
	name, place := call.Kid(0).Name, integer(0)
	if name == "get" && m.dialect.identity && len(args) == 1 {
		place = m.peek(args[0])
	} else if m.dialect.script || len(args) > 0 || !Mentions("first last pop getFirst getLast removeFirst removeLast", name) {
		return
	}
	receiver = m.peek(receiver)
	if place.kind == number && (place.num < 0 || (receiver.kind == sized || receiver.kind == list) && place.num >= receiver.num+float64(len(receiver.items()))) {
		m.refuse()
	}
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
	switch {
	case !m.dialect.dynamic && slices.ContainsFunc(ends, m.isNegative):
		m.refuse()
	case m.isText(object):
	case m.takesRow(object):
		return m.mildly(func() value { return m.sublist(object, from, to, ends) })
	case object.kind == sized && object.in != nil && m.epoch[object.in.origin] == 0:
		return m.partOfSized(n, object, from, to, ends)
	case m.loops > 0 && object.in != nil && (object.kind == truthy || object.kind == filled):
		m.domain(object.in).uses |= asSize // later worlds say how much is left for each round
		m.refuse()
	case object.kind == pending && object.yields == sized:
		return m.partOfSized(n, m.settle(object, asSize), from, to, ends)
	case !object.known() || object.kind == present || object.kind == truthy || object.kind == filled:
		part := m.inside(n, object, "["+ends[0].origin()+":"+ends[1].origin()+"]")
		if to != nil && part.kind == unread {
			return part.with(cropped)
		}
		return part
	default:
		m.refuse()
	}
	if from == nil {
		ends[0] = integer(0)
	}
	if to == nil {
		ends = ends[:1]
	}
	return m.mildly(func() value { return m.substring(n, object, ends, m.dialect.floors) })
}

// substring takes part of a string, from one bound or between two. If lenient, a
// bound may count from the end or lie outside.
func (m *machine) substring(n *ir.Node, object value, ends []value, lenient bool) value {
	if object = m.read(object, asText); object.kind != text {
		m.refuse()
	}
	length := len(object.str)
	bounds, isMadeUp := [2]int{0, length}, false
	for i, end := range ends {
		if v := m.settle(end, asNumber); v.from != nil && !v.isSize || v.kind == unread && v.in.literal == nil {
			m.source(v).add(integer(1 + i)) // most numbers lie past the end
			isMadeUp = true
		}
		if bounds[i] = m.whole(end); lenient && bounds[i] < 0 {
			bounds[i] += length
		}
	}
	if isMadeUp && object.from != nil && !object.derived && bounds[1] >= length {
		object.from.addSize(bounds[1] + 2)
	}
	if lenient {
		bounds[0] = min(max(bounds[0], 0), length)
		bounds[1] = min(max(bounds[1], bounds[0]), length)
	}
	if bounds[0] < 0 || bounds[0] > bounds[1] || bounds[1] > length {
		// JavaScript swaps such bounds, and Go's bytes may have room past their end.
		if isMadeUp || m.dialect.script || m.dialect.errors == byErrorValue && object.from != nil && object.from.typ.kind != text {
			m.refuse()
		}
		m.outOfRange(n)
	}
	return value{kind: text, str: object.str[bounds[0]:bounds[1]], from: object.from, place: positionIn(object, bounds[0]), derived: true}
}

// charAt differs from an index only in JavaScript, and past the end.
func (m *machine) charAt(n *ir.Node, object value, i int) value {
	if object.kind != text || m.dialect.script && (i < 0 || i >= len(object.str)) {
		m.refuse()
	}
	return m.element(n, object, i)
}

// asksIfThere reports whether a call is made with ?. now, and was made regardless. Its callee can be evaluated twice.
func (s *Scene) asksIfThere(call *ir.Node) bool {
	return s.dialect.script && s.changed[call] && !call.Kid(0).Has(ir.Call, ir.Assign) && ir.Any(ir.Own(s.now.Statements()...), func(n *ir.Node) bool {
		return n.Is(ir.Call) && n.Optional && n.Kid(0).Sum == call.Kid(0).Sum && s.guardsAnew(n)
	})
}

// guardsAnew reports whether only one side looks into something with ?., where the other looks straight into it.
func (s *Scene) guardsAnew(optional *ir.Node) bool {
	return s.changed[optional] && slices.ContainsFunc(s.sides(), func(side *Side) bool {
		return ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
			return s.changed[n] && n.Kind == optional.Kind && !n.Optional && n.Name == optional.Name && n.Kid(0) != nil && n.Kid(0).Sum == optional.Kid(0).Sum
		})
	})
}
