package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// What is known of a loop's counters whenever a round starts.

// loopGuards returns what a loop's head, and the limits at which it leaves, say of its counter.
func loopGuards(loop *ir.Node) (guards []guard) {
	if loop.Is(ir.Loop) {
		if loop.Name != "do" && loop.Kid(1) != nil && loop.Kid(2) != nil {
			guards = append(guards, guard{loop.Kid(1), true})
		}
		return append(guards, capsOf(loop)...)
	}
	counter, over := loop.Kid(0), loop.Kid(1)
	if counter.Is(ir.Tuple) {
		counter = counter.Kid(0)
	}
	holds := func(left *ir.Node, operator string, right *ir.Node) {
		if left != nil && right != nil && counter.Is(ir.Name) {
			guards = append(guards, guard{compared(left, operator, right), true})
		}
	}
	switch callee := over.Kid(0); {
	case loop.Name == "range":
		holds(counter, "<", lengthCall(over))
	case over.Is(ir.Range):
		holds(over.Kid(0), "<=", counter)
		holds(counter, map[string]string{"..": "<", "..=": "<="}[over.Name], over.Kid(1))
	case over.Is(ir.Call) && callee.Name == "take" && strings.HasSuffix(callee.Text, ".enumerate().take") && counter != loop.Kid(0):
		holds(counter, "<", over.Kid(1))
	case !over.Is(ir.Call) || !callee.Is(ir.Name):
	case callee.Name == "range" && len(over.Kids) == 2:
		holds(counter, "<", over.Kid(1))
	case callee.Name == "range" && len(over.Kids) == 3:
		holds(over.Kid(1), "<=", counter)
		holds(counter, "<", over.Kid(2))
	case callee.Name == "enumerate" && len(over.Kids) == 2:
		holds(counter, "<", lengthCall(over.Kid(1)))
	case callee.Name == "enumerate" && len(over.Kids) == 3 && (over.Kid(2).Text == "1" || over.Kid(2).Text == "start=1"):
		holds(&ir.Node{Kind: ir.Number, Name: "1", Text: "1"}, "<=", counter)
		holds(counter, "<=", lengthCall(over.Kid(1)))
	}
	return guards
}

// capsOf returns how far a loop's counters can have got, if it leaves once they reach a limit and adds one at a time.
func capsOf(loop *ir.Node) (caps []guard) {
	isStep := func(n *ir.Node) bool { return n.Is(ir.Assign) && n.Name == "+=" && n.Kid(1).Text == "1" }
	for n := range ir.Own(loop.Kid(3)) {
		test := n.Kid(1)
		if !endsEarly(n) || n.Kid(2).Has(ir.Continue) || !test.Is(ir.Binary) || test.Name != ">=" {
			continue
		}
		counter, operator := test.Kid(0), "<="
		if isStep(counter) {
			counter, operator = counter.Kid(0), "<"
		}
		if ir.Any(ir.Own(loop), func(s *ir.Node) bool { return isStep(s) && s.Kid(0).Sum == counter.Sum }) {
			caps = append(caps, guard{compared(counter, operator, test.Kid(1)), true})
		}
	}
	return caps
}

func compared(left *ir.Node, operator string, right *ir.Node) *ir.Node {
	return &ir.Node{Kind: ir.Binary, Name: operator, Kids: []*ir.Node{left, right}, Text: left.Text + " " + operator + " " + right.Text, Line: left.Line}
}

func lengthCall(of *ir.Node) *ir.Node {
	return &ir.Node{Kind: ir.Call, Kids: []*ir.Node{{Kind: ir.Name, Name: "len", Text: "len"}, of}, Text: "len(" + of.Text + ")", Line: of.Line}
}

// limitBelow returns the test of `if len(xs) == limit { break }`, if that ends a loop's body and
// xs grows between a statement and there. No round starts with it true.
func (p place) limitBelow(statement *ir.Node) *ir.Node {
	last := p.block.Kids[len(p.block.Kids)-1]
	test := last.Kid(1)
	if !p.looped || !last.Is(ir.If) || !last.Kid(2).Kid(0).Is(ir.Break) || !test.Is(ir.Binary) || !test.Kid(0).Has(ir.Call, ir.Member) || !slices.Contains([]string{"==", "===", ">="}, test.Name) {
		return nil
	}
	between := p.block.Kids[slices.Index(p.block.Kids, statement):]
	for n := range ir.Own(between...) {
		if n.Is(ir.Assign) && n.Kid(1).Is(ir.Call) && n.Kid(1).Kid(0).Text == "append" && walk.Mentions(test.Kid(0).Text, n.Kid(0).Text) {
			return test
		}
	}
	return nil
}
