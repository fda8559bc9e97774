package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A style is how a question is answered.
type style int

const (
	selectCases style = iota
	selectEvents
	sortPaths
	sortWhen
	sortEffects
	sortClaims
	sortItems
	sortExamples
	sortCounts
	sortResults
	typeValue
	typeOrder
)

// baseWorth is where a question of each style starts.
var baseWorth = [...]int{selectCases: 38, selectEvents: 40, sortPaths: 56, sortWhen: 56, sortEffects: 34, sortExamples: 60, sortCounts: 54, sortResults: 68, typeValue: 64, typeOrder: 24}

// A sketch is what a question shows of the code.
type sketch struct {
	style    style
	strength strength
	premises *premises
	// cases are its runs, on nothing but what it states.
	cases []run
	// twoSided is set if it cannot be answered without the old code, and inverted if it
	// asks what does not happen.
	twoSided, inverted bool
	// dullness is what its form has seen to be wrong with it.
	dullness int
}

// A view is a sketch, with what its traits are read from.
type view struct {
	*study
	sketch
	// facts has one fact for each input that is read.
	facts []walk.Fact
	// turns are the tests that have a say in the answer.
	turns []turn
	depth int
}

// traits are what makes a question better or worse to ask, and by how many points each
// time. A question of 50 is as likely as not to be worth its author's time.
var traits = []struct {
	name   string
	points int
	count  func(*view) int
}{
	{"the edit shows in the key", 18, is(func(v *view) bool { return v.strength == moved })},
	{"it compares the sides", 8, is(func(v *view) bool { return v.twoSided })},
	{"it picks out the values on which the edit shows", 22, is(func(v *view) bool {
		return v.style == selectCases && v.twoSided && !v.states(func(f walk.Fact) bool { return !f.Varies() }) && !v.fails()
	})},
	{"it asks for one value, and not for two", -22, is(func(v *view) bool { return v.style == typeValue && !v.twoSided })},
	{"a constant is made up", -10, is(func(v *view) bool { return v.states(func(f walk.Fact) bool { return f.Constant }) })},
	{"so is the text that a macro gives", -30, is(func(v *view) bool {
		return v.states(func(f walk.Fact) bool { return strings.Contains(f.Label, "!(") && strings.HasPrefix(f.Claim, `= "`) })
	})},
	{"it is only about a new statement", -30, is(func(v *view) bool { return v.strength <= inserted })},
	{"it is about a rewrite that changes nothing", -14, is(func(v *view) bool { return v.isRewrite() && v.comparable && !v.differs && v.strength < moved })},
	{"its tests only moved", -8, is(func(v *view) bool { return v.strength < moved && v.onlyMoved() })},
	{"they are another function's, and the edit does not show", -12, is(func(v *view) bool { return v.strength < moved && v.withPredicates() != "" })},
	{"one plain test decides", -12, is(func(v *view) bool { return v.depth < 2 && v.style != typeValue })},
	{"no test decides", -12, is(func(v *view) bool { return v.depth == 0 && v.style != typeValue && v.style != typeOrder })},
	{"the edit's tests go one way in every case", -20, is(func(v *view) bool {
		return v.style == sortWhen && len(v.added)+len(v.dropped) > 0 && v.ownTurns() == 0 && !v.fails()
	})},
	{"an opaque test holds of a value that is made up", -10, is(func(v *view) bool { return v.statesInAnyCase(walk.Fact.IsFarFetched) })},
	{"it has only two cases", -16, is(func(v *view) bool { return v.style == sortWhen && len(v.cases) == 2 && v.probe.Callee == "" })},
	{"its cases are only two, said over again", -10, is(func(v *view) bool { return v.twoSided && len(v.cases) > 2 && v.distinctCases() == 2 })},
	{"it leaves out the old code, which differs", -14, is(func(v *view) bool { return v.differs && !v.twoSided && (v.style != selectEvents || !v.fails()) })},
	{"a way through the code", 4, (*view).ways},
	{"a further test of the edit's own", 4, func(v *view) int { return max(0, min(v.ownTurns(), 3)-1) }},
	{"it asks whether a loop meets such an item", -20, is(func(v *view) bool {
		return v.style == selectCases && !v.twoSided && v.states(func(f walk.Fact) bool { return isOfItem(f) && !f.IsOfRound() && !f.Varies() || f.IsRoundCount() })
	})},
	{"its cases are the truth table of two inputs", -10, is(func(v *view) bool {
		return v.style == selectCases && !v.twoSided && len(v.facts) == 2 && !v.states(walk.Fact.Varies) && !v.fails()
	})},
	{"it spells out rounds of a loop whose bound the edit left alone", -14, is(func(v *view) bool {
		return v.style == sortWhen && v.fails() && v.statesInAnyCase(func(f walk.Fact) bool { return f.IsOfRound() && !isHot(f) })
	})},
	{"it asks what runs in any of several rounds", -8, is(func(v *view) bool {
		return v.style == sortPaths && slices.ContainsFunc(v.premises.facts, isOfItem)
	})},
	{"it only picks a wording", -40, is(func(v *view) bool { return !v.twoSided && v.picksWording() })},
	{"a test that the edit left alone", -3, func(v *view) int { return min(len(v.turns)-v.ownTurns(), 3) }},
	{"new tests depend on each other", 8, is((*view).nests)},
	{"a failure is handled", 10, is(func(v *view) bool { return v.fails() && (v.changesHandling() || v.cleansUp()) })},
	{"a failure is only passed on", -16, is(func(v *view) bool { return v.fails() && !v.changesHandling() && !v.cleansUp() && !v.probe.Counts })},
	{"such a failure pads its cases", -12, is(func(v *view) bool { return v.style == sortWhen && v.fails() && !v.changesHandling() && !v.cleansUp() })},
	{"it is a loop's bound without its loop", -20, is(func(v *view) bool { return v.bounds })},
	{"a value is looked up in a row of cases", -14, (*view).lookUps},
	{"it is a condition without its consequence", -12, is(func(v *view) bool {
		return v.after.IsCondition || (v.whole || v.isWholeClosure()) && v.before == nil && len(v.after.Code) == 1 && v.style != typeValue && v.style != sortResults
	})},
	{"a premise stands for changed code", -10, is((*view).assumesChangedCode)},
	{"the change that it claims rests on such a premise", -16, is(func(v *view) bool { return v.partial && v.twoSided })},
	{"a premise follows from another", -12, func(v *view) int { return most(v.cases, func(one run) int { return min(2, v.tangles(one.now.Facts)) }) }},
	{"a premise is hard to believe", -18, is(func(v *view) bool {
		return slices.ContainsFunc(v.cases, func(one run) bool { return one.world.IsStrained() })
	})},
	{"a number is negative", -3, is(func(v *view) bool { return v.states(walk.Fact.IsNegative) })},
	{"an input to keep in mind", -2, func(v *view) int { return len(v.facts) }},
	{"a call is named without its arguments", -8, is(func(v *view) bool {
		return v.states(func(f walk.Fact) bool { return strings.Contains(f.Label, "…") })
	})},
	{"a list is made up", -10, is(func(v *view) bool {
		return v.states(func(f walk.Fact) bool { return isOfItem(f) && !f.IsOfRound() || f.IsRoundCount() })
	})},
	{"a round meets what an earlier one left", 14, is(func(v *view) bool { return v.statesInAnyCase(walk.Fact.IsKey) })},
	{"only the first of its items is looked at", -12, is(func(v *view) bool {
		return v.statesInAnyCase(isOfItem) && !v.statesInAnyCase(func(f walk.Fact) bool { return f.Item > 1 })
	})},
	{"its function is boilerplate", -30, is(func(v *view) bool { return v.isBoilerplateFunction() && !v.differs })},
	{"it asks what does not happen", -10, is(func(v *view) bool { return v.inverted })},
	{"four lines too many to fit beside it", -2, func(v *view) int { return max(0, v.lines()-shortRegion) / 4 }},
}

