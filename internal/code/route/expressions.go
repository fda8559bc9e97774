package route

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

func (r *run) eval(n *ir.Node) term {
	if n == nil || n.Is(ir.Nop) || r.stopped() {
		return term{vague: true}
	} else if r.supposing && (n.Kind >= ir.Match || n.Is(ir.Borrow, ir.Propagate)) {
		r.refuse()
		return term{}
	}
	switch n.Kind {
	case ir.Number, ir.String, ir.Char, ir.Bool, ir.Null:
		return r.constant(n)
	case ir.Name:
		return r.variable(n)
	case ir.Member:
		return r.member(n)
	case ir.Index, ir.Slice:
		return r.index(n)
	case ir.Call:
		return r.call(n)
	case ir.Keyword:
		return r.eval(n.Kid(0))
	case ir.New, ir.Record, ir.List, ir.Template, ir.Range, ir.Tuple, ir.Func:
		return r.build(n)
	case ir.Unary, ir.Binary, ir.Is, ir.Match, ir.Quantifier:
		return r.operation(n)
	case ir.Borrow:
		return r.lend(n)
	case ir.Propagate:
		return r.propagate(n)
	case ir.Other:
		return r.unread(n)
	case ir.Group:
		return r.statements(n.Kids)
	case ir.Assign:
		return r.assignment(n)
	}
	return r.control(n)
}

func (r *run) evalAll(nodes []*ir.Node) (terms []term) {
	for _, n := range nodes {
		terms = append(terms, r.eval(n))
	}
	return terms
}

func (r *run) constant(n *ir.Node) term {
	switch n.Kind {
	case ir.Bool:
		return truthOf(n.Name == "true" || n.Name == "True")
	case ir.Null:
		if n.Name == "undefined" {
			return literal(value{sort: null, text: n.Name})
		}
		return literal(value{sort: null, text: "null"})
	case ir.String:
		return literal(value{sort: text, text: n.Name})
	case ir.Char:
		if len(n.Name) == 1 {
			return literal(value{sort: number, num: float64(n.Name[0])})
		}
	}
	if num, _, ok := n.Value(); ok && n.Is(ir.Number) {
		return literal(value{sort: number, num: num})
	}
	return madeAt(n)
}

func (r *run) member(n *ir.Node) term {
	if r.isOwnField(n) {
		return r.variable(n)
	}
	object := r.eval(n.Kid(0))
	if n.Optional && object.sort == null {
		return literal(value{sort: null, text: "undefined"})
	} else if r.need(object); walk.Operation(r.Lang, n) == "len" {
		return r.sizeOf(object)
	} else if r.supposing && r.written[n.Name] {
		r.refuse()
	}
	if b := r.lookUp(object.key + "." + n.Name); b != nil {
		return r.read(b, n)
	}
	t := object.part(n.Name)
	if walk.Mentions("ok status status_code statusCode", n.Name) {
		t.reads = append(slices.Clip(t.reads), object.origin+".status") // a response is ok by its status
	} else if n.Name == "size" {
		t.reads = slices.Concat(t.reads, object.reads)
	}
	_, isField := r.Types[n.Kid(0).Name]
	t.volatile, t.epoch, t.isConstant = true, r.epoch, object.isConstant || !ir.IsVariable(n.Name) && !isField && n.Kid(0).Is(ir.Name)
	return t
}

// sizeOf returns how many items a term has. That may follow from what it was made of, and the pieces of a text are seldom none.
func (r *run) sizeOf(object term) term {
	t := r.inside(object, derive("len", object))
	t.isSize, t.reads = true, append(t.reads, object.sources...)
	t.vague = t.vague || object.call != nil && strings.Contains(strings.ToLower(object.call.Kid(0).Name), "split")
	return t
}

func (r *run) index(n *ir.Node) term {
	operands := r.operands(n.Kids)
	if r.need(operands[0]); n.Is(ir.Index) && operands[1].sort == number {
		r.need(r.sizeOf(operands[0]))
	}
	return r.inside(operands[0], derive("item", operands...))
}

// operands evaluates what an operation works on. A variable that holds a literal makes the
// result vague: the operation may not be written for that value.
func (r *run) operands(nodes []*ir.Node) (terms []term) {
	for _, n := range nodes {
		if n != nil {
			t := r.eval(n)
			t.vague = t.vague || t.isKnown() && n.Has(ir.Name) || t.made && !t.vague && !walk.IsError(n.Name)
			terms = append(terms, t)
		}
	}
	return terms
}

// build evaluates a literal that has parts.
func (r *run) build(n *ir.Node) term {
	t := madeAt(n)
	if n.Is(ir.Func) {
		return t
	}
	if parts := r.evalAll(n.Kids); n.Is(ir.Tuple) && len(parts) > 0 && !slices.ContainsFunc(n.Kids, func(k *ir.Node) bool { return k.Is(ir.Other) }) {
		t.sort, t.parts = tuple, parts
	} else if n.Is(ir.New) {
		r.epoch++
		r.attempt(n)
	}
	return t
}

// lend evaluates &x, after which x holds whatever it is given.
func (r *run) lend(n *ir.Node) term {
	if lent := n.Kid(0); lent.Is(ir.Name) {
		r.bind(lent.Name, symbol(site(n)), n, false)
		r.latest[lent.Name].isLent = true
	} else {
		r.eval(lent)
	}
	return madeAt(n)
}

// unread evaluates an expression that is not understood, from the variables in it.
func (r *run) unread(n *ir.Node) term {
	var names []*ir.Node
	for d := range ir.Own(n) {
		if d.Is(ir.Name) {
			names = append(names, d)
		}
	}
	r.blur(n)
	t := derive(n.Source(), r.operands(names)...)
	t.volatile, t.epoch = true, r.epoch
	return t
}

func (r *run) operation(n *ir.Node) term {
	switch {
	case n.Is(ir.Binary) && (n.Name == "&&" || n.Name == "||") && r.dynamic:
		from := len(r.route.Steps)
		t, is := r.test(n.Kid(0))
		if is == (n.Name == "&&") {
			r.within(from, func() { t = r.eval(n.Kid(1)) })
		}
		return t
	case n.Is(ir.Binary) && n.Name == "??":
		t := r.eval(n.Kid(0))
		if from := len(r.route.Steps); r.tested(IsNullish, n.Kid(0), nil, r.learn(atom{subject: t, relation: isNull})) {
			r.within(from, func() { t = r.eval(n.Kid(1)) })
		}
		return t
	case n.IsTest() && (r.Lang != code.Rust || n.Name != "!" || n.Kid(0).IsTest()):
		_, is := r.test(n)
		return truthOf(is)
	}
	operands := r.operands(n.Kids)
	switch x := operands[0]; {
	case n.Is(ir.Unary) && n.Name == "-" && x.sort == number:
		return literal(value{sort: number, num: 0 - x.num})
	case n.Is(ir.Unary) && n.Name == "<-":
		return symbol(site(n))
	case n.Is(ir.Binary) && (n.Name == "+" || n.Name == "-"):
		return sum(n.Name, x, operands[1])
	case n.Is(ir.Binary) && (n.Name == "/" || n.Name == "%" || n.Name == "//"):
		r.need(operands[1])
	}
	return derive(n.Name, operands...)
}

func sum(operator string, a, b term) term {
	total := a.num + b.num
	if operator == "-" {
		total = a.num - b.num
	}
	if a.sort == number && b.sort == number && 0 <= total && total < 128 { // which any type can hold
		return literal(value{sort: number, num: total})
	}
	t := derive(operator, a, b)
	t.vague = t.vague || a.sort == text || b.sort == text
	return t
}
