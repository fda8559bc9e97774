package route

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// statements runs a list of statements and returns the term of the last.
func (r *run) statements(list []*ir.Node) (last term) {
	for _, n := range list {
		if r.mayFailAt(n); r.stopped() {
			break
		} else if n.Is(ir.Other) {
			r.refuse()
		}
		last = r.eval(n)
		switch {
		case walk.Event(n) == "" || n.Is(ir.Defer, ir.Assert):
		case r.exit == nil:
			r.happen(Runs, n)
		case r.exit.node != n:
			r.route.blurred = append(r.route.blurred, n)
		}
	}
	return last
}

// control evaluates the nodes that direct a run.
func (r *run) control(n *ir.Node) (t term) {
	depth := len(r.scope)
	r.scope = append(r.scope, &binding{name: blockStart})
	switch n.Kind {
	case ir.Block:
		t = r.statements(n.Kids)
	case ir.If:
		t = r.branch(n)
	case ir.Loop, ir.Each:
		r.loop(n)
	case ir.Switch:
		t = r.choice(n)
	case ir.Try:
		if n.Promised() != nil {
			r.refuse() // a claim would not tell a rejection from a throw
		}
		r.try(n)
	case ir.With:
		r.with(n)
	case ir.Defer:
		r.postpone(n)
	case ir.Assert:
		r.assert(n)
	case ir.Effect:
		t = r.effect(n)
	case ir.Return, ir.Throw, ir.Break, ir.Continue:
		r.leave(n)
	default:
		r.refuse()
	}
	r.scope = r.scope[:depth]
	return t
}

func (r *run) branch(n *ir.Node) (t term) {
	from := len(r.route.Steps)
	r.eval(n.Kid(0))
	depth, arm := len(r.scope), n.Kid(2)
	if from = r.sinceFailureTested(n.Kid(1), from); !r.decide(n.Kid(1)) {
		r.scope, arm = r.scope[:depth], n.Kid(3) // a pattern that failed binds nothing
	}
	r.within(from, func() { t = r.eval(arm) })
	return t
}

// decide evaluates a condition that directs the run.
func (r *run) decide(condition *ir.Node) bool {
	outer := r.condition
	r.condition = condition
	_, is := r.test(condition)
	r.condition = outer
	return is
}

// loop goes round not at all, once, or often. Of many rounds only the last is followed, from
// a state of which nothing is known.
func (r *run) loop(n *ir.Node) {
	body, otherwise := n.Kid(3), n.Kid(4)
	var items term
	if n.Is(ir.Each) {
		body, otherwise, items = n.Kid(2), n.Kid(3), r.sizeOf(r.eval(n.Kid(1)))
	} else {
		r.eval(n.Kid(0))
	}
	r.rounds++
	goesOn := func() bool {
		if n.Is(ir.Each) {
			return r.learn(atom{items, ">", value{sort: number}})
		}
		return n.Kid(1) == nil || n.Kid(1).Is(ir.Nop) || r.decide(n.Kid(1))
	}
	ended := n.Name != "do" && !goesOn()
	if !ended {
		ended = r.lastRound(n, body, goesOn)
	}
	if r.rounds--; ended {
		r.eval(otherwise)
	}
}

// lastRound reports whether a loop that has been entered ends without a jump.
func (r *run) lastRound(n, body *ir.Node, goesOn func() bool) bool {
	if r.choose() {
		r.doubt()
		r.route.blurred = append(r.route.blurred, n)
		r.forget(&ir.Node{Kind: ir.Group, Kids: n.Kids[1:]})
		if n.Is(ir.Loop) && !goesOn() && !r.stopped() {
			return true
		}
	}
	if n.Is(ir.Each) {
		item := symbol(site(n))
		item.vague = !n.Kid(1).Is(ir.Name, ir.Member, ir.Call) || n.Name == "range" && n.Kid(0) != nil && !strings.HasPrefix(n.Kid(0).Text, "_") ||
			walk.Mentions(n.Kid(1).Text, "range") || walk.Mentions(n.Kid(1).Text, "enumerate")
		r.bindPattern(n.Kid(0), item, n)
	}
	r.within(len(r.route.Steps), func() { r.eval(body) })
	if jump := r.exit; jump != nil && (jump.kind == ir.Break || jump.kind == ir.Continue) && jump.node.Kid(0) == nil {
		if r.exit = nil; jump.kind == ir.Break {
			return false
		}
	}
	if n.Is(ir.Loop) {
		if r.eval(n.Kid(2)); goesOn() && !r.stopped() {
			r.state = pruned // it was not the last
		}
	}
	return true
}

