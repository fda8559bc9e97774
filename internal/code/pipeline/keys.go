package pipeline

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

func (r *reader) sortBy(keys []Key, stable bool) bool {
	return len(keys) > 0 && r.add(Step{Op: Sort, Keys: keys, Stable: stable})
}

func unstable(r *reader, _ []*ir.Node) bool {
	r.Steps[len(r.Steps)-1].Stable = false
	return true
}

func reversed(keys []Key) []Key {
	for i := range keys {
		keys[i].Descending = !keys[i].Descending
	}
	return keys
}

func ofText(keys []Key) []Key {
	for i := range keys {
		keys[i].IsText = true
	}
	return keys
}

func ofNumber(keys []Key) []Key {
	for i := range keys {
		keys[i].IsNumber = true
	}
	return keys
}

// joined returns the keys of some parts in turn, or nil if one has none.
func joined(parts []*ir.Node, keysOf func(*ir.Node) []Key) (keys []Key) {
	for _, part := range parts {
		more := keysOf(part)
		if more == nil {
			return nil
		}
		keys = append(keys, more...)
	}
	return keys
}

// keysIn reads what a key function gives.
func (r *reader) keysIn(n *ir.Node) []Key {
	switch {
	case n.Is(ir.Tuple):
		return joined(n.Kids, r.keysIn)
	case n.Is(ir.Unary) && n.Name == "-":
		return reversed(ofNumber(r.keysIn(n.Kid(0))))
	case r.lang == code.Rust && n.Is(ir.Call) && len(n.Kids) == 2 && code.LastName(n.Kid(0).Text) == "Reverse":
		return reversed(r.keysIn(n.Kid(1)))
	case n.Is(ir.Name, ir.Member, ir.Index, ir.Call) && slices.ContainsFunc(r.Variables, func(v string) bool { return mentions(n, v) }):
		return []Key{{Of: n.Source()}}
	}
	return nil
}

// naturalOrder returns the key of items that are compared as they are.
func (r *reader) naturalOrder() []Key { return r.keysIn(r.bound(Item, name(Item))) }

func sortsByKey(r *reader, arguments []*ir.Node) bool {
	return len(arguments) == 1 && r.sortBy(r.keysIn(r.applied(arguments[0])), true)
}

// sortsByKeywords reads Python's key and reverse. A reversed sort keeps equal items in their order.
func sortsByKeywords(r *reader, arguments []*ir.Node) bool {
	key, descending := &ir.Node{Kind: ir.Null, Text: "None"}, false
	for _, argument := range arguments {
		switch {
		case argument.Is(ir.Keyword) && argument.Name == "key":
			key = argument.Kid(0)
		case argument.Is(ir.Keyword) && argument.Name == "reverse" && argument.Kid(0).Is(ir.Bool):
			descending = argument.Kid(0).Name == "True"
		case !argument.Is(ir.Keyword) || argument.Name != "default":
			return false
		}
	}
	keys := r.keysIn(r.applied(key))
	if descending {
		reversed(keys)
	}
	return r.sortBy(keys, true)
}

// compares reads a sort that is given a function of two items, or in Java a Comparator.
func compares(stable bool) reading {
	return func(r *reader, arguments []*ir.Node) bool {
		if len(arguments) == 0 && r.lang == code.Java {
			return r.sortBy(r.naturalOrder(), stable)
		} else if len(arguments) != 1 {
			return false
		} else if !arguments[0].Is(ir.Func) {
			return r.sortBy(r.comparator(arguments[0]), stable)
		}
		c := &comparison{reader: r}
		return c.sortWith(arguments[0], stable)
	}
}

// comparesByIndex reads Go's sort.Slice, whose function is given two positions.
func comparesByIndex(stable bool) reading {
	return func(r *reader, arguments []*ir.Node) bool {
		c := &comparison{reader: r, indexed: r.Source.Text}
		return len(arguments) == 1 && c.sortWith(arguments[0], stable)
	}
}

// comparator reads one that is built from Java's Comparator.comparing.
func (r *reader) comparator(n *ir.Node) []Key {
	callee := n.Kid(0)
	if r.lang != code.Java || !n.Is(ir.Call) || !callee.Is(ir.Member) || len(n.Kids) > 2 {
		return nil
	}
	switch isStatic := callee.Kid(0).Text == "Comparator"; {
	case callee.Name == "reversed":
		return reversed(r.comparator(callee.Kid(0)))
	case isStatic && callee.Name == "naturalOrder":
		return r.naturalOrder()
	case isStatic && callee.Name == "reverseOrder":
		return reversed(r.naturalOrder())
	case isStatic && callee.Name == "comparing":
		return r.keysIn(r.applied(n.Kid(1)))
	case isStatic && strings.HasPrefix(callee.Name, "comparing"):
		return ofNumber(r.keysIn(r.applied(n.Kid(1))))
	case strings.HasPrefix(callee.Name, "thenComparing"):
		first, next := r.comparator(callee.Kid(0)), r.comparator(n.Kid(1))
		if next == nil {
			next = r.keysIn(r.applied(n.Kid(1)))
		}
		if callee.Name != "thenComparing" {
			ofNumber(next)
		}
		if first != nil && next != nil {
			return append(first, next...)
		}
	}
	return nil
}
