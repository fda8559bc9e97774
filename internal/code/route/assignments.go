package route

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

func (r *run) assignment(n *ir.Node) (t term) {
	target, from, declares := n.Kid(0), len(r.route.Steps), n.Declares()
	switch operator := strings.TrimSuffix(n.Name, "="); {
	case n.Kid(1) == nil:
		t = r.zero(n)
	case declares || n.Name == "=":
		t = r.eval(n.Kid(1))
	case operator == "+" || operator == "-":
		t = sum(operator, r.eval(target), r.eval(n.Kid(1)))
	case operator == "??" || operator == "||" || operator == "&&":
		r.blur(n.Kid(1))
		t = vagueAt(n)
	default:
		if r.eval(n.Kid(1)); n.Name == "as" {
			t = symbol(site(n))
		} else {
			t = vagueAt(n)
		}
	}
	switch {
	case r.stopped():
	case n.Kid(2) != nil:
		r.condition = target
		if !r.matches(target, t, n.Kid(1)) {
			r.within(from, func() { r.eval(n.Kid(2)) })
		}
	case r.Lang == code.Go && t.call == n.Kid(1) && t.call != nil && !t.computed:
		r.storeResults(n, t)
	default:
		if t.sort == boolean && n.Kid(1).IsTest() && r.rounds == 0 {
			r.within(from, func() { r.happen(SetsFalse-Kind(t.num), n) })
		}
		if r.store(target, t, n, declares); r.Lang == code.Go && len(target.Kids) == 2 && target.Is(ir.Tuple) && t.sort != tuple && target.Kid(0).Is(ir.Name) {
			r.latest[target.Kid(0).Name].term.vague = true // it is zero unless the second is true
		}
	}
	return t
}

// zero returns what a variable holds that is declared without a value.
func (r *run) zero(n *ir.Node) term {
	switch {
	case r.Lang.IsScript():
		return literal(value{sort: null, text: "undefined"})
	case r.Lang == code.Go && n.Type == "bool":
		return truthOf(false)
	case r.Lang == code.Go && (n.Type == "error" || strings.HasPrefix(n.Type, "*")):
		return literal(value{sort: null, text: "null"})
	}
	return vagueAt(n)
}

// storeResults assigns the results of a Go call, of which the last may be its error.
func (r *run) storeResults(n *ir.Node, results term) {
	last := n.Kid(0)
	if r.store(last, results, n, n.Declares()); last.Is(ir.Tuple) {
		last = last.Kid(len(last.Kids) - 1)
	}
	if !last.Is(ir.Name) || !walk.IsError(last.Name) {
		return
	}
	err := literal(value{sort: null, text: "null"})
	if r.fails(results.call, "", r.choose()) {
		err = symbol(site(n))
		err.made = true
		// Its other results are then of no use.
		for _, name := range ir.Names(n.Kid(0)) {
			r.latest[name].term.vague, r.latest[name].term.failed = true, true
		}
	}
	r.latest[last.Name].term, r.stores[last.Name] = err, 0 // an error is that of the last call
}

func (r *run) store(target *ir.Node, t term, at *ir.Node, declares bool) {
	switch target.Kind {
	case ir.Name:
		r.bind(target.Name, t, at, declares && (r.Lang != code.Go || !r.redeclares(target.Name)))
	case ir.Tuple, ir.List:
		for i, k := range target.Kids {
			if slices.ContainsFunc(target.Kids, func(k *ir.Node) bool { return k.Is(ir.Other) }) {
				t = vagueAt(at) // one of them takes the rest
			}
			r.store(k, t.item(i), at, declares)
		}
	case ir.Member:
		r.storeField(target, t, at)
	case ir.Index:
		r.eval(target.Kid(1))
		r.stirred, r.epoch = append(r.stirred, r.eval(target.Kid(0)).origin), r.epoch+1
	default:
		if strings.Contains(target.Text, "=") || target.Has(ir.Member, ir.Index) {
			r.refuse()
		}
		for _, name := range ir.Names(target) {
			piece := t.part(name)
			piece.vague = piece.vague || strings.Contains(target.Text, ":")
			r.bind(name, piece, at, declares)
		}
	}
}

// redeclares reports whether Go's := would assign to a variable of its own block.
func (r *run) redeclares(name string) bool {
	for _, b := range slices.Backward(r.scope) {
		if b.name == blockStart || b.name == name {
			return b.name == name
		}
	}
	return slices.Contains(r.Declared, name)
}

// blockStart names the binding that marks where a block's variables begin.
const blockStart = "{"

func (r *run) storeField(target *ir.Node, t term, at *ir.Node) {
	if r.isOwnField(target) {
		r.bind(target.Name, t, at, false)
		return
	}
	object := r.eval(target.Kid(0))
	r.need(object)
	r.stirred = append(r.stirred, object.origin)
	r.bind(object.key+"."+target.Name, t, at, false)
}

// isOwnField recognises Java's this.x, where a plain x is the same field.
func (r *run) isOwnField(n *ir.Node) bool {
	_, isLocal := r.Locals[n.Name]
	return r.Lang == code.Java && n.Kid(0).Text == "this" && !isLocal
}
