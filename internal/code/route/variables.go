package route

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// variables is what the text of a function says about its names.
type variables struct {
	// private holds those that no call can assign to.
	private map[string]bool
	// bound counts how often the code gives each a value, and written holds the fields that it assigns to.
	bound   map[string]int
	written map[string]bool
	// introduced holds those that have no value before the code gives them one.
	introduced map[string]bool
}

func variablesOf(c Code) variables {
	all := &ir.Node{Kind: ir.Group, Kids: c.Code}
	v := variables{private: map[string]bool{}, bound: ir.Bindings(all), written: map[string]bool{}, introduced: map[string]bool{}}
	for name := range ir.Types(c.Function) {
		v.private[name] = true
	}
	for name := range ir.Types(all) {
		v.introduced[name] = c.Bound[name] == v.bound[name]
	}
	if c.Lang == code.Python && !walk.Mentions(c.Function.Text, "global") && !walk.Mentions(c.Function.Text, "nonlocal") {
		for name, count := range c.Bound {
			v.private[name], v.introduced[name] = true, count == v.bound[name]
		}
	}
	for n := range ir.Own(c.Function.Kid(1)) {
		v.share(n, c.Lang)
	}
	for n := range ir.Own(all) {
		if n.Is(ir.Assign) {
			n.Kid(0).Walk(func(target *ir.Node) bool {
				v.written[target.Name] = v.written[target.Name] || target.Is(ir.Member)
				return target.Is(ir.Tuple, ir.List)
			})
		}
	}
	return v
}

// share takes from the private variables those that a closure or a pointer lets others assign to.
func (v variables) share(n *ir.Node, lang code.Language) {
	if n.Is(ir.Borrow) && n.Kid(0).Is(ir.Name) {
		delete(v.private, n.Kid(0).Name)
	} else if n.Is(ir.Func) && lang != code.Python {
		own := ir.Types(n)
		for name := range ir.Bindings(n) {
			if _, isOwn := own[name]; !isOwn {
				delete(v.private, name)
			}
		}
	}
}

// isSteady reports whether a variable has one value wherever the code reads it.
func (v variables) isSteady(name string) bool {
	return v.bound[name] == 0 || v.bound[name] == 1 && v.introduced[name]
}

// hasNamesake reports whether the code declares two variables of a name.
func (e *explorer) hasNamesake(name string) bool {
	declarations := 0
	for n := range ir.Own(e.Code.Code...) {
		if (n.Declares() || n.Is(ir.Case, ir.Match, ir.Each)) && slices.Contains(ir.Names(n.Kid(0)), name) {
			declarations++
		}
	}
	return declarations > 1
}

// shifts reports whether an expression reads a variable or a field that the run has given
// another value than its first, or that shares its name with another.
func (r *run) shifts(expression *ir.Node) bool {
	for n := range ir.Own(expression) {
		if n.Is(ir.Name, ir.Member) && r.stores[n.Name] > 0 && (r.stores[n.Name] > 1 || !r.introduced[n.Name] || r.hasNamesake(n.Name)) {
			return true
		}
	}
	return false
}

// A binding is a variable, or a field that the code has assigned to.
type binding struct {
	name string
	term term
	// expires is set if the term only holds until the epoch ends, and isLent if it stands
	// for whatever others put in the variable.
	expires, isLent bool
	epoch           int
}

func (r *run) lookUp(name string) *binding {
	for _, b := range slices.Backward(r.scope) {
		if b.name == name {
			return b
		}
	}
	return r.outer[name]
}

// read returns what a binding holds when a node reads it.
func (r *run) read(b *binding, n *ir.Node) term {
	if b.isLent {
		return r.inside(b.term, b.term)
	} else if b.expires && b.epoch != r.epoch {
		return vagueAt(n)
	}
	return b.term
}

func (r *run) variable(n *ir.Node) term {
	b := r.lookUp(n.Name)
	if r.supposing && r.bound[n.Name] > 0 {
		if b = r.latest[n.Name]; b == nil || !r.isSteady(n.Name) || b.expires {
			r.refuse()
		}
	} else if r.supposing && (b != nil || r.written[n.Name] && !r.private[n.Name]) {
		r.refuse()
	}
	switch {
	case b != nil:
		return r.read(b, n)
	case r.Lang == code.Rust && isVariant(n.Name):
		return literal(value{sort: variant, text: code.LastName(n.Name)})
	}
	t := symbol(n.Name)
	t.isConstant, t.isSize = !ir.IsVariable(n.Name), walk.IsUnsigned(r.Types[n.Name])
	if t.volatile = !r.private[n.Name] && (ir.IsVariable(n.Name) || r.Lang == code.Go); t.volatile {
		t.epoch = r.epoch
	}
	return t
}

// isVariant reports whether a name of Rust's is written like that of an enum's case.
func isVariant(name string) bool {
	last := code.LastName(name)
	return !ir.IsVariable(last) && last != strings.ToUpper(last)
}

// bind gives a variable a value, which from then on no longer follows its source.
func (r *run) bind(name string, t term, at *ir.Node, declares bool) {
	if t.volatile {
		t.key, t.volatile, t.epoch = t.key+site(at), false, 0
	}
	if t.call != nil && !t.computed {
		t.origin, t.reads = t.key, []string{t.key}
	}
	// A test may be written for another of the variable's values, and be futile for this one.
	t.vague = t.vague || t.computed && !r.isSteady(name)
	b := r.lookUp(name)
	r.stores[code.LastName(name)]++
	if declares || b == nil {
		if b = (&binding{name: name}); declares {
			r.scope = append(r.scope, b)
		} else {
			r.outer[name] = b
		}
	}
	if !r.private[name] {
		r.epoch++
	}
	*b, r.latest[name] = binding{name: name, term: t, expires: !r.private[name], epoch: r.epoch}, b
}

// forget gives each variable and field that some code assigns to a value of which nothing is known.
func (r *run) forget(within *ir.Node) {
	for n := range ir.Own(within) {
		if n.Is(ir.Assign) && !n.Declares() {
			r.store(n.Kid(0), vagueAt(n), n, false)
		} else if n.Is(ir.Call) && n.Kid(0).Is(ir.Member) && n.Kid(0).Kid(0).Is(ir.Name) {
			r.stir(n, r.variable(n.Kid(0).Kid(0)))
		}
	}
	r.epoch++
}

// stir notes that a method may have altered what it was called on.
func (r *run) stir(call *ir.Node, object term) {
	callee := call.Kid(0)
	if r.supposing {
		return
	} else if walk.ChangesState(callee) || walk.Operation(r.Lang, call) == "push" {
		r.stirred = append(r.stirred, object.origin)
	}
	if r.Lang == code.Rust && callee.Kid(0).Is(ir.Name) && walk.Mentions("take take_if insert replace get_or_insert get_or_insert_with get_or_insert_default", callee.Name) {
		r.bind(callee.Kid(0).Name, vagueAt(call), call, false)
	}
}

// inside returns a term that looks into an object, as it is at present.
func (r *run) inside(object, t term) term {
	t.volatile, t.epoch, t.vague = true, r.epoch, t.vague || slices.Contains(r.stirred, object.origin)
	return t
}
