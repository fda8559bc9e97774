package pipeline

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A comparison reads a function that says which of two items comes first.
type comparison struct {
	*reader
	a, b string
	// indexed is the collection in which a and b are positions. The function then says whether a is less.
	indexed string
	// neverEqual is set if it puts equal items in an order too, which leaves a sort free to choose.
	neverEqual bool
}

// sortWith adds the sort that a function makes.
func (c *comparison) sortWith(fn *ir.Node, stable bool) bool {
	keys := c.keysOfFunction(fn)
	return c.sortBy(keys, stable && !c.neverEqual)
}

// keysOfFunction reads a return, and any ifs before it that return where one key differs.
func (c *comparison) keysOfFunction(fn *ir.Node) []Key {
	parameters, body := fn.Kid(0), fn.Kid(1)
	if !fn.Is(ir.Func) || fn.IsAsync() || parameters == nil || body == nil || len(parameters.Kids) != 2 || len(body.Kids) == 0 || !body.Kids[len(body.Kids)-1].Is(ir.Return) {
		return nil
	}
	c.a, c.b = patternOf(parameters.Kid(0)), patternOf(parameters.Kid(1))
	return joined(body.Kids, func(s *ir.Node) []Key {
		if s == body.Kids[len(body.Kids)-1] {
			return c.keysOf(s.Kid(0))
		}
		test, then := s.Kid(1), s.Kid(2)
		if !s.Is(ir.If) || s.Kid(0) != nil || s.Kid(3) != nil || !test.Is(ir.Binary) || test.Name != "!=" && test.Name != "!==" || len(then.Kids) != 1 || !then.Kid(0).Is(ir.Return) {
			return nil
		}
		if differs, keys := c.between(test.Kid(0), test.Kid(1)), c.keysOf(then.Kid(0).Kid(0)); differs != nil && len(keys) == 1 && keys[0].Of == differs[0].Of {
			return keys
		}
		return nil
	})
}

// keysOf reads what the function returns.
func (c *comparison) keysOf(n *ir.Node) []Key {
	switch {
	case n == nil:
		return nil
	case c.indexed != "":
		return c.keysOfLess(n)
	case n.Is(ir.Binary) && n.Name == "-":
		return ofNumber(c.between(n.Kid(0), n.Kid(1)))
	case n.Is(ir.Binary) && n.Name == "||" && c.lang.IsScript():
		if first := c.keysOf(n.Kid(0)); first != nil && !c.neverEqual {
			if next := c.keysOf(n.Kid(1)); next != nil {
				return append(first, next...)
			}
		}
	case n.Is(ir.Unary) && n.Name == "-":
		return reversed(c.keysOf(n.Kid(0)))
	case n.Is(ir.If) && textOf(n.Kid(2)) == "-1" && textOf(n.Kid(3)) == "1":
		c.neverEqual = true
		return c.keysOfLess(n.Kid(1))
	case n.Is(ir.If) && textOf(n.Kid(2)) == "1" && textOf(n.Kid(3)) == "-1":
		c.neverEqual = true
		return reversed(c.keysOfLess(n.Kid(1)))
	case n.Is(ir.Call):
		return c.keysOfCall(n.Kid(0), n.Kids[1:])
	}
	return nil
}

func (c *comparison) keysOfCall(callee *ir.Node, arguments []*ir.Node) []Key {
	receiver, is := callee.Kid(0), func(names ...string) bool { return slices.Contains(names, callee.Name) }
	switch {
	case !callee.Is(ir.Member):
	case callee.Text == "cmp.Or":
		return joined(arguments, c.keysOf)
	case len(arguments) == 2 && callee.Text == "cmp.Compare":
		return c.between(arguments[0], arguments[1])
	case len(arguments) == 2 && slices.Contains([]string{"Integer.compare", "Long.compare", "Double.compare"}, callee.Text):
		return ofNumber(c.between(arguments[0], arguments[1]))
	case len(arguments) == 2 && callee.Text == "strings.Compare":
		return ofText(c.between(arguments[0], arguments[1]))
	case len(arguments) == 1 && is("localeCompare"):
		return ofText(c.between(receiver, arguments[0]))
	case len(arguments) == 1 && is("compareTo", "Compare", "Cmp", "cmp", "total_cmp", "partial_cmp"):
		return c.between(receiver, arguments[0])
	case c.lang != code.Rust:
	case is("unwrap", "expect"):
		return c.keysOf(receiver)
	case is("reverse"):
		return reversed(c.keysOf(receiver))
	case len(arguments) == 1 && is("then"):
		return joined([]*ir.Node{receiver, arguments[0]}, c.keysOf)
	case len(arguments) == 1 && is("then_with"):
		return joined([]*ir.Node{receiver, resultOf(arguments[0])}, c.keysOf)
	}
	return nil
}

// keysOfLess reads a test of whether the first item comes before the second.
func (c *comparison) keysOfLess(n *ir.Node) []Key {
	switch callee := n.Kid(0); {
	case n.Is(ir.Binary) && n.Name == "<":
		return c.between(n.Kid(0), n.Kid(1))
	case n.Is(ir.Binary) && n.Name == ">":
		return c.between(n.Kid(1), n.Kid(0))
	case !n.Is(ir.Call) || len(n.Kids) != 2 || !callee.Is(ir.Member):
	case callee.Name == "Before":
		return c.between(callee.Kid(0), n.Kid(1))
	case callee.Name == "After":
		return c.between(n.Kid(1), callee.Kid(0))
	}
	return nil
}

// between returns the key that two operands take, the one of one item and the other of the other.
func (c *comparison) between(left, right *ir.Node) []Key {
	if mentions(left, c.b) && !mentions(left, c.a) && !mentions(right, c.b) {
		return reversed(c.between(right, left))
	} else if mentions(left, c.b) || mentions(right, c.a) {
		return nil
	}
	first, second := c.bound(c.a, c.unindexed(left, c.a)), c.bound(c.b, c.unindexed(right, c.b))
	if first == nil || second == nil || first.Sum != second.Sum || first.Is(ir.Tuple) && c.lang != code.Rust {
		return nil
	} else if first.Is(ir.New) && first.Name == "Date" && len(first.Kids) == 1 {
		first = first.Kid(0)
	}
	return c.keysIn(first)
}

// unindexed puts a position's name in the place of the item at that position. It returns nil if the position has another use.
func (c *comparison) unindexed(n *ir.Node, position string) *ir.Node {
	switch {
	case c.indexed == "":
		return n
	case n.Is(ir.Index) && n.Kid(0).Text == c.indexed && n.Kid(1).Text == position:
		return n.Kid(1)
	case !n.Is(ir.Member) && (!n.Is(ir.Call) || len(n.Kids) != 1):
		return nil
	}
	inner := c.unindexed(n.Kid(0), position)
	if inner == nil {
		return nil
	}
	outer := *n
	outer.Kids, outer.Text = []*ir.Node{inner}, inner.Text+"."+n.Name
	if n.Is(ir.Call) {
		outer.Text = inner.Text + "()"
	}
	return &outer
}
