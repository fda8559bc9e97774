package walk

import (
	"cmp"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// An enumeration has from minCases to maxCases constants.
const minCases, maxCases = 3, 8

// enumeration returns the names of the constants that count up from 0 or 1, line by line, with a
// given one among them. Such numbers only stand for their names. It returns nil for any other.
func (s *Side) enumeration(name string) []string {
	cases, known := s.enumerations[name]
	if !known {
		cases = s.findEnumeration(name)
		set(&s.enumerations, name, cases)
	}
	return cases
}

func (s *Side) findEnumeration(name string) []string {
	var numbers []*ir.Node
	for _, c := range s.Constants {
		if c.Kid(1).Is(ir.Number) {
			numbers = append(numbers, c)
		}
	}
	slices.SortFunc(numbers, func(a, b *ir.Node) int {
		return cmp.Or(a.Line-b.Line, cmp.Compare(a.Kid(1).Name, b.Kid(1).Name), cmp.Compare(a.Text, b.Text))
	})
	var cases []string
	next, line := 0.0, 0
	for _, c := range numbers {
		n, whole, _ := c.Kid(1).Value()
		if n != next || c.Line > line+2 || len(cases) == 0 {
			if slices.Contains(cases, name) {
				break
			} else if cases = nil; n > 1 || !whole {
				continue
			}
		}
		cases, next, line = append(cases, c.Kid(0).Name), n+1, c.Line
	}
	if len(cases) < minCases || len(cases) > maxCases || !slices.Contains(cases, name) {
		return nil
	}
	return cases
}

// suggestCases teaches an input that is held against one of an enumeration's constants the others.
func (m *machine) suggestCases(v value, name string) {
	if v.in == nil {
		return
	}
	for _, other := range m.side.enumeration(name) {
		if _, isLocal := m.side.Locals[other]; !m.scene.changedConstant(other) && (!isLocal || !ir.IsVariable(other)) && m.scene.agreesOn(other) {
			m.domain(v.in).add(value{kind: variant, str: other})
			m.domain(v.in).closed = true
		}
	}
}

// areWholeEnum reports whether some constants are all the cases that the file now gives one of its enums.
func (s *Scene) areWholeEnum(constants []value) bool {
	names := make([]string, len(constants))
	for i, c := range constants {
		names[i] = c.str
	}
	return cmp.Or(s.now, s.old).Lineage.Exhausts(names)
}

// deniesZero reports whether a value is said to be truthy, and a constant is the case of an enum that counts as 0.
func (m *machine) deniesZero(v, c value) bool {
	return m.peek(v).kind == truthy && c.has(constant) && m.side.Lineage.IsZero(c.in.label)
}

// agreesOn reports whether every side has a constant.
func (s *Scene) agreesOn(name string) bool {
	return !slices.ContainsFunc(s.sides(), func(side *Side) bool { return side.Constants[name] == nil })
}
