package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// pare takes the facts out of a staging that none of its answers needs. A run reads whatever
// its world speaks of, even if that only goes into a message or a result.
func (s *study) pare(t *table, assumed *premises, st *staging) *staging {
	for _, f := range readIn(st.replays) {
		if f.Constant || isOfItem(f) || slices.ContainsFunc(st.replays, func(one run) bool { return one.decidesOn(f) }) {
			continue
		}
		fewer, rows := &premises{facts: without(assumed.facts, f), notes: assumed.notes}, slices.Clone(st.rows)
		for i, r := range rows {
			pared := *r
			pared.facts, rows[i] = without(r.facts, f), &pared
		}
		if less := s.replayAll(t, fewer, rows); less != nil && slices.EqualFunc(less.replays, st.replays, run.endsAs) {
			assumed, st = fewer, less
		}
	}
	return st
}

// without returns the other facts. What they say of calls on that input is no longer far-fetched.
func without(facts []walk.Fact, gone walk.Fact) (rest []walk.Fact) {
	for _, f := range facts {
		if f.Label != gone.Label {
			f.Guessed = f.Guessed && !strings.HasSuffix(f.Label, "("+gone.Label+")")
			rest = append(rest, f)
		}
	}
	return rest
}

// decidesOn reports whether a run plainly needs a fact, because a condition names it, and not
// just as the argument of a call.
func (one run) decidesOn(f walk.Fact) bool {
	name, _, _ := strings.Cut(f.Label, "(")
	return slices.ContainsFunc(one.now.Steps, func(step walk.Step) bool {
		return strings.HasPrefix(step.Result, "is ") && walk.Mentions(strings.ReplaceAll(step.Code, "("+name+")", ""), name)
	})
}

// endsAs reports whether no question could tell two runs apart.
func (one run) endsAs(other run) bool {
	same := func(a, b *walk.Trace) bool {
		return a == nil && b == nil || a != nil && b != nil && a.Exit == b.Exit && a.Value == b.Value && a.Verdict == b.Verdict &&
			slices.Equal(a.Ran, b.Ran) && slices.Equal(a.Unsure, b.Unsure) && slices.Equal(a.Instances, b.Instances)
	}
	return same(one.old, other.old) && same(one.now, other.now)
}
