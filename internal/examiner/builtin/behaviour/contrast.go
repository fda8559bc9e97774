package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// How a case of a contrast says which side it is run on.
const (
	beforeTheEdit = "before the edit: "
	afterTheEdit  = "now: "
)

// askContrast asks which way each of two cases went before the edit, and goes now. It
// serves a change that turns on one yes or no, and so has no more cases than those.
func askContrast(s *study) *draft {
	if s.after.IsCondition || !s.comparable || !s.differs && len(s.added)+len(s.dropped) == 0 {
		return nil
	}
	plain := *s
	plain.probe = walk.Probe{}
	var best *draft
	for _, pivot := range plain.best(2, plain.promiseAsPivot) {
		if d := plain.contrast(plain.surround(pivot)); d != nil && (best == nil || d.worth > best.worth+2) {
			best = d
		}
	}
	return best
}

// contrast asks about two cases of a table that one side treats alike and the other
// does not, or of which the edit shows in just one.
func (s *study) contrast(t *table) *draft {
	rows := slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool { return !s.compares(r.run) || r.world.IsStrained() })
	alike := func(a, b *walk.Trace) bool { return slices.Equal(a.Ran, b.Ran) }
	for _, a := range rows[:min(len(rows), 6)] {
		for _, b := range rows {
			if a.isBeside(b) && (s.shows(a.run) && !s.shows(b.run) || alike(a.old, b.old) != alike(a.now, b.now)) {
				return s.askBothWays(t, shuffled(s.rng, []*row{a, b}))
			}
		}
	}
	return nil
}

func (s *study) askBothWays(t *table, rows []*row) *draft {
	g := target{changed: true, strength: mutated}
	st := s.stage(t, g, rows)
	if st == nil || slices.ContainsFunc(st.replays, func(one run) bool { return one.old == nil }) {
		return nil
	}
	sides := &table{}
	for i, one := range st.replays {
		sides.rows = append(sides.rows, &row{run: run{now: one.old}, text: beforeTheEdit + st.texts[i]}, &row{run: run{now: one.now}, text: afterTheEdit + st.texts[i]})
		if s.shows(one) {
			g.strength = moved
		}
	}
	j := s.junctionOf(sides, s.eventsOfBoth(st.replays))
	o := s.sortingOf(j)
	var cases []sortedCase
	for _, r := range sides.rows {
		way, sure := j.wayOf(r.run)
		if cases = append(cases, sortedCase{r.text, way, s.reason(r.now)}); !sure {
			return nil
		}
	}
	same := func(i, j int) bool { return cases[i].way == cases[j].way }
	if same(0, 2) == same(1, 3) && same(0, 1) == same(2, 3) || slices.ContainsFunc(j.marks, func(e event) bool { return s.hasLookalike(e.key) }) {
		return nil // a line's number would name a statement on one side only
	}
	o.style, o.goal = sortBothWays, g
	return s.listCases(o, st, cases)
}

// eventsOfBoth returns the events that can be named without doubt on either side.
func (s *study) eventsOfBoth(runs []run) []event {
	events := slices.DeleteFunc(slices.Clone(s.newEvents), func(e event) bool { return !has(s.oldEvents, e.key) && holdsSource(s.before, e) })
	for _, e := range s.oldEvents {
		if !has(s.newEvents, e.key) && !holdsSource(s.after, e) {
			events = append(events, e)
		}
	}
	for _, one := range runs {
		for _, e := range s.eventsIn(one) {
			if (isCrash(e.key) || e.key == walk.Escapes) && !has(events, e.key) {
				events = append(events, e)
			}
		}
	}
	return events
}

func holdsSource(side *walk.Side, e event) bool {
	return strings.Contains(sourceOf(side), e.node.Source())
}

func sourceOf(side *walk.Side) string {
	var b strings.Builder
	for _, n := range side.Code {
		b.WriteString(n.Source() + "\n")
	}
	return b.String()
}
