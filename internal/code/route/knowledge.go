package route

import (
	"math"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The relations of an atom, besides == and the orderings.
const (
	isTruthy = "truthy"
	isNull   = "null"
	isOfType = "type"
)

// An atom is a test of one term, which holds no other test.
type atom struct {
	subject  term
	relation string
	with     value
}

// A finding is the outcome of an atom.
type finding struct {
	atom
	is bool
	// isNeed is set if the code did not test it, but would fail otherwise.
	isNeed bool
}

// fits says whether a finding would be made of a value.
func (f finding) fits(v value) Answer {
	switch f.relation {
	case isTruthy:
		return answerOf(v.isTruthy() == f.is)
	case isNull:
		return answerOf((v.sort == null) == f.is)
	case isOfType:
		return f.fitsType(v)
	case "==":
		if min(v.sort, f.with.sort) == boolean && max(v.sort, f.with.sort) == number && v.num == f.with.num {
			return Perhaps // Python's True is 1
		}
		return answerOf((v.sort == f.with.sort && v.num == f.with.num && v.text == f.with.text) == f.is)
	}
	if v.sort >= thing && f.is {
		return Never // whatever it could do, a number can
	} else if v.sort != number {
		return Perhaps
	}
	a, b := v.num, f.with.num
	return answerOf([...]bool{a < b, a <= b, a > b, a >= b}[slices.Index(orderings, f.relation)] == f.is)
}

var orderings = []string{"<", "<=", ">", ">="}

// wideTypes take in other types that code may name beside them.
const wideTypes = "object Object int Exception Error Throwable error any NoneType None " +
	"Iterable Collection Container Sequence Mapping Sized Hashable Callable Number CharSequence Comparable"

func (f finding) fitsType(v value) Answer {
	isWide := slices.ContainsFunc(typesIn(f.with.text), func(name string) bool { return walk.Mentions(wideTypes, name) })
	switch {
	case v.sort == thing && v.text == f.with.text:
		return answerOf(f.is)
	case v.sort == null && !isWide, v.sort == thing && v.text == "":
		return answerOf(!f.is)
	case v.sort != thing || f.is || isWide || slices.ContainsFunc(typesIn(v.text), func(name string) bool { return walk.Mentions(f.with.text, name) }):
		return Perhaps
	}
	return Surely
}

func typesIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(),| ", r) })
}

// satisfy says whether one value could lead to all of some findings about it.
func satisfy(findings []finding) (best Answer) {
	for _, v := range candidates(findings) {
		answer := Surely
		if v.rare {
			answer = Perhaps
		}
		for _, f := range findings {
			answer = min(answer, f.fits(v))
		}
		if best = max(best, answer); best == Surely {
			break
		}
	}
	return best
}

// candidates returns a value of each sort that some findings could tell from the rest.
func candidates(findings []finding) []value {
	var named []value
	numbers, signed, variants := []float64{0}, false, 0
	for _, f := range findings {
		switch with := f.with; {
		case with.sort == number:
			numbers, signed = append(numbers, with.num), signed || with.num < 0 || with.num == 0 && (f.relation == "<" || f.relation == ">=")
		case with.sort == variant && walk.Mentions("Some None Ok Err", with.text):
			other := map[string]string{"Some": "None", "None": "Some", "Ok": "Err", "Err": "Ok"}[with.text]
			return []value{with, {sort: variant, text: other}}
		case with.sort != unknown && !slices.Contains(named, with):
			if named = append(named, with); with.sort == variant {
				variants++
			}
		}
	}
	subject := findings[0].subject
	all := around(numbers, subject.isSize, signed || subject.sides != nil)
	if subject.isSize {
		return all
	} else if all = append(all, value{sort: number, num: math.NaN(), rare: true}); subject.sides != nil {
		return all
	}
	if variants > 0 {
		return append(named, value{sort: thing, rare: variants > 1}) // two may be all that there are
	}
	return slices.Concat([]value{{sort: thing}, {sort: null, text: "null"}, {sort: null, text: "undefined", rare: true}}, named,
		withRarity(all, len(numbers) == 1 && len(named) > 0), []value{{sort: blank, rare: len(named) > 0}})
}

func withRarity(values []value, rare bool) []value {
	for i := range values {
		values[i].rare = values[i].rare || rare
	}
	return values
}

