package behaviour

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// askAbout writes the question for one target, if its cases allow.
func (s *study) askAbout(t *table, g target) *draft {
	yes, no := s.pools(t, g)
	if len(yes) == 0 || len(no) == 0 || len(yes)+len(no) < sortedCases || !s.isClear(g.event) || !s.everyColumnCounts(t, g, yes, no) {
		return nil
	}
	// "What does not change" is too hard to read, so cases too few to select from are sorted.
	h, ok := deal(s.rng, yes, no, g.event != walk.Escapes && !g.changed)
	if !ok && g.changed {
		return s.askWhen(t, g)
	} else if !ok || !s.failureAlters(t, g, h.options) {
		return nil
	}
	if g.changed {
		g.direction = directionOf(g, yes)
	}
	s = s.shownFor(t, g)
	p, shared := s.premisesOf(t, g, h.options)
	var choices, told []string
	for i, r := range h.options {
		replay, ok := s.replay(t, p, r)
		if answer, sure := g.answer(replay); !ok || !sure || (answer != h.inverted) != slices.Contains(h.key, i) {
			return nil
		}
		text := r.textWithout(shared)
		choices, told = append(choices, text), append(told, s.explainCase(g, text, replay))
	}
	d := &draft{kind: Boundary, worth: s.worth(g.strength) - p.burden() + s.tableWorth(t, g, h.options, p)}
	if g.old || len(s.added) == 0 && len(s.dropped) > 0 {
		d.kind = Removed
	} else if t.failure.Call != "" {
		d.kind = Failure
	}
	p.facts = append(p.facts, shared...)
	d.question = s.pose(quiz.Choices, p, g.old || g.changed, s.wordTarget(g, h.inverted))
	d.question.Choices, d.question.Key = choices, quiz.Key{Choices: h.key, Explanation: strings.Join(told, "\n")}
	return d
}

// shownFor returns the study cut down to what a question must show. A case that
// names a failing call needs that call in view.
func (s *study) shownFor(t *table, g target) *study {
	if t.ofFailures {
		return s
	}
	return s.upTo(g.event)
}

// replay runs a case on just what a question would say of it. It reports false if
// that would say one thing in two ways.
func (s *study) replay(t *table, p *premises, r *row) (run, bool) {
	if slices.ContainsFunc(p.facts, isOfItem) && slices.ContainsFunc(t.columns, func(f walk.Fact) bool { return isOfItem(f) || f.IsRoundCount() }) ||
		slices.ContainsFunc(r.facts, func(f walk.Fact) bool { return slices.ContainsFunc(slices.Concat(p.facts, r.facts), f.Settles) }) {
		return run{}, false
	}
	w := p.world(r.facts...)
	w.Failure = r.world.Failure
	one, _ := s.run(w, s.probe)
	return one, !w.AtOdds()
}

// textWithout writes a case without the facts that the premises give.
func (r *row) textWithout(shared []walk.Fact) string {
	return cmp.Or(say(slices.DeleteFunc(slices.Clone(r.facts), func(f walk.Fact) bool { return indexOf(shared, f) >= 0 })), r.text)
}

// premisesOf returns what the cases assume beside their columns, and the columns
// that have one value in all of them, which are better said once.
func (s *study) premisesOf(t *table, g target, rows []*row) (p *premises, shared []walk.Fact) {
	p = &premises{failure: t.failure}
	for _, r := range rows {
		one, _ := s.run(r.world.Closed(r.world.Facts), s.probe)
		if !g.old {
			p.add(t.columns, one.now)
		}
		if g.old || g.changed {
			p.add(t.columns, one.old)
		}
	}
	for _, f := range rows[0].facts {
		differs := func(r *row) bool {
			i := indexOf(r.facts, f)
			return i < 0 || r.facts[i].String() != f.String() || slices.ContainsFunc(r.facts, f.GoesWithoutSaying)
		}
		if p.count()+len(shared) < maxPremises && !isOfItem(f) && !slices.ContainsFunc(rows, differs) {
			shared = append(shared, f)
		}
	}
	return p, shared
}

// isClear reports whether an event, once shortened, still names one statement of
// those in view.
func (s *study) isClear(key string) bool {
	if len(key) <= codeWidth {
		return true
	}
	short := walk.Shorten(key, codeWidth)
	return !slices.ContainsFunc(slices.Concat(s.newEvents, s.oldEvents, s.neighbours), func(e event) bool {
		return e.key != key && walk.Shorten(e.key, codeWidth) == short
	})
}

// failureAlters reports whether a table's failure, if it has one, bears on an answer.
func (s *study) failureAlters(t *table, g target, rows []*row) bool {
	return t.failure.Call == "" || slices.ContainsFunc(rows, func(r *row) bool {
		calm, _ := s.run(&walk.World{Facts: slices.Clone(r.world.Facts), Rand: s.rng}, s.probe)
		with, _ := g.answer(r.run)
		without, sure := g.answer(calm)
		return sure && with != without
	})
}

