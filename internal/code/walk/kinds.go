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

// oneKindEach is what a question assumes of types that the language does not define.
const oneKindEach = "no value is of two of the named types"

var (
	// abstractType matches the Python names that stand for many types, or for an alias.
	abstractType = lazy.Regexp(`^[a-z]|^_*(Base|Abstract|Supports|Any)|(able|Iterator|Generator|Mapping|Sequence|Set|Collection|Container|Sized|Number|Real|Integral|Like|IO|Base|Types?|^Exception)$|^[A-Z_]+$`)
	// concreteType matches the Go types that are sure to be no interface.
	concreteType = lazy.Regexp(`^(\*|\[|map\[|func\(|(bool|string|byte|rune|u?int\d*|float\d+)$)`)
)

// members are the well-known Python types that belong to another.
var members = map[string]string{
	"Iterable": "str bytes bytearray list tuple dict set frozenset Mapping Sequence", "Sequence": "str bytes bytearray list tuple", "Mapping": "dict", "int": "bool",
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
	if known {
		return names
	}
	for _, side := range s.sides() {
		names = append(names, testedTypes(side.Code, subject.Text)...)
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); s.dialect.floors {
		isAbstract := func(name string) bool {
			return !s.isPlainType(name) && abstractType().MatchString(code.LastName(name))
		}
		if len(names) < 2 || slices.ContainsFunc(names, isAbstract) {
			names = nil
		} else if slices.Contains(names, "int") && !slices.Contains(names, "bool") {
			names = append(names, "bool")
		}
	} else if s.dialect.errors != byErrorValue {
		names = nil
	}
	set(&s.kinds, subject.Text, names)
	return names
}

// isPlainType reports whether the language itself says which other types a type overlaps.
func (s *Scene) isPlainType(name string) bool {
	if s.dialect.floors {
		return slices.Contains(builtInTypes, name) && s.now.Bindings[name] == 0
	}
	return concreteType().MatchString(name)
}

// TradesTypes reports whether each side holds a value against a type that the other does not
// name. One of the two may well extend the other.
func (s *Scene) TradesTypes(f Fact) bool {
	subject, isKind := strings.CutSuffix(f.Label, kindMark)
	if !isKind || s.old == nil {
		return false
	}
	before, after := testedTypes(s.old.Code, subject), testedTypes(s.now.Code, subject)
	own := slices.Concat(without(before, after), without(after, before))
	return len(without(before, after)) > 0 && len(without(after, before)) > 0 && slices.ContainsFunc(own, func(name string) bool { return !s.isPlainType(name) })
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
	if len(kind.in.label) > 2*longLabel || strings.Contains(subject.Text, "\n") {
		m.doubt()
	}
	for _, name := range names {
		m.domain(kind.in).add(value{kind: variant, str: name})
		if len(names) > 1 && !m.scene.isPlainType(name) {
			m.note(oneKindEach)
		}
	}
	if kind = m.read(kind, asVariant|asKind); len(names) > maxSamples && kind.kind != variant {
		m.doubt()
	}
	return kind.kind == variant && (slices.Contains(types, kind.str) || m.dialect.floors && takesIn(strings.Join(types, ","), kind.str))
}

// phraseKind says which type an input has.
func phraseKind(v value) string {
	if v.kind == variant {
		return "is of type " + v.str
	}
	return "is of none of the named types"
}

// isKindOf reports whether f names the type of what another fact speaks of.
func (f Fact) isKindOf(other Fact) bool {
	return f.Label == other.Label+kindMark && f.value.kind == variant
}