func is(holds func(*view) bool) func(*view) int {
	return func(v *view) int {
		if holds(v) {
			return 1
		}
		return 0
	}
}

// draft starts a question of a kind, and rates it. It returns nil if its premises
// are too many to state, or at odds with the lines above.
func (s *study) draft(kind string, sk sketch) *draft {
	if _, whole := walk.Merge(sk.premises.facts); !whole || !s.hasRoomFor(sk) {
		return nil
	}
	d, v := &draft{kind: kind, worth: baseWorth[sk.style] - sk.dullness, sketch: sk}, s.view(sk)
	if v.states(s.isFixed) || slices.ContainsFunc(sk.cases, s.isIncredible) ||
		sk.twoSided && len(v.facts) == 1 && v.states(s.isNewFlag) {
		return nil
	}
	// What one round leaves to the next may show only in more rounds than a function is run for.
	if isCarriedOver := s.looped && sk.style == typeValue; sk.strength == moved && !isCarriedOver && s.comesToNothing(sk.cases) {
		return nil
	}
	for _, t := range traits {
		d.worth += t.points * t.count(v)
	}
	return d
}

// hasRoomFor reports whether a sketch's premises fit. Unless it has cases to sort, a second general
// assumption takes the place of one.
func (s *study) hasRoomFor(sk sketch) bool {
	count, isSorted := sk.premises.count(), !slices.Contains([]style{selectCases, selectEvents, typeValue, typeOrder}, sk.style)
	return count < maxPremises || count == maxPremises && (isSorted || !s.makesCalls() || !s.rewritesInput())
}

