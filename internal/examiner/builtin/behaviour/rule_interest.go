package behaviour

import (
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
)

// A claim is of interest if it is what one would believe after a likely misreading, or what
// one would then doubt. Each function here rates one form of claim, and gives 0 to any that
// nobody would think of.

// interestOfAlways rates "E always happens".
func (ch *chart) interestOfAlways(c claim) int {
	e, cause := c.event(), ch.obstacle(c)
	switch {
	case e.Node == nil || len(e.Guards) > 0 || e.Looped || ch.isEnding(e.Point):
		return 0
	case c.isPossible() && cause.Point != nil:
		return 26 // an exit further up
	case !c.isPossible() && ch.events(e, func(d route.Fact) bool { return len(d.Guards) > 0 && ch.follows(e.Point, d, 0) }):
		return 28 // it stands after a branch, and not in it
	}
	return 0
}

// interestOfDespite rates "E happens only if not T", and "E can happen even if T".
func (ch *chart) interestOfDespite(c claim) int {
	t, e := c.facts[0], c.event()
	needs := ch.depth(e, t.Not())
	switch {
	case ch.isSiblingCase(t, e):
		return 0
	case c.isPossible():
		return ch.interestOfException(t, e)
	case needs == 0 && ch.can(t.Not(), e.Not()):
		return 22 // one of several that it needs
	case needs == 0:
		return 12
	case needs > 0 && ch.opensBranch(t, e):
		return 42 // an earlier branch wins
	case needs > 0:
		return 32
	case ch.leadsOut(t, e) && ch.follows(e.Point, t.Not(), 0):
		return 30
	case ch.leadsOut(t, e) && ch.isAfter(e, t):
		return 46 // an exit further up
	case ch.isAfter(e, t):
		return 50 // by way of a variable
	}
	return 0
}

// interestOfException rates an event that can happen in spite of a test.
func (ch *chart) interestOfException(t, e route.Fact) int {
	isAfter := ch.isAfter(e, t)
	switch needs := ch.depth(e, t.Not()); {
	case ch.depth(e, t) == 0 && !ch.favours(t.Not(), e):
		return 0
	case needs == 0 && !ch.can(t.Not(), e.Not()):
		return 52 // there is another way in
	case needs == 0 && ch.depth(e, t) < 0:
		return 50
	case needs >= 0 || ch.depth(e, t) >= 0:
		return 0
	case isAfter && ch.leadsOut(t, e) && ch.follows(e.Point, t, 3):
		return 58 // an exit that is not always taken
	case !isAfter && t.Is != t.Negated && len(e.Guards) > 0 && ch.isEnding(e.Point) && e.Node != nil && ch.opensBranch(t, e) && e.Node.Line < t.Node.Line:
		return 46 // it wins over a later case
	case !isAfter && !ch.isEnding(e.Point) && ch.names[e.Point].dullness < 6 && ch.leadsOut(t, e) && ch.follows(t.Point, e, 1):
		return 30 // it is done before the check
	case isAfter && !ch.isEnding(e.Point) && ch.events(e, func(d route.Fact) bool { return ch.depth(d, t.Not()) == 0 && ch.follows(e.Point, d, 0) }) && ch.cannot(t, e.Not()):
		return 26 // it stands after the branch, and not in it
	}
	return 0
}

// interestOfSkipped rates "if T, E always happens".
func (ch *chart) interestOfSkipped(c claim) int {
	t, e := c.facts[0], c.event()
	depth, cause := ch.depth(e, t), ch.obstacle(c)
	switch {
	case depth >= 0 && !ch.favours(t, e):
		return 0
	case !c.isPossible() && depth == 0 && ch.can(t.Not(), e):
		return 44 // it is enough, whatever else is tested
	case !c.isPossible() && depth >= 0:
		return 12 + 14*min(depth+ch.testsBefore(t), 1)
	case !c.isPossible() && ch.can(t.Not(), e.Not()) && (ch.isAfter(e, t) || e.Node == nil):
		return 34
	case cause.Point == nil:
		return 0
	case depth == 0 && cause.Condition == t.Condition:
		return 38
	case depth == 0 && ch.depth(e, cause.Not()) < 0:
		return 68 // an exit gets in first
	case depth == 0 && t.Is == t.Negated:
		return 22 // of an else
	case depth == 0 && ch.opensBranch(cause, e):
		return 58 // an earlier branch wins
	case depth == 0:
		return 28
	case depth > 0 && !ch.opensBranch(t.Not(), e):
		return 28
	case depth > 0 || ch.leadsOut(t.Not(), e) && ch.isAfter(e, t):
		return 20
	}
	return 0
}

