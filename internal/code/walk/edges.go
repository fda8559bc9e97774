package walk

import (
	"math/rand/v2"
	"slices"
)

// An edge is a value of an input at which a comparison turns.
type edge struct {
	dom *domain
	at  float64
}

// noteEdge records how to make the operands of a changed or observed comparison equal, by
// moving the input that is nearest to being one of them.
func (m *machine) noteEdge(a, b value) {
	if a.from == nil || a.derived && b.from != nil && !b.derived {
		a, b = b, a
	}
	if (m.heat == 2 || m.conduct != nil) && a.from != nil && a.kind == number && b.kind == number && !a.isDuration() && !b.isDuration() {
		m.trace.edges = append(m.trace.edges, edge{a.from, a.base + b.num - a.num})
	}
}

// Nudge returns facts with one number moved onto, or beside, an edge that a run
// on them missed. Chance alone seldom finds size == limit*12. It reports false
// if there is no such number.
func (s *Scene) Nudge(facts []Fact, t *Trace, rng *rand.Rand) ([]Fact, bool) {
	if t == nil || len(t.edges) == 0 {
		return nil, false
	}
	e := t.edges[rng.IntN(len(t.edges))]
	i := slices.IndexFunc(facts, func(f Fact) bool {
		return f.dom == e.dom && !f.Constant && (f.value.kind == number || f.value.kind == sized && f.dom.uses&asItems == 0)
	})
	if i < 0 {
		return nil, false
	}
	f := facts[i]
	if f.value.num == e.at {
		e.at += float64(2*rng.IntN(2) - 1)
	}
	if e.at < 0 || e.at > 9999 || e.at != float64(int(e.at)) || !e.dom.typ.num.holds(e.at) {
		return nil, false
	}
	f.value.num = e.at
	f.Subject, f.Claim = s.phrase(f)
	return slices.Replace(slices.Clone(facts), i, i+1, f), true
}