func (s *study) view(sk sketch) *view {
	read := &premises{}
	var traces []*walk.Trace
	for _, one := range sk.cases {
		if traces = append(traces, one.now); sk.strength == moved && one.old != nil {
			traces = append(traces, one.old)
		}
	}
	read.add(nil, traces...)
	v := &view{study: s, sketch: sk, turns: turnsOf(traces)}
	if v.facts, _ = walk.Merge(read.facts); len(sk.cases) > 1 {
		v.turns = slices.DeleteFunc(v.turns, func(t turn) bool { return !t.held || !t.failed })
	}
	v.depth = v.countSteps()
	return v
}

func most(runs []run, count func(run) int) (n int) {
	for _, one := range runs {
		n = max(n, count(one))
	}
	return n
}

func (v *view) states(is func(walk.Fact) bool) bool { return slices.ContainsFunc(v.facts, is) }

func (v *view) statesInAnyCase(is func(walk.Fact) bool) bool {
	return slices.ContainsFunc(v.cases, func(one run) bool { return slices.ContainsFunc(one.now.Facts, is) })
}

func (v *view) fails() bool { return slices.ContainsFunc(v.cases, run.meetsFailure) }

func (r *region) isBoilerplateFunction() bool {
	return walk.Mentions("equals hashCode __eq__ __ne__ __hash__", r.function)
}

func (r *region) isWholeClosure() bool {
	return r.scope.Is(ir.Func) && r.scope.Name == "" && slices.Equal(r.scope.Kid(1).Kids, r.after.Code)
}

func (r *region) isRewrite() bool { return r.before != nil && len(r.dropped) > 0 }

// cleansUp reports whether something is done however the code ends.
func (r *region) cleansUp() bool {
	for _, side := range []*walk.Side{r.after, r.before} {
		for n := range ir.Own(side.Statements()...) {
			if n.Is(ir.Defer) || n.Is(ir.Try, ir.With) && n.Kid(2) != nil {
				return true
			}
		}
	}
	return false
}

// ways counts the different ways that the cases go, beyond two.
func (v *view) ways() int {
	seen := map[string]bool{}
	for _, one := range v.cases {
		seen[one.path()] = true
	}
	return max(0, len(seen)-2)
}

// distinctCases counts the cases that differ in more than which large number or plain word they have.
func (v *view) distinctCases() int {
	seen := map[string]bool{}
	for _, one := range v.cases {
		seen[(&row{run: one, facts: one.world.Facts}).signature()] = true
	}
	return len(seen)
}

func (v *view) ownTurns() (n int) {
	for _, t := range v.turns {
		if v.isOwn(t.test) {
			n++
		}
	}
	return n
}

// nests reports whether one of the edit's tests is only made if another holds.
func (v *view) nests() bool {
	for n := range ir.Own(v.after.Code...) {
		if v.changed[n] && (n.Is(ir.Binary) && n.Name == "&&" || n.Is(ir.If) && v.changed[n.Kid(1)] && len(v.tests(n.Kids[2:3])) > 0) {
			return true
		}
	}
	return false
}

// lookUps counts the tests that hold one value against yet another literal or type, if the
// edit's own tests do nothing else.
func (v *view) lookUps() (n int) {
	if v.style == typeValue && v.cases[0].now.Pieces > 0 {
		return 0 // what is looked up has to be put together
	}
	seen := map[string]bool{}
	for _, t := range v.turns {
		if subject := lookUpOf(t.test); subject == "" && v.isOwn(t.test) {
			return 0
		} else if seen[subject] && subject != "" {
			n++
		} else {
			seen[subject] = true
		}
	}
	if v.style == sortResults && len(seen) > 1 {
		return 0
	}
	return min(n, 2, 2*v.ownTurns())
}

// assumesChangedCode reports whether a changed test is given what the edit works out
// elsewhere: in a line above, or in a function of its own.
func (v *view) assumesChangedCode() bool {
	return v.partial || v.states(func(f walk.Fact) bool { return isHot(f) && (v.isOfEdited(f) || v.isTestedAbove(f)) })
}

// isTestedAbove reports whether an input is a variable in which the edit stores the outcome of a test, further up.
func (r *region) isTestedAbove(f walk.Fact) bool {
	if !f.IsOfVariable() || r.scope == nil {
		return false
	}
	above := r.editedAbove(r.scope, r.after, f.Label)
	return above != nil && above.Kid(1).Has(ir.Binary, ir.Func) && !f.Varies()
}
