package behaviour

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A rewrite often folds statements into one, or spreads one out. A region that has the one but
// not all of the others would show a change that its function does not have.

// takesOver reports whether a side has taken work over from elsewhere in its function, or handed it there.
func (r *region) takesOver() bool {
	wasIn, wasOut := wordsAround(r.oldScope, r.before)
	isIn, isOut := wordsAround(r.scope, r.after)
	return gainsFromOutside(wasIn, wasOut, isIn, isOut) || gainsFromOutside(isIn, isOut, wasIn, wasOut)
}

// gainsFromOutside reports whether the rest of a function has lost a word that is new to a side, or a statement that it has once more.
func gainsFromOutside(wasIn, wasOut, isIn, isOut map[string]int) bool {
	for word, n := range isIn {
		if (wasIn[word] == 0 || wasIn[word] < n && strings.HasSuffix(word, statementMark)) && wasOut[word] > isOut[word] {
			return true
		}
	}
	return false
}

// statementMark ends a word that is a whole statement.
const statementMark = "\n"

// wordsAround counts the names, the literals and the calls that are statements within a side, and in the rest of its function.
func wordsAround(scope *ir.Node, side *walk.Side) (within, rest map[string]int) {
	count := func(code ...*ir.Node) map[string]int {
		words := map[string]int{}
		for n := range ir.Own(code...) {
			if n.Is(ir.Name, ir.Member, ir.String, ir.Number) && !walk.IsError(n.Name) {
				words[n.Name]++
			} else if n.Is(ir.Call) && n.Whole != "" {
				words[walk.Event(n)+statementMark]++
			}
		}
		return words
	}
	if within = count(side.Code...); !scope.Is(ir.Func) {
		return within, nil
	}
	rest = count(scope.Kid(1))
	for word, n := range within {
		rest[word] -= n
	}
	return within, rest
}

// isFinishedBelow reports whether the edit added or removed an assignment to a variable below the region.
func (r *region) isFinishedBelow(variable string) bool {
	count := func(scope *ir.Node, side *walk.Side) (n int) {
		for s := range ir.Own(scope.Kids...) {
			if s.Is(ir.Assign) && s.Line > side.Code[len(side.Code)-1].End && s.Kid(0).Text == variable {
				n++
			}
		}
		return n
	}
	return count(r.oldScope, r.before) != count(r.scope, r.after)
}

// isUsedAnew reports whether the edit changed what is done with a variable after the region has last
// assigned it, so that its two values need not mean the same.
func (r *region) isUsedAnew(variable string) bool {
	isVariable := func(n *ir.Node) bool { return n.Is(ir.Name) && n.Name == variable }
	isUsedBelow := func(scope *ir.Node, side *walk.Side) bool {
		last := side.Code[0].Line - 1
		for n := range ir.Own(side.Code...) {
			if n.Is(ir.Assign) && n.Kid(0).Text == variable {
				last = n.End
			}
		}
		return ir.Any(ir.Own(scope.Kids...), func(n *ir.Node) bool {
			return r.changed[n] && n.Line > last && n.Is(ir.Binary, ir.Unary, ir.Call, ir.Return) && slices.ContainsFunc(n.Kids, isVariable)
		})
	}
	_, isLocal := r.after.Locals[variable]
	return (isLocal || r.lang == code.Python) && (isUsedBelow(r.scope, r.after) || isUsedBelow(r.oldScope, r.before))
}

// respells reports whether one side says in another way what the other tests, so that no premise ties the
// two together. own and theirs are the tests that only the one has, and only the other.
func (s *study) respells(one, other footprint, own, theirs []*ir.Node) bool {
	return s.standsFor(one, other, own, theirs) || s.looksUpInstead(one, theirs) || len(theirs) > 0 && one.catchesMore(other) || one.comprehendsInstead(other) ||
		one.sortsByHand(own, other) || len(theirs) > 0 && s.assertsType(one, other)
}

