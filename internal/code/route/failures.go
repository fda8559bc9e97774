package route

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// fails records whether a call does.
func (r *run) fails(call *ir.Node, raises string, does bool) bool {
	if r.supposing {
		r.refuse()
	}
	if r.stopped() {
		return false
	}
	p := r.point(Fails, call, raises)
	p.Raises = raises
	if r.route.Steps = append(r.route.Steps, Fact{p, does}); does && !slices.Contains(r.route.failures, p) {
		r.route.failures = append(r.route.failures, p)
	}
	return does
}

// sinceFailureTested returns the step from which on a condition's facts are to be found. A test of
// Go's err stands for the failure of the call before it.
func (r *run) sinceFailureTested(condition *ir.Node, from int) int {
	if r.Lang != code.Go || !ir.Any(ir.Own(condition), func(n *ir.Node) bool { return n.Is(ir.Name) && walk.IsError(n.Name) }) {
		return from
	}
	for i, f := range slices.Backward(r.route.Steps) {
		if f.Kind == Fails {
			return min(i, from)
		} else if f.IsTest() {
			break
		}
	}
	return from
}

// handled returns a class for each clause of the try statements around the run.
func (r *run) handled() (classes []string) {
	for _, try := range r.tries {
		for _, c := range try.Kids[3:] {
			if catchesAll(c) {
				classes = append(classes, "")
			} else {
				classes = append(classes, c.Kid(1).Source())
			}
		}
	}
	if len(classes) == 0 && len(r.tries) > 0 {
		return []string{""}
	}
	return slices.Compact(classes)
}

func catchesAll(clause *ir.Node) bool {
	return len(clause.Kids) == 1 || walk.Mentions("Exception BaseException Throwable", clause.Kid(1).Text)
}

// attempt lets a call throw what a handler is waiting for.
func (r *run) attempt(call *ir.Node) {
	if r.supposing || r.Unawaited[call] {
		return
	}
	for _, class := range r.handled() {
		if from := len(r.route.Steps); r.fails(call, class, r.choose()) {
			r.within(from, func() { r.jump(&exit{kind: ir.Throw, node: call, raises: class, rejects: Surely}) })
		}
	}
}

// mayFailAt lets a statement within a try fail otherwise than in a call.
func (r *run) mayFailAt(n *ir.Node) {
	if len(r.tries) == 0 || !hasRisk(n) || !r.choose() {
		return
	}
	r.doubt()
	// A reader who is told that no call throws still thinks of a missing key.
	if r.route.blurred = append(r.route.blurred, n); n.Has(ir.Call, ir.New) && !looksUp(n) {
		r.route.failures = append(r.route.failures, nil)
	}
	r.jump(&exit{kind: ir.Throw, node: &ir.Node{Line: n.Line}, raises: "?", rejects: Surely})
}

func looksUp(statement *ir.Node) bool {
	return ir.Any(ir.Own(statement), func(n *ir.Node) bool {
		return n.Is(ir.Index) || n.Awaited && !n.Is(ir.Call) || n.Is(ir.Binary) && strings.Contains("// %", n.Name)
	})
}

// hasRisk reports whether a statement, without those within it, has an operation that can fail.
func hasRisk(statement *ir.Node) (found bool) {
	statement.Walk(func(n *ir.Node) bool {
		found = found || n.Is(ir.Index, ir.Member, ir.Slice, ir.Binary, ir.Other, ir.Effect, ir.Each, ir.Tuple, ir.With) || n.Awaited || n.Is(ir.Assign) && n.Name != "=" && !n.Declares()
		return !found && !n.Is(ir.Block, ir.Func)
	})
	return found
}

