package behaviour

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A footprint is what one side read and tested, in any run.
type footprint struct {
	*walk.Side
	facts map[string]walk.Fact
	tests map[uint64]*ir.Node
	text  string
}

func (s *study) footprint(side *walk.Side, trace func(run) *walk.Trace) footprint {
	f := footprint{Side: side, facts: map[string]walk.Fact{}, tests: map[uint64]*ir.Node{}}
	for _, n := range side.Code {
		f.text += strings.NewReplacer("?.[", "[", "?.", ".", " not in ", " in ").Replace(n.Source()) + "\n"
	}
	for _, one := range s.runs {
		if t := trace(one); t != nil {
			for _, fact := range t.Facts {
				f.facts[fact.Label] = fact
			}
			for _, d := range t.Decisions {
				f.tests[d.Test.Sum] = d.Test
			}
		}
	}
	return f
}

// hides reports whether a side gets a text, a number or a length from a call of its own, which may
// follow from one that the other side reads: the call is given it, or this side only passes it on.
func (f footprint) hides(own []walk.Fact, other footprint) bool {
	for _, result := range own {
		_, arguments, isCall := strings.Cut(result.Label, "(")
		for label, source := range other.facts {
			_, isRead := f.facts[label]
			subject, _, isTest := strings.Cut(label, " == ")
			if (result.IsScalar() || result.IsLength()) && isCall && source.Varies() && (walk.Mentions(arguments, label) || !isRead && walk.Mentions(f.text, label)) ||
				result.Varies() && isTest && !isRead && walk.Mentions(arguments, subject) {
				return true
			}
		}
	}
	return false
}

// declaresAny reports whether a side declares a variable that the other takes as an input.
func (f footprint) declaresAny(theirs []walk.Fact) bool {
	for n := range ir.Own(f.Code...) {
		if n.Declares() && slices.ContainsFunc(theirs, func(own walk.Fact) bool { return own.IsOfVariable() && slices.Contains(ir.Names(n.Kid(0)), own.Label) }) {
			return true
		}
	}
	return false
}

// propagations counts the uses of Rust's ?, each of which is a test that nobody wrote.
func (f footprint) propagations() (count int) {
	for n := range ir.Own(f.Code...) {
		if n.Is(ir.Propagate) {
			count++
		}
	}
	return count
}

// renames reports whether a side has an input of its own that goes by the name of one of the
// other's in the end, as size and this.size() do.
func (f footprint) renames(other footprint) bool {
	alone := func(f, other footprint) (names []string) {
		for label := range f.facts {
			if _, shared := other.facts[label]; !shared {
				names = append(names, strings.TrimSuffix(label, "()"))
			}
		}
		return names
	}
	theirs := alone(other, f)
	return slices.ContainsFunc(alone(f, other), func(a string) bool {
		_, isGetterOfTheirs := other.facts[a]
		return isGetterOfTheirs || slices.ContainsFunc(theirs, func(b string) bool { return strings.HasSuffix("."+a, "."+b) || strings.HasSuffix(b, "."+a) })
	})
}

// inputsNotIn returns the inputs that the other side has no word of, sets itself, or throws away.
func (f footprint) inputsNotIn(other footprint) (own []walk.Fact) {
	for label, fact := range f.facts {
		isStrange := func(name string) bool {
			for _, mark := range []string{"⟨", "…", " ⋚", " ≶", " from "} {
				name, _, _ = strings.Cut(name, mark)
			}
			name = strings.TrimLeft(name, "= ")
			return binds(other.Side, name) || len(linesOfEvent(other.Side, name)) > 0 || !walk.Mentions(other.text, strings.TrimSuffix(name, "("))
		}
		if subject, _, isTypeTest := strings.Cut(label, " instanceof "); isTypeTest && other.testsForNull(subject) {
			continue // a null is of no type, which ties the two tests together
		}
		if fact.IsOfError() && walk.Mentions(other.text, label) {
			continue // both have it from the call that fails
		}
		operands := strings.Split(label, " ==")
		if len(operands) > 1 && !strings.Contains(operands[1], "(") {
			operands = operands[:1] // another plain value to compare with is a real change
		}
		if !other.reads(label) && slices.ContainsFunc(operands, isStrange) {
			own = append(own, fact)
		}
	}
	return own
}

// reads reports whether a side reads an input, or the same of another item of its list.
func (f footprint) reads(label string) bool {
	series, _, _ := strings.Cut(label, "⟨")
	for own := range f.facts {
		if own == label || strings.HasPrefix(own, series+"⟨") {
			return true
		}
	}
	return false
}

// testsForNull reports whether a side asks of an input whether it is null, and not for its type.
func (f footprint) testsForNull(label string) bool {
	fact, isRead := f.facts[label]
	return isRead && fact.MayBeNull() && !strings.Contains(f.text, label+" instanceof ")
}

// testsOnlyIn returns the tests that a side has more often than the other.
func testsOnlyIn(f, other footprint) []*ir.Node {
	surplus := map[uint64]int{}
	for n := range ir.Own(f.Code...) {
		surplus[n.Sum]++
	}
	for n := range ir.Own(other.Code...) {
		surplus[n.Sum]--
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(f.tests)), func(test *ir.Node) bool { return surplus[test.Sum] <= 0 })
}
