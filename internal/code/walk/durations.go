package walk

import (
	"slices"
	"strconv"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// millis marks a number as one of Go's durations, counted in milliseconds. A plain number
// that stands for one counts nanoseconds, so the two are never mixed.
const millis = "ms"

func (v value) isDuration() bool { return v.kind == number && v.str == millis }

func duration(ms float64) value {
	return value{kind: number, num: ms, str: millis, typ: numberType{whole: true, bits: 32}}
}

// unitOf returns the largest unit that a duration is a whole number of.
func unitOf(ms float64) ir.TimeUnit {
	return ir.TimeUnits[slices.IndexFunc(ir.TimeUnits, func(u ir.TimeUnit) bool { return int(ms)%u.Milliseconds == 0 })]
}

func spellDuration(ms float64) string {
	if ms == 0 {
		return "0"
	}
	unit := unitOf(ms)
	return strconv.Itoa(int(ms)/unit.Milliseconds) + "*" + unit.Name
}

// stepBeside returns how far from an edge its neighbours lie.
func stepBeside(edge value) float64 {
	if !edge.isDuration() {
		return 1
	}
	for _, unit := range ir.TimeUnits {
		if int(edge.num)%unit.Milliseconds == 0 && int(edge.num) > unit.Milliseconds {
			return float64(unit.Milliseconds)
		}
	}
	return 1
}

// inOneUnit gives up on two numbers of which just one is a duration, unless the other is 0.
func (m *machine) inOneUnit(a, b value) {
	if a.isDuration() != b.isDuration() && (a.isDuration() && b.num != 0 || b.isDuration() && a.num != 0) {
		m.doubt()
	}
}

// unitOfResult returns the mark of a sum's result.
func (m *machine) unitOfResult(op string, a, b value) string {
	switch {
	case !a.isDuration() && !b.isDuration():
		return ""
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
