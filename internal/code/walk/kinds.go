package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Code that holds one value against several types is told which type it has, and not how
// each test comes out. That type is an input of its own.

// kindMark ends the label of such an input.
const kindMark = "⟨⟩"

// What a question assumes of types that the language does not define: the latter if their file relates some.
const (
	oneKindEach = "no value is of two of the named types"
	exactKind   = "a stated type is exact, and the named types are not otherwise related"
)

var (
	// abstractType matches the Python names that stand for many types, or for an alias.
	abstractType = lazy.Regexp(`^[a-z]|^_*(Base|Abstract|Supports|Any)|(able|Iterator|Generator|Mapping|Sequence|Set|Collection|Container|Sized|Number|Real|Integral|Like|IO|Base|Counter|Types?|^Exception)$|^[A-Z_]+$`)
	// likelyInterface matches the Go names that are mostly those of an interface.
	likelyInterface = lazy.Regexp(`^(error|[\w.]+(er|\.Error))$`)
	// concreteType matches the Go types that are sure to be no interface.
	concreteType = lazy.Regexp(`^(\*|\[|map\[|func\(|(bool|string|byte|rune|u?int\d*|float\d+)$)`)
)

// members are the well-known Python types that belong to another.
var members = map[string]string{
	"Iterable": "str bytes bytearray memoryview list tuple dict set frozenset Mapping Sequence", "Sequence": "str bytes bytearray memoryview list tuple", "Mapping": "dict", "int": "bool",
}

// takesIn reports whether a Python type belongs to one of a list.
func takesIn(types, member string) bool {
	return slices.ContainsFunc(typeNames(types), func(name string) bool { return Mentions(members[code.LastName(name)], code.LastName(member)) })
}

// mayOverlap reports whether a type in one of two lists belongs to one in the other.
func mayOverlap(a, b string) bool {
	return slices.ContainsFunc(typeNames(a), func(name string) bool { return takesIn(b, name) }) ||
		slices.ContainsFunc(typeNames(b), func(name string) bool { return takesIn(a, name) })
}

// testedTypes returns the types that some code holds an expression against.
func testedTypes(statements []*ir.Node, subject string) (names []string) {
	for n := range ir.Own(statements...) {
		if n.Is(ir.Is) && n.Kid(0).Text == subject {
			names = append(names, typeNames(n.Name)...)
		}
		for i := 2; n.Is(ir.Switch) && n.Name == ir.OfTypes && n.Kid(1).Text == subject && i < len(n.Kids); i++ {
			for _, typ := range n.Kid(i).Kid(0).Kids {
				if !typ.Is(ir.Null) {
					names = append(names, typ.Source())
				}
			}
		}
	}
	return names
}

// kindsOf returns the types that an expression is said to have one of, or nil if its tests
// are better assumed one by one, or computed on values.
func (s *Scene) kindsOf(subject *ir.Node) []string {
	names, known := s.kinds[subject.Text]
	if !known {
		names = s.findKinds(testedTypes(s.old.Statements(), subject.Text), testedTypes(s.now.Statements(), subject.Text))
		set(&s.kinds, subject.Text, names)
	}
	return names
}

// findKinds joins the types that each side names. One that only the old side names is left out
// if it may be another spelling of a new one, or belong to one that is still there.
func (s *Scene) findKinds(before, after []string) []string {
	if all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, after)))); s.relates(all) {
		return all
	} else if !s.dialect.floors && s.dialect.errors != byErrorValue || s.overlapInOrder(before) || s.overlapInOrder(after) {
		return nil
	}
	names := slices.Concat(before, after)
	isTraded := len(without(before, after)) > 0 && len(without(after, before)) > 0
	if isTraded && !s.dialect.floors || slices.ContainsFunc(names, func(name string) bool { return !s.isPlainType(name) }) {
		names = after
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); s.dialect.floors && len(names) < 2 {
		return nil
	} else if s.dialect.floors && slices.Contains(names, "int") && !slices.Contains(names, "bool") {
		names = append(names, "bool")
	}
	return names
}

// overlapInOrder reports whether the names of some types, in the order of their tests, suggest
// that a value of one is also of another.
func (s *Scene) overlapInOrder(names []string) bool {
	for i, name := range names {
		last, others := code.LastName(name), without(names, []string{name})
		isExtended := func(other string) bool {
			return !s.isPlainType(other) && strings.HasSuffix(strings.ToLower(other), strings.ToLower(last))
		}
		if !s.dialect.floors {
			if name == "any" || strings.HasPrefix(name, "interface") || i < len(names)-1 && likelyInterface().MatchString(name) {
				return true
			}
		} else if !s.isPlainType(name) && abstractType().MatchString(last) || len(others) > 0 && s.dialect.parents[last] != "" || slices.ContainsFunc(others, isExtended) {
			return true
		}
	}
	return false
}

// isPlainType reports whether the language itself says which other types a type overlaps.
func (s *Scene) isPlainType(name string) bool {
	if s.dialect.floors {
		return slices.Contains(builtInTypes, name) && s.now.Bindings[name] == 0
	}
	return concreteType().MatchString(name)
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// isOfKind reports whether a value has one of some types.
func (m *machine) isOfKind(subject *ir.Node, v value, types ...string) bool {
	if v = m.peek(m.settle(v, 0)); v.kind == unread && !v.has(made) && m.domain(v.in).uses&(asNull|asScalar) != 0 {
		v = m.read(v, 0)
	}
	if v.kind == null {
		return false
	} else if v.in == nil || v.has(made|beyond|spelt|broken|constant) && !strings.HasPrefix(v.in.origin, "‹the exception") || v.known() && v.kind < present || m.failed(v) {
		m.doubt()
	}
	names := m.scene.kindsOf(subject)
	kind := inputValue("type of "+m.within(v), subject.Text+kindMark, 0)
	if len(without(types, names)) > 0 || len(kind.in.label) > 2*longLabel || strings.Contains(subject.Text, "\n") {
		m.doubt()
	}
	for _, name := range names {
		m.domain(kind.in).add(value{kind: variant, str: name})
	}
	m.noteOverlaps(names)
	if kind = m.read(kind, asVariant|asKind); len(names) > maxSamples && kind.kind != variant {
		m.doubt()
	}
	isIt := func(typ string) bool { return typ == kind.str || m.derives(kind.str, typ) }
	return kind.kind == variant && (slices.ContainsFunc(types, isIt) || m.dialect.floors && takesIn(strings.Join(types, ","), kind.str))
}

// phraseKind says which type an input has.
func phraseKind(v value) string {
	if v.kind == variant {
		return "is of type " + v.str
	} else if named := v.items(); len(named) == 1 {
		return "is not of type " + named[0].str
	}
	return "is of none of the named types"
}

// isKindOf reports whether f names the type of what another fact speaks of.
func (f Fact) isKindOf(other Fact) bool {
	return f.Label == other.Label+kindMark && f.value.kind == variant
}
