package walk

import (
	"math/rand/v2"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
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

// Stretch returns some of the facts, with one number made about as large as those that the code
// spells out. It reports false if it has none, or there is no such fact.
func (s *Scene) Stretch(facts []Fact, rng *rand.Rand) ([]Fact, bool) {
	var written []float64
	for n := range ir.Own(slices.Concat(s.old.Statements(), s.now.Statements())...) {
		if v, whole, ok := n.Value(); n.Is(ir.Number) && ok && whole && v >= 10 && v <= 4096 {
			written = append(written, v)
		}
	}
	numbers := slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool {
		_, isNumber := f.Number()
		return !isNumber || f.Constant || f.Item > 0
	})
	if len(written) == 0 || len(numbers) == 0 {
		return nil, false
	}
	f, a, b := numbers[rng.IntN(len(numbers))], written[rng.IntN(len(written))], written[rng.IntN(len(written))]
	if size := []float64{a, a + b, 2 * a, 3 * a, 10 * a}[rng.IntN(5)]; f.dom.typ.num.holds(size) {
		f.value.num = size
		f.Subject, f.Claim = s.phrase(f)
	}
	return append(slices.DeleteFunc(slices.Clone(facts), func(other Fact) bool { return other.Label == f.Label || other.value.kind != number }), f), true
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
