package walk

import (
	"slices"
	"strconv"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// millis marks a number as one of Go's durations or Python's timedeltas, counted in milliseconds. A plain number
// that stands for one counts nanoseconds, or is an error, so the two are never mixed.
const millis = "ms"

func (v value) isDuration() bool { return v.kind == number && v.str == millis }

func duration(ms float64) value {
	return value{kind: number, num: ms, str: millis, typ: numberType{whole: true, bits: 32}}
}

func (d *dialect) timeUnits() []ir.TimeUnit {
	if d.floors {
		return ir.TimedeltaUnits
	}
	return ir.TimeUnits
}

// spellDuration writes a duration in the largest unit that it is a whole number of.
func (d *dialect) spellDuration(ms float64) string {
	units := d.timeUnits()
	unit := units[slices.IndexFunc(units, func(u ir.TimeUnit) bool { return int(ms)%u.Milliseconds == 0 })]
	switch count := strconv.Itoa(int(ms) / unit.Milliseconds); {
	case d.floors:
		return "timedelta(" + unit.Name + "=" + count + ")"
	case ms == 0:
		return "0"
	default:
		return count + "*" + unit.Name
	}
}

// stepBeside returns how far from an edge its neighbours lie.
func (d *dialect) stepBeside(edge value) float64 {
	if !edge.isDuration() {
		return 1
	}
	for _, unit := range d.timeUnits() {
		if int(edge.num)%unit.Milliseconds == 0 && int(edge.num) > unit.Milliseconds {
			return float64(unit.Milliseconds)
		}
	}
	return 1
}

// inOneUnit gives up on two numbers of which just one is a duration, unless in Go the other is 0.
func (m *machine) inOneUnit(a, b value) {
	if a.isDuration() != b.isDuration() && (m.dialect.floors || a.isDuration() && b.num != 0 || b.isDuration() && a.num != 0) {
		m.doubt()
	}
}

// unitOfResult returns the mark of a sum's result.
func (m *machine) unitOfResult(op string, a, b value) string {
	switch {
	case !a.isDuration() && !b.isDuration():
		return ""
	case m.dialect.floors:
		m.doubt() // the other is most likely a time
	case op == "+" || op == "-":
		m.inOneUnit(a, b)
	case a.isDuration() == b.isDuration(), op != "*" && (op != "/" || b.isDuration() || b.num == 0 || int(a.num)%int(b.num) != 0):
		m.doubt()
	}
	return millis
}

// plain returns a number that is no duration.
func (m *machine) plain(v value) value {
	if v = m.numeric(v); v.isDuration() {
		m.doubt()
	}
	return v
}

// operands evaluates those of an operation. A difference that Python holds against a timedelta is one of
// two times, which no premise could give as numbers, so it is an input of its own.
func (m *machine) operands(n *ir.Node) (a, b value) {
	if left := n.Kid(0); m.dialect.floors && left.Is(ir.Binary) && left.Name == "-" && n.IsTest() && m.isTimedelta(n.Kid(1)) {
		if m.isConstrained(left) {
			m.refuse()
		}
		return m.unsupported(left, m.eval(left.Kid(0)), m.eval(left.Kid(1))), m.eval(n.Kid(1))
	}
	return m.eval(n.Kid(0)), m.eval(n.Kid(1))
}

var givesDate = lazy.Regexp(`(?m)\bdate\.today\(\)|\.date\(\)|^(datetime\.)?date$`)

// isConstrained reports whether a difference cannot be just any timedelta: it is one of
// dates, which are whole days apart, or the code holds its operands against each other elsewhere.
func (m *machine) isConstrained(difference *ir.Node) bool {
	a, b := difference.Kid(0), difference.Kid(1)
	for _, operand := range difference.Kids {
		if givesDate().MatchString(m.side.provenanceOf(operand) + "\n" + m.side.typeOf(operand)) {
			return true
		}
	}
	return ir.Any(ir.Own(m.side.Code...), func(n *ir.Node) bool {
		return n.Is(ir.Binary) && n.Sum != difference.Sum && n.Kid(1) != nil &&
			(n.Kid(0).Sum == a.Sum && n.Kid(1).Sum == b.Sum || n.Kid(0).Sum == b.Sum && n.Kid(1).Sum == a.Sum)
	})
}

// isTimedelta recognises one that is written out, or is one of the file's constants.
func (m *machine) isTimedelta(n *ir.Node) bool {
	if constant := m.side.Constants[n.Name]; n.Is(ir.Name) && constant != nil {
		n = constant.Kid(1)
	}
	return n.Milliseconds() > 0
}
