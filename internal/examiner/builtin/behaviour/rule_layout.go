package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// How the tests and events of a chart stand to each other.

func (ch *chart) can(facts ...route.Fact) bool {
	answer, _ := ch.Find(facts...)
	return answer == route.Surely
}

func (ch *chart) cannot(facts ...route.Fact) bool {
	answer, _ := ch.Find(facts...)
	return answer == route.Never
}

func (ch *chart) isOnCalmRoute(e *route.Point) bool {
	return slices.ContainsFunc(ch.Routes, func(r *route.Route) bool { return r.IsCalm() && r.Has(route.Fact{Point: e, Is: true}) })
}

// isOwnPoint reports whether the edit wrote a point, or for an ending a test that leads to it.
// A test that it only respelt does not count.
func (ch *chart) isOwnPoint(p *route.Point) bool {
	for f, between := range p.Guards {
		if p.Node == nil && between == 0 && ch.isOwnPoint(f.Point) {
			return true
		}
	}
	return (ch.changed[p.Node] || ch.changed[p.Subject]) && !ch.wasElsewhere(p.Node)
}

// depth says how many branches lie between an event and a test whose branch holds it, or is -1.
func (ch *chart) depth(e, test route.Fact) int {
	if between, isGuard := e.Guards[test]; isGuard {
		return between
	}
	return -1
}

// obstacle returns the test that keeps a claim's event from happening on its witness: the
// first after which no route has it.
func (ch *chart) obstacle(c claim) (cause route.Fact) {
	if c.event().Is || !c.isPossible() {
		return cause
	}
	routes := slices.DeleteFunc(slices.Clone(ch.Routes), func(r *route.Route) bool {
		return !r.Has(c.event().Not()) || slices.ContainsFunc(c.given(), func(f route.Fact) bool { return r.Has(f.Not()) })
	})
	for _, step := range c.witness.Steps {
		if routes = slices.DeleteFunc(routes, func(r *route.Route) bool { return r.Has(step.Not()) }); len(routes) == 0 {
			return step
		}
	}
	return cause
}

// cruxOf returns the test that a claim turns on: its obstacle, its first test, or else the nearest around one of its events.
func (ch *chart) cruxOf(c claim) *route.Point {
	if cause := ch.obstacle(c); cause.Point != nil {
		return cause.Point
	}
	for _, f := range c.facts {
		if f.IsTest() {
			return f.Point
		}
		for _, t := range ch.Points {
			if ch.depth(f, route.Fact{Point: t, Is: true}) == 0 || ch.depth(f, route.Fact{Point: t}) == 0 {
				return t
			}
		}
	}
	return nil
}

// isEnding reports whether an event leaves the code, or is how it ends.
func (ch *chart) isEnding(p *route.Point) bool {
	return p.Node == nil || slices.ContainsFunc(ch.Routes, func(r *route.Route) bool { return r.Exit.Holds(p.Node) })
}

// events reports whether any event but one fits.
func (ch *chart) events(but route.Fact, fits func(route.Fact) bool) bool {
	return slices.ContainsFunc(ch.Points, func(p *route.Point) bool {
		return !p.IsTest() && p != but.Point && p.Node != nil && fits(route.Fact{Point: p, Is: true})
	})
}

// leadsOut reports whether a test is part of what sends the code to an exit that is not an event's.
func (ch *chart) leadsOut(test, e route.Fact) bool {
	return ch.events(e, func(exit route.Fact) bool {
		return ch.depth(exit, test) >= 0 && ch.depth(exit, test.Not()) < 0 && ch.isEnding(exit.Point) && (e.Node != nil || ch.cannot(exit, e))
	})
}

// opensBranch reports whether a test is the nearest around some event but one.
func (ch *chart) opensBranch(test, but route.Fact) bool {
	return ch.events(but, func(e route.Fact) bool { return ch.depth(e, test) == 0 && ch.depth(e, test.Not()) < 0 })
}

