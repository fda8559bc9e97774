package route

import (
	"cmp"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// maxRuns bounds the work. Code that has more ways is too much for a reader as well.
const maxRuns = 96

// Code is a run of statements within a function.
type Code struct {
	*walk.Side
	Lang     code.Language
	Function *ir.Node
	// Answers is set if the function returns true or false.
	Answers bool
}

// Explore returns the map of some code, or nil if there is something in it that cannot be followed.
func Explore(c Code) *Map {
	e := &explorer{Code: c, variables: variablesOf(c), points: map[pointKey]*Point{}, dynamic: c.Lang == code.Python || c.Lang.IsScript()}
	for script, runs := []bool(nil), 0; runs < maxRuns; runs++ {
		r := &run{explorer: e, route: &Route{taken: Surely}, script: script, stores: map[string]int{}, outer: map[string]*binding{}, latest: map[string]*binding{}}
		if r.start(); r.state == refused {
			return nil
		} else if r.state != pruned {
			e.Routes = append(e.Routes, r.route)
		}
		// The last choice that has not gone both ways now goes the other.
		for script = r.script; len(script) > 0 && script[len(script)-1]; {
			script = script[:len(script)-1]
		}
		if len(script) == 0 {
			return &e.Map
		}
		script = append(slices.Clone(script[:len(script)-1]), true)
	}
	return nil
}

// An explorer holds what all runs share.
type explorer struct {
	Code
	Map
	variables
	points  map[pointKey]*Point
	dynamic bool
}

type pointKey struct {
	kind   Kind
	sum    uint64
	detail string
}

// point returns the one point for all nodes that are like n. detail is the class of a failure,
// the subject of a pattern or the text of a statement.
func (e *explorer) point(kind Kind, n *ir.Node, detail string) *Point {
	key := pointKey{kind: kind, detail: detail}
	if n != nil {
		key.sum = n.Sum
	}
	if e.points[key] == nil {
		e.points[key] = &Point{Kind: kind, Node: n, Guards: map[Fact]int{}, index: len(e.Points)}
		e.Points = append(e.Points, e.points[key])
	}
	return e.points[key]
}

// A state says whether a run goes on.
type state uint8

const (
	going state = iota
	// pruned is a way that the code cannot take, and refused one that cannot be followed.
	pruned
	refused
)

// A run follows one route.
type run struct {
	*explorer
	route *Route
	state state
	// script has the choices to make, and made counts those that have been.
	script []bool
	made   int
	exit   *exit
	// scope has the declared variables that can be seen, outer the others that were assigned
	// to, and latest the last of each name.
	scope         []*binding
	outer, latest map[string]*binding
	// stores counts the values that each variable and field has been given.
	stores map[string]int
	// stirred has the origins of the objects that the code is seen to alter.
	stirred []string
	epoch   int
	// guards has the facts that led into each branch around the run, the outermost first.
	guards    [][]Fact
	condition *ir.Node
	negated   bool
	// rounds counts the loops around it, and tries holds the try statements.
	rounds   int
	tries    []*ir.Node
	caught   *exit
	deferred []postponed
	// supposing is set while a test is tried that the route never made.
	supposing bool
}

func (r *run) start() {
	r.statements(r.Code.Code)
	r.end()
	answer, crashes := r.route.knowledge.judge()
	r.route.taken, r.route.crashes, r.route.end = min(r.route.taken, answer), r.route.crashes || crashes, r
}

func (r *run) stopped() bool { return r.state != going || r.exit != nil }

func (r *run) refuse() { r.state = refused }

// doubt marks a route that no input may take.
func (r *run) doubt() {
	if r.supposing {
		r.refuse()
	} else {
		r.route.taken = Perhaps
	}
}

// choose goes both ways: one in this run, and the other in a later one.
func (r *run) choose() bool {
	if r.supposing {
		r.refuse()
	}
	if r.stopped() {
		return false
	} else if r.made == len(r.script) {
		r.script = append(r.script, false)
	}
	r.made++
	return r.script[r.made-1]
}

// learn finds an atom to hold or not, whichever what went before allows.
func (r *run) learn(a atom) bool {
	f := finding{atom: a, is: true}
	if r.stopped() {
		return false
	} else if answer := f.fits(a.subject.value); a.subject.isKnown() && answer != Perhaps {
		return answer == Surely
	} else if a.subject.made && (a.relation == isNull || a.with.sort == null) {
		return false
	}
	f.subject.vague = f.subject.vague || a.subject.isKnown()
	known := r.route.knowledge
	if f.is = known.allows(f); f.is && known.allows(finding{atom: a}) {
		f.is = r.choose()
	}
	r.route.knowledge = append(known, f)
	return f.is
}

// need notes that the code fails unless a term has a value, or items.
func (r *run) need(t term) {
	switch {
	case r.stopped():
	case t.failed, t.isKnown() && !t.isTruthy() && t.sort != text && (!r.supposing || t.sort == null):
		r.doubt()
		r.route.crashes = true
	case !t.isKnown():
		r.route.knowledge = append(r.route.knowledge, finding{atom{subject: t, relation: isTruthy}, true, true})
	}
}

// needValue notes that the code fails if a term is null.
func (r *run) needValue(t term) {
	if t.sort == null {
		r.need(t)
	} else if !t.isKnown() {
		r.route.knowledge = append(r.route.knowledge, finding{atom{subject: t, relation: isNull}, false, true})
	}
}

// tested records the outcome of a test. One in a loop may have another in each round.
func (r *run) tested(kind Kind, n, subject *ir.Node, is bool) bool {
	if r.rounds == 0 && !r.stopped() && !r.supposing {
		p := r.point(kind, n, cmp.Or(subject, n).Source())
		if p.Condition == nil {
			p.Subject, p.Condition, p.Negated = subject, cmp.Or(r.condition, n), r.negated
		}
		p.Shifts = p.Shifts || r.shifts(cmp.Or(subject, n))
		r.route.Steps = append(r.route.Steps, Fact{p, is})
	}
	return is
}

// happen records an event.
func (r *run) happen(kind Kind, n *ir.Node) {
	if r.stopped() || r.supposing {
		return
	}
	spelling := ""
	if kind == Runs {
		spelling = walk.Event(n) // n-- is no n -= 1
	}
	p := r.point(kind, n, spelling)
	r.route.Steps, p.Looped = append(r.route.Steps, Fact{p, true}), p.Looped || r.rounds > 0
	for i, facts := range r.guards {
		for _, f := range facts {
			if between, seen := p.Guards[f]; !seen || len(r.guards)-1-i < between {
				p.Guards[f] = len(r.guards) - 1 - i
			}
		}
	}
}

// within evaluates a branch that the steps from some index on led to.
func (r *run) within(from int, branch func()) {
	outer := r.guards
	r.guards = append(slices.Clip(outer), slices.DeleteFunc(slices.Clone(r.route.Steps[from:]), func(f Fact) bool { return !f.IsTest() }))
	branch()
	r.guards = outer
}
