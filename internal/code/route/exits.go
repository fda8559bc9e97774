package route

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// An exit is a jump that is under way.
type exit struct {
	kind ir.Kind
	node *ir.Node
	// raises is the class of an exception: "" if any handler of all would do, and "?" if it is not known.
	raises string
	// rejects says whether it ends the code in an error, and result is what it returns.
	rejects Answer
	result  term
	guards  [][]Fact
}

func (r *run) jump(e *exit) {
	if !r.stopped() {
		r.exit, e.guards = e, append(slices.Clip(r.guards), e.guards...)
	}
}

// leave runs a return, a throw, a break or a continue.
func (r *run) leave(n *ir.Node) {
	e, from := &exit{kind: n.Kind, node: n}, len(r.route.Steps)
	switch what := n.Kid(0); {
	case n.Is(ir.Return) && r.Answers && what != nil:
		if e.result = truthOf(r.decide(what)); r.dynamic && !r.isBoolean(what) {
			e.result = term{}
		}
		r.within(from, func() { e.guards = r.guards[len(r.guards)-1:] })
	case n.Is(ir.Return):
		e.result = r.eval(what)
		e.rejects = r.isError(n, e.result)
	case n.Is(ir.Throw):
		r.eval(what)
		e.raises, e.rejects = r.classOf(what), Surely
	case what != nil && (r.Lang == code.Rust || r.Lang == code.Java && n.Text[0] == 'y'):
		r.refuse() // a value, or a label that may lie within the code
	}
	if n.Whole != "" {
		r.happen(Runs, n)
	}
	r.jump(e)
}

// isBoolean reports whether an expression is true or false, and nothing merely like those.
func (r *run) isBoolean(n *ir.Node) bool {
	if n.Is(ir.Binary) && (n.Name == "&&" || n.Name == "||") {
		return r.isBoolean(n.Kid(0)) && r.isBoolean(n.Kid(1))
	}
	return n.IsTest() || n.Is(ir.Bool) || walk.IsPredicate(r.Lang, n)
}

// isError says whether a return of Go's or Rust's gives an error.
func (r *run) isError(n *ir.Node, result term) Answer {
	if result.sort == tuple && r.Lang == code.Go && len(result.parts) > 0 {
		result = result.parts[len(result.parts)-1]
	}
	switch {
	case walk.Raises(r.Lang):
		return Never
	case walk.IsRejection(r.Lang, r.Side, n):
		return Surely
	case !r.GivesErrors():
		return Perhaps
	case result.made && !result.vague, result.sort == variant && result.text == "Err":
		return Surely
	case result.sort == null, result.sort == variant && result.text == "Ok":
		return Never
	}
	return Perhaps
}

func (r *run) classOf(thrown *ir.Node) string {
	switch {
	case thrown == nil && r.caught != nil:
		return r.caught.raises
	case thrown.Is(ir.New):
		return thrown.Name
	case thrown.Is(ir.Call) && !ir.IsVariable(code.LastName(thrown.Kid(0).Text)):
		return thrown.Kid(0).Text
	}
	return "?"
}

// halt runs a call that never returns.
func (r *run) halt(n *ir.Node) {
	e := &exit{kind: ir.Throw, node: n, rejects: Perhaps}
	if walk.IsRejection(r.Lang, r.Side, n) {
		e.rejects = Surely
	} else if len(r.tries)+len(r.deferred) > 0 || r.caught != nil {
		r.refuse()
	}
	if n.Whole != "" {
		r.happen(Runs, n)
	}
	r.jump(e)
}

func (r *run) assert(n *ir.Node) {
	if from := len(r.route.Steps); !r.decide(n.Kid(0)) {
		r.within(from, func() {
			e := &exit{kind: ir.Throw, node: n, raises: "?", rejects: Surely}
			if !walk.Raises(r.Lang) {
				e.rejects = Perhaps
			}
			r.happen(Runs, n)
			r.jump(e)
		})
	}
}

// A postponed call waits for the function to end.
type postponed struct {
	node   *ir.Node
	scope  []*binding
	guards [][]Fact
}

func (r *run) postpone(n *ir.Node) {
	if call := n.Kid(0); !call.Is(ir.Call) || walk.Mentions(n.Text, "recover") || walk.Stops(r.Lang, call.Kid(0).Text) {
		r.refuse()
	} else if n.DeferredBody() == nil {
		r.evalAll(call.Kids[1:])
	}
	r.deferred = append(r.deferred, postponed{n, slices.Clone(r.scope), r.guards})
}

// end runs what was deferred, and records how the code ends.
func (r *run) end() {
	last := r.exit
	if last == nil {
		last = &exit{}
	}
	r.exit, r.route.Exit, r.guards = nil, last.node, last.guards
	switch isOverridden := r.Overridden || slices.ContainsFunc(r.deferred, func(d postponed) bool { return d.node.DeferredBody() != nil }); {
	case isOverridden:
		r.route.doubts = []Kind{Rejects, GivesTrue, GivesFalse}
	case last.rejects == Surely:
		r.happen(Rejects, nil)
	case last.rejects == Perhaps:
		r.route.doubts = []Kind{Rejects, GivesTrue, GivesFalse}
	case r.Answers && last.result.sort == boolean:
		r.happen(GivesFalse-Kind(last.result.num), nil)
	case last.kind != ir.Throw:
		r.route.doubts = []Kind{GivesTrue, GivesFalse}
	}
	hasEnded := last.kind == ir.Return || last.kind == ir.Throw || last.node == nil && r.EndsFunction
	for _, d := range slices.Backward(r.deferred) {
		r.scope, r.guards = d.scope, d.guards
		switch body := d.node.DeferredBody(); {
		case !hasEnded:
			r.route.blurred = append(r.route.blurred, d.node)
		case body == nil:
			r.happen(Called, d.node.Kid(0))
		default:
			r.runClosure(body)
		}
	}
}

// runClosure runs a deferred closure. What a return wrote to a named result is not followed.
func (r *run) runClosure(body *ir.Node) {
	for _, name := range r.Results {
		r.bind(name, vagueAt(body).part(name), body, false)
	}
	answers := r.Answers
	r.Answers = false
	if r.eval(body); body.Has(ir.Defer) || r.exit != nil && r.exit.kind != ir.Return {
		r.refuse()
	}
	r.exit, r.Answers = nil, answers
}
