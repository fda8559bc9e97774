package route

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// test evaluates a condition. It returns its term and its truth.
func (r *run) test(n *ir.Node) (t term, is bool) {
	switch {
	case r.stopped():
		return term{}, false
	case n.Is(ir.Unary) && n.Name == "!":
		r.negated = !r.negated
		_, is = r.test(n.Kid(0))
		r.negated = !r.negated
		return truthOf(!is), !is
	case n.Is(ir.Binary) && (n.Name == "&&" || n.Name == "||"):
		if t, is = r.test(n.Kid(0)); is == (n.Name == "&&") {
			return r.test(n.Kid(1))
		}
		return t, is
	case n.Is(ir.Match):
		is = r.match(n)
		return truthOf(is), is
	}
	a, as := r.atomFor(n)
	if is = r.learn(a) == as; a.with.sort == variant && a.subject.call != nil && walk.Mentions("Ok Err", a.with.text) {
		r.fails(a.subject.call, "", (is == as) == (a.with.text == "Err"))
	} else if !r.isOfError(n) {
		r.tested(Holds, n, nil, is)
	}
	if a.relation == isTruthy && !n.IsTest() {
		return a.subject, is
	}
	return truthOf(is), is
}

// isOfError recognises Go's err != nil where the code has itself given err a value.
func (r *run) isOfError(n *ir.Node) bool {
	return r.Lang == code.Go && n.Kid(1).Is(ir.Null) && n.Kid(0).Is(ir.Name) && walk.IsError(n.Kid(0).Name) && r.lookUp(n.Kid(0).Name) != nil
}

// atomFor returns the atom that a test comes to, and the outcome of it for which the test is true.
func (r *run) atomFor(n *ir.Node) (a atom, as bool) {
	switch {
	case n.Is(ir.Is):
		return r.ofType(r.eval(n.Kid(0)), n.Name), true
	case n.Is(ir.Quantifier):
		return atom{subject: r.optionalCall(n), relation: isTruthy}, true
	case n.Is(ir.Binary) && n.IsTest():
		return r.comparison(n)
	case n.Is(ir.Call) && n.Kid(0).Is(ir.Member) && !isOptional(n):
		if a, as, ok := r.enquiry(n); ok {
			return a, as
		}
	}
	t := r.eval(n)
	if r.Lang == code.Python && !t.isKnown() && t.call == nil {
		t = r.inside(t, t) // a list is truthy until it is emptied
	}
	return atom{subject: t, relation: isTruthy}, true
}

func (r *run) ofType(t term, name string) atom {
	t.vague = t.vague || t.made && r.Lang != code.Go
	return atom{t, isOfType, value{sort: thing, text: name}}
}

// enquiry returns the atom of a method such as isEmpty or is_some.
func (r *run) enquiry(n *ir.Node) (a atom, as, ok bool) {
	operation, object := walk.Operation(r.Lang, n), n.Kid(0).Kid(0)
	switch {
	case operation == "isEmpty" && len(n.Kids) == 1:
		t := r.eval(object)
		if r.Lang != code.Rust {
			r.need(t)
		}
		r.attempt(n)
		return atom{r.sizeOf(t), "==", value{sort: number}}, true, true
	case walk.Mentions("isSome isNone isOk isErr", operation):
		return atom{r.eval(object), "==", value{sort: variant, text: operation[2:]}}, true, true
	case operation == "equals" && len(n.Kids) == 2 && (object.Is(ir.String) || n.Kid(1).Is(ir.String)):
		a, as = r.equality(r.eval(object), r.eval(n.Kid(1)), "===")
		return a, as, true
	}
	return a, false, false
}

func (r *run) comparison(n *ir.Node) (a atom, as bool) {
	left, right := n.Kid(0), n.Kid(1)
	relation := map[string]string{"!=": "==", "!==": "===", "is not": "is", "not in": "in"}[n.Name]
	if as = relation == ""; as {
		relation = n.Name
	}
	if left.Is(ir.Unary) && left.Name == "typeof" && right.Is(ir.String) && strings.HasPrefix(relation, "==") {
		t := r.eval(left.Kid(0))
		if right.Name == "undefined" {
			return atom{t, "==", value{sort: null, text: right.Name}}, as
		}
		return r.ofType(t, right.Name), as
	}
	x, y := r.eval(left), r.eval(right)
	if relation == "in" {
		return r.membership(n, x, y), as
	} else if x.sort == null && walk.IsError(left.Name) && r.Lang == code.Go && !y.isKnown() && !ir.IsVariable(right.Name) {
		return atom{subject: truthOf(false), relation: isTruthy}, as // no sentinel is nil
	}
	// A constant need not be able to equal what a variable happens to hold.
	x.vague, y.vague = x.vague || r.isNarrow(left) || y.isKnown() && isHeld(right) && !ir.IsVariable(left.Name), y.vague || r.isNarrow(right) || x.isKnown() && isHeld(left) && !ir.IsVariable(right.Name)
	if slices.Contains(orderings, relation) {
		return r.ordering(x, y, relation), true
	}
	a, same := r.equality(x, y, relation)
	return a, same == as
}

