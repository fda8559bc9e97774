package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// ofPromise is the Type of a [Try] that is written as a promise's catch or finally. It has a value, as a block does.
const ofPromise = "promise"

// Promised returns the call whose promise a [Try] handles, if it is written as that promise's catch or finally. Else it returns nil.
func (n *Node) Promised() *Node {
	if !n.Is(Try) || n.Type != ofPromise {
		return nil
	}
	return n.Kid(0).Kid(0)
}

// scriptAwaited reads `await call().catch(handler)` as the try that it stands for, and likewise finally.
func scriptAwaited(l *lowerer, src *code.Node, n *Node) *Node {
	n = awaited(l, src, n)
	callee := n.Kid(0)
	if !n.Is(Call) || len(n.Kids) != 2 || !callee.Is(Member) || callee.Name != "catch" && callee.Name != "finally" || !isLoneCall(callee.Kid(0)) || callee.Optional || n.Optional {
		return n
	}
	variable, body := handlerOf(n.Kid(1))
	if body == nil || variable != "" && callee.Name == "finally" {
		return n
	}
	call := callee.Kid(0)
	call.Awaited = true
	n.Kind, n.Type, n.Kids = Try, ofPromise, []*Node{blockOf(call), nil, body}
	if callee.Name == "catch" {
		n.Kids = []*Node{n.Kids[0], nil, nil, {Kind: Catch, Name: variable, Kids: []*Node{body}, Text: body.Text, Line: body.Line, End: body.End}}
	}
	return n
}

// isLoneCall reports whether a call is sure to be made, and its promise stands for no others, as that of then or Promise.all does.
func isLoneCall(n *Node) bool {
	return n.Is(Call) && !strings.Contains(n.Text, "?.") && !n.Has(Func) && !strings.HasPrefix(n.Text, "Promise.")
}

// handlerOf returns the parameter of a function, and its body as a block whose value is its result. It reads
// one that is written out and returns only at its end, a method of console, and noop. Of any other the body is nil.
func handlerOf(fn *Node) (variable string, body *Node) {
	undefined := &Node{Kind: Null, Name: "undefined", Text: "undefined", Line: fn.End, End: fn.End}
	if isOfConsole(fn) || fn.Is(Name) && fn.Name == "noop" {
		return "", blockOf(undefined)
	} else if !fn.Is(Func) || fn.Kid(0) == nil || len(fn.Kid(0).Kids) > 1 || fn.Kid(0).Kid(0).Kid(0) != nil || strings.Contains(fn.Text, "function") || !fn.Kid(1).Is(Block) {
		return "", nil
	}
	block, result := *fn.Kid(1), undefined
	if last := len(block.Kids) - 1; last >= 0 && block.Kids[last].Is(Return) {
		block.Kids, result = block.Kids[:last], cmp.Or(block.Kids[last].Kid(0), result)
	}
	if block.Kids = append(slices.Clip(block.Kids), result); block.Has(Return) || strings.Contains(block.Text, "Promise.") || result.Is(Unary) && result.Name == "void" {
		return "", nil
	}
	if result.Is(Call) {
		result.Whole = result.Text
	}
	if result.Is(Call) && isOfConsole(result.Kid(0)) {
		block.Kids = append(block.Kids, undefined)
	} else if result.Is(Call) {
		result.Awaited = true // the chain waits for it
	}
	if parameter := fn.Kid(0).Kid(0); parameter != nil {
		variable = parameter.Name
	}
	return variable, &block
}

func isOfConsole(n *Node) bool { return n.Is(Member) && n.Kid(0).Text == "console" }

func blockOf(value *Node) *Node {
	return &Node{Kind: Block, Kids: []*Node{value}, Text: value.Text, Line: value.Line, End: value.End}
}
