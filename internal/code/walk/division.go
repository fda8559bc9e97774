package walk

import (
	"cmp"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Floats and arrays divide by zero without failing, and Python's paths are joined by a / too.

var (
	arrayLibrary = lazy.Regexp(`\b(numpy|pandas|torch|tensorflow|polars|jax|scipy)\b`)
	zeroError    = lazy.Regexp(`\b(ZeroDivisionError|ArithmeticException)\b`)
)

// failsOnZero reports whether a division is sure to crash on a zero, in a function that has no word of that error.
func (m *machine) failsOnZero(division *ir.Node, dividend, zero value) bool {
	isWhole := func(v value) bool { return v.typ.whole || v.kind == unread && m.domain(v.in).typ.num.whole }
	switch {
	case m.dialect.script || slices.ContainsFunc(m.scene.sides(), namesZeroError):
		return false
	case !m.dialect.floors:
		return isWhole(zero) && (!m.dialect.identity || isWhole(dividend))
	case dividend.kind != number && (division.Name == "%" || arrayLibrary().MatchString(m.side.File.Text)):
		return false
	}
	d := zero.from
	return d == nil || zero.isSize || d.typ.kind == number || natureOf(d.label) == number || slices.ContainsFunc(d.samples, func(v value) bool { return v.kind == number })
}

func namesZeroError(side *Side) bool {
	return zeroError().MatchString(cmp.Or(side.Function, side.File).Text)
}