// isHeld reports whether an expression that has a known value got that from a variable.
func isHeld(n *ir.Node) bool { return n.Is(ir.Name) && ir.IsVariable(n.Name) }

// isNarrow reports whether a variable's type lists its few values, as "r" | "w" does.
func (r *run) isNarrow(n *ir.Node) bool {
	typ := r.Types[n.Name]
	return n.Is(ir.Name) && r.dynamic && (strings.ContainsAny(typ, `"'`) || walk.Mentions(typ, "boolean") || walk.Mentions(typ, "bool"))
}

func (r *run) membership(n *ir.Node, item, all term) atom {
	item.vague = item.vague || item.isKnown() && n.Kid(0).Has(ir.Name)
	if written := n.Kid(1); all.made && !written.Is(ir.Name) {
		all = term{key: written.Source(), origin: written.Source(), vague: item.isKnown()}
	}
	r.need(all)
	return atom{subject: r.inside(all, derive("in", item, all)), relation: isTruthy}
}

// equality returns the atom of two terms being equal, and the outcome of it for which they are.
func (r *run) equality(x, y term, relation string) (a atom, as bool) {
	if x.isKnown() && (!y.isKnown() || x.sort == null) {
		x, y = y, x
	}
	isLoose := relation == "==" && r.Lang.IsScript() || y.sort == text && (relation == "is" || relation == "==" && r.Lang == code.Java) || relation == "is" && y.sort == number
	switch {
	case y.sort == null && (!r.Lang.IsScript() || isLoose):
		return atom{subject: x, relation: isNull}, true
	case y.sort == boolean && !r.dynamic:
		return atom{subject: x, relation: isTruthy}, y.num != 0
	case isLoose && y.isKnown(), y.sort == tuple, len(y.parts) > 0:
		y.vague = false
		return atom{subject: derive("equal", x, y), relation: isTruthy}, true
	case y.isKnown():
		if r.Lang == code.Java {
			r.needValue(x) // to unbox it, or to call it
		}
		return atom{x, "==", y.value}, true
	}
	if x.key > y.key {
		x, y = y, x
	}
	return atom{compared(x, y, relation), "==", value{sort: number}}, true
}

func (r *run) ordering(x, y term, relation string) atom {
	if x.sort == number && y.sort != number || !x.isKnown() && !y.isKnown() && x.key > y.key {
		x, y, relation = y, x, orderings[slices.Index(orderings, relation)^2]
	}
	if y.sort == number {
		return atom{x, relation, y.value}
	}
	return atom{compared(x, y, "=="), relation, value{sort: number}}
}

// compared returns a term that is below, at or above 0 as one term is below, at or above another.
func compared(x, y term, relation string) term {
	t := derive(relation, x, y)
	t.isConstant = x.isConstant || y.isConstant
	t.sides, t.vague = []string{x.origin, y.origin}, t.vague || x.touches(y) || x.computed && y.computed && x.isSize != y.isSize
	if x.computed || y.computed {
		t.sides = slices.DeleteFunc(t.sides, func(side string) bool { return side == x.origin && x.computed || side == y.origin && y.computed })
	}
	return t
}

// atomOf returns the atom of a test, if it has just one, and the outcome of it for which the test holds.
func (r *run) atomOf(p *Point) (a atom, as, ok bool) {
	switch {
	case p.Kind == Holds:
		a, as = r.atomFor(p.Node)
	case p.Kind == IsNullish:
		a, as = atom{subject: r.eval(p.Node), relation: isNull}, true
	case r.Lang == code.Rust && p.Node.Is(ir.Call, ir.Record):
		a, as = variantAtom(p.Node, r.eval(p.Subject)), true
	case p.Node.Is(ir.Range, ir.Tuple):
		return a, false, false
	default:
		a, as = r.equality(r.eval(p.Subject), r.eval(p.Node), "===")
	}
	return a, as, true
}
