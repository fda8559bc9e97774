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
	if len(yes) == 0 || len(no) == 0 || !s.canName(g.event) || !s.everyColumnCounts(t, g, yes, no) {
		return nil
	}
	if g.changed && t.ofFailures {
		return s.askWhen(t, g)
	}
	// "What does not change" is too hard to read.
	h, ok := deal(s.rng, yes, no, g.event != walk.Escapes && !g.changed)
	if !ok || !s.failureAlters(t, g, h.options) {
		return nil
	}
	if g.changed {
		g.direction = directionOf(g, yes)
	}
	s = s.shownFor(t, g)
	st := s.stage(t, g, h.options)
	if st == nil {
		return nil
	}
	var told []string
	for i, replay := range st.replays {
		if answer, sure := g.answer(replay); !sure || (answer != h.inverted) != slices.Contains(h.key, i) {
			return nil
		}
		told = append(told, s.explainCase(g, st.texts[i], replay))
	}
	g.inverted = h.inverted
	d := s.draftOf(selectCases, t, g, st)
	if d == nil {
		return nil
	}
	d.question = s.pose(quiz.Choices, st.premises, g.old || g.changed, s.wordTarget(g))
	d.question.Choices, d.question.Key = st.texts, quiz.Key{Choices: h.key, Explanation: strings.Join(told, "\n")}
	return d
}

// draftOf starts the question about some of a table's cases.
func (s *study) draftOf(how style, t *table, g target, st *staging) *draft {
	kind := Boundary
	if g.old || len(s.added) == 0 && s.deletes() {
		kind = Removed
	} else if slices.ContainsFunc(st.replays, run.meetsFailure) {
		kind = Failure
	} else if how == sortPaths || how == sortEffects || how == sortCounts || how == sortResults {
		kind = Trace
	}
	if t.ofFailures && !s.tellsFailuresApart(g, st.replays) {
		g.dullness += 20
	}
	return s.draft(kind, sketch{
		style: how, strength: g.strength, premises: st.premises, cases: st.replays,
		twoSided: g.changed, inverted: g.inverted, dullness: g.dullness,
	})
}

// shownFor returns the study cut down to what a question must show. A case that
// names a failing call needs that call in view.
func (s *study) shownFor(t *table, g target) *study {
	if t.ofFailures || t.mayFail.Call != "" {
		return s
	}
	return s.upTo(g.event).fromFirstBearingOn(g.event)
}

// failureAlters reports whether a table's failure, if it has one, bears on an answer.
func (s *study) failureAlters(t *table, g target, rows []*row) bool {
	return t.mayFail.Call == "" || slices.ContainsFunc(rows, func(r *row) bool {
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
		rank[r] = s.rng.IntN(4) + min(len(r.now.Decisions), 4) - r.clumsiness()
		if r.isOnEdge() {
			rank[r] += 3
		}
		if r.turnsOnLibrary {
			rank[r] += 8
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
	if r.world.Failure != other.world.Failure {
		differences++
	}
	for i := range r.all {
		if r.differsAt(other, i) {
			differences++
		}
	}
	return differences == 1
}

func (r *row) differsAt(other *row, column int) bool {
	return r.all[column].Claim != other.all[column].Claim || r.all[column].Subject != other.all[column].Subject
}

// clumsiness is higher for a case that is long to read, or hard to believe.
func (r *row) clumsiness() int {
	if r.world.IsStrained() {
		return len(r.text)/12 + 24
	} else if slices.ContainsFunc(r.facts, walk.Fact.IsFarFetched) {
		return len(r.text)/12 + 10
	}
	return len(r.text) / 12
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
