package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A Probe asks more of a run than its path.
type Probe struct {
	// Result asks for the returned value, and Variable for the value that a
	// variable ends with. Either may need more facts.
	Result   bool
	Variable string
	// Field is set if that variable is a field.
	Field *ir.Node
	// IsFlag has it read as a boolean, if nothing else has read it.
	IsFlag bool
	// TakesNames lets a constant whose value is not known stand for itself.
	TakesNames bool
	// Callee asks whether a function or a method of that name is called, or with
	// Counts how often, or with Argument, which counts from 1, what it is given.
	Callee   string
	Counts   bool
	Argument int
	// Builder asks for the text that is added to a variable, for which [Side.Builds] must hold.
	Builder string
	// Repeated, with Counts, asks how often an event happens.
	Repeated string
	// Until is an event after which nothing matters, so that no more facts are needed.
	Until string
	// Mutant is a test to negate, or a sum to raise by one.
	Mutant *ir.Node
	// Omitted is a call of the library that is to give its operand back as it is.
	Omitted *ir.Node
}

func (p Probe) asksForValue() bool {
	return p.Result || p.Variable != "" || p.Argument > 0 || p.Builder != ""
}

// probed returns what the probe's variable holds.
func (m *machine) probed() (v value) {
	if m.probe.Field == nil {
		v = m.variable(m.probe.Variable)
	} else if m.catch(func() { v = m.eval(m.probe.Field) }) != nil {
		m.refuse()
	}
	if m.probe.IsFlag {
		return m.readAs(v, asBool)
	}
	return v
}

// report puts a value in the trace, if it can be known exactly.
func (m *machine) report(v value) {
	if v = m.settle(v, 0); m.probe.TakesNames && v.isNamedConstant() && m.stated(v.in) < 0 {
		m.trace.Value = v.in.label
		return
	}
	v = m.resolve(v)
	if spelling, ok := m.dialect.spell(v); ok && (!m.dialect.floors || !strings.Contains(spelling, "timedelta(")) { // it has many spellings
		m.trace.Value, m.trace.Derived = spelling, v.derived
	}
}

// resolve reads a value and its parts as far as their types are known.
func (m *machine) resolve(v value) value {
	v = m.peek(m.settle(v, 0))
	if v.kind == unread && (v.in.literal != nil || m.domain(v.in).scalarUses() != 0) {
		v = m.read(v, 0)
	}
	if v.in != nil && m.epoch[v.in.origin] > 0 {
		return value{}
	}
	if v.seq != nil && !v.seq.lost && v.kind != unlike {
		items := make([]value, len(v.seq.items))
		for i, item := range v.seq.items {
			m.tick()
			items[i] = m.resolve(item)
			v.derived = v.derived || items[i].derived
		}
		v.seq = &sequence{items: items}
	}
	return v
}

// watch takes note of a call that has been made, if the probe asks about it.
func (m *machine) watch(call *ir.Node, args []value) {
	if m.probe.Callee == "" || call.Kid(0).Name != m.probe.Callee {
		return
	}
	m.calls++
	switch m.explain(call, m.scene.labels[call], "is called"); {
	case m.probe.Counts:
		return
	case m.probe.Argument > len(args):
		m.refuse()
	case m.probe.Argument > 0:
		m.report(args[m.probe.Argument-1])
	default:
		m.report(truth(true))
	}
	panic(doubt{answered: true})
}

// reportCalls answers the probe about a callee, a count or a builder, once the run is over.
func (m *machine) reportCalls() {
	if event := m.probe.Repeated; event != "" {
		if slices.Contains(m.trace.Unsure, event) {
			m.refuse()
		}
		m.report(derived(integer(len(slices.DeleteFunc(slices.Clone(m.trace.Ran), func(ran string) bool { return ran != event })))))
	} else if m.probe.Counts {
		m.report(derived(integer(m.calls)))
	} else if m.probe.Callee != "" {
		m.report(truth(false))
	} else if m.probe.Builder != "" {
		m.reportBuilt()
	}
}
