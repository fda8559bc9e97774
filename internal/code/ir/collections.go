package ir

import (
	"slices"
	"strings"
)

// Members returns the items of a collection that is written out in texts and numbers, or
// nil. It reports whether they are in order, as those of a set are not.
func Members(n *Node) (items []*Node, ordered bool) {
	switch callee := n.Kid(0); {
	case n.Is(List):
		items, ordered = n.Kids, true
	case n.Is(Record) && strings.HasPrefix(n.Text, "{"):
		items = n.Kids
	case n.Is(New) && n.Name == "Set" && len(n.Kids) == 1:
		items, _ = Members(n.Kid(0))
	case !n.Is(Call):
	case callee.Text == "Set.of", callee.Text == "List.of", callee.Text == "Arrays.asList":
		items, ordered = n.Kids[1:], callee.Text != "Set.of"
	case (callee.Text == "frozenset" || callee.Text == "set") && len(n.Kids) == 2 && n.Kid(1).Is(List, Tuple, Record):
		items = n.Kid(1).Kids
	}
	if slices.ContainsFunc(items, func(item *Node) bool { return !item.Is(String, Number, Char) }) {
		return nil, false
	}
	return items, ordered
}

// IsCollection reports whether a node has [Members].
func IsCollection(n *Node) bool {
	items, _ := Members(n)
	return len(items) > 0
}