// around returns some numbers, those beside them and those between them.
func around(numbers []float64, isSize, signed bool) (all []value) {
	for _, n := range numbers {
		for _, m := range []float64{n, math.Floor(n) + 1, math.Ceil(n) - 1} {
			if !isSize || m >= 0 && m == math.Floor(m) {
				all = append(all, value{sort: number, num: m, rare: m < 0 && !signed})
			}
		}
		for _, m := range numbers {
			if m > n && !isSize {
				all = append(all, value{sort: number, num: (m + n) / 2, rare: true})
			}
		}
	}
	return all
}

// knowledge is what a route has found out.
type knowledge []finding

func (k knowledge) where(keep func(finding) bool) (found knowledge) {
	for _, f := range k {
		if keep(f) {
			found = append(found, f)
		}
	}
	return found
}

// about returns the tests of a term.
func (k knowledge) about(t term) knowledge {
	return k.where(func(f finding) bool { return !f.isNeed && f.subject.key == t.key })
}

// allows reports whether a finding could be the next. One that was made before a call that
// may have changed its subject is no obstacle.
func (k knowledge) allows(next finding) bool {
	return satisfy(append(k.about(next.subject).where(func(f finding) bool { return f.subject.epoch == next.subject.epoch }), next)) != Never
}

// judge says whether all findings could be made together, and whether the code may then fail.
func (k knowledge) judge() (answer Answer, crashes bool) {
	answer = Surely
	var subjects []knowledge
	for _, f := range k {
		if !f.isNeed && !slices.ContainsFunc(subjects, func(s knowledge) bool { return s[0].subject.key == f.subject.key }) {
			subjects = append(subjects, k.about(f.subject))
		}
	}
	for i, s := range subjects {
		subject := s[0].subject
		needed := satisfy(slices.Concat(s, k.where(func(f finding) bool { return f.isNeed && f.subject.origin == subject.origin })))
		if crashes = crashes || needed == Never && satisfy(s) != Never; needed != Surely || slices.ContainsFunc(s, func(f finding) bool { return f.subject.vague }) {
			answer = Perhaps
		}
		for _, other := range subjects[:i] {
			if subject.touches(other[0].subject) && !s.leavesRoomFor(other, subjects) && !other.leavesRoomFor(s, subjects) || s.empties(other) || other.empties(s) {
				answer = Perhaps
			}
		}
	}
	return answer, crashes
}

// empties reports whether some findings leave a collection no room for an item, while others are
// about a call that was given it.
func (k knowledge) empties(other knowledge) bool {
	size := k[0].subject
	return size.isSize && !slices.ContainsFunc(k, func(f finding) bool { return f.fits(value{sort: number}) == Never }) &&
		slices.ContainsFunc(size.reads, func(input string) bool { return slices.Contains(other[0].subject.sources, input) })
}

// leavesRoomFor reports whether the findings about one term are so weak that those about
// another, which shares an input with it, can hold too.
func (k knowledge) leavesRoomFor(other knowledge, all []knowledge) bool {
	subject := k[0].subject
	switch {
	case k.onlyDenies(isNull):
		return true
	case subject.isSize && len(k) == 1 && k.onlyDenies("==") && k[0].with.num == 0:
		// What is not empty can hold anything.
		return other[0].subject.call != nil && !other[0].subject.computed
	case subject.sides != nil && k.onlyDenies("==") && other.onlyDenies("==") && subject.isConstant && other[0].subject.isConstant:
		return false // two constants may be all that there are
	case subject.sides != nil && k.onlyDenies("=="):
		// It is enough that nothing else is asked of one side.
		return slices.ContainsFunc(subject.sides, func(side string) bool {
			return !slices.ContainsFunc(all, func(s knowledge) bool {
				return s[0].subject.key != subject.key && slices.Contains(s[0].subject.reads, side)
			})
		})
	}
	return k.onlyDenies(isTruthy) && asksOtherwise(subject.call, other[0].subject.call)
}

func (k knowledge) onlyDenies(relation string) bool {
	return !slices.ContainsFunc(k, func(f finding) bool { return f.is || f.relation != relation })
}

// asksOtherwise reports whether two calls put one question about unlike things, as
// is("a") and is("b") do, and has("::") and has(":") do not.
func asksOtherwise(a, b *ir.Node) bool {
	if a == nil || b == nil || a.Kid(0).Sum != b.Kid(0).Sum || len(a.Kids) != len(b.Kids) {
		return false
	}
	for i, x := range a.Kids {
		if y := b.Kids[i]; x.Sum != y.Sum {
			return !x.Is(ir.String, ir.Char) || !y.Is(ir.String, ir.Char) ||
				!strings.Contains(strings.ToLower(x.Name), strings.ToLower(y.Name)) && !strings.Contains(strings.ToLower(y.Name), strings.ToLower(x.Name))
		}
	}
	return false
}
