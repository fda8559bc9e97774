package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Classes are assumed to be unrelated, but never against the word of their own file. A question states
// what it takes from there, since the declarations are not among the lines that it shows.

// derives reports whether a side's file shows that one class derives from another, maybe by way of standard exceptions.
func (d *dialect) derives(side *Side, class, base string) bool {
	return side.Lineage.Derives(class, base) || slices.ContainsFunc(side.Lineage.Ancestors(class), func(ancestor string) bool {
		return !side.Lineage.Declares(ancestor) && !side.Lineage.Declares(base) && d.isStandardKindOf(ancestor, base)
	})
}

// derives does so for the side that runs, and states it.
func (m *machine) derives(class, base string) bool {
	does := m.dialect.derives(m.side, class, base)
	if slices.ContainsFunc(m.scene.sides(), func(side *Side) bool {
		return side.Lineage.Declares(class) && m.dialect.derives(side, class, base) != does
	}) {
		m.refuse() // no one premise is true of both sides
	}
	if does {
		m.note("`" + class + "` is a subtype of `" + base + "`")
	}
	return does
}

// relates reports whether either side shows one of some classes to derive from another of them.
func (s *Scene) relates(classes []string) bool {
	return slices.ContainsFunc(s.sides(), func(side *Side) bool {
		return anyPair(classes, func(a, b string) bool { return s.dialect.derives(side, a, b) })
	})
}

// anyPair reports whether two different names, in either order, pass a test.
func anyPair(names []string, passes func(a, b string) bool) bool {
	return slices.ContainsFunc(names, func(a string) bool {
		return slices.ContainsFunc(names, func(b string) bool { return a != b && passes(a, b) })
	})
}

// TestsRelatedTypes reports whether a side's code asks about two types of which its file derives one from the other.
func (s *Side) TestsRelatedTypes() bool {
	var types []string
	for n := range ir.Own(s.Code...) {
		if n.Is(ir.Is) {
			types = append(types, typeNames(n.Name)...)
		}
	}
	return anyPair(types, s.Lineage.Derives)
}

// noteOverlaps states how some types overlap.
func (m *machine) noteOverlaps(types []string) {
	if !m.scene.relates(types) {
		if len(types) > 1 && slices.ContainsFunc(types, func(name string) bool { return !m.scene.isPlainType(name) }) {
			m.note(oneKindEach)
		}
		return
	}
	for _, class := range types {
		for _, base := range without(types, []string{class}) {
			m.derives(class, base)
		}
	}
	m.note(exactKind)
}
