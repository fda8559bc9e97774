package route

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

func (r *run) call(n *ir.Node) term {
	callee, operation := n.Kid(0), walk.Operation(r.Lang, n)
	if isOptional(n) {
		return r.optionalCall(n)
	}
	nodes := n.Kids[1:]
	isMethod := callee.Is(ir.Member) && !walk.IsLibraryFunction(r.Lang, callee.Text)
	if isMethod {
		nodes = append([]*ir.Node{callee.Kid(0)}, nodes...)
	}
	switch {
	case r.Lang == code.Rust && callee.Is(ir.Name) && isVariant(callee.Name):
		t := madeAt(n)
		t.value, t.parts = value{sort: variant, text: code.LastName(callee.Name)}, r.evalAll(nodes)
		return t
	case walk.Stops(r.Lang, callee.Text):
		r.evalAll(nodes)
		r.halt(n)
		return term{}
	case walk.MayNotReturn(r.Lang, callee):
		r.refuse()
	case len(nodes) > 0 && (operation != "" || !walk.IsOpaque(r.Lang, callee.Text)):
		return r.library(n, operation, nodes, isMethod)
	}
	var target term
	var contents []string
	if isMethod {
		object := r.eval(nodes[0])
		if target, nodes = object.part(callee.Name), nodes[1:]; r.Lang != code.Rust {
			r.need(object)
		}
		// What a method says of an object that the code made or altered may be plain to a reader.
		target.vague = target.vague && object.isKnown() || r.inside(object, term{}).vague && !object.vague
		target.sources = slices.Concat(object.reads, object.sources)
		if looksInside().MatchString(callee.Name) {
			contents = object.reads
		}
		defer r.stir(n, object)
	} else if target = r.eval(callee); r.private[callee.Name] {
		r.need(target)
	}
	t := r.opaque(n, target, r.evalAll(nodes))
	t.reads = append(t.reads, contents...)
	return t
}

// looksInside matches the methods that tell what a collection holds, and so bear on its size and on each other.
var looksInside = lazy.Regexp(`^(get|has|includes|contains(_?[kK]ey|Value)?|indexOf|count|peek|first|last)$`)

// opaque makes a call that can give anything.
func (r *run) opaque(n *ir.Node, target term, arguments []term) term {
	t := derive(target.key, arguments...)
	t.sources = slices.Concat(t.sources, t.reads, target.sources)
	t.reads, t.computed, t.vague, t.call = []string{target.origin + "()"}, false, target.vague, n
	for i := 0; r.supposing && i < len(arguments); i++ {
		r.need(arguments[i]) // the code may well have made sure of it first
	}
	r.happen(Called, n)
	r.attempt(n)
	r.check(n)
	r.epoch++
	t.volatile, t.epoch = true, r.epoch
	if name := code.LastName(n.Kid(0).Text); r.Lang == code.Python && !ir.IsVariable(name) || name == "make" || name == "new" || strings.HasSuffix(name, "!") && name != "cfg!" {
		t.made, t.vague = r.Lang == code.Go, true // a constructor, most likely
	}
	return t
}

// isOptional reports whether a ?. can keep a call from being made.
func isOptional(n *ir.Node) bool {
	return n.Is(ir.Call, ir.Member, ir.Index) && (n.Optional || isOptional(n.Kid(0)))
}

func (r *run) optionalCall(n *ir.Node) term {
	supposing := r.supposing
	r.supposing = false
	t := r.unread(n)
	r.supposing = supposing
	return t
}

// library makes a call whose result follows from its operands.
func (r *run) library(n *ir.Node, operation string, nodes []*ir.Node, isMethod bool) term {
	operands := r.operands(nodes)
	first := operands[0]
	if isMethod && r.Lang != code.Rust || operation == "unwrap" || operation == "len" && r.Lang == code.Python {
		r.need(first)
	}
	r.attempt(n)
	switch operation {
	case "len":
		return r.sizeOf(first)
	case "same":
		return first
	case "unwrap":
		return first.item(0)
	case "newError":
		t := madeAt(n)
		t.vague = false
		return t
	case "push":
		r.happen(Called, n)
		r.stirred, r.epoch = append(r.stirred, first.origin), r.epoch+1
		return vagueAt(n)
	case "append", "sprintf":
		return vagueAt(n)
	}
	t := r.inside(first, derive(n.Kid(0).Name, operands...))
	t.call, t.vague = n, t.vague || walk.Mentions("min max clamp abs checkedSub checkedAdd saturatingSub", operation)
	if walk.Mentions("mapErr okOr", operation) {
		t.call = first.call
	}
	if isMethod {
		r.stir(n, first)
	}
	return t
}
