package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The letters for when something happens, and what they stand for.
const bothTimes, onlyBefore, onlyNow, neitherTime = "A", "B", "C", "D"

var whenLabels = []string{"before and now", "only before", "only now", "neither"}

func whenLetter(before, now bool) string {
	return map[[2]bool]string{{true, true}: bothTimes, {true, false}: onlyBefore, {false, true}: onlyNow, {false, false}: neitherTime}[[2]bool{before, now}]
}

// askChanged starts from a case on which the edit shows, and sets it beside those that
// differ from it in an input or two.
func askChanged(s *study) *draft {
	if !s.differs {
		return nil
	}
	var best *draft
	for _, pivot := range s.best(3, s.promiseAsWitness) {
		t := s.surround(pivot)
		for _, g := range s.targets(t) {
			if !g.changed {
				continue
			}
			d := s.askWhen(t.bearingOn(g, false), g)
			if (d == nil || len(d.cases) == 2) && g.event != rejects {
				if !isCrash(g.event) {
					g.dullness += 14 // an input of the edit's own has no say in the answer
				}
				d = better(d, s.askWhen(t.bearingOn(g, true), g))
			}
			best = better(best, d)
		}
		if best != nil && best.worth >= fineWorth {
			break
		}
	}
	if best == nil || best.worth < fineWorth {
		return better(best, s.askOfAssorted())
	}
	return best
}

// askOfAssorted serves cases that cannot be had by varying one: lists of other lengths have other items.
func (s *study) askOfAssorted() (best *draft) {
	t := s.assorted()
	for _, g := range s.targets(t) {
		if g.changed {
			best = better(best, s.askWhen(t, g))
		}
	}
	return best
}

// assorted returns a table of the runs, each with all that it reads, if some tell a list's items apart.
func (s *study) assorted() *table {
	t := &table{}
	if !slices.ContainsFunc(s.runs, func(one run) bool { return slices.ContainsFunc(one.world.Facts, isOfItem) }) {
		return t
	}
	for _, one := range s.runs {
		replay, ok := s.run(one.world.Closed(one.world.Facts), s.probe)
		if !ok || !s.compares(replay) || replay.meetsFailure() || !s.reachable(one.world) {
			continue
		}
		r := &row{run: replay, facts: readIn([]run{replay})}
		if r.text = say(r.facts); len(r.text) <= optionWidth+optionWidth/2 && !slices.ContainsFunc(t.rows, func(other *row) bool { return other.text == r.text }) {
			t.rows, t.columns = append(t.rows, r), append(t.columns, r.facts...)
		}
	}
	return t
}

// askKept asks the same of a rewrite that changes nothing, or of a new check that never bites. Whoever answers
// has to find that out, since the question looks like one about an edit that does.
func askKept(s *study) *draft {
	if !s.comparable || s.differs || len(s.added) == 0 || len(s.dropped) == 0 && !s.addsIdleCheck() || s.onlyNamesLiterals() || askCall(s) != nil {
		return nil
	}
	var best *draft
	for _, pivot := range s.best(2, s.promiseAsPivot) {
		t := s.surround(pivot)
		for _, g := range s.targets(t) {
			if g.strength != mutated || g.event != "" && g.event != rejects && !has(s.oldEvents, g.event) {
				continue
			}
			g.changed = true
			if len(s.dropped) == 0 {
				g.dullness -= 16 // the check that the author has just written turns out to have no say
			}
			best = better(best, s.askWhen(t.bearingOn(g, false), g))
		}
	}
	return best
}

// onlyNamesLiterals reports whether the edit's tests are the old ones, but for a constant of the file in the place of its value.
func (r *region) onlyNamesLiterals() bool {
	var isAlike func(now, was *ir.Node) bool
	isAlike = func(now, was *ir.Node) bool {
		if now == nil || was == nil {
			return now == was
		} else if value := r.now.constants[now.Name].Kid(1); now.Is(ir.Name) && value != nil && value.Sum == was.Sum {
			return true
		}
		return now.Sum == was.Sum || now.Kind == was.Kind && now.Name == was.Name && len(now.Kids) > 0 && slices.EqualFunc(now.Kids, was.Kids, isAlike)
	}
	return slices.EqualFunc(r.added, r.dropped, isAlike)
}

// addsIdleCheck reports whether the edit wrote a way to end in an error that no run takes.
func (s *study) addsIdleCheck() bool {
	return s.editsRejections() && slices.ContainsFunc(s.newEvents, func(e event) bool {
		return s.isInserted(e) && walk.IsRejection(s.lang, s.after, e.node) && !s.isBoilerplate(e) &&
			!slices.ContainsFunc(s.runs, func(one run) bool { return slices.Contains(one.now.Ran, e.key) })
	})
}

