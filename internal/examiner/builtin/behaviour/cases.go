package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// The size of a table of cases.
const (
	maxColumns = 4
	maxRows    = 18
)

// A table is one world with a few of its inputs varied.
type table struct {
	columns []walk.Fact
	failure walk.Failure
	// ofFailures is set if the cases differ in what fails, and have no columns.
	ofFailures bool
	rows       []*row
}

// A row is one case of a table.
type row struct {
	run
	facts  []walk.Fact
	text   string
	mutant *walk.Trace
}

// askCases asks for which of several inputs something happens.
func askCases(s *study) *draft {
	pivots := s.best(2, func(one run) int {
		score := 30 - 2*len(one.now.Facts)
		for _, f := range one.now.Facts {
			score += 2 * f.Heat()
		}
		if len(s.moved(one)) > 0 || s.valueMoved(one) {
			score += 12
		}
		if one.world.Failure.Call != "" {
			score -= 6
		}
		if len(one.world.Facts) == 0 {
			return 0
		}
		return score + 3*min(len(one.now.Tests), 2)
	})
	for i, pivot := range pivots {
		inputs, hot := s.inputsAround(pivot)
		hot = max(1, min(hot, maxColumns-1))
		for _, n := range []int{hot, hot + 1, hot - 1, hot + 2, hot - 2} {
			if n < 1 || n > min(len(inputs), maxColumns) || i > 0 && n != hot && n != hot+1 {
				continue
			}
			t := s.tabulate(pivot, inputs[:n])
			for _, goal := range s.targets(t) {
				if d := s.askAbout(t, goal); d != nil {
					return d
				}
			}
		}
	}
	return nil
}

// inputsAround returns the inputs that could be varied in a run's world, those
// of changed tests first, and how many of those there are. It adds the inputs
// that the run did not need, but would have with slightly other values.
func (s *study) inputsAround(pivot run) (inputs []walk.Fact, hot int) {
	w := pivot.world
	for i := 0; i < len(w.Facts) && i < 2*maxColumns; i++ {
		for try := 0; try < 2 && w.Facts[i].Heat() > 0; try++ {
			s.vary(w, []walk.Fact{s.scene.Redraw(w.Facts[i], s.rng)})
		}
	}
	inputs = slices.DeleteFunc(slices.Clone(w.Facts), func(f walk.Fact) bool { return f.Constant })
	slices.SortStableFunc(inputs, func(a, b walk.Fact) int { return b.Heat() - a.Heat() })
	for _, f := range inputs {
		hot += min(f.Heat(), 1)
	}
	return inputs, hot
}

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

func (s *study) tabulate(pivot run, columns []walk.Fact) *table {
	base := pivot.world
	t := &table{failure: base.Failure, columns: slices.Clone(columns)}
	slices.SortStableFunc(t.columns, func(a, b walk.Fact) int { return indexOf(base.Facts, a) - indexOf(base.Facts, b) })
	seen, facts := map[string]bool{}, t.columns
	for try := 0; try < 3*maxRows && len(seen) < maxRows && try < 12*len(seen)+1; try++ {
		r := &row{facts: slices.DeleteFunc(slices.Clone(facts), func(part walk.Fact) bool {
			return slices.ContainsFunc(facts, func(f walk.Fact) bool { return f.RulesOut(part) })
		})}
		var texts []string
		for _, f := range r.facts {
			if !slices.ContainsFunc(r.facts, f.GoesWithoutSaying) {
				texts = append(texts, f.String())
			}
		}
		if r.text = strings.Join(texts, "; "); !seen[r.text] {
			seen[r.text] = true
			s.fill(t, base, facts, r)
		}
		if nudged, ok := s.scene.Nudge(facts, r.now, s.rng); ok && s.rng.IntN(3) > 0 {
			facts = nudged
			continue
		}
		facts = make([]walk.Fact, len(t.columns))
		for i, f := range t.columns {
			facts[i] = s.scene.Redraw(f, s.rng)
		}
	}
	return t
}

// fill runs a row, and adds it to its table if it is of use.
func (s *study) fill(t *table, base *walk.World, facts []walk.Fact, r *row) {
	var ok bool
	if len(r.text) > 2*optionWidth-30 {
		return
	}
	if r.run, ok = s.vary(base, facts); ok && s.reachable(r.world) {
		if len(t.rows) < 6 {
			r.mutant = s.mutant(r.world, r.now, s.probe)
		}
		t.rows = append(t.rows, r)
	}
}

