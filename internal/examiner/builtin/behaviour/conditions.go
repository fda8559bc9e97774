package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A choice is a changed condition. If it chooses a value, arm is the one it gives
// when true.
type choice struct {
	test, arm *ir.Node
	// owner is the statement or the expression that branches on it.
	owner *ir.Node
	// counts is set for the bound of a loop with a counter.
	counts bool
	// name is that of the variable in which it is stored or of the quantifier that applies it, if any.
	name string
}

// standsAlone reports whether no test was added or deleted right beside a cell. One
// that was may have been part of the cell's own, or be so now. A lead is no such test.
func (c *change) standsAlone(cells []cell, i int) bool {
	return !slices.ContainsFunc(cells[max(0, i-1):min(len(cells), i+2)], func(near cell) bool {
		before, after := c.choicesOf(near)
		return len(before) != len(after) && (!leadsInto(near.old, cells[i].old) || !leadsInto(near.now, cells[i].now))
	})
}

// leadsInto reports whether some statements only work out what the condition of others reads.
func leadsInto(statements, others []*ir.Node) bool {
	return !slices.ContainsFunc(statements, func(s *ir.Node) bool {
		return !isPlainAssignment(s) || len(others) != 1 || !others[0].Is(ir.If) || !walk.Mentions(others[0].Kid(1).Text, s.Kid(0).Name)
	})
}

// conditions makes a region of each changed condition of a cell's statements. It has
// an old side only if the cell stands alone, or nothing but an operator changed.
func (c *change) conditions(old, now place, cell cell, alone bool) []*region {
	before, after := c.choicesOf(cell)
	var found []*region
	for i, ch := range after {
		test := ch.test
		r := &region{
			change: c, function: now.function(), guards: now.guardsAt(cell.now[0]), line: test.Line, end: test.End,
			after: c.now.conditionSide(test, now), added: []*ir.Node{test}, promise: 30,
			scope: now.scope(), definitions: now.definitionsAt(cell.now[0]), closure: now.closureAt(test), bounds: ch.counts, owner: ch.owner,
		}
		if !slices.ContainsFunc(cell.now, func(s *ir.Node) bool { return s.Is(ir.Loop) }) {
			r.fixed = now.fixedAt(cell.now[0])
		}
		r.partial, r.ambiguous = now.listed, sharesLine(test, cell.now)
		if len(before) == len(after) && before[i].test.Sum == test.Sum || len(before) != len(after) && ch.counts {
			continue
		} else if (alone || len(before) == len(after) && sameOperands(before[i].test, test)) && sameArm(before[i], ch) && meansAsMuch(before[i], ch, len(after)) && (before[i].name == ch.name || before[i].name == "" || ch.name == "") {
			r.dropped, r.promise = []*ir.Node{before[i].test}, 56
			r.oldScope, r.before = old.scope(), c.old.conditionSide(before[i].test, old)
		}
		if ch.arm != nil && len(ch.arm.Text) <= codeWidth {
			r.arm = ch.arm
		}
		if test.End-test.Line < shortRegion && (test.IsTest() || test.Is(ir.Call) || c.isScripted()) {
			found = append(found, ledCondition(r, old, now, cell), r)
		}
	}
	return slices.DeleteFunc(found, func(r *region) bool { return r == nil })
}

func sameOperands(a, b *ir.Node) bool {
	return a.Is(ir.Binary) && b.Is(ir.Binary) && a.Kid(0).Sum == b.Kid(0).Sum && a.Kid(1).Sum == b.Kid(1).Sum
}

// meansAsMuch reports whether the truth of two conditions has the same consequence. It does not if
// only one is asserted, if a loop's body now leaves in more or fewer ways, or if they lead to
// other code and one negates the other, is alone in leaving, or is among several.
func meansAsMuch(a, b choice, among int) bool {
	if a.owner.Is(ir.Assert) != b.owner.Is(ir.Assert) {
		return false
	} else if a.owner.Is(ir.Loop) && b.owner.Is(ir.Loop) {
		return exitsIn(a.owner) == exitsIn(b.owner)
	}
	was, is, isInverted := a.owner.Kid(2), b.owner.Kid(2), negates(a.test, b.test) || negates(b.test, a.test)
	if a.owner.Is(ir.If) != b.owner.Is(ir.If) {
		return !isInverted
	} else if !a.owner.Is(ir.If) || !was.Is(ir.Block) || !is.Is(ir.Block) || was.Sum == is.Sum {
		return true
	}
	leaves := func(block *ir.Node) bool { return block.Has(ir.Return, ir.Throw, ir.Break, ir.Continue) }
	return !isInverted && leaves(was) == leaves(is) && endsInJump(was) == endsInJump(is) && (among == 1 || slices.EqualFunc(was.Kids, is.Kids, func(x, y *ir.Node) bool { return likeness(x) == likeness(y) }))
}

