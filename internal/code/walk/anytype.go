package walk

import "github.com/git-sphinx/git-sphinx/internal/code/ir"

// takesAnyType reports whether an input is a variable that the code only tests,
// overwrites, returns or hands to an opaque call. No value could make that fail.
func (s *Scene) takesAnyType(d *domain) bool {
	uses, harmless := 0, map[*ir.Node]bool{}
	for _, side := range s.sides() {
		for _, statement := range side.Code {
			if side.IsCondition {
				markTested(statement, harmless)
			}
			statement.Walk(func(n *ir.Node) bool { s.markHarmless(n, harmless); return true })
		}
	}
	all := true
	for _, side := range s.sides() {
		for _, statement := range side.Code {
			statement.Walk(func(n *ir.Node) bool {
				if n.Is(ir.Name) && s.domains[n.Name] == d {
					uses, all = uses+1, all && harmless[n]
				}
				return all
			})
		}
	}
	return all && uses > 0
}

// markHarmless marks the operands of a node whose type does not matter to it.
func (s *Scene) markHarmless(n *ir.Node, harmless map[*ir.Node]bool) {
	switch {
	case n.Condition() != nil:
		markTested(n.Condition(), harmless)
	case n.Is(ir.Unary) && n.Name == "!":
		markTested(n, harmless)
	case n.IsTest() && n.Kid(1).Is(ir.Null), n.Is(ir.Return), n.Is(ir.Assign) && (n.Name == "=" || n.Declares()):
		harmless[n.Kid(0)] = true
	case n.Is(ir.Call) && n.Whole != "" && !Evaluates(s.lang, n.Kid(0).Text):
		for _, argument := range n.Kids[1:] {
			harmless[argument] = true
		}
	}
}

func markTested(test *ir.Node, harmless map[*ir.Node]bool) {
	harmless[test] = true
	if test.Is(ir.Unary, ir.Binary) && (test.Name == "!" || test.Name == "&&" || test.Name == "||") {
		for _, k := range test.Kids {
			markTested(k, harmless)
		}
	}
}
