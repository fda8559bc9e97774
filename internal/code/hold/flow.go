package hold

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// States returns the state at each simple statement of a function, other than those that take the hold
// or give it up. It returns nil if the function uses it in a way that is not followed.
func (h Hold) States(lang code.Language, fn *ir.Node) map[*ir.Node]State {
	f, entry := &flow{Hold: h, lang: lang, fn: fn, states: map[*ir.Node]State{}}, Free
	if hasModifier(lang, fn, "synchronized") {
		entry, f.isLost = Held, h.Name != "this" || hasModifier(lang, fn, "static")
	}
	if f.run(fn.Kid(1), entry); f.isLost {
		return nil
	}
	return f.states
}

// A flow is one hold on its way through a function.
type flow struct {
	Hold
	lang   code.Language
	fn     *ir.Node
	states map[*ir.Node]State
	// guard is the Rust variable that has it.
	guard  string
	isLost bool
}

// Ends are the states in which some code is left, by each way other than a return.
type ends struct{ next, broken, continued, thrown State }

func (e ends) or(other ends) ends {
	return ends{e.next | other.next, e.broken | other.broken, e.continued | other.continued, e.thrown | other.thrown}
}

// each gives every way that is taken the state which follows from its own.
func (e ends) each(follows func(State) State) ends {
	for _, state := range []*State{&e.next, &e.broken, &e.continued, &e.thrown} {
		if *state != 0 {
			*state = follows(*state)
		}
	}
	return e
}

// then runs a statement after some code.
func (f *flow) then(e ends, n *ir.Node) ends {
	entry := e.next
	e.next = 0
	return e.or(f.run(n, entry))
}

func (f *flow) run(n *ir.Node, entry State) ends {
	switch {
	case n == nil || entry == 0:
		return ends{next: entry}
	case n.Is(ir.Block, ir.Group):
		return f.block(n, entry)
	case n.Is(ir.If) && n.Kid(2).Is(ir.Block):
		e := f.look(entry, n.Kid(0), n.Kid(1))
		return f.then(e, n.Kid(2)).or(f.then(e, n.Kid(3)))
	case n.Is(ir.Loop):
		return f.loop(f.look(entry, n.Kids[:3]...), n.Kid(3), n.Kid(4))
	case n.Is(ir.Each):
		return f.loop(f.look(entry, n.Kid(1)), n.Kid(2), n.Kid(3))
	case n.Is(ir.Switch):
		return f.choice(f.look(entry, n.Kids[:2]...), n.Kids[2:])
	case n.Is(ir.Select):
		return f.choice(f.look(entry), n.Kids)
	case n.Is(ir.Try):
		return f.try(n, entry)
	case n.Is(ir.With):
		return f.with(n, entry)
	}
	return f.simple(n, entry)
}

// look passes over code that must leave the hold as it is, and take no jump.
func (f *flow) look(entry State, parts ...*ir.Node) ends {
	for _, n := range parts {
		if n != nil && (f.isNamedIn(n) || n.Has(ir.Break, ir.Continue) || f.movesGuard(n)) {
			f.isLost = true
		}
	}
	return ends{next: entry, thrown: entry}
}

func (f *flow) block(n *ir.Node, entry State) ends {
	e, outer := ends{next: entry}, f.guard
	for _, statement := range n.Kids {
		e = f.then(e, statement)
	}
	if f.guard != outer {
		f.guard = outer
		return e.each(func(State) State { return Free })
	}
	return e
}

func (f *flow) simple(n *ir.Node, entry State) ends {
	switch {
	case guardedBy(f.lang, n) == f.Name && n.Kid(0).Name == "_":
		return ends{next: entry} // it is dropped at once
	case guardedBy(f.lang, n) == f.Name:
		f.guard = n.Kid(0).Name
		f.isLost = f.isLost || ir.Bindings(f.fn)[f.guard] > 1
		fallthrough
	case receiverOf(n, takers[f.lang]) == f.Name:
		f.isLost = f.isLost || entry != Free
		return ends{next: Held, thrown: entry}
	case receiverOf(n, givers[f.lang]) == f.Name, f.guard != "" && n.Text == "drop("+f.guard+")":
		f.isLost = f.isLost || entry == Free // its caller has taken it
		return ends{next: Free, thrown: Free}
	case n.Is(ir.Defer):
		return ends{next: entry}
	case n.Is(ir.Break, ir.Continue) && n.Kid(0) != nil, n.Is(ir.Other):
		f.isLost = true
	case n.Is(ir.Break):
		return ends{broken: entry}
	case n.Is(ir.Continue):
		return ends{continued: entry}
	case f.lang == code.Rust && walk.Event(n) != "" && f.guard == "" && f.isNamedIn(n) && !n.Declares():
		return ends{next: entry} // a guard that has no name ends with its statement
	}
	e := f.look(entry, n)
	if f.states[n] |= entry; n.Is(ir.Return, ir.Throw) {
		e.next = 0
	}
	return e
}

// loop takes it that a body may run any number of times.
func (f *flow) loop(head ends, body, otherwise *ir.Node) ends {
	var round ends
	for known := State(0); known != head.next; head.next |= round.next | round.continued {
		known, round = head.next, f.run(body, head.next)
	}
	head.thrown |= head.next | round.thrown
	return f.then(head, otherwise).or(ends{next: round.broken})
}

func (f *flow) choice(head ends, cases []*ir.Node) ends {
	all, fallen := head, State(0)
	for _, c := range cases {
		if !c.Is(ir.Case) {
			f.isLost = true
			break
		}
		f.look(head.next, c.Kid(0), c.Kid(1))
		e := f.run(c.Kid(2), head.next|fallen)
		if fallen = 0; c.Name == ir.Falls {
			fallen = e.next
		}
		if f.lang == code.Go || f.lang == code.Java {
			e.next, e.broken = e.next|e.broken, 0
		}
		all = all.or(e)
	}
	return all
}

func (f *flow) try(n *ir.Node, entry State) ends {
	body := f.run(n.Kid(0), entry)
	e := f.then(body, n.Kid(1))
	for _, handler := range n.Kids[3:] {
		e = e.or(f.run(handler.Kid(0), body.thrown))
	}
	var last ends
	// A return goes through a finally too, in a state in which its statement could have thrown.
	e = e.each(func(state State) State {
		final := f.run(n.Kid(2), state)
		last = last.or(final)
		return final.next
	})
	if last.next = 0; n.Kid(2) == nil {
		return e
	}
	return e.or(last)
}

func (f *flow) with(n *ir.Node, entry State) ends {
	if !slices.Contains(takenBy(f.lang, n), f.Hold) {
		e := f.then(f.look(entry, n.Resources()...), n.Kid(1))
		if f.lang == code.Python {
			e.next |= e.thrown // it may swallow that
		}
		return e
	}
	e := f.run(n.Kid(1), Held)
	f.isLost = f.isLost || (e.next|e.broken|e.continued|e.thrown)&Free != 0
	return e.each(func(State) State { return entry }).or(ends{thrown: entry})
}