func (r *run) try(n *ir.Node) {
	if n.Kid(2).Has(ir.Return, ir.Break, ir.Continue) {
		r.refuse() // it would undo an exit that has been taken
	}
	outer := r.tries
	r.tries = append(slices.Clip(outer), n)
	r.eval(n.Kid(0))
	if r.tries = outer; n.Kid(2) != nil {
		r.tries = append(slices.Clip(outer), &ir.Node{Kind: ir.Try, Kids: n.Kids[:3]})
	}
	if r.exit == nil {
		r.eval(n.Kid(1))
	} else if r.exit.kind == ir.Throw {
		r.handle(n)
	}
	r.tries = outer
	pending := r.exit
	r.exit = nil
	if r.eval(n.Kid(2)); r.exit == nil {
		r.exit = pending
	}
}

// handle runs the clause of a try that catches the exception under way, if one does.
func (r *run) handle(try *ir.Node) {
	thrown, outer, guards := r.exit, r.caught, r.guards
	r.exit = nil
	i := slices.IndexFunc(try.Kids[3:], func(c *ir.Node) bool { return r.catches(try, c, thrown.raises) })
	if i < 0 {
		r.exit = thrown
		return
	}
	clause := try.Kids[3+i]
	if strings.ContainsAny(clause.Name, "{[") {
		r.refuse()
	}
	caught := symbol(site(clause))
	caught.made, caught.vague = true, thrown.raises != "" || thrown.node.Is(ir.Throw)
	r.bind(clause.Name, caught, clause, true)
	r.caught, r.guards = thrown, thrown.guards
	r.eval(clause.Kid(0))
	r.caught, r.guards = outer, guards
}

// catches reports whether a clause takes an exception. Where that turns on how classes are
// related it goes both ways, but for two clauses of one try: the first would not hide the second.
func (r *run) catches(try, clause *ir.Node, class string) bool {
	names := func(c *ir.Node) bool {
		return slices.ContainsFunc(c.Kids[1:], func(t *ir.Node) bool { return t.Source() == class }) || class == "" && catchesAll(c)
	}
	switch {
	case names(clause) || len(clause.Kids) == 1:
		return true
	case r.Lang == code.Java && slices.ContainsFunc(try.Kids[3:], names) && class != "":
		return false
	}
	r.doubt()
	return r.choose()
}

// with runs a with statement. Its manager may swallow an exception, unless it is a file or a lock.
func (r *run) with(n *ir.Node) {
	if n.Kid(2) != nil {
		r.refuse() // a claim could not say that its end stands for a call
	}
	r.evalAll(n.Kid(0).Kids)
	r.epoch++
	r.eval(n.Kid(1))
	r.epoch++
	for _, resource := range n.Kid(0).Kids {
		if s := resource.Text; r.Lang == code.Python && (swallower().MatchString(s) ||
			r.exit != nil && r.exit.kind == ir.Throw && !strings.HasPrefix(s, "open(") && !strings.HasSuffix(s, "lock")) {
			r.refuse()
		}
	}
}

// propagate evaluates Rust's ?.
func (r *run) propagate(n *ir.Node) term {
	t := r.eval(n.Kid(0))
	from, failed := len(r.route.Steps), !r.learn(atom{subject: t, relation: isTruthy})
	if t.call != nil && r.GivesErrors() {
		r.fails(t.call, "", failed)
	}
	if failed {
		rejects := Perhaps
		if r.GivesErrors() {
			rejects = Surely
		}
		r.within(from, func() { r.jump(&exit{kind: ir.Return, node: &ir.Node{Line: n.Line}, rejects: rejects}) })
	}
	return t.item(0)
}

// check lets a call throw of its own accord, if it is named as one that is there to.
func (r *run) check(call *ir.Node) {
	if call.Whole == "" || !walk.Raises(r.Lang) || !checker().MatchString(call.Kid(0).Text) || !r.choose() {
		return
	}
	r.doubt()
	r.jump(&exit{kind: ir.Throw, node: call, raises: "?", rejects: Surely})
}

var swallower = lazy.Regexp(`(?i)suppress|ignor|raises|catch|swallow`)

var checker = lazy.Regexp(`(?i)(^|\.)_?(validate|assert|require|ensure|preconditions|raise|throw)`)
