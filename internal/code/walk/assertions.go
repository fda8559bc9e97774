package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Go's v.(T) panics on a value of another type, unless its second result is taken. Where an edit starts or
// ceases to take that, a premise gives the type of v.

// IsAssertion recognises Go's v.(T).
func IsAssertion(n *ir.Node) bool {
	return n.Is(ir.Other) && len(n.Kids) == 2 && n.Text == n.Kid(0).Text+".("+n.Kid(1).Text+")"
}

// findAssertions notes those about each value that is held against just one type, with the second result and without.
func (s *Scene) findAssertions() {
	if s.lang != code.Go || s.old == nil || s.now == nil {
		return
	}
	both, isChecked := slices.Concat(s.old.Code, s.now.Code), map[*ir.Node]bool{}
	bySubject := map[string][]*ir.Node{}
	for n := range ir.Own(both...) {
		if n.Is(ir.Assign) && n.Kid(0).Is(ir.Tuple) {
			isChecked[n.Kid(1)] = true
		} else if IsAssertion(n) {
			bySubject[n.Kid(0).Text] = append(bySubject[n.Kid(0).Text], n)
		}
	}
	for subject, all := range bySubject {
		isOfAnother := func(n *ir.Node) bool { return n.Sum != all[0].Sum }
		isOtherwise := func(n *ir.Node) bool { return isChecked[n] != isChecked[all[0]] }
		if slices.ContainsFunc(all, isOfAnother) || !slices.ContainsFunc(all, isOtherwise) || s.looksAtTypeOf(all[0].Kid(0), len(all)) {
			continue
		}
		set(&s.kinds, subject, []string{all[0].Kid(1).Text})
		for _, n := range all {
			set(&s.assertions, n, isChecked[n])
		}
	}
}

// looksAtTypeOf reports whether the sides' functions look at a value's type other than by some number of assertions.
func (s *Scene) looksAtTypeOf(subject *ir.Node, assertions int) bool {
	for n := range ir.Own(s.old.Function.Kid(1), s.now.Function.Kid(1)) {
		if IsAssertion(n) && n.Kid(0).Sum == subject.Sum || n.Is(ir.Switch) && n.Name == ir.OfTypes && n.Kid(1).Sum == subject.Sum {
			assertions--
		}
	}
	return assertions < 0
}

// assertType evaluates an assertion.
func (m *machine) assertType(n *ir.Node, isChecked bool) value {
	subject, converted := m.eval(n.Kid(0)), value{}
	outer := m.heat
	m.heat = 2
	holds := m.isOfKind(n.Kid(0), subject, n.Kid(1).Text)
	m.heat = outer
	if holds {
		converted = inputValue(m.settle(subject, 0).origin()+".(T)", Shorten(n.Text, 2*longLabel), 0)
		if typ := n.Kid(1).Text; !strings.ContainsAny(typ, "*[(") && parseType(typ).kind == spoilt {
			converted = converted.with(made) // an interface that holds a type is not nil
		}
		m.domain(converted.in).declare(n.Kid(1).Text)
	} else if !isChecked {
		m.crash(n, "a value of another type")
	} else {
		converted = m.zero(n.Kid(1).Text)
	}
	if isChecked {
		return compound(tuple, "", converted, truth(holds))
	}
	return converted
}

// KnowsTypeIn reports whether a premise says how an assertion comes out.
func (s *Scene) KnowsTypeIn(assertion *ir.Node) bool {
	_, isComputed := s.assertions[assertion]
	return isComputed
}
