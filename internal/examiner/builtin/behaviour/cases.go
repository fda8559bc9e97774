package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// The size of a table of cases.
const (
	maxColumns = 4
	maxRows    = 22
)

// A table is one world with a few of its inputs varied.
type table struct {
	columns []walk.Fact
	// mayFail is the failure that some of the cases have.
	mayFail walk.Failure
	// ofFailures is set if the cases differ in what fails, and have no columns.
	ofFailures bool
	rows       []*row
}

// A row is one case of a table.
type row struct {
	run
	// all holds a fact for each column, and facts those that the case states.
	all, facts []walk.Fact
	text       string
	mutant     *walk.Trace
	// turnsOnLibrary is set if it would go another way without a call of the library that the edit wrote.
	turnsOnLibrary bool
}

// hasAlteredValue reports whether a case's mutant gives another value.
func (r *row) hasAlteredValue() bool { return r.mutant != nil && r.mutant.Value != r.now.Value }

// isMetIn reports whether a table's failure, if it has one, is met in some of its cases.
func (t *table) isMetIn(rows []*row) bool {
	return t.mayFail.Call == "" || slices.ContainsFunc(rows, func(r *row) bool { return r.now.Failed })
}

// askCases asks for which of several inputs something happens.
func askCases(s *study) *draft {
	pivots := s.best(2, s.promiseAsPivot)
	var best *draft
	for i, pivot := range pivots {
		for j, columns := range columnChoices(s.inputsAround(pivot)) {
			if j > 1 && (i > 0 || best != nil) {
				break
			}
			best = better(best, s.askWithColumns(pivot, columns))
			if best != nil && best.worth >= goodWorth {
				return best
			}
		}
	}
	if best == nil && len(pivots) > 0 {
		return s.askWidely(pivots[0])
	}
	return best
}

// columnChoices returns the sets of inputs worth varying together, the likeliest
// first. The first few inputs, as many as hot, are those of the changed tests.
func columnChoices(inputs []walk.Fact, hot int) (choices [][]walk.Fact) {
	hot = min(max(1, hot), maxColumns-1, len(inputs))
	for _, n := range []int{hot, hot + 1, hot - 1, hot + 2, hot - 2} {
		if n >= min(1, len(inputs)) && n <= min(len(inputs), maxColumns) {
			choices = append(choices, inputs[:n])
		}
	}
	return choices
}

// promiseAsPivot rates a run as the one whose inputs are varied.
func (s *study) promiseAsPivot(one run) int {
	score := 30 - 2*len(one.now.Facts)
	for _, f := range one.now.Facts {
		score += 2 * f.Heat()
	}
	if s.shows(one) {
		score += 12
	}
	if one.world.Failure.Call != "" && !s.shows(one) {
		score -= 6
	}
	if slices.ContainsFunc(one.now.Facts, isOfItem) {
		score += 4
	}
	if len(one.world.Facts) == 0 {
		return 0
	}
	return score + 3*min(len(one.now.Tests), 2)
}

// askWidely gives real values to the one input of a test that has too few cases
// while that is only truthy, falsy or null.
func (s *study) askWidely(pivot run) *draft {
	inputs, _ := s.inputsAround(pivot)
	if len(inputs) == 0 || !s.scene.Widen(inputs[0]) {
		return nil
	}
	return s.askWithColumns(pivot, []walk.Fact{s.scene.Redraw(inputs[0], s.rng)})
}

// askWithColumns asks about the first target that a table's cases allow.
func (s *study) askWithColumns(pivot run, columns []walk.Fact) *draft {
	if _, whole := walk.Merge(columns); !whole {
		return nil
	}
	t := s.tabulate(pivot, columns)
	for _, goal := range s.targets(t) {
		if d := s.askAbout(t, goal); d != nil {
			return d
		}
	}
	return nil
}

// inputsAround returns the inputs that could be varied in a run's world, those
// of changed tests first, and how many of those there are. It adds the inputs
// that the run did not need, but would have with slightly other values.
func (s *study) inputsAround(pivot run) (inputs []walk.Fact, hot int) {
	w := pivot.world
	// Either the items of a list are varied, or how many there are.
	hasItems := slices.ContainsFunc(w.Facts, isOfItem)
	isFixed := func(f walk.Fact) bool {
		return f.Constant || hasItems && f.IsRoundCount() || !hasItems && isOfItem(f) || s.isOnlyPassedOn(f)
	}
	for i := 0; i < len(w.Facts) && i < 2*maxColumns; i++ {
		for try := 0; try < 2 && w.Facts[i].Heat() > 0 && !isFixed(w.Facts[i]); try++ {
			s.vary(w, []walk.Fact{s.scene.Redraw(w.Facts[i], s.rng)})
		}
	}
	inputs = slices.DeleteFunc(slices.Clone(w.Facts), isFixed)
	heat := func(f walk.Fact) int {
		if s.isTangled(f, inputs) {
			return 0
		}
		return f.Heat()
	}
	slices.SortStableFunc(inputs, func(a, b walk.Fact) int { return heat(b) - heat(a) })
	for _, f := range inputs {
		hot += min(heat(f), 1)
	}
	return inputs, hot
}

// isOnlyPassedOn reports whether an input is a Go error with which neither side does
// anything but return.
func (r *region) isOnlyPassedOn(f walk.Fact) bool {
	if r.lang != code.Go || !walk.IsError(f.Label) {
		return false
	}
	passed := false
	for n := range ir.Own(slices.Concat(r.after.Code, r.before.Statements())...) {
		if test := n.Condition(); test != nil && walk.Mentions(test.Text, f.Label) {
			if passed = n.Is(ir.If) && test.Text == f.Label+" != nil" && len(n.Kid(2).Kids) == 1 && n.Kid(2).Kid(0).Is(ir.Return); !passed {
				return false
			}
		}
	}
	return passed
}

