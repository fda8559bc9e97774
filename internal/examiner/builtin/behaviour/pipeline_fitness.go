package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pipeline"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A question about a pipeline makes its items up. This file tells when the code around it would deny them.

// takesAll names what is sure to ask a lazy pipeline for every item.
const takesAll = "collect toArray forEach for_each count sum join set frozenset dict extend"

var (
	// makesItsItems matches a source that has a say in what its items are.
	makesItsItems = lazy.Regexp(`\b(range|enumerate|split_whitespace)\(|\.split\(\)`)
	// takesCharacters matches a comprehension whose source is most likely a text.
	takesCharacters = lazy.Regexp(`\bfor (c|ch|char) in\b`)
	// narrows matches a word for code that leaves items out or puts them in order.
	narrows = lazy.Regexp(`(?i)sort|order_?by|filter|retain|\bfor\b.*\bif\b`)
	// isNoList matches the types of texts, and of sets that keep an order of their own.
	isNoList = lazy.Regexp(`^str$|TreeSet|SortedSet`)
)

// isFit reports whether the source could hold any items, all steps have one name for them, and all that come through are taken.
func (v conveyor) isFit() bool {
	source := v.after.Source
	switch {
	case v.before != nil && len(v.before.Variables) > 0 && !slices.Equal(v.before.Variables, v.variables()):
	case !source.Is(ir.Name, ir.Member, ir.Call, ir.Index), source.Has(ir.Func, ir.List, ir.Range, ir.Other), len(source.Source()) > codeWidth:
	case walk.Mentions(source.Text, pipeline.Item), v.isWrittenOut(source.Text), v.after.Node.End-v.after.Node.Line >= longRegion:
	case makesItsItems().MatchString(source.Text + v.definitionOf(source.Text)), isNoList().MatchString(v.now.typesOf(v.scope)[source.Text]):
	case takesCharacters().MatchString(v.after.Node.Text):
	case v.parent.Is(ir.Quantifier, ir.Binary), v.isConsumedLazily() && !walk.Mentions(takesAll, v.taker()):
	default:
		return !v.isNarrowedAbove() && !slices.ContainsFunc(testsOf(v.before, v.after), v.isUnsteady)
	}
	return false
}

// isConsumedLazily reports whether a call draws the items of either side one by one.
func (v conveyor) isConsumedLazily() bool {
	return v.parent.Is(ir.Call, ir.Member, ir.New) && (v.after.IsLazy || v.before != nil && v.before.IsLazy)
}

// assignmentsTo returns what the function gives a variable before it comes to the pipeline.
func (v conveyor) assignmentsTo(name string) (values []*ir.Node) {
	for n := range ir.Own(v.scope.Kid(1)) {
		if n.Is(ir.Assign) && n.Kid(1) != nil && n.Line <= v.after.Node.Line && !n.Holds(v.after.Node) && slices.Contains(ir.Names(n.Kid(0)), name) {
			values = append(values, n.Kid(1))
		}
	}
	return values
}

// definitionOf joins their source.
func (v conveyor) definitionOf(name string) (source string) {
	for _, value := range v.assignmentsTo(name) {
		source += " " + value.Text
	}
	return source
}

// isWrittenOut reports whether the file gives a variable a literal, which no premise may deny.
func (v conveyor) isWrittenOut(name string) bool {
	isLiteralFor := func(n *ir.Node) bool {
		value := n.Kid(1)
		return n.Is(ir.Assign) && n.Kid(0).Text == name && (value.Is(ir.Number, ir.String, ir.Bool) || value.Is(ir.List, ir.Tuple, ir.Record) && len(value.Kids) > 0)
	}
	return ir.Any(ir.Own(v.scope.Kid(1), v.now.root), isLiteralFor)
}

// isUnsteady reports whether a test may change something, reads what follows from the items, or names a constant that the edit changed.
func (v conveyor) isUnsteady(test *ir.Node) bool {
	return walk.Mentions(test.Text, v.after.Source.Text) || ir.Any(ir.Own(test), func(n *ir.Node) bool {
		if n.Is(ir.Name) {
			return walk.Mentions(v.definitionOf(n.Name), v.after.Source.Text) || v.before != nil && sumOf(v.old.constants[n.Name]) != sumOf(v.now.constants[n.Name])
		}
		return n.Is(ir.Call) && walk.ChangesState(n.Kid(0)) && n.Kid(0).Name != "now"
	})
}

// isFree reports whether a slice's bound can be given any value: nothing else that is assumed has a say in it.
func (v conveyor) isFree(n *ir.Node) bool {
	isWorkedOut := func(value *ir.Node) bool {
		return !value.Is(ir.Name, ir.Member) || walk.Mentions(value.Text, v.after.Source.Text)
	}
	names := func(test *ir.Node) bool { return walk.Mentions(test.Text, n.Text) }
	return ir.IsVariable(n.Name) && n.Name != "length" && !n.Has(ir.Call) && !v.isWrittenOut(n.Text) &&
		!slices.ContainsFunc(testsOf(v.before, v.after), names) && !slices.ContainsFunc(v.assignmentsTo(n.Text), isWorkedOut)
}

// isNarrowedAbove reports whether the code that the items come from speaks of what the steps read of them, and
// so may have ruled some items out, or some orders.
func (v conveyor) isNarrowedAbove() bool {
	source := v.after.Source
	lines := strings.SplitAfter(v.scope.Text, "\n")
	origin := strings.Join(lines[min(1, len(lines)):max(1, min(len(lines), v.after.Node.Line-v.scope.Line))], "") + source.Text
	for fn := range ir.Own(v.now.root) {
		if fn.Is(ir.Func) && fn != v.scope && fn.Name != "" && walk.Mentions(source.Text+v.definitionOf(source.Text), fn.Name) {
			origin += fn.Text
		}
	}
	return slices.ContainsFunc(fieldsIn(strings.Join(slices.Concat(readings(v.before), readings(v.after)), " "), v.variables()), func(field string) bool {
		if field == "" || slices.Contains(v.variables(), field) {
			return narrows().MatchString(origin)
		}
		return walk.Mentions(strings.ToLower(origin), field) || walk.Mentions(strings.ToLower(origin), "get"+field)
	})
}

// ignoresOrder reports whether what gets the items makes the same of them in any order.
func (v conveyor) ignoresOrder() bool {
	return walk.Mentions("count len length size sum set frozenset Set", v.taker())
}
