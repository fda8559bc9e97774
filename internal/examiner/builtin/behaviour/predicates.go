package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// An edit often gives a test a function of its own, and alters it on the way. A premise about what that
// function returns would hide the change, so its test takes the place of each call.

// maxPredicateLines is how long such a function may be, with its head.
const maxPredicateLines = 7

var (
	plainIdentifier = lazy.Regexp(`^[A-Za-z_]\w*$`)
	// nilable matches the Go types that are nil just when what they were given is, if an error is given one.
	nilable = lazy.Regexp(`^(\*|\[\]|map\[|error$)`)
)

// inlinePredicates puts such tests in place, for the functions that the other side's file has no word of.
func (f *file) inlinePredicates(other *file) {
	predicates := map[string]*ir.Node{}
	for n := range ir.Own(f.root) {
		if n.Is(ir.Func) && f.isPredicate(n) && f.bindings[n.Name] <= 1+count(f.isVariable(n)) && !walk.Mentions(other.root.Text, n.Name) {
			predicates[n.Name] = n
		}
	}
	if len(predicates) == 0 {
		return
	}
	for fn := range ir.Own(f.root) {
		if !fn.Is(ir.Func) || predicates[fn.Name] != nil {
			continue
		}
		fn.Walk(func(call *ir.Node) bool {
			if predicate := predicates[calleeName(call)]; predicate != nil && call.Whole == "" {
				f.inline(call, predicate, fn)
				return false // its test may call it again
			}
			return true
		})
	}
	if len(f.inlined) > 0 {
		f.root.Salt(nil)
	}
}

func calleeName(n *ir.Node) string {
	if !n.Is(ir.Call) || !n.Kid(0).Is(ir.Name, ir.Member) || n.Optional || n.Kid(0).Optional {
		return ""
	}
	return n.Kid(0).Name
}

// calledOn returns the source of what a method is called on, or "" for a call by a bare name.
func calledOn(call *ir.Node) string {
	if callee := call.Kid(0); callee.Is(ir.Member) {
		return callee.Kid(0).Text
	}
	return ""
}

// isVariable reports whether a function is the value of a constant, and so binds its name twice.
func (f *file) isVariable(fn *ir.Node) bool {
	return slices.ContainsFunc(f.root.Kids, func(n *ir.Node) bool { return n.Is(ir.Assign) && n.Name == ir.Constant && n.Kid(1) == fn })
}

// isPredicate recognises a short function that only returns a test, which would mean the same in the place of a call.
func (f *file) isPredicate(fn *ir.Node) bool {
	body := fn.Kid(1)
	if fn.Name == "" || body == nil || len(body.Kids) != 1 || !body.Kid(0).Is(ir.Return) || fn.End-fn.Line >= maxPredicateLines {
		return false
	}
	test := body.Kid(0).Kid(0)
	head, _, _ := strings.Cut(fn.Text, "(")
	isPlain := (fn.Type == "" || !f.lang.IsScript() && f.lang != code.Python) && !fn.IsAsync() && !strings.Contains(head, "*")
	return isPlain && (test.IsTest() || test.Is(ir.Call) && walk.IsPredicate(f.lang, test)) && !ir.Any(ir.Own(test), func(n *ir.Node) bool {
		isSimple := n.Is(ir.Name, ir.Member, ir.Index, ir.Call, ir.Unary, ir.Binary, ir.Is, ir.Tuple, ir.Number, ir.String, ir.Char, ir.Bool, ir.Null)
		return !isSimple || n.Awaited || n.Is(ir.Is) && len(ir.Bindings(n)) > 0 || f.turnsOnType(n, params(fn))
	})
}

// turnsOnType reports whether an operation could go another way on an argument than on the parameter that it is converted to:
// a division, or an equality of Java's unboxed numbers or of Go's interfaces.
func (f *file) turnsOnType(n *ir.Node, parameters []*ir.Node) bool {
	if !n.Is(ir.Binary) || n.Name != "==" && n.Name != "!=" {
		return n.Is(ir.Binary) && (n.Name == "/" || n.Name == "%")
	}
	return slices.ContainsFunc(parameters, func(p *ir.Node) bool {
		at := slices.IndexFunc(n.Kids, func(operand *ir.Node) bool { return operand.Text == p.Name })
		if at < 0 {
			return false
		}
		other := n.Kid(1 - at)
		if f.lang == code.Go {
			return other.Is(ir.Null) && !nilable().MatchString(p.Type) || walk.Mentions("any interface{}", p.Type)
		}
		return f.lang == code.Java && ir.IsVariable(p.Type) && !other.Is(ir.Number, ir.Char, ir.Bool)
	})
}

// inline puts a predicate's test in the place of a call, unless a name in it would mean something else there.
func (f *file) inline(call, predicate, caller *ir.Node) {
	values, ok := f.argumentsOf(call, predicate, caller)
	if !ok {
		return
	}
	test, local, receiver := predicate.Kid(1).Kid(0).Kid(0), ir.Bindings(caller), calledOn(call)
	isShadowed := func(n *ir.Node) bool {
		return n.Is(ir.Name) && values[n.Name] == nil && local[n.Name] > count(n.Name == receiver)
	}
	if (f.lang == code.Java || receiver != "") && !f.areOfOneClass(predicate, caller) || ir.Any(ir.Own(test), isShadowed) {
		return
	}
	for name, value := range values {
		if !canStandFor(value, name, test) {
			return
		}
	}
	*call = *ir.Substitute(test, call, values)
	f.inlined[call] = predicate
}