// standsFor reports whether a side's own tests read a variable that is worked out from what the other's read.
func (r *region) standsFor(one, other footprint, own, theirs []*ir.Node) bool {
	for name := range one.facts {
		for label := range other.facts {
			if anyMentions(own, name) && !anyMentions(theirs, name) && anyMentions(theirs, label) && r.followsFrom(name, label) {
				return true
			}
		}
	}
	return false
}

// followsFrom reports whether one input is worked out from another above the region, or set in a branch that names the other.
func (r *region) followsFrom(name, label string) bool {
	setsUnder := func(scope *ir.Node, side *walk.Side) bool {
		return ir.Any(ir.Own(scope.Kids...), func(n *ir.Node) bool {
			return n.Is(ir.If) && n.End < side.Code[0].Line && name != label && walk.Mentions(n.Text, label) &&
				slices.Contains(slices.AppendSeq(changedInPlace(n), maps.Keys(ir.Bindings(n))), name)
		})
	}
	root, field, _ := strings.Cut(name, ".")
	return walk.Mentions(r.definitions[name], label) || r.definitions[root]+"."+field == label || setsUnder(r.scope, r.after) || setsUnder(r.oldScope, r.before)
}

// comprehendsInstead reports whether a side is given what a comprehension makes, where the other tests item by item.
func (f footprint) comprehendsInstead(other footprint) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(other.facts)), isOfItem) && slices.ContainsFunc(slices.Collect(maps.Keys(f.facts)), func(label string) bool {
		return strings.Contains(label, " for ") && !other.reads(label)
	})
}

// looksUpInstead reports whether a side has a table for a value that the other's tests hold against literals.
func (c *change) looksUpInstead(one footprint, theirs []*ir.Node) bool {
	for n := range ir.Own(one.Code...) {
		isOfKey := func(test *ir.Node) bool { return lookUpOf(test) == n.Kid(1).Source() }
		if n.Is(ir.Index) && n.Kid(1).Is(ir.Name, ir.Member) && c.changed[n] && slices.ContainsFunc(theirs, isOfKey) {
			return true
		}
	}
	return false
}

// catchesMore reports whether a side has a further handler. It may stand for a test of the other's, as
// `except KeyError` does for `not in`, and nothing ties a failure to the test that foresees it.
func (f footprint) catchesMore(other footprint) bool {
	handlers := func(f footprint) int {
		return len(slices.DeleteFunc(slices.Collect(ir.Own(f.Code...)), func(n *ir.Node) bool { return !n.Is(ir.Catch) }))
	}
	return handlers(f) > handlers(other)
}

// sortsByHand reports whether a side's own tests look into what it has caught, where the other's handlers name other classes.
func (f footprint) sortsByHand(own []*ir.Node, other footprint) bool {
	return ir.Any(ir.Own(f.Code...), func(handler *ir.Node) bool {
		return handler.Is(ir.Catch) && anyMentions(own, handler.Name) && !ir.Any(ir.Own(other.Code...), func(n *ir.Node) bool {
			return n.Is(ir.Catch) && slices.EqualFunc(n.Kids[1:], handler.Kids[1:], func(a, b *ir.Node) bool { return a.Sum == b.Sum })
		})
	})
}

// assertsType reports whether a side has Go's x.(T), which panics, where the other is told whether it would, and no premise says.
func (s *study) assertsType(f, other footprint) bool {
	asks := func(side footprint, assertion *ir.Node) bool {
		return ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
			return n.Is(ir.Assign) && n.Kid(0).Is(ir.Tuple) && n.Kid(1) != nil && n.Kid(1).Sum == assertion.Sum
		})
	}
	return ir.Any(ir.Own(f.Code...), func(n *ir.Node) bool {
		return walk.IsAssertion(n) && asks(other, n) && !asks(f, n) && !s.scene.KnowsTypeIn(n)
	})
}
