package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Classes are assumed to be unrelated, but never against the word of their own file. A question states
// what it takes from there, since the declarations are not among the lines that it shows.

// foreignLine returns a class and its ancestors, without those that a side's file declares.
func (s *Side) foreignLine(class string) []string {
	return slices.DeleteFunc(append(s.Lineage.Ancestors(class), class), s.Lineage.Declares)
}

// derives reports whether one class derives from another, by a side's file and the table of standard exceptions.
func (d *dialect) derives(side *Side, class, base string) bool {
	return side.Lineage.Derives(class, base) || !side.Lineage.Declares(base) && slices.ContainsFunc(side.foreignLine(class), func(ancestor string) bool {
		return class != base && side.Bindings[ancestor] == 0 && d.isStandardKindOf(ancestor, base)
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

// relates reports whether one of some classes derives from another of them, on either side.
func (s *Scene) relates(classes []string) bool {
	return slices.ContainsFunc(s.sides(), func(side *Side) bool {
		return anyPair(classes, func(a, b string) bool { return s.dialect.derives(side, a, b) })
	})
}

// A tested is an expression that a side holds against types.
type tested struct {
	side    *Side
	subject string
}

// isOfUnsureKind reports whether the types that an expression is held against may be related in a way that is not known.
func (m *machine) isOfUnsureKind(subject *ir.Node) bool {
	s, key := m.scene, tested{m.side, subject.Text}
	is, known := s.unsureKinds[key]
	if !known {
		is = m.mayRelate(testedTypes(slices.Concat(s.old.Statements(), s.now.Statements()), subject.Text))
		set(&s.unsureKinds, key, is)
	}
	return is
}

// mayRelate reports whether some types that hold one of the file's, or a related pair, may be related in a way that
// is not known. Only names hint at it, as IntEnum does at int, or TypeError at Error.
func (m *machine) mayRelate(types []string) bool {
	hintsAt := func(class, base string) bool {
		return !m.side.Lineage.Declares(base) && !m.dialect.derives(m.side, class, base) && slices.ContainsFunc(m.side.foreignLine(class), func(ancestor string) bool {
			return strings.Contains(strings.ToLower(ancestor), strings.ToLower(code.LastName(base))) || takesIn(base, ancestor)
		})
	}
	if m.scene.relates(types) {
		return anyPair(types, hintsAt) || slices.ContainsFunc(types, func(name string) bool { return !m.knowsPlaceOf(name, types) })
	}
	return anyPair(types, func(class, base string) bool { return m.side.Lineage.Declares(class) && hintsAt(class, base) })
}

// knowsPlaceOf reports whether it is known how a class stands to some others: its file or the language says what it
// derives from, or it is the base of them all.
func (m *machine) knowsPlaceOf(class string, types []string) bool {
	others := without(types, []string{class})
	if !m.isClass(class) || slices.ContainsFunc(others, func(other string) bool { return code.LastName(other) == code.LastName(class) }) {
		return false
	}
	return m.side.Lineage.Declares(class) && !m.isUntabled(class) || m.parentOf(class) != "" || m.dialect.floors && m.scene.isPlainType(class) ||
		!slices.ContainsFunc(others, func(other string) bool { return !m.dialect.derives(m.side, other, class) })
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
		for _, base := range types {
			m.derives(class, base)
		}
	}
	m.note(exactKind)
}
