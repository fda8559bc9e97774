package behaviour

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// nothingFails is the case without a failure, among cases with one.
const nothingFails = "nothing fails"

// A staging is what a question says of its cases: premises for all, and a text
// for each.
type staging struct {
	*premises
	rows  []*row
	texts []string
	// replays are the cases, run on nothing but what is said.
	replays []run
}

// stage words some of a table's cases. It returns nil if that would say one thing
// in two ways, or too much.
func (s *study) stage(t *table, g target, rows []*row) *staging {
	brief, assumed := *s, &premises{}
	brief.probe.Until, s = g.event, &brief
	for _, r := range rows {
		one, _ := s.run(r.world.Closed(r.world.Facts), s.probe)
		if !g.old {
			assumed.add(t.columns, one.now)
		}
		if g.old || g.changed {
			assumed.add(t.columns, one.old)
		}
	}
	st := s.replayAll(t, assumed, rows)
	if st == nil {
		return nil
	}
	st = s.pare(t, assumed, st)
	rows = st.rows
	if failure := rows[0].world.Failure; !slices.ContainsFunc(rows, func(r *row) bool { return r.world.Failure != failure }) {
		st.failure = failure
	}
	// Where some cases say that a call fails, it goes without saying that in the others it does not.
	st.notes = slices.DeleteFunc(slices.Clone(st.notes), func(note string) bool {
		return slices.ContainsFunc(rows, func(r *row) bool { return note == walk.Succeeds(r.world.Failure.Call) })
	})
	own := s.shareOut(t, st)
	for i, r := range rows {
		if _, whole := walk.Merge(slices.Concat(st.facts, own[i])); !whole {
			return nil
		}
		failure := r.world.Failure
		if failure == st.failure {
			failure = walk.Failure{}
		}
		st.texts = append(st.texts, s.sayCase(own[i], failure))
	}
	if !allDifferent(st.texts) || !st.fits() {
		return nil
	}
	return st
}

// replayAll starts the staging of some cases, or returns nil if one does not run on what would be said.
func (s *study) replayAll(t *table, assumed *premises, rows []*row) *staging {
	st := &staging{premises: &premises{notes: assumed.notes}, rows: rows}
	for _, r := range rows {
		replay, ok := s.replay(t, assumed, r)
		if st.replays = append(st.replays, replay); !ok {
			return nil
		}
	}
	return st
}

// fits reports whether there is room for the premises and the cases.
func (st *staging) fits() bool {
	const wrapped = optionWidth - 10 // a row ends with the last word that fits
	rows := st.count()
	for _, text := range st.texts {
		own := 1 + max(0, len(text)-optionWidth+wrapped-1)/wrapped
		if rows += own; own > maxCaseRows {
			return false
		}
	}
	return rows <= maxStagedRows
}

// shareOut makes a premise of each fact that all cases have, and returns the others by
// case. What makes no sense in one case is said in each of the others.
func (s *study) shareOut(t *table, st *staging) [][]walk.Fact {
	own := make([][]walk.Fact, len(st.rows))
	for _, f := range readIn(st.replays) {
		taken, said := map[int]walk.Fact{}, map[string]bool{}
		for i, r := range st.rows {
			if at := indexOf(r.facts, f); at >= 0 {
				taken[i], said[r.facts[at].String()] = r.facts[at], true
			} else if indexOf(t.columns, f) < 0 && !s.isMoot(f, st.replays[i], r.facts) {
				taken[i], said[f.String()] = f, true
			}
		}
		if len(taken) == len(own) && len(said) == 1 && (indexOf(t.columns, f) < 0 || st.count() < maxPremises && !slices.ContainsFunc(t.columns, isOfItem)) {
			st.facts = append(st.facts, taken[len(own)-1])
			continue
		}
		for i, fact := range taken {
			own[i] = append(own[i], fact)
		}
	}
	return own
}

// readIn returns a fact for each input that some runs read, in the order of the code.
func readIn(runs []run) []walk.Fact {
	var traces []*walk.Trace
	for _, one := range runs {
		traces = append(traces, one.now)
	}
	slices.SortStableFunc(traces, func(a, b *walk.Trace) int { return len(b.Facts) - len(a.Facts) })
	for _, one := range runs {
		traces = append(traces, one.old)
	}
	read := &premises{}
	read.add(nil, traces...)
	return read.facts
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
	return one, one.now != nil && !w.AtOdds()
}

// isMoot reports whether a fact has no place in a case: the run does not read it,
// and it may not even exist there, or be impossible beside the others.
func (s *study) isMoot(f walk.Fact, one run, others []walk.Fact) bool {
	if slices.ContainsFunc(others, func(other walk.Fact) bool { return other.RulesOut(f) }) {
		return true
	} else if one.reads(f) || isOfItem(f) {
		return f.IsOfRound() && !one.reads(f)
	}
	at := indexOf(others, f)
	isForestalled := at >= 0 && one.meetsFailure() && !f.IsOfError() && strings.HasSuffix(f.Label, ")") // that call is never made
	return f.Label == one.world.Failure.Call || isForestalled || f.IsOfError() && !one.meetsFailure() || slices.ContainsFunc(f.Roots(), s.declares) || slices.ContainsFunc(others, func(other walk.Fact) bool {
		return (one.reads(other) || indexOf(others, other) < at) && f.Concerns(other)
	})
}

func (one run) reads(f walk.Fact) bool {
	return indexOf(one.now.Facts, f) >= 0 || one.old != nil && indexOf(one.old.Facts, f) >= 0
}

func (one run) meetsFailure() bool { return one.now.Failed || one.old != nil && one.old.Failed }

// sayCase writes the facts of a case, and its failure.
func (s *study) sayCase(facts []walk.Fact, failure walk.Failure) string {
	if failure.Call == "" {
		return cmp.Or(say(facts), nothingFails)
	}
	return strings.TrimSuffix(failure.Call+" "+strings.ReplaceAll(s.sayFailure(failure), "`", "")+"; "+say(facts), "; ")
}

func say(facts []walk.Fact) string {
	var texts []string
	facts, _ = walk.Merge(facts)
	for _, f := range facts {
		if !slices.ContainsFunc(facts, f.GoesWithoutSaying) {
			texts = append(texts, f.String())
		}
	}
	return strings.Join(texts, "; ")
}
