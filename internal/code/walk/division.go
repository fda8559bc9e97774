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