// canStandFor reports whether an argument can be evaluated wherever a test names its parameter. One that can fail
// must be read whichever way the test goes, and a call only once.
func canStandFor(argument *ir.Node, parameter string, test *ir.Node) bool {
	if argument.Is(ir.Name, ir.Number, ir.String, ir.Char) {
		return true
	}
	usesIn := func(code *ir.Node) int {
		return len(slices.DeleteFunc(slices.Collect(ir.Own(code)), func(n *ir.Node) bool { return !n.Is(ir.Name) || n.Name != parameter }))
	}
	shortCircuits := func(n *ir.Node) bool {
		return n.Is(ir.Binary) && (n.Name == "&&" || n.Name == "||" || n.Name == "??") || n.Optional
	}
	first := test
	for first.Is(ir.Unary) || first.Is(ir.Binary) && shortCircuits(first) {
		first = first.Kid(0)
	}
	return argument.Is(ir.Member, ir.Index, ir.Call) && !argument.Has(ir.Func, ir.Other, ir.Assign) && !argument.Awaited &&
		usesIn(first) > 0 && !ir.Any(ir.Own(first), shortCircuits) && (!argument.Has(ir.Call) || usesIn(test) == 1)
}

// areOfOneClass reports whether two methods are those of one type.
func (f *file) areOfOneClass(a, b *ir.Node) bool {
	if f.lang == code.Go {
		return strings.HasPrefix(b.Text, "func (") && len(params(b)) > 0 && strings.TrimPrefix(params(a)[0].Type, "*") == strings.TrimPrefix(params(b)[0].Type, "*")
	}
	return ir.Any(ir.Own(f.root), func(class *ir.Node) bool { return slices.Contains(class.Kids, a) && slices.Contains(class.Kids, b) })
}

// argumentsOf returns what a call gives each of a function's parameters.
func (f *file) argumentsOf(call, fn, caller *ir.Node) (values map[string]*ir.Node, ok bool) {
	parameters, ok := f.parametersOf(fn, calledOn(call))
	if !ok || len(parameters) != len(call.Kids)-1 || strings.Contains(fn.Text, "...") {
		return nil, false
	}
	values = map[string]*ir.Node{}
	for i, p := range parameters {
		values[p.Name] = call.Kid(i + 1)
		if !p.Is(ir.Param) || p.Optional || p.Kid(0) != nil || !plainIdentifier().MatchString(p.Name) || p.Type == "error" && !isPlainError(values[p.Name], caller) {
			return nil, false
		}
	}
	return values, true
}

// isPlainError reports whether a Go function's variable is named as an error, and declared as nothing else: a nil
// pointer makes an error that is not nil.
func isPlainError(variable, fn *ir.Node) bool {
	typ := ir.Types(fn)[variable.Name]
	return variable.Is(ir.Name) && walk.IsError(variable.Text) && (typ == "" || typ == "error")
}

// parametersOf returns those that a call has to give a function. It reports false unless a method is called on what
// it calls its own receiver, and any other function by its bare name.
func (f *file) parametersOf(fn *ir.Node, receiver string) (parameters []*ir.Node, ok bool) {
	parameters = params(fn)
	switch {
	case f.lang == code.Java:
		return parameters, receiver == "" || receiver == "this"
	case f.lang.IsScript() && (strings.HasPrefix(fn.Text, "function") || f.isVariable(fn)):
		return parameters, receiver == "" && !walk.Mentions(fn.Text, "this")
	case f.lang.IsScript():
		return parameters, receiver == "this"
	case strings.HasPrefix(fn.Text, "func ("):
		return parameters[min(1, len(parameters)):], len(parameters) > 0 && receiver == parameters[0].Name
	case len(parameters) > 0 && strings.HasSuffix(parameters[0].Text, "self"):
		return parameters[1:], receiver == "self"
	}
	return parameters, receiver == ""
}

// predicatesIn returns the functions whose tests stand in one of the file's sides.
func (f *file) predicatesIn(side *walk.Side) (found []*ir.Node) {
	for n := range ir.Own(side.Statements()...) {
		if predicate := f.inlined[n]; predicate != nil && !slices.Contains(found, predicate) {
			found = append(found, predicate)
		}
	}
	return found
}

// withPredicates says which functions a region's calls are followed into, or returns "".
func (r *region) withPredicates() string {
	var names []string
	for _, fn := range slices.Concat(r.now.predicatesIn(r.after), r.old.predicatesIn(r.before)) {
		names = append(names, quote(fn.Name))
	}
	if len(names) == 0 {
		return ""
	}
	return " with " + strings.Join(names, " and ")
}

// predicateCites cites those functions.
func (r *region) predicateCites() (cites []quiz.Cite) {
	for _, fn := range r.now.predicatesIn(r.after) {
		cites = append(cites, r.cite([]*ir.Node{fn}, false))
	}
	for _, fn := range r.old.predicatesIn(r.before) {
		cites = append(cites, r.cite([]*ir.Node{fn}, true))
	}
	return cites
}