func isOfItem(f walk.Fact) bool { return f.Item > 0 }

// vary runs a world with some facts replaced. What else the run needs is added
// to the world, so that all its variations agree on it.
func (s *study) vary(base *walk.World, facts []walk.Fact) (run, bool) {
	w := base.Closed(facts, slices.DeleteFunc(slices.Clone(base.Facts), func(f walk.Fact) bool { return indexOf(facts, f) >= 0 }))
	w.Rand = s.rng
	known := len(w.Facts)
	one, _ := s.run(w, s.probe)
	base.Facts = append(base.Facts, w.Facts[known:]...)
	return one, one.now != nil
}

// tabulate runs a world with other values in its columns. If a call fails in it,
// each case is tried both with that failure and without.
func (s *study) tabulate(pivot run, columns []walk.Fact) *table {
	base := pivot.world
	t := &table{mayFail: base.Failure, columns: slices.Clone(columns)}
	defer func() { base.Failure = t.mayFail }()
	slices.SortStableFunc(t.columns, func(a, b walk.Fact) int { return indexOf(base.Facts, a) - indexOf(base.Facts, b) })
	seen, facts := map[string]bool{}, t.columns
	for try := 0; try < 3*maxRows && len(seen) < maxRows && try < 12*len(seen)+1; try++ {
		r := &row{}
		if text := say(facts); !seen[text] {
			seen[text] = true
			for _, base.Failure = range slices.Compact([]walk.Failure{{}, t.mayFail}) {
				r = s.fill(t, base, facts)
			}
		}
		if nudged, ok := s.scene.Nudge(facts, r.now, s.rng); ok && s.rng.IntN(3) > 0 {
			facts = nudged
			continue
		}
		facts = s.nextCase(t)
	}
	return t
}

// nextCase draws new values for a table: for all its columns, or just for one of a
// case whose way through the code is rare, which makes a near miss.
func (s *study) nextCase(t *table) []walk.Fact {
	if len(t.columns) > 1 && len(t.rows) > 0 && s.rng.IntN(2) == 0 {
		from := slices.MaxFunc(shuffled(s.rng, t.rows)[:min(len(t.rows), 4)], func(a, b *row) int { return s.rarity(a) - s.rarity(b) })
		facts, i := slices.Clone(from.all), s.rng.IntN(len(t.columns))
		facts[i] = s.scene.Redraw(facts[i], s.rng)
		return facts
	}
	facts := make([]walk.Fact, len(t.columns))
	for i, f := range t.columns {
		facts[i] = s.scene.Redraw(f, s.rng)
	}
	return facts
}

// rarity is higher for a case that gets further, or on which the edit shows.
func (s *study) rarity(r *row) int {
	if s.shows(r.run) {
		return len(r.now.Decisions) + 10
	}
	return len(r.now.Decisions)
}

// fill runs a case, and adds it to its table if it is new and of use.
func (s *study) fill(t *table, base *walk.World, facts []walk.Fact) *row {
	r := &row{all: facts}
	var ok bool
	if r.run, ok = s.vary(base, facts); !ok || r.now.Crashed() && (r.old == nil || r.old.Crashed()) || base.Failure.Call != "" && !r.meetsFailure() {
		return r
	}
	r.facts = slices.DeleteFunc(slices.Clone(facts), func(f walk.Fact) bool { return s.isMoot(f, r.run, facts) })
	r.text = s.sayCase(r.facts, base.Failure)
	isNew := !slices.ContainsFunc(t.rows, func(other *row) bool { return other.text == r.text })
	if isNew && s.reachable(r.world) {
		if len(t.rows) < 8 || !slices.ContainsFunc(t.rows, func(other *row) bool { return other.now.Exit == r.now.Exit }) {
			r.mutant = s.mutant(r.world, r.now, s.probe)
		}
		r.turnsOnLibrary, t.rows = s.turnsOnLibrary(r.run), append(t.rows, r)
	}
	return r
}

// turnsOnLibrary reports whether a run would go another way without one of the changed calls
// of the library, such as one that trims a text or folds its case.
func (s *study) turnsOnLibrary(one run) bool {
	probe := s.probe
	return differInCase(one.now.Facts) || slices.ContainsFunc(s.libraryCalls, func(call *ir.Node) bool {
		probe.Omitted = call
		without := s.scene.Run(s.after, one.world.Closed(one.world.Facts), probe)
		return without != nil && (without.Value != one.now.Value || !slices.Equal(without.Ran, one.now.Ran))
	})
}

// differInCase reports whether two inputs are given one text in upper and in lower case.
func differInCase(facts []walk.Fact) bool {
	return slices.ContainsFunc(facts, func(a walk.Fact) bool {
		return slices.ContainsFunc(facts, func(b walk.Fact) bool { return a.Claim != b.Claim && strings.EqualFold(a.Claim, b.Claim) })
	})
}

var reshapesText = lazy.Regexp(`(?i)trim|strip|lower|upper|replace`)

// givesText recognises a call that trims a text, folds its case or replaces a part of it.
func (r *region) givesText(n *ir.Node) bool {
	return n.Is(ir.Call) && reshapesText().MatchString(code.LastName(n.Kid(0).Text)) && !walk.IsPredicate(r.lang, n)
}