// follows reports whether some route has a point after a fact, with at most so many events of a name between.
func (ch *chart) follows(p *route.Point, f route.Fact, between int) bool {
	return slices.ContainsFunc(ch.Routes, func(r *route.Route) bool {
		i, passed := slices.Index(r.Steps, f), 0
		for _, step := range r.Steps[i+1:] {
			if _, isNamed := ch.names[step.Point]; step.Point == p {
				return i >= 0 && passed <= between
			} else if isNamed {
				passed++
			}
		}
		return false
	})
}

// anywhere is more steps than any route has.
const anywhere = 1 << 10

// isAfter reports whether some route has an event after either outcome of a test.
func (ch *chart) isAfter(e, test route.Fact) bool {
	return ch.follows(e.Point, test, anywhere) || ch.follows(e.Point, test.Not(), anywhere)
}

// areBothNeeded reports whether an event lies close within two tests, of which neither is enough.
func (ch *chart) areBothNeeded(t, u, e route.Fact) bool {
	isClose := func(f route.Fact) bool {
		return f.Kind != route.Fails && ch.depth(e, f) >= 0 && ch.depth(e, f) < 2 && ch.depth(e, f.Not()) < 0
	}
	return isClose(t) && isClose(u) && ch.can(t, e.Not()) && ch.can(u, e.Not()) && ch.can(t, u, e)
}

// isPassedOn reports whether nothing follows a failure but the exit that passes it on.
func (ch *chart) isPassedOn(failure route.Fact) bool {
	return !slices.ContainsFunc(ch.Routes, func(r *route.Route) bool {
		i := slices.Index(r.Steps, failure)
		return i >= 0 && slices.ContainsFunc(r.Steps[i+1:], func(f route.Fact) bool { return f.IsTest() || f.Node != nil && !ch.isEnding(f.Point) })
	})
}

// isSiblingCase reports whether a test is one case of a switch, and an event lies in another.
func (ch *chart) isSiblingCase(t, e route.Fact) bool {
	for guard := range e.Guards {
		if guard.Is && guard.Point != t.Point && t.Is && subjectOf(guard) != "" && subjectOf(guard) == subjectOf(t) {
			return true
		}
	}
	return false
}

// subjectOf returns what a test holds against a literal, a type or a pattern, or "".
func subjectOf(t route.Fact) string {
	if t.Subject != nil {
		return t.Subject.Source()
	} else if t.Kind == route.Holds {
		return lookUpOf(t.Node)
	}
	return ""
}

// favours reports whether a test's outcome speaks for an event in its branch. In `a || b`, a being
// false leads there too, but only with b's help.
func (ch *chart) favours(t, e route.Fact) bool {
	if ch.depth(e, t.Not()) < 0 {
		return true
	}
	others := func(f route.Fact) int {
		least := anywhere
		for _, r := range ch.Routes {
			if i := slices.Index(r.Steps, f); i >= 0 && slices.Contains(r.Steps[i:], e) {
				least = min(least, slices.Index(r.Steps[i:], e))
			}
		}
		return least
	}
	return others(t) < others(t.Not())
}

// isFarFetched reports whether a claim turns on one value passing two opaque tests, of which
// most values can pass only one, or on what a branch would return that is not taken.
func (ch *chart) isFarFetched(c claim) bool {
	t := c.facts[0]
	if c.isPossible() && t.IsTest() && !c.witness.Has(t) && t.Node.Is(ir.Call) && slices.ContainsFunc(ch.Routes, func(r *route.Route) bool { return r.Exit.Kid(0) == t.Node }) {
		return true
	}
	if !c.isPossible() || !t.Is || t.Kind != route.Holds || !t.Node.Is(ir.Call, ir.Is) || c.witness.Has(t) {
		return false
	}
	return slices.ContainsFunc(c.witness.Steps, func(u route.Fact) bool {
		return u.Is && u.Kind == route.Holds && u.Node.Is(ir.Call, ir.Is) && slices.ContainsFunc(ir.Names(operandOf(t.Node)), func(name string) bool { return walk.Mentions(u.Node.Text, name) })
	})
}

// operandOf returns what a test is about: its first argument that is no literal, or its receiver.
func operandOf(test *ir.Node) *ir.Node {
	if test.Is(ir.Is) {
		return test.Kid(0)
	} else if test.Kid(1).Is(ir.Name) {
		return test.Kid(1)
	}
	return test.Kid(0).Kid(0)
}