func (r *run) bindPattern(pattern *ir.Node, t term, at *ir.Node) {
	for _, name := range ir.Names(pattern) {
		r.bind(name, t.part(name), at, r.Lang != code.Python && !strings.HasPrefix(at.Name, "var "))
	}
}

// choice runs a switch or a match.
func (r *run) choice(n *ir.Node) (t term) {
	from := len(r.route.Steps)
	r.eval(n.Kid(0))
	subject, cases := r.eval(n.Kid(1)), n.Kids[2:]
	if r.Lang == code.Java {
		r.needValue(subject)
	}
	first, fallback, own := -1, -1, from
	for i := 0; i < len(cases) && first < 0 && !r.stopped(); i++ {
		depth, c := len(r.scope), cases[i]
		switch own = len(r.route.Steps); {
		case !c.Is(ir.Case):
			r.refuse()
		case len(c.Kid(0).Kids) == 0 && c.Kid(1) == nil:
			fallback = i
		case r.enters(n, c, subject):
			first = i
		default:
			r.scope = r.scope[:depth]
		}
	}
	if first < 0 {
		first, own = fallback, from
	}
	if first < 0 && (n.Name == "match" || n.Whole == "") && !r.stopped() {
		r.state = pruned // the compiler has seen to it that there is no other case
	} else if first >= 0 {
		r.within(from, func() { r.within(own, func() { t = r.fallFrom(cases[first:]) }) })
	}
	return t
}

func (r *run) fallFrom(cases []*ir.Node) (t term) {
	for _, c := range cases {
		if t = r.eval(c.Kid(2)); c.Name != ir.Falls {
			break
		}
	}
	if jump := r.exit; jump != nil && jump.kind == ir.Break && r.Lang != code.Rust && r.Lang != code.Python && jump.node.Kid(0) == nil {
		r.exit = nil
	}
	return t
}

// enters reports whether a switch goes to a case.
func (r *run) enters(n, c *ir.Node, subject term) bool {
	r.condition = c
	matched := len(c.Kid(0).Kids) == 0 || slices.ContainsFunc(c.Kid(0).Kids, func(p *ir.Node) bool {
		switch {
		case n.Kid(1) == nil:
			return r.decide(p)
		case n.Name == "match":
			return r.matches(p, subject, n.Kid(1))
		case n.Name == ir.OfTypes && !p.Is(ir.Null):
			return r.learn(atom{subject, isOfType, value{sort: thing, text: p.Source()}})
		}
		a, is := r.equality(subject, r.eval(p), "===")
		return r.tested(Matches, p, n.Kid(1), r.learn(a) == is)
	})
	return matched && (c.Kid(1) == nil || r.decide(c.Kid(1)))
}

func (r *run) effect(n *ir.Node) term {
	for _, part := range n.Kids {
		switch {
		case n.Name == "delete" && part.Is(ir.Member, ir.Index):
			r.eval(part.Kid(1))
			r.stirred = append(r.stirred, r.eval(part.Kid(0)).origin)
		case n.Name == "delete":
			r.refuse()
		case n.Name == "go":
			r.blur(part)
		default:
			r.eval(part)
		}
	}
	r.epoch++
	return symbol(site(n))
}

// blur passes over an expression that may or may not be evaluated.
func (r *run) blur(n *ir.Node) {
	if n.Has(ir.Return, ir.Throw, ir.Break, ir.Continue, ir.Propagate, ir.Assign) || r.supposing && n.Has(ir.Call) {
		r.refuse()
	} else if n.Has(ir.Call, ir.New, ir.Effect) {
		r.route.blurred, r.epoch = append(r.route.blurred, n), r.epoch+1
	}
}
