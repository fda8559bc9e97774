package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// store assigns to a field or an element.
func (m *machine) store(target *ir.Node, v value) {
	v = v.bounded()
	if u, ok := m.scene.tableUses[target]; ok && u.access == fetches {
		m.put(u, m.keyOf(u), v)
		return
	}
	object := m.deref(m.eval(target.Kid(0)), target)
	suffix := "." + target.Name
	if target.Name == "*" && m.usesFieldOf(target.Kid(0)) {
		m.refuse() // all of its fields are written at once
	}
	if target.Is(ir.Index) {
		if object.kind == list {
			m.refuse()
		}
		key := m.eval(target.Kid(1))
		m.did("at", key)
		suffix = m.suffixOf(key)
	}
	m.did(target.Name+" =", object, v)
	if target.Is(ir.Index) || m.dialect.properties[target.Name] != "" || !m.dialect.dynamic && object.kind == tuple {
		m.disturb(object)
	}
	if !m.dialect.dynamic {
		v = m.assignedTo(v, value{})
	}
	if target.Kid(0).Text == "this" && m.dialect.identity {
		// In Java the field also goes by its bare name, unless that is a local's.
		if _, local := m.side.Locals[target.Name]; !local && m.local(target.Name) == nil {
			set(&m.outer, target.Name, v)
			return
		}
	}
	if object.in != nil {
		set(&m.fields, m.within(object)+suffix, field{target.Source(), v})
	}
}

func (m *machine) usesFieldOf(pointer *ir.Node) bool {
	for n := range ir.Own(m.side.Code...) {
		if n.Is(ir.Member) && n.Name != "*" && n.Kid(0).Sum == pointer.Sum {
			return true
		}
	}
	return false
}

// writeThrough gives a run up in which Rust writes through a reference that this code took
// into something else, as `if let Some(n) = o { *n += 1 }` does.
func (m *machine) writeThrough(assignment *ir.Node) {
	held := m.local(assignment.Kid(0).Name)
	if held != nil && strings.HasPrefix(assignment.Text, "*") && m.dialect.errors == byResult && !strings.HasSuffix(strings.TrimRight(held.value.origin(), "?"), "›") {
		m.refuse()
	}
}

// isStillEmpty reports whether a value is a collection that the code made empty, and has added nothing to.
// No premise may say what it holds.
func (m *machine) isStillEmpty(v value) bool { return v.has(empty) && m.epoch[v.in.origin] == 0 }

// asksWhatIsHeld reports whether a field or a method is named as one that says what a collection holds.
func asksWhatIsHeld(name string) bool {
	return Mentions("size Size Len qsize has Has get containsKey contains_key contains Contains", name)
}

// isStale reports whether the code asks what an input holds after it may have changed that. A premise
// would be taken to speak of the start.
func (m *machine) isStale(object value, asked *ir.Node) bool {
	return object.in != nil && m.epoch[object.in.origin] > 0 && asked.Is(ir.Member) && asksWhatIsHeld(asked.Name) && !Mentions("this self", asked.Kid(0).Text)
}

// within returns the start of the origins of an input's fields.
func (m *machine) within(object value) string {
	return object.in.origin + strings.Repeat("'", m.epoch[object.in.origin])
}

// areBeforeAndAfter reports whether two origins are those of one part of an object, on either side of a change
// to that. A function's own object is told to do too much for that to count.
func areBeforeAndAfter(a, b string) bool {
	isOwn := func(origin string) bool {
		return strings.HasPrefix(origin, "‹self›'") || strings.HasPrefix(origin, "‹this›'")
	}
	return a != b && !isOwn(a) && !isOwn(b) && strings.ReplaceAll(a, "'", "") == strings.ReplaceAll(b, "'", "")
}

// disturb records that a value may have been changed in place.
func (m *machine) disturb(v value) {
	if v.in == nil {
		if v.seq != nil {
			v.seq.lost = true
		}
		return
	}
	before := m.within(v)
	set(&m.epoch, v.in.origin, m.epoch[v.in.origin]+1)
	var lost []string
	for origin := range m.fields {
		if rest, ok := strings.CutPrefix(origin, before); ok && !strings.HasPrefix(rest, "'") {
			lost = append(lost, m.within(v)+rest)
		}
	}
	for _, origin := range lost {
		m.fields[origin] = field{}
	}
}

// capture gives up on whatever a closure could write later.
func (m *machine) capture(closure *ir.Node) {
	closure.Walk(func(n *ir.Node) bool {
		switch {
		case n.Is(ir.Assign) && !n.Declares() || n.Is(ir.Borrow):
			target := n.Kid(0)
			for target.Is(ir.Member, ir.Index) {
				target = target.Kid(0)
			}
			for _, name := range ir.Names(target) {
				set(&m.captured, name, true)
			}
		case n.Is(ir.Name):
			if v := m.variable(n.Name); v.kind == list {
				m.disturb(v)
			}
		}
		return true
	})
}

// borrow lends a variable out, after which it holds whatever was put in it.
func (m *machine) borrow(n *ir.Node) value {
	target := n.Kid(0)
	v := m.eval(target)
	m.disturb(v)
	var borrower *ir.Node
	for call := range ir.Own(m.statement) {
		if call.Is(ir.Call) && slices.Contains(call.Kids, n) {
			borrower = call
		}
	}
	switch {
	case target.Is(ir.Name) && borrower != nil && m.dialect.errors == byResult && Mentions("swap replace take", code.LastName(calleeOf(borrower))):
		m.bind(target.Name, value{}, false) // anyone can tell what swap or take leaves in it
	case target.Is(ir.Name) && borrower != nil:
		m.bind(target.Name, m.fresh(target.Name+" from "+code.LastName(calleeOf(borrower))+"(…)", 0), false)
	case target.Is(ir.Name):
		set(&m.captured, target.Name, true)
	case target.Is(ir.Member, ir.Index):
		m.store(target, value{})
	}
	return m.fresh(n.Source(), made)
}

// hasStoredIn reports whether the code has written the entry of an object that a look-up names.
func (m *machine) hasStoredIn(object value, key []value) bool {
	for origin := range m.fields {
		if object.in != nil && len(key) > 0 && strings.HasPrefix(origin, object.in.origin) && strings.HasSuffix(origin, "["+key[0].origin()+"]") {
			return true
		}
	}
	return false
}
