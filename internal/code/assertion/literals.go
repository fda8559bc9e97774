package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// Rust and Java need a call or a macro to write a list or an owned text.

var (
	listMakers = []string{"vec!", "List.of", "Arrays.asList", "ImmutableList.of", "Collections.singletonList", "Collections.emptyList"}
	wrappers   = []string{"Some", "Ok", "Err"}
)

// asLiteral returns the list or the text that an expression of literals stands for, and any other as it is.
func asLiteral(n *ir.Node) *ir.Node {
	if !n.Is(ir.Call) {
		return n
	}
	callee := n.Kid(0)
	if callee.Text == "vec!" {
		n.OpenMacro()
	}
	var items []*ir.Node
	var texts []string
	for _, arg := range n.Kids[1:] {
		item := asLiteral(arg)
		items, texts = append(items, item), append(texts, item.Text)
	}
	made := *n
	switch {
	case callee.Is(ir.Member) && callee.Kid(0).Is(ir.String) && len(items) == 0 && walk.Mentions("to_string to_owned", callee.Name):
		return callee.Kid(0)
	case callee.Text == "String::from" && n.Kid(1).Is(ir.String):
		return n.Kid(1)
	case slices.Contains(listMakers, callee.Text):
		made.Kind, made.Kids, made.Text = ir.List, items, "["+strings.Join(texts, ", ")+"]"
	case slices.Contains(wrappers, callee.Text):
		made.Kids, made.Text = append([]*ir.Node{callee}, items...), callee.Text+"("+strings.Join(texts, ", ")+")"
	}
	if !isWritten(&made) || slices.ContainsFunc(items, func(item *ir.Node) bool { return item.Is(ir.Other) }) {
		return n
	}
	return &made
}