// negates reports whether a test is written as the opposite of another.
func negates(a, b *ir.Node) bool {
	if a.Is(ir.Binary) && b.Is(ir.Binary) && a.Name == "&&" && b.Name == "||" {
		return slices.EqualFunc(a.Kids, b.Kids, func(x, y *ir.Node) bool { return negates(x, y) || negates(y, x) })
	}
	opposite := map[string]string{"<": ">=", ">": "<=", "==": "!=", "===": "!=="}[a.Name]
	return a.Is(ir.Unary) && a.Name == "!" && a.Kid(0).Sum == b.Sum || sameOperands(a, b) && b.Name == opposite
}

func exitsIn(loop *ir.Node) (count int) {
	for n := range ir.Own(loop) {
		if n.Is(ir.Break, ir.Return) {
			count++
		}
	}
	return count
}

// sameArm reports whether two conditions choose the same value, or neither chooses any.
func sameArm(a, b choice) bool {
	return a.arm == nil && b.arm == nil || a.arm != nil && b.arm != nil && a.arm.Sum == b.arm.Sum
}

func (f *file) conditionSide(test *ir.Node, p place) *walk.Side {
	side := f.side([]*ir.Node{test}, p.funcs)
	side.IsCondition = true
	return side
}

// ledCondition returns the region of a condition with its leads, or nil. Only that of a plain if
// is sure to be evaluated right after them.
func ledCondition(r *region, old, now place, cell cell) *region {
	opens := func(p place, statements []*ir.Node, side *walk.Side) opening {
		if side == nil || !statements[0].Is(ir.If) || statements[0].Kid(0) != nil || statements[0].Condition() != side.Condition() {
			return opening{}
		}
		return p.openingOf(statements[0], side.Code)
	}
	return r.ledIn(opens(old, cell.old, r.before), opens(now, cell.now, r.after))
}

func (c *change) isScripted() bool {
	return c.lang != code.Go && c.lang != code.Rust && c.lang != code.Java
}

// sharesLine reports whether a condition has another on its first line.
func sharesLine(condition *ir.Node, statements []*ir.Node) bool {
	own := slices.Collect(ir.Own(condition))
	found := false
	for _, s := range statements {
		s.Walk(func(n *ir.Node) bool {
			test := testOf(n)
			found = found || test != nil && test != condition && test.Line <= condition.Line && condition.Line <= test.End &&
				(!slices.Contains(own, test) || n.Is(ir.If))
			return !found
		})
	}
	return found
}

// choicesOf returns the changed conditions of both sides of a cell. One that only gained
// or lost an operand, as a does in becoming a || b, counts on each.
func (c *change) choicesOf(both cell) (before, after []choice) {
	before, after = c.choices(both.old, nil), c.choices(both.now, nil)
	if len(before)+len(after) != 1 || len(testsIn(both.old)) != len(testsIn(both.now)) {
		return before, after // the operand may have been a test of its own
	} else if len(after) == 1 {
		return c.choices(both.old, c.keptOperands(after[0].test)), after
	}
	return before, c.choices(both.now, c.keptOperands(before[0].test))
}

// keptOperands returns the sums of the parts that && and || join to a changed one. Tests
// that are all old were only merged, or taken apart.
func (c *change) keptOperands(test *ir.Node) (kept []uint64) {
	isEdited := false
	test.Walk(func(n *ir.Node) bool {
		joins := n.Is(ir.Binary) && (n.Name == "&&" || n.Name == "||")
		if !c.changed[n] {
			kept = append(kept, n.Sum)
		}
		isEdited = isEdited || c.changed[n] && !joins
		return joins
	})
	if !isEdited {
		return nil
	}
	return kept
}

