// Package route finds every way through a piece of code, to tell what can happen in it and
// what cannot.
//
// It runs the code on symbols, and at each test goes both ways unless what went before rules
// one out. It errs on both sides at once: no way that the code can take is missing, and a way
// counts as sure only if it is plain that some input takes it. Inputs, and the results of
// calls that are not part of the library, can be anything.
package route

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// An Answer says whether something can be so.
type Answer uint8

// The answers, from the least to the most.
const (
	Never Answer = iota
	Perhaps
	Surely
)

func answerOf(yes bool) Answer {
	if yes {
		return Surely
	}
	return Never
}

// Kind says what a [Point] is.
type Kind uint8

// The kinds of point. Those up to Fails are tests, and the rest events.
const (
	Holds     Kind = iota // Node is true, or truthy
	Matches               // Subject matches the pattern Node
	IsNullish             // Node has no value
	Fails                 // the call Node fails
	Runs                  // the statement Node runs, or if it asserts something, fails
	Called                // the call Node is made
	SetsTrue              // the assignment Node stores true
	SetsFalse
	Rejects // the code ends in an error
	GivesTrue
	GivesFalse
)

// A Point is something that is so on some ways through the code.
type Point struct {
	Kind Kind
	// Node is the first of those that are spelt alike, or nil if the point is about how the code ends.
	Node, Subject *ir.Node
	// Raises is the class of the exception that a call fails with, or "" for any.
	Raises string
	// Condition is the whole of which a test is a part.
	Condition *ir.Node
	// Shifts is set if the code has assigned to what a test reads, so that its text alone does not say which value is meant.
	Shifts bool
	// Negated is set if its condition holds a test under a "not", and Looped if an event lies in a loop.
	Negated, Looped bool
	// Guards has the tests whose branches hold an event, each with how many others lie between.
	Guards map[Fact]int

	index int
}

// IsTest reports whether a point is something that the code finds out, and not something that it does.
func (p *Point) IsTest() bool { return p.Kind <= Fails }

// A Fact says that a point is so, or that it is not.
type Fact struct {
	*Point
	Is bool
}

// Not returns the opposite fact.
func (f Fact) Not() Fact { return Fact{f.Point, !f.Is} }

// A Route is one way through the code.
type Route struct {
	// Steps are its facts, in order. Of events there are only those that happen.
	Steps []Fact
	// Exit is the statement that leaves the code, if one does.
	Exit *ir.Node

	// taken says whether any input goes this way.
	taken     Answer
	knowledge knowledge
	// crashes is set if it may be cut short by a null or an index.
	crashes bool
	// blurred holds the nodes of which it cannot tell whether they ran, and doubts the kinds of ending.
	blurred []*ir.Node
	doubts  []Kind
	// failures has the calls that fail on it, with nil for anything else that does.
	failures []*Point
	// end is where it stopped, from which the tests that it never made can be tried.
	end *run
	// views has two entries for each point, once they are needed.
	views []view
}

// A view is what a route says of a fact.
type view struct {
	answer Answer
	// supposed is set if the route did not make the test, and has been held against it.
	supposed *term
	crashes  bool
	known    bool
}

// A Map has all the routes through some code, and the points on them.
type Map struct {
	Routes []*Route
	// Points are in the order in which routes first met them.
	Points []*Point
}

// Find says whether the facts can all be so at once. If they surely can, it returns the
// shortest route that shows it.
func (m *Map) Find(facts ...Fact) (Answer, *Route) { return m.find(facts, false) }

// FindCalm is like Find, but leaves out the routes on which anything fails that the facts do not name.
func (m *Map) FindCalm(facts ...Fact) (Answer, *Route) { return m.find(facts, true) }

func (m *Map) find(facts []Fact, calm bool) (best Answer, witness *Route) {
	for _, r := range m.Routes {
		if calm && !r.failsOnly(facts) {
			continue
		}
		answer := m.on(r, facts)
		if best = max(best, answer); answer == Surely && (witness == nil || r.length() < witness.length()) {
			witness = r
		}
	}
	return best, witness
}

func (r *Route) length() int { return len(r.Steps) + 100*len(r.failures) }

// Has reports whether a fact is one of a route's steps.
func (r *Route) Has(f Fact) bool { return slices.Contains(r.Steps, f) }

// IsCalm reports whether nothing fails on a route.
func (r *Route) IsCalm() bool { return len(r.failures) == 0 }

func (r *Route) failsOnly(named []Fact) bool {
	return !slices.ContainsFunc(r.failures, func(p *Point) bool { return !slices.Contains(named, Fact{p, true}) })
}

// on says whether the facts are all so on one route.
func (m *Map) on(r *Route, facts []Fact) Answer {
	answer, crashes := r.taken, r.crashes
	var supposed *term
	for _, f := range facts {
		if v := m.view(r, f); f.IsTest() {
			if answer, crashes = min(answer, v.answer), crashes || v.crashes; v.supposed != nil && supposed != nil && v.supposed.touches(*supposed) {
				answer = min(answer, Perhaps)
			} else if v.supposed != nil {
				supposed = v.supposed
			}
		}
	}
	for _, f := range facts {
		// A crash can keep anything from happening, and is itself an error.
		if crashes && (!f.Is || f.Kind == Rejects) {
			answer = min(answer, Perhaps)
		} else if !f.IsTest() {
			answer = min(answer, m.view(r, f).answer)
		}
	}
	return answer
}

func (m *Map) view(r *Route, f Fact) view {
	if r.views == nil {
		r.views = make([]view, 2*len(m.Points))
	}
	v := &r.views[2*f.index]
	if f.Is {
		v = &r.views[2*f.index+1]
	}
	if !v.known {
		*v = r.look(f)
		v.known = true
	}
	return *v
}

func (r *Route) look(f Fact) view {
	is, isNot := r.Has(Fact{f.Point, true}), r.Has(Fact{f.Point, false})
	switch {
	case is && isNot:
		return view{answer: Perhaps}
	case is || isNot:
		return view{answer: answerOf(is == f.Is)}
	case slices.Contains(r.doubts, f.Kind), f.Node != nil && r.blurs(f.Node):
		return view{answer: Perhaps}
	case f.Kind == Fails && (!f.Is || r.ignores(f.Node)):
		return view{answer: Perhaps} // a call that is not made does not succeed either
	case f.Kind >= Fails:
		return view{answer: answerOf(!f.Is)}
	}
	return r.end.suppose(f)
}

// ignores reports whether a route makes a call, and never finds out whether it failed.
func (r *Route) ignores(call *ir.Node) bool {
	return slices.ContainsFunc(r.Steps, func(f Fact) bool { return f.Kind == Called && f.Node.Sum == call.Sum }) &&
		!slices.ContainsFunc(r.Steps, func(f Fact) bool { return f.Kind == Fails && f.Node.Sum == call.Sum })
}

func (r *Route) blurs(like *ir.Node) bool {
	for n := range ir.Own(r.blurred...) {
		if n.Sum == like.Sum {
			return true
		}
	}
	return false
}