// pools sorts the cases by their answer. Those on which the edit shows come first,
// then those on an edge, and each way through the code before any comes twice.
func (s *study) pools(t *table, g target) (yes, no []*row) {
	rank := map[*row]int{}
	for _, r := range t.rows {
		rank[r] = s.rng.IntN(4) + min(len(r.now.Decisions), 4) - len(r.text)/12
		if r.isOnEdge() {
			rank[r] += 3
		}
		if slices.ContainsFunc(t.rows, func(other *row) bool { return r.isBeside(other) && g.splits(r.now, other.now) }) {
			rank[r] += 4
		}
		if s.compares(r.run) && g.splits(r.old, r.now) {
			rank[r] += 10
		} else if g.splits(r.mutant, r.now) {
			rank[r]++
		}
	}
	rows := slices.Clone(t.rows)
	slices.SortStableFunc(rows, func(a, b *row) int { return rank[b] - rank[a] })
	seen, repeat, retrod := map[string]int{}, map[*row]int{}, map[*row]int{}
	for _, r := range rows {
		path, signature := r.path(), r.signature()
		repeat[r], retrod[r] = seen[signature], seen[path]
		seen[signature]++
		seen[path]++
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return cmp.Or(repeat[a]-repeat[b], retrod[a]-retrod[b]) })
	for _, r := range rows {
		answer, sure := g.answer(r.run)
		switch {
		case !sure, g.changed && !s.compares(r.run):
		case repeat[r] > 0 && len(yes)+len(no) >= 5 && len(yes) > 0 && len(no) > 0 && (repeat[r] > 1 || min(len(yes), len(no)) > 1):
			// It would only pad the question.
		case answer:
			yes = append(yes, r)
		default:
			no = append(no, r)
		}
	}
	return yes, no
}

// isOnEdge reports whether a case meets a bound exactly, or has a blank value.
func (r *row) isOnEdge() bool { return r.now.Edge || slices.ContainsFunc(r.facts, walk.Fact.IsBlank) }

// isBeside reports whether two cases differ in just one column.
func (r *row) isBeside(other *row) bool {
	differences := 0
	for i, f := range r.all {
		if f.Claim != other.all[i].Claim || f.Subject != other.all[i].Subject {
			differences++
		}
	}
	return differences == 1
}

// everyColumnCounts reports whether each input of a table can alter an answer.
// One that cannot only pads the question.
func (s *study) everyColumnCounts(t *table, g target, yes, no []*row) bool {
	// The rarer answer is the one that a change of any input is likely to upset.
	if len(no) < len(yes) {
		yes, no = no, yes
	}
	rows := slices.Concat(slices.Repeat(yes, max(1, 2*len(no)/len(yes))), no)
	return !slices.ContainsFunc(t.columns, func(column walk.Fact) bool {
		// Whatever an edited comparison reads belongs to it, as in a version triple.
		if s.after.IsCondition && s.differs && column.Heat() == 2 && column.Varies() {
			return false
		}
		for one, other := range s.variations(column, rows) {
			before, _ := g.answer(one)
			if after, sure := g.answer(other); sure && after != before {
				return false
			}
		}
		return true
	})
}

// variations yields some of the cases, each with a run that differs in one column.
func (s *study) variations(column walk.Fact, rows []*row) iter.Seq2[run, run] {
	return func(yield func(run, run) bool) {
		for range 16 {
			r := rows[s.rng.IntN(len(rows))]
			if indexOf(r.facts, column) < 0 {
				continue
			}
			if other, ok := s.vary(r.world.Closed(r.world.Facts), []walk.Fact{s.scene.Redraw(column, s.rng)}); ok && !yield(r.run, other) {
				return
			}
		}
	}
}

// tableWorth rates a hand of cases.
func (s *study) tableWorth(t *table, g target, rows []*row, p *premises) int {
	worth, widest, tangled, ways := 0, 0, 0, map[string]bool{}
	merged, _ := walk.Merge(t.columns)
	for _, f := range merged {
		if worth -= awkwardness(f); f.IsRoundCount() {
			worth -= 12
		}
	}
	for _, r := range rows {
		widest, ways[r.signature()] = max(widest, len(r.text)), true
		tangled = max(tangled, s.tangles(slices.Concat(r.facts, p.facts))+2*s.tangles(r.facts))
	}
	if widest > optionWidth {
		worth -= 8 + (widest-optionWidth)/4
	}
	worth -= 7*tangled + 4*(len(rows)-len(ways)) + 4*max(0, len(merged)-3) + g.dullness
	if !slices.ContainsFunc(t.columns, walk.Fact.Varies) && !t.ofFailures {
		worth -= 4 // a truth table
		if s.after.IsCondition {
			worth -= 8
		}
	}
	if t.ofFailures {
		return worth + s.failuresWorth(g, rows)
	}
	return worth + depthWorth(s.depthOf(rows, g.strength == moved))
}
