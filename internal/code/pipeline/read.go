package pipeline

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A reader builds a pipeline from its source outwards.
type reader struct {
	Pipeline
	lang code.Language
	// isTaken reports whether the file gives a library's name another meaning.
	isTaken func(name string) bool
	// item is what an item has been mapped to, or nil if that is too much to write out.
	item *ir.Node
	// pattern is that by which the steps take an item apart, or [Item].
	pattern string
	// isSequence is set once a step shows that the source is no Option.
	isSequence bool
	// isPicked is set once a step has given one item, in place of a collection.
	isPicked bool
	// copies is set once a step has made another collection, and isVoid once one has changed its own and given nothing.
	copies, isVoid bool
	failed         bool
}

// Read returns the pipeline that an expression is, or nil if one of its steps is not understood.
// An expression that is no step at all is the source of a pipeline without any.
// A statement is one only if it works in place.
func Read(lang code.Language, n *ir.Node, isTaken func(name string) bool) *Pipeline {
	r := &reader{lang: lang, isTaken: isTaken, item: name(Item), isSequence: lang != code.Rust && lang != code.Java}
	r.Node = n
	if r.read(n); r.failed || !r.isSequence && len(r.Steps) > 0 || r.isVoid && n.Whole == "" || r.copies && n.Whole != "" {
		return nil
	}
	r.IsLazy = !r.isPicked && !r.isVoid && (lang == code.Rust || lang == code.Java && r.linkOf(n).name != "toList" ||
		isOther(n, "generator_expression") || lang == code.Python && slices.Contains([]string{"filter", "map", "reversed"}, r.linkOf(n).name))
	return &r.Pipeline
}

func (r *reader) read(n *ir.Node) {
	l := r.linkOf(n)
	if l.read == nil {
		r.Source = n
		r.isSequence = r.isSequence || n.Is(ir.Call) && slices.Contains(dialectOf(r.lang).sequences, n.Kid(0).Name)
		return
	}
	r.read(l.operand)
	steps := len(r.Steps)
	r.failed = r.failed || r.isPicked || r.isVoid || !l.read(r, l.arguments)
	for i := steps; i < len(r.Steps); i++ {
		if r.Steps[i].Name, r.Steps[i].Line = l.name, n.End; len(l.arguments) > 0 && l.arguments[0] != nil {
			r.Steps[i].Line = l.arguments[0].Line
		}
	}
	isInPlace := slices.Contains(dialectOf(r.lang).inPlace, l.name)
	r.copies, r.isVoid = r.copies || !isInPlace, isInPlace && !r.lang.IsScript()
}

// A link is one call, slice or comprehension of a pipeline.
type link struct {
	name      string
	operand   *ir.Node
	arguments []*ir.Node
	read      reading
}

func (r *reader) linkOf(n *ir.Node) link {
	d, first := dialectOf(r.lang), n.Kid(0)
	root, _, _ := strings.Cut(textOf(first), ".")
	switch {
	case n.Is(ir.Call) && len(n.Kids) > 1 && d.functions[first.Text] != nil && !r.isTaken(root):
		at := min(len(n.Kids)-1, 1+d.operandAt[first.Text])
		return link{first.Text, n.Kids[at], slices.Delete(slices.Clone(n.Kids), at, at+1)[1:], d.functions[first.Text]}
	case n.Is(ir.Call) && first.Is(ir.Member):
		return link{first.Name, first.Kid(0), n.Kids[1:], d.methods[first.Name]}
	case n.Is(ir.List) && len(n.Kids) == 1 && isOther(first, "spread_element"):
		return link{"...", first.Kid(0), nil, passes}
	case n.Is(ir.Slice) && r.lang == code.Python:
		return link{"the slice", first, n.Kids[1:], slice}
	case n.Is(ir.Index) && (r.lang == code.Python || r.lang.IsScript() && textOf(n.Kid(1)) == "0") && (n == r.Node && !first.Is(ir.Index) || r.linkOf(first).read != nil):
		return link{"the index", first, n.Kids[1:], picksAt}
	case isOther(n, "list_comprehension", "generator_expression", "dictionary_comprehension") && n.Kid(1).Name == "for_in_clauseforin" && len(n.Kid(1).Kids) == 2:
		return link{"if", n.Kid(1).Kid(1), n.Kids, comprehends}
	}
	return link{}
}

func isOther(n *ir.Node, types ...string) bool {
	return n.Is(ir.Other) && len(n.Kids) > 0 && slices.ContainsFunc(types, func(typ string) bool { return strings.HasPrefix(n.Name, typ) })
}