// askAbout writes the question for one target, if its cases allow.
func (s *study) askAbout(t *table, g target) *draft {
	yes, no := s.pools(t, g)
	h, ok := deal(s.rng, yes, no, !g.changed && g.event != walk.Escapes)
	if !ok || !s.everyColumnCounts(t, g, yes, no) {
		return nil
	}
	p := &premises{failure: t.failure}
	for _, r := range h.options {
		if !g.old {
			p.add(t.columns, r.now)
		}
		if g.old || g.changed {
			p.add(t.columns, r.old)
		}
	}
	var choices, told []string
	for i, r := range h.options {
		if slices.ContainsFunc(r.facts, func(f walk.Fact) bool { return slices.ContainsFunc(slices.Concat(p.facts, r.facts), f.Settles) }) {
			return nil
		}
		w := p.world(r.facts...)
		w.Failure = r.world.Failure
		replay, _ := s.run(w, s.probe)
		if answer, sure := g.answer(replay); !sure || (answer != h.inverted) != slices.Contains(h.key, i) {
			return nil
		}
		choices, told = append(choices, r.text), append(told, s.explainCase(g, r.text, replay))
	}
	d := &draft{kind: Boundary, worth: s.worth(g.strength) - p.burden() + s.tableWorth(t, h, min(len(yes), len(no)))}
	if g.old || len(s.added) == 0 && len(s.dropped) > 0 {
		d.kind = Removed
	} else if t.failure.Call != "" {
		d.kind = Failure
	}
	d.question = s.pose(quiz.Choices, p, g.old || g.changed, s.wordTarget(g, h.inverted))
	d.question.Choices, d.question.Key = choices, quiz.Key{Choices: h.key, Explanation: strings.Join(told, "\n")}
	return d
}

// pools sorts the cases by their answer. Those on which the edit shows come
// first, then those on an edge, though not so many that the rest are crowded out.
func (s *study) pools(t *table, g target) (yes, no []*row) {
	rank := map[*row]int{}
	for _, r := range t.rows {
		rank[r] = s.rng.IntN(4) - len(r.now.Facts)/3
		if r.now.Edge {
			rank[r] += 3
		}
		if s.compares(r.run) && g.splits(r.old, r.now) {
			rank[r] += 8
		} else if g.splits(r.mutant, r.now) {
			rank[r]++
		}
	}
	rows := slices.Clone(t.rows)
	slices.SortStableFunc(rows, func(a, b *row) int { return rank[b] - rank[a] })
	for _, r := range rows {
		if answer, sure := g.answer(r.run); !sure || g.changed && !s.compares(r.run) {
			continue
		} else if answer {
			yes = append(yes, r)
		} else {
			no = append(no, r)
		}
	}
	for _, pool := range [][]*row{yes, no} {
		if len(pool) > 3 {
			copy(pool[2:], shuffled(s.rng, pool[2:]))
		}
	}
	return yes, no
}

// everyColumnCounts reports whether each input of a table can alter an answer.
// One that cannot only pads the question.
func (s *study) everyColumnCounts(t *table, g target, yes, no []*row) bool {
	alters := func(column walk.Fact, r *row) bool {
		before, _ := g.answer(r.run)
		other, ok := s.vary(r.world.Closed(r.world.Facts), []walk.Fact{s.scene.Redraw(column, s.rng)})
		after, sure := g.answer(other)
		return ok && sure && after != before
	}
	// The rarer answer is the one that a change of any input is likely to upset.
	if len(no) < len(yes) {
		yes, no = no, yes
	}
	for _, column := range t.columns {
		// Whatever an edited comparison reads belongs to it, as in a version triple.
		counts := s.after.IsCondition && s.differs && column.Heat() == 2 && column.Varies()
		for try := 0; try < 12 && !counts; try++ {
			pool := [][]*row{yes, yes, no}[try%3]
			counts = alters(column, pool[s.rng.IntN(len(pool))])
		}
		if !counts {
			return false
		}
	}
	return true
}

// tableWorth rates a hand of cases. rarest is the size of its smaller pool.
func (s *study) tableWorth(t *table, h hand[*row], rarest int) int {
	worth, widest := h.answers/5, 0
	for _, f := range t.columns {
		worth -= awkwardness(f)
	}
	for _, r := range h.options {
		widest = max(widest, len(r.text))
	}
	if widest > optionWidth {
		worth -= 8 + (widest-optionWidth)/4
	}
	if slices.ContainsFunc(h.options, func(r *row) bool { return r.now.Edge }) {
		worth += 4
	}
	if !slices.ContainsFunc(t.columns, walk.Fact.Varies) && !t.ofFailures {
		worth -= 4 // a truth table
		if s.after.IsCondition {
			worth -= 14
		}
	}
	edited := len(s.added) > 0 && len(s.dropped) > 0 && s.differs
	switch {
	case edited, t.ofFailures && s.differs:
		worth += 8
	case len(t.columns) == 1 && rarest == 1:
		worth -= 42 // such as which of five lengths is zero
	case len(t.columns) == 1, len(t.rows) == 4:
		worth -= 8
	}
	return worth
}
