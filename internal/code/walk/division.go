package walk

import (
	"cmp"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Floats and arrays divide by zero without failing, and Python's paths are joined by a / too.

var arrayLibraries = []string{"numpy", "pandas", "torch", "tensorflow", "polars", "jax", "scipy"}

// failsOnZero reports whether a division is sure to crash on a zero, in a function that has no word of that error.
func (m *machine) failsOnZero(division *ir.Node, dividend, zero value) bool {
	isWhole := func(v value) bool { return v.typ.whole || v.kind == unread && m.domain(v.in).typ.num.whole }
	isInFile := func(name string) bool { return Mentions(m.side.File.Text, name) }
	switch {
	case m.dialect.script || slices.ContainsFunc(m.scene.sides(), namesZeroError):
		return false
	case !m.dialect.floors:
		return isWhole(zero) && (!m.dialect.identity || isWhole(dividend))
	case dividend.kind != number && (division.Name == "%" || slices.ContainsFunc(arrayLibraries, isInFile)):
		return false
	}
	d := zero.from
	return d == nil || zero.isSize || d.typ.kind == number || natureOf(d.label) == number || slices.ContainsFunc(d.samples, func(v value) bool { return v.kind == number })
}

func namesZeroError(side *Side) bool {
	source := cmp.Or(side.Function, side.File).Text
	return Mentions(source, "ZeroDivisionError") || Mentions(source, "ArithmeticException")
}

// suggestForDivision teaches a dividend what matters whether or not the result is needed.
func (m *machine) suggestForDivision(n *ir.Node, dividend, divisor value) {
	if m.scene.old != nil && m.isEdited(n) {
		m.suggestNegative(dividend)
	}
	if m.loops > 0 && n.Name != "%" && m.statement.Is(ir.Assign) && m.statement.Kid(0).Text == n.Kid(0).Text {
		m.suggestPowers(dividend, m.peek(divisor))
	}
}

// suggestNegative teaches a dividend the sign on which kinds of division disagree.
func (m *machine) suggestNegative(v value) {
	if d := m.source(v); d != nil && v.in != nil && (m.dialect.dynamic || d.typ.num.whole) && natureOf(d.label) != list && !Mentions("i count size len length index", d.label) && !isStatus(d.label) {
		d.add(value{kind: number, num: float64(-3 - 2*m.scene.offset)})
	}
}

// suggestPowers teaches an input that a loop divides over and over the values on which that takes one more round.
func (m *machine) suggestPowers(dividend, divisor value) {
	if d := m.source(dividend); d != nil && divisor.kind == number && isWritten(divisor) && divisor.num > 1 && divisor.num <= 1024 {
		for _, power := range []float64{divisor.num, divisor.num * divisor.num} {
			d.add(integer(int(power)))
			d.add(integer(int(power) - 1))
		}
	}
}

// suggestDividends teaches an input the values on which a division comes out even or nearly rounds up, and the
// one on which a position wraps round.
func (m *machine) suggestDividends(op string, dividend, divisor value) {
	d := m.source(dividend)
	if divisor.kind == unread && divisor.in.literal != nil {
		divisor = *divisor.in.literal
	}
	switch {
	case d == nil || dividend.isSize || dividend.isDuration() || natureOf(d.label) == list:
	case isStatus(d.label) && divisor.num == 100:
		if op == "/" && m.dialect.dynamic {
			d.add(integer(250)) // its fraction is one that a run can compute with
		}
		d.add(integer(299))
		d.add(integer(300))
	case dividend.derived && op == "%":
		d.add(integer(0))
	case dividend.derived || !isWritten(divisor) || divisor.num < 4 || divisor.num > 4096:
	case op == "%":
		d.add(integer(int(divisor.num)))
	case int(divisor.num)%4 == 0:
		d.add(integer(int(divisor.num * 1.75)))
	}
}