// testsBefore counts the tests that can be made before one.
func (ch *chart) testsBefore(t route.Fact) (n int) {
	for _, p := range ch.Points {
		if p.IsTest() && p.Kind != route.Fails && p != t.Point && ch.isAfter(t, route.Fact{Point: p}) {
			n++
		}
	}
	return n
}

// interestOfFailure rates what happens, or is skipped, if a call fails.
func (ch *chart) interestOfFailure(c claim) int {
	t, e := c.facts[0], c.event()
	inHandler, isLater := ch.depth(e, t) >= 0, e.Node == nil || e.Node.Line > t.Node.End || ch.follows(e.Point, t, anywhere)
	switch happens := e.Is == c.isPossible(); {
	case e.Kind == route.Rejects && !e.Is && c.isPossible():
		return 64 // it is swallowed
	case e.Kind == route.Rejects && !e.Is && !ch.isPassedOn(t):
		return 26
	case e.Kind == route.Rejects || !isLater || e.Node.Holds(t.Node):
		return 0
	case inHandler && !e.Is && c.isPossible():
		return 42
	case inHandler && !e.Is:
		return 14
	case inHandler:
		return 0
	case happens && !e.Is:
		return 62 // it is done whatever happens
	case happens:
		return 48
	case e.Is && !ch.isPassedOn(t) && ch.follows(e.Point, t.Not(), 2):
		return 34
	}
	return 0
}

// interestOfEnough rates "if T and U, E always happens".
func (ch *chart) interestOfEnough(c claim) int {
	if cause := ch.obstacle(c); cause.Point != nil && ch.depth(c.event(), cause.Not()) < 0 {
		return 58
	} else if c.isPossible() {
		return 34
	}
	return 28
}

// interestOfBoth rates "D and E never both happen".
func (ch *chart) interestOfBoth(c claim) int {
	d, e := c.facts[0], c.event()
	if e.Node.Line <= d.Node.Line || len(d.Guards) == 0 || !ch.isOnCalmRoute(d.Point) || d.Kind != route.Called || e.Kind != route.Called {
		return 0
	}
	apart, opposed := len(e.Guards) > 0, false
	for test, between := range d.Guards {
		apart, opposed = apart && (between > 0 || ch.depth(e, test) < 0), opposed || ch.depth(e, test.Not()) >= 0
	}
	switch {
	case opposed:
		return 0
	case c.isPossible() && apart && ch.follows(e.Point, d, 2):
		return 34 // two ifs, and no else
	case c.isPossible():
		return 0
	case ch.events(d, func(exit route.Fact) bool { return ch.isEnding(exit.Point) && ch.cannot(d, exit.Not()) }):
		return 14
	}
	return 38
}

// interestOfWithout rates "whenever D happens, so does E".
func (ch *chart) interestOfWithout(c claim) int {
	d, e := c.facts[0], c.event()
	if len(d.Guards) == 0 || ch.cannot(d, e) || !ch.isOnCalmRoute(d.Point) {
		return 0
	} else if d.Node.Is(ir.Assign) && e.Node.Is(ir.Return) && e.Node.Kid(0) != nil && e.Node.Kid(0).Sum == d.Node.Kid(0).Sum {
		return 0 // it could mean the variable, or the value that it was just given
	}
	switch cause := ch.obstacle(c); {
	case !c.isPossible() && ch.follows(e.Point, d, 1) && ch.can(d.Not(), e) && ch.can(e.Not()):
		return 30
	case cause.Point != nil && ch.follows(e.Point, d, 2) && ch.depth(e, cause.Not()) < 0:
		return 36 // there is a way out between them
	case c.isPossible() && len(e.Guards) > 0 && ch.follows(d.Point, e, 0):
		return 28 // it stands after the branch, and not in it
	}
	return 0
}
