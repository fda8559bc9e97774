package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A conduct is what a run of a whole function does that the rest of its program could notice.
// Which statements bring that about is no part of it.
type conduct struct {
	// deeds are the calls, the stores and the exit, in order.
	deeds []string
	// queries has what each callee is given that is called for its result. A rewrite
	// may put such a call elsewhere, repeat it or do without it.
	queries map[string][]string
}

func (c *conduct) differsFrom(other *conduct) bool {
	for callee, ours := range c.queries {
		theirs := other.queries[callee]
		if len(theirs) > 0 && !slices.ContainsFunc(ours, func(arguments string) bool { return slices.Contains(theirs, arguments) }) {
			return true
		}
	}
	return !slices.Equal(c.deeds, other.deeds)
}

// Compare runs both sides, which are whole functions, and reports whether their caller could tell
// them apart. The traces are nil if that is not sure. They are not fit to be a key.
func (s *Scene) Compare(w *World) (old, now *Trace, differ bool) {
	// A value that the new side reads late has to be known to the old one too.
	for known := -1; known < len(w.Facts) && (old == nil || differ); {
		known = len(w.Facts)
		was, is := s.observe(s.old, w), s.observe(s.now, w)
		if was == nil || is == nil {
			return nil, nil, false
		}
		old, now, differ = was.trace, is.trace, was.conduct.differsFrom(is.conduct)
	}
	return old, now, differ
}

func (s *Scene) observe(side *Side, w *World) *machine {
	m := s.machine(side, w, Probe{})
	m.conduct, m.heat = &conduct{}, 1 // every input is worth varying
	if doubted(func() {
		if m.catch(m.run) != nil {
			m.refuse()
		}
	}) != nil {
		return nil
	}
	return m
}

// did records a deed, if the run is observed.
func (m *machine) did(what string, values ...value) {
	if m.conduct != nil {
		deed := what + m.identifyAll(values)
		m.conduct.deeds = append(m.conduct.deeds, deed)
	}
}

func (m *machine) didCall(n *ir.Node, receiver value, args []value) {
	if m.conduct == nil || slices.Contains(m.side.Overlooked, n) {
		return
	}
	callee := n.Kid(0)
	if m.trace.Called = append(m.trace.Called, callee.Name); callee.Is(ir.Member) {
		args = append([]value{receiver}, args...)
	} else if v := m.variable(callee.Name); callee.Is(ir.Name) && v.in != nil {
		args = append([]value{v}, args...)
	} else {
		m.didUse(callee)
	}
	if !m.isQuery(n) {
		m.did(callee.Name, args...)
		return
	}
	arguments := m.identifyAll(args)
	set(&m.conduct.queries, callee.Name, append(m.conduct.queries[callee.Name], arguments))
}

// isQuery reports whether an observed call is made for its result, and that is more than an error.
func (m *machine) isQuery(call *ir.Node) bool {
	if m.conduct == nil {
		return false
	}
	s := m.statement
	if s.Is(ir.If) {
		s = s.Kid(0)
	}
	isChecked := s.Is(ir.Assign) && (m.dialect.errors == byErrorValue && slices.ContainsFunc(ir.Names(s.Kid(0)), IsError) || len(ir.Names(s.Kid(0))) == 0 && !s.Kid(0).Is(ir.Member, ir.Index))
	return !ChangesState(call.Kid(0)) && (MainCall(s) != call || s.Is(ir.Assign) && !isChecked)
}

// didUse records code that is not run, with all that it could read.
func (m *machine) didUse(code *ir.Node) {
	if m.conduct == nil {
		return
	}
	var read []value
	code.Walk(func(n *ir.Node) bool {
		if m.visit(n); n.Is(ir.Name) {
			read = append(read, m.variable(n.Name))
		}
		return true
	})
	m.did(strconv.FormatUint(code.Sum, 36), read...)
}

func (m *machine) visit(n *ir.Node) {
	if m.conduct != nil {
		set(&m.trace.Visited, n, true)
	}
}

// didAssign records the assignment of a variable that no block of the run has declared, unless it is the function's own.
func (m *machine) didAssign(name string, v value) {
	if m.conduct == nil {
		return
	}
	isOwn := slices.Contains(m.side.Parameters, name) && (m.statement == nil || !strings.HasPrefix(m.statement.Text, "*"))
	if m.dialect.floors {
		isOwn = !Mentions(m.side.Function.Text, "global") && !Mentions(m.side.Function.Text, "nonlocal")
	}
	if !isOwn {
		m.did(name+" =", v)
	}
}

func (m *machine) didLeave(e *exit) {
	switch {
	case m.conduct == nil, e.kind == ir.Return && e.event == "return":
	case e.passedOn.kind == variant:
		m.did("returns", e.passedOn)
	case e.failure || e.crash != nil || e.kind == ir.Select || e.kind == ir.Throw && e.value.kind == spoilt:
		m.did(e.event)
	case e.kind == ir.Throw:
		m.did("throws", e.value)
	default:
		m.did("returns", e.value)
	}
}

func (m *machine) identifyAll(values []value) string {
	var all strings.Builder
	for _, v := range values {
		all.WriteString(" " + m.identify(v))
	}
	return all.String()
}

// identify writes a value so that it comes out alike on both sides only if it is the same.
func (m *machine) identify(v value) string {
	m.tick()
	if settled := m.mildly(func() value { return m.settle(v, 0) }); v.kind == pending && settled.kind == spoilt && !strings.Contains(v.str, "?") {
		return v.str
	} else if v = m.peek(settled); v.kind == unread && v.in.literal != nil {
		v = *v.in.literal
	}
	switch {
	case v.scalar(), v.kind == null:
		spelling, _ := m.dialect.spell(v)
		return spelling
	case v.has(made):
		return v.in.label
	case v.in != nil:
		return v.in.origin
	case v.kind == spoilt:
		m.refuse()
	}
	return v.str + "(" + m.identifyAll(v.items()) + ")"
}
