package behaviour

import (
	"cmp"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A claim is about whether some facts can be so at once. The last is its event, which happens
// or is skipped, and the others are what is given.
type claim struct {
	facts []route.Fact
	// witness is a route on which they are, or nil if there is none.
	witness *route.Route
	// crux is the test that a reader has to mind, to get it right.
	crux *route.Point
	// isCalm is set if it has to say that nothing fails.
	isCalm bool
	// interest is about 10 for what can be read off one line, and 70 for what a hurried reader gets wrong.
	interest int
}

func (c claim) isPossible() bool { return c.witness != nil }

func (c claim) event() route.Fact { return c.facts[len(c.facts)-1] }

func (c claim) given() []route.Fact { return c.facts[:len(c.facts)-1] }

// otherwise returns its facts with the other outcome of its event.
func (c claim) otherwise() []route.Fact { return append(slices.Clone(c.given()), c.event().Not()) }

// shared counts the points that two claims both name.
func (c claim) shared(other claim) (n int) {
	for _, f := range c.facts {
		if slices.ContainsFunc(other.facts, func(g route.Fact) bool { return g.Point == f.Point }) {
			n++
		}
	}
	return n
}

// restates reports whether only one of two claims may be asked, since one says or settles the other.
func (c claim) restates(other claim) bool {
	isWithin := func(a, b claim) bool {
		return !slices.ContainsFunc(a.facts, func(f route.Fact) bool { return !slices.Contains(b.facts, f) })
	}
	return c.facts[0].Kind == route.Fails && other.facts[0].Kind == route.Fails && c.event().Point == other.event().Point ||
		slices.Equal(c.given(), other.given()) && (c.event().Node.Holds(other.event().Node) || other.event().Node.Holds(c.event().Node)) ||
		isWithin(c, other) || isWithin(other, c) || slices.Equal(c.otherwise(), other.facts) ||
		c.shared(other) == 2 && (c.event().Is == other.event().Is || !c.facts[0].IsTest()) && len(c.facts)+len(other.facts) == 4
}

// repeats says how much interest a claim loses beside some others.
func (c claim) repeats(others []claim) (loss int) {
	for _, other := range others {
		if loss += [...]int{0, 4, 12, 16}[c.shared(other)]; other.event().Is == c.event().Is && other.isPossible() == c.isPossible() {
			loss += 4 + 8*min(c.shared(other), 1)
		}
		if c.crux == other.crux {
			loss += 18
		} else if c.crux.Condition != nil && c.crux.Condition == other.crux.Condition {
			loss += 6
		}
	}
	return loss
}

// minInterest is what a claim needs to be offered at all.
const minInterest = 4

// gatherClaims holds each event against each test and each other event.
func (ch *chart) gatherClaims() {
	var tests, events []route.Fact
	for _, p := range ch.Points {
		switch words, isNamed := ch.names[p]; {
		case isNamed && !p.IsTest():
			events = append(events, route.Fact{Point: p, Is: true})
		case isNamed && words.no != "":
			tests = append(tests, route.Fact{Point: p, Is: true}, route.Fact{Point: p})
		case isNamed:
			tests = append(tests, route.Fact{Point: p, Is: true})
		}
	}
	for _, e := range events {
		if ch.cannot(e.Not()) && !slices.ContainsFunc(tests, func(t route.Fact) bool { return t.Kind == route.Fails }) {
			continue
		}
		ch.consider(ch.interestOfAlways, e.Not())
		for i, t := range tests {
			if t.Kind == route.Fails {
				ch.consider(ch.interestOfFailure, t, e)
				ch.consider(ch.interestOfFailure, t, e.Not())
				continue
			}
			ch.consider(ch.interestOfDespite, t, e)
			ch.consider(ch.interestOfSkipped, t, e.Not())
			for _, u := range tests[:i] {
				if ch.areBothNeeded(u, t, e) {
					ch.consider(ch.interestOfEnough, u, t, e.Not())
				}
			}
		}
		for _, d := range events {
			if d != e && d.Node != nil && e.Node != nil && !ch.isEnding(d.Point) {
				ch.consider(ch.interestOfBoth, d, e)
				ch.consider(ch.interestOfWithout, d, e.Not())
			}
		}
	}
	slices.SortStableFunc(ch.claims, func(a, b claim) int { return cmp.Compare(b.interest, a.interest) })
}

// settle finds out whether some facts can be so at once. It reports false if that is not sure,
// or turns on whether a failure that they do not name is to be thought of.
func (ch *chart) settle(facts []route.Fact) (c claim, sure bool) {
	c.facts = facts
	e := c.event()
	calm, witness := ch.FindCalm(facts...)
	names := slices.ContainsFunc(facts, func(f route.Fact) bool { return f.Kind == route.Fails })
	if !names && !ch.isOnCalmRoute(e.Point) {
		// What only a failure leads to. Where that would be an exception, the question rules it out.
		answer, witness := ch.Find(facts...)
		c.witness = witness
		return c, answer != route.Perhaps && !walk.Raises(ch.lang) && e.Node != nil && (e.Is || ch.depth(e, facts[0]) >= 0 && !c.isPossible())
	}
	if c.witness = witness; calm == route.Perhaps {
		return c, false
	}
	if !e.Is && !walk.Raises(ch.lang) && !names {
		c.isCalm = slices.ContainsFunc(ch.Routes, func(r *route.Route) bool {
			return !r.IsCalm() && !r.Has(e.Not()) && !slices.ContainsFunc(c.given(), func(f route.Fact) bool { return r.Has(f.Not()) })
		}) && !ch.cannot(facts...)
	}
	// Whether a guard's refusal is a failure is open to doubt.
	if c.isPossible() && (witness.Exit.Is(ir.Break, ir.Continue) && ch.lang == code.Rust || slices.ContainsFunc(witness.Steps, func(f route.Fact) bool { return f.Kind == route.Rejects })) {
		c.isCalm = false
	}
	return c, c.isPossible() || c.isCalm || !e.Is && walk.Raises(ch.lang) && (facts[0].IsTest() || e.Node == nil) || ch.cannot(facts...)
}

// consider keeps a claim if its answer is sure, turns on the edit, and is of some interest.
func (ch *chart) consider(rate func(claim) int, facts ...route.Fact) {
	c, sure := ch.settle(facts)
	// What cannot be must not be so merely because what is given never is. And nobody would
	// take an event to be certain where it never happens.
	if !sure || (!c.isPossible() || !c.event().Is && facts[0].Kind != route.Fails) && !ch.can(c.otherwise()...) {
		return
	}
	if e := c.event(); e.Kind == route.Rejects && facts[0].Kind != route.Fails && !ch.can(route.Fact{Point: e.Point, Is: true}) {
		return // only a call that is said not to throw could
	}
	if c.interest = rate(c); c.interest <= 0 || ch.isFarFetched(c) || ch.width(c) > maxClaim {
		return
	}
	for _, f := range facts {
		c.interest -= ch.names[f.Point].dullness
	}
	switch c.crux = ch.cruxOf(c); {
	case c.crux == nil:
		return
	case !ch.isOwnPoint(c.crux) && !slices.ContainsFunc(facts, func(f route.Fact) bool { return ch.isOwnPoint(f.Point) }):
		return
	case !ch.isOwnPoint(c.crux):
		c.interest -= 26
	case !slices.ContainsFunc(facts, func(f route.Fact) bool { return !ch.isOwnPoint(f.Point) }):
		c.interest += 6
	}
	if c.isCalm {
		c.interest -= 6
	}
	if c.interest >= minInterest {
		ch.claims = append(ch.claims, c)
	}
}
