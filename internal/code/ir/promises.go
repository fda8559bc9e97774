package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// awaited drops an await, and marks what it waits for.
func awaited(l *lowerer, src *code.Node, n *Node) *Node {
	n = unwrap(l, src, n)
	n.Awaited = true
	return n
}

func scriptAwaited(l *lowerer, src *code.Node, n *Node) *Node { return asTry(awaited(l, src, n)) }

// OfPromise is the Type of a [Try] that is written as a promise's catch or finally. It has a value, as a block does.
const OfPromise = "promise"

// asTry reads JavaScript's `await call().catch(handler)` as the try that it stands for, and likewise finally.
// Any other node is returned as it is.
func asTry(n *Node) *Node {
	callee := n.Kid(0)
	call := callee.Kid(0)
	if !n.Is(Call) || len(n.Kids) != 2 || !callee.Is(Member) || callee.Name != "catch" && callee.Name != "finally" || callee.Optional || n.Optional ||
		!call.Is(Call) || call.Has(Func) || strings.Contains(call.Text, "?.") || strings.HasPrefix(call.Text, "Promise.") {
		return n
	}
	variable, body := handlerOf(n.Kid(1))
	if body == nil || variable != "" && callee.Name == "finally" {
		return n
	}
	call.Awaited = true
	n.Kind, n.Type, n.Kids = Try, OfPromise, []*Node{blockOf(call), nil, body}
	if callee.Name == "catch" {
		n.Kids = []*Node{n.Kids[0], nil, nil, {Kind: Catch, Name: variable, Kids: []*Node{body}, Text: body.Text, Line: body.Line, End: body.End}}
	}
	return n
}

func undefinedAt(line int) *Node {
	return &Node{Kind: Null, Name: "undefined", Text: "undefined", Line: line, End: line}
}

func blockOf(value *Node) *Node {
	return &Node{Kind: Block, Kids: []*Node{value}, Text: value.Text, Line: value.Line, End: value.End}
}

// handlerOf returns the parameter of an arrow function or one that only logs, and its body as a block whose value is its result.
// The body is nil if the function could return before its end.
func handlerOf(fn *Node) (variable string, body *Node) {
	if fn.Is(Member) && fn.Kid(0).Text == "console" || fn.Is(Name) && fn.Name == "noop" {
		return "", blockOf(undefinedAt(fn.End))
	} else if !fn.Is(Func) || fn.Kid(0) == nil || len(fn.Kid(0).Kids) > 1 || fn.Kid(0).Kid(0).Kid(0) != nil || !strings.Contains(fn.Text, "=>") || !fn.Kid(1).Is(Block) {
		return "", nil
	}
	block := *fn.Kid(1)
	result := undefinedAt(block.End)
	if last := len(block.Kids) - 1; last >= 0 && block.Kids[last].Is(Return) {
		block.Kids, result = block.Kids[:last], cmp.Or(block.Kids[last].Kid(0), result)
	}
	if block.Kids = append(slices.Clip(block.Kids), result); block.Has(Return) {
		return "", nil
	} else if result.Is(Call) {
		result.Whole = result.Text
	}
	if parameter := fn.Kid(0).Kid(0); parameter != nil {
		variable = parameter.Name
	}
	return variable, &block
}

// asyncHead matches that word after nothing but other modifiers, such as Rust's pub(crate).
var asyncHead = lazy.Regexp(`^(\w+(\([\w: ]+\))?\s+)*async\b`)

// IsAsync reports whether a node is a function that is declared async.
func (n *Node) IsAsync() bool { return n.Is(Func) && asyncHead().MatchString(n.Text) }

// bodyReaders are the methods of a fetched response, each of which gives a promise.
var bodyReaders = []string{"json", "text", "blob", "arrayBuffer", "formData"}

// Unawaited returns the calls in some versions of a file that give a promise, and are not
// awaited on the spot. Such a call has neither finished nor failed when the next line runs.
func Unawaited(versions ...*Node) map[*Node]bool {
	if !slices.ContainsFunc(versions, func(file *Node) bool {
		return strings.Contains(file.Text, "await") || strings.Contains(file.Text, "async") || strings.Contains(file.Text, ".catch(")
	}) {
		return nil
	}
	all, pending := &Node{Kind: Group, Kids: versions}, map[*Node]bool{}
	promising := promisingNames(all)
	fetches := promising["fetch()"]
	mark := func(n *Node) {
		if n.Is(Call) && !n.Awaited {
			pending[n] = true
		}
	}
	all.Walk(func(n *Node) bool {
		switch callee := n.Kid(0); {
		case n.Is(Assign) && callee.Is(Name) && promising[callee.Name]:
			mark(n.Kid(1))
		case n.Is(Member) && (n.Name == "then" || n.Name == "catch" || n.Name == "finally"):
			mark(n.Kid(0))
		case !n.Is(Call):
		case promising[callee.Text+"()"], fetches && (callee.Text == "fetch" || len(n.Kids) == 1 && callee.Is(Member) && slices.Contains(bodyReaders, callee.Name)):
			mark(n)
		case strings.HasPrefix(callee.Text, "Promise.") || strings.HasPrefix(callee.Text, "asyncio."):
			for argument := range Own(n.Kids[1:]...) {
				mark(argument)
			}
		}
		return true
	})
	return pending
}

// promisingNames returns the variables that are awaited, and with "()" the callees that are
// awaited somewhere or declared async.
func promisingNames(file *Node) map[string]bool {
	names := map[string]bool{}
	file.Walk(func(n *Node) bool {
		switch {
		case n.Awaited && n.Is(Name):
			names[n.Name] = true
		case n.Awaited && n.Is(Call):
			names[n.Kid(0).Text+"()"] = true
		case n.Name != "" && n.IsAsync():
			names[n.Name+"()"], names["this."+n.Name+"()"], names["self."+n.Name+"()"] = true, true, true
		}
		return true
	})
	return names
}
