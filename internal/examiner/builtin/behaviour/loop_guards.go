package behaviour

import (
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// loopGuards returns what a loop's head says of its counter whenever a round starts.
func loopGuards(loop *ir.Node) (guards []guard) {
	if loop.Is(ir.Loop) {
		if loop.Name != "do" && loop.Kid(1) != nil && loop.Kid(2) != nil {
			guards = append(guards, guard{loop.Kid(1), true})
		}
		return guards
	}
	counter, over := loop.Kid(0), loop.Kid(1)
	if counter.Is(ir.Tuple) {
		counter = counter.Kid(0)
	}
	holds := func(left *ir.Node, operator string, right *ir.Node) {
		if left != nil && right != nil && counter.Is(ir.Name) {
			test := &ir.Node{Kind: ir.Binary, Name: operator, Kids: []*ir.Node{left, right}, Text: left.Text + " " + operator + " " + right.Text, Line: loop.Line}
			guards = append(guards, guard{test, true})
		}
	}
	switch callee := over.Kid(0); {
	case loop.Name == "range":
		holds(counter, "<", lengthCall(over))
	case over.Is(ir.Range):
		holds(over.Kid(0), "<=", counter)
		holds(counter, map[string]string{"..": "<", "..=": "<="}[over.Name], over.Kid(1))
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

func lengthCall(of *ir.Node) *ir.Node {
	return &ir.Node{Kind: ir.Call, Kids: []*ir.Node{{Kind: ir.Name, Name: "len", Text: "len"}, of}, Text: "len(" + of.Text + ")", Line: of.Line}
}