// choices returns the changed conditions of statements, but not of their blocks, and
// those of changed statements that have one of some sums.
func (c *change) choices(statements []*ir.Node, also []uint64) []choice {
	var found []choice
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		ch := choice{test: n.Condition(), owner: n}
		switch {
		case n.Is(ir.If) && !n.Kid(2).Is(ir.Block):
			ch.arm = n.Kid(2)
		case c.fallsBack(n):
			ch = choice{test: c.lacking(n), arm: n.Kid(1)}
		case c.offers(n):
			ch, c.changed[n.Kid(0)] = choice{test: n.Kid(0), arm: n.Kid(1)}, true
		case ch.test == nil && n.IsTest() && (n.Name != "||" && n.Name != "&&" || n.Kid(1).IsTest() || !c.isScripted()):
			ch.test = n
		case ch.test == nil:
			return !n.Is(ir.Block, ir.Func)
		}
		if ch.counts = n.Is(ir.Loop) && n.Kid(2) != nil; (c.changed[ch.test] || c.changed[n] && slices.Contains(also, ch.test.Sum)) && !passesErrorOn(n) {
			found = append(found, ch)
		}
		if n.Is(ir.If) {
			n.Kid(3).Walk(visit)
		}
		for d := range ir.Own(ch.test) {
			if d.Is(ir.Quantifier) && d.Kid(2).IsTest() && c.changed[d.Kid(2)] {
				found = append(found, choice{test: d.Kid(2), name: d.Name})
			}
		}
		return false
	}
	for _, s := range statements {
		s.Walk(visit)
		if last := len(found) - 1; last >= 0 && s.Is(ir.Assign) && s.Kid(1) == found[last].test {
			found[last].name = s.Kid(0).Text
		}
	}
	return found
}

// fallsBack reports whether a node is a changed a || b, or a ?? b, that is there for its value.
func (c *change) fallsBack(n *ir.Node) bool {
	return n.Is(ir.Binary) && (n.Name == "??" || n.Name == "||" && c.isScripted()) && c.changed[n] && !n.Kid(1).IsTest() && (!n.Kid(0).IsTest() || n.Kid(0).Name == "||")
}

// offers reports whether a node is JavaScript's a && b, in which b is a text, an object or markup
// that the edit left alone, and a alone decides whether that is there.
func (c *change) offers(n *ir.Node) bool {
	value := n.Kid(1)
	return n.Is(ir.Binary) && n.Name == "&&" && c.lang.IsScript() && c.changed[n] && !c.changed[value] &&
		(value.Is(ir.String, ir.Template, ir.Record) || value.Is(ir.Other) && strings.HasPrefix(value.Text, "<")) &&
		!isWithinChoice(c.old.root, n) && !isWithinChoice(c.now.root, n)
}

// isWithinChoice reports whether a file has a node somewhere in an operand of another operator, or in an arm of a ? b : c.
func isWithinChoice(root, n *ir.Node) (found bool) {
	root.Walk(func(outer *ir.Node) bool {
		isChoice := outer.Is(ir.Binary) && (outer.Name != "+" || slices.Contains(outer.Kids, n)) || outer.Is(ir.If) && !outer.Kid(2).Is(ir.Block)
		found = found || outer != n && isChoice && outer.Holds(n)
		return outer == root || outer.Line <= n.Line && n.End <= outer.End
	})
	return found
}

// lacking returns the test under which a || b, or a ?? b, comes to b.
func (c *change) lacking(n *ir.Node) *ir.Node {
	left := n.Kid(0)
	text := left.Text
	if !left.Is(ir.Name, ir.Member, ir.Call, ir.Index) {
		text = "(" + text + ")"
	}
	test := &ir.Node{Kind: ir.Unary, Name: "!", Kids: []*ir.Node{left}, Text: "!" + text, Line: n.Line, End: n.End}
	if n.Name == "??" {
		test.Kind, test.Name, test.Text = ir.Binary, "==", text+" == null"
		test.Kids = append(test.Kids, &ir.Node{Kind: ir.Null, Name: "null", Text: "null"})
	} else if c.lang == code.Python {
		test.Text = "not " + text
	}
	test.Salt(nil)
	c.changed[test] = true
	return test
}