// promiseAsWitness rates a run on which the edit shows. The fewer facts it needs, the better.
func (s *study) promiseAsWitness(one run) int {
	if !s.shows(one) {
		return 0
	} else if one.world.IsStrained() {
		return 1
	}
	score := 34 - 2*len(one.world.Facts) - len(say(one.world.Facts))/8 - 4*s.tangles(one.world.Facts)
	if slices.ContainsFunc(one.world.Facts, isOfItem) {
		score -= 4 // a list of one item needs fewer words
	}
	return max(2, score)
}

// surround returns a table of a run and the cases near it, with the run's first.
func (s *study) surround(pivot run) *table {
	const redraws, steps = 4, 14
	base := pivot.world
	inputs, hot := s.inputsAround(pivot)
	t := &table{mayFail: base.Failure, columns: inputs[:min(len(inputs), 2*maxColumns)]}
	defer func() { base.Failure = t.mayFail }()
	seen := map[string]bool{}
	try := func(facts []walk.Fact, failure walk.Failure) {
		if text := s.sayCase(facts, failure); !seen[text] {
			seen[text], base.Failure = true, failure
			s.fill(t, base, facts)
		}
	}
	vary := func(from *row, column int) {
		facts := slices.Clone(from.all)
		facts[column] = s.scene.Redraw(facts[column], s.rng)
		if nudged, ok := s.scene.Nudge(from.all, from.now, s.rng); ok && s.rng.IntN(3) == 0 {
			facts = nudged
		}
		try(facts, from.world.Failure)
	}
	if try(t.columns, t.mayFail); len(t.rows) == 0 {
		return t
	}
	try(t.columns, walk.Failure{})
	for _, from := range slices.Clone(t.rows) {
		for i := range redraws * len(t.columns) {
			vary(from, i%len(t.columns))
		}
	}
	for i := 0; i < steps && len(t.columns) > 0; i++ {
		vary(t.rows[s.rng.IntN(len(t.rows))], s.rng.IntN(min(len(t.columns), max(hot, 2))))
	}
	return t
}

// bearingOn returns a table without the cases that differ from the first in an input
// on which a target's answers do not depend. If lenient, the inputs of changed tests stay.
func (t *table) bearingOn(g target, lenient bool) *table {
	bears := make([]bool, len(t.columns))
	for _, a := range t.rows {
		for _, b := range t.rows {
			if a.isBeside(b) && (g.splits(a.now, b.now) || g.splits(a.old, b.old)) {
				for i := range bears {
					bears[i] = bears[i] || a.differsAt(b, i)
				}
			}
		}
	}
	bearing := *t
	bearing.rows = slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool {
		for i, f := range t.columns {
			if !bears[i] && (!lenient || !isHot(f)) && r.differsAt(t.rows[0], i) {
				return true
			}
		}
		return false
	})
	return &bearing
}

// askWhen asks for each case whether something happened before the edit, and
// whether it does now.
func (s *study) askWhen(t *table, g target) *draft {
	if !s.canName(g.event) {
		return nil
	}
	w := s.wordingOf(g.event)
	o := sorting{
		table: t, style: sortWhen, goal: g, minCases: s.fewestCases(g), minWays: 2, ask: "a letter for when " + w.subject + " " + w.does,
		labels: whenLabels,
		wayOf: func(one run) (string, bool) {
			before, sureBefore := g.outcome(one.old)
			now, sureNow := g.outcome(one.now)
			return whenLetter(before, now), sureBefore && sureNow && s.compares(one)
		},
	}
	rows := s.pickWays(o)
	if g.strength == moved && !slices.ContainsFunc(rows, func(r *row) bool { return g.splits(r.old, r.now) }) || !s.failureAlters(t, g, rows) ||
		!slices.ContainsFunc(rows, (*row).needsWorkingOut) {
		return nil
	}
	d := s.shownFor(t, g).askToSort(o, rows)
	if d != nil && len(rows) == 2 && s.probe.Callee == "" {
		d.worth = min(d.worth, goodWorth-8) // the one case gives the other away
	}
	return d
}

// fewestCases is how few will do. An edit that turns on one yes or no has only two to show in.
func (s *study) fewestCases(g target) int {
	if g.strength == moved && !s.after.IsCondition {
		return 2
	}
	return sortedCases - 1
}

// needsWorkingOut reports whether a case does more than state the outcome of one
// test on each side.
func (r *row) needsWorkingOut() bool {
	if len(r.now.Facts) != 1 || len(r.old.Facts) != 1 {
		return true
	}
	now, old := r.now.Facts[0], r.old.Facts[0]
	return now.Label == old.Label || now.Varies() || old.Varies() || now.IsTiedTo(old)
}