func textOf(n *ir.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

func name(text string) *ir.Node { return &ir.Node{Kind: ir.Name, Name: text, Text: text} }

// applied returns what a function of one parameter gives for the item at hand, or nil.
func (r *reader) applied(fn *ir.Node) *ir.Node { return r.bound(r.partsOf(fn)) }

// partsOf returns the parameter and the result of a function that is written out or named. Of any other the result is nil.
func (r *reader) partsOf(fn *ir.Node) (pattern string, body *ir.Node) {
	parameters := fn.Kid(0)
	switch {
	case resultOf(fn) != nil && len(parameters.Kids) == 1 && (parameters.Kid(0).Kid(0) == nil || !parameters.Kid(0).Is(ir.Param)):
		return patternOf(parameters.Kid(0)), resultOf(fn)
	case r.lang.IsScript() && fn.Is(ir.Name) && fn.Name == "Boolean":
		return Item, &ir.Node{Kind: ir.Unary, Name: "!", Text: "!!" + Item, Kids: []*ir.Node{{Kind: ir.Unary, Name: "!", Text: "!" + Item, Kids: []*ir.Node{name(Item)}}}}
	case r.lang == code.Python && fn.Is(ir.Null):
		return Item, name(Item)
	case r.lang == code.Java && fn.Is(ir.Record):
		return Item, r.getterOf(fn)
	case fn.Is(ir.Name) && ir.IsVariable(fn.Name) && fn.Name != Item:
		return Item, &ir.Node{Kind: ir.Call, Kids: []*ir.Node{fn, name(Item)}, Text: fn.Text + "(" + Item + ")"}
	}
	return Item, nil
}

// resultOf returns the expression that is all of a function, or nil.
func resultOf(fn *ir.Node) *ir.Node {
	if body := fn.Kid(1); fn.Is(ir.Func) && !fn.IsAsync() && fn.Kid(0) != nil && body != nil && len(body.Kids) == 1 && body.Kid(0).Is(ir.Return) {
		return body.Kid(0).Kid(0)
	}
	return nil
}

func patternOf(parameter *ir.Node) string {
	if parameter.Is(ir.Param) {
		return strings.TrimLeft(parameter.Name, "&")
	}
	return parameter.Text
}

var holdsHelpers = lazy.Regexp(`(s|Util|Helper|Validator|Mapper|Factory)$`)

// getterOf reads Java's `User::isActive` as a call on the item. It returns nil for what may be a static method.
func (r *reader) getterOf(reference *ir.Node) *ir.Node {
	class, method, _ := strings.Cut(reference.Text, "::")
	if method == "" || method == "new" || ir.IsVariable(class) || r.isTaken(method) || holdsHelpers().MatchString(class) {
		return nil
	}
	callee := &ir.Node{Kind: ir.Member, Name: method, Kids: []*ir.Node{name(Item)}, Text: Item + "." + method}
	return &ir.Node{Kind: ir.Call, Kids: []*ir.Node{callee}, Text: callee.Text + "()"}
}

// bound writes an expression, to which a pattern gives the item at hand, in terms of the source's item.
// It returns nil if that cannot be done.
func (r *reader) bound(pattern string, body *ir.Node) *ir.Node {
	names := strings.FieldsFunc(pattern, func(c rune) bool { return strings.ContainsRune("()[]{},& \n", c) })
	if body == nil || r.item == nil || !isPlain(body) || len(names) == 0 || strings.ContainsAny(pattern, "=.:*") {
		return nil
	}
	values := map[string]*ir.Node{}
	if names[0] == pattern {
		if pattern != Item && mentions(body, Item) {
			return nil
		}
		values[pattern], pattern, names = r.item, Item, []string{Item}
	} else if r.item.Text != Item {
		return nil
	}
	if r.pattern != "" && r.pattern != pattern {
		return nil
	}
	r.pattern, r.Variables = pattern, names
	n := ir.Substitute(body, body, values)
	n.Salt(nil)
	return n
}

// isPlain reports whether an expression binds no name, and hides none.
func isPlain(n *ir.Node) bool {
	return !n.Has(ir.Func, ir.Other, ir.Quantifier, ir.Match, ir.Assign, ir.Block, ir.Effect, ir.Propagate, ir.Record, ir.Template, ir.Keyword) &&
		len(ir.Bindings(n)) == 0 && !ir.Any(ir.Own(n), func(part *ir.Node) bool { return part.Awaited })
}

func mentions(n *ir.Node, variable string) bool {
	return ir.Any(ir.Own(n), func(part *ir.Node) bool { return part.Is(ir.Name) && part.Name == variable })
}

// longestItem bounds the source of what an item has been mapped to, which can double with each map.
const longestItem = 60

// mapTo adds a step that makes another item of each. Its pattern binds no other step.
func (r *reader) mapTo(pattern string, body *ir.Node) {
	if textOf(body) == pattern && r.item != nil {
		return
	}
	step, trial := Step{Op: Map, Needs: Item}, *r
	if body != nil {
		step.Sum = body.Sum
	}
	if body.Is(ir.Member) && body.Kid(0).Text == pattern {
		step.Field = body.Name
	}
	switch isName := !strings.ContainsAny(pattern, "([{,"); {
	case body == nil || r.item == nil:
	case isName && (r.pattern == "" || r.pattern == Item):
		step.Needs = needsOf(ir.Substitute(body, body, map[string]*ir.Node{pattern: r.item}))
	case !isName && r.bound(pattern, name("_")) != nil:
		step.Needs = needsOf(body)
	}
	item := trial.bound(pattern, body)
	if r.item = item; !item.Is(ir.Name, ir.Member, ir.Index, ir.Call) || trial.pattern != Item || !mentions(item, Item) || len(item.Text) > longestItem {
		r.item = nil
	}
	r.add(step)
}

// needsOf returns the source of what an expression works on, and does not just put somewhere.
func needsOf(n *ir.Node) (needs string) {
	switch {
	case n == nil, n.Is(ir.Name), n.Is(ir.Member) && n.Kid(0).Text == Item:
		return ""
	case n.Is(ir.List, ir.Tuple, ir.Record), isOther(n, "pair", "jsx_"):
		for _, part := range n.Kids {
			needs += needsOf(part)
		}
		return needs
	}
	return n.Source() + " "
}
