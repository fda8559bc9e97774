package behaviour

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// What is known on reaching a statement: the conditions that led there, and what variables were given.

// A guard is a condition that has to hold, or not, for code to be reached.
type guard struct {
	condition *ir.Node
	holds     bool
}

// guardsAt returns the guards of one of the block's statements: those of the
// block and its early exits, less any whose variables were assigned since.
func (p place) guardsAt(statement *ir.Node) []guard {
	guards := slices.Clone(p.guards)
	for _, s := range p.block.Kids {
		if s == statement {
			break
		}
		if endsEarly(s) && s.Kid(0) == nil {
			guards = append(guards, guard{s.Kid(1), false})
		} else if s.Is(ir.Assert) {
			guards = append(guards, guard{s.Kid(0), true})
		}
		for n := range ir.Own(s) {
			if n.Is(ir.Assign) && len(guards) > 0 {
				targets := append(ir.Names(n.Kid(0)), n.Kid(0).Source())
				guards = slices.DeleteFunc(guards, func(g guard) bool {
					return slices.ContainsFunc(targets, func(t string) bool { return walk.Mentions(g.condition.Text, t) })
				})
			}
		}
		if fillsIn(s) {
			guards = append(guards, guard{s.Kid(1), false})
		} else if known := cmp.Or(p.cutGuard(s), namedErrGuard(s, guards)); known != nil {
			guards = append(guards, guard{known, true})
		}
	}
	if limit := p.limitBelow(statement); limit != nil {
		guards = append(guards, guard{limit, false})
	}
	return guards
}

// doneGuard returns what is known within Go's `case <-ctx.Done()`, that ctx.Err() is not nil, or else nil.
func doneGuard(clause *ir.Node) *ir.Node {
	receive := clause.Communication()
	if !receive.Is(ir.Unary) || !strings.HasSuffix(receive.Text, ".Done()") {
		return nil
	}
	asked := strings.TrimSuffix(receive.Kid(0).Text, "Done()") + "Err()"
	for n := range ir.Own(clause) {
		if n.Is(ir.Call) && n.Text == asked {
			return compared(n, "!=", &ir.Node{Kind: ir.Null, Name: "nil", Text: "nil"})
		}
	}
	return nil
}

// cutGuard returns the bound that `batch = items[:n]` sets on a length, or nil. Go's is exact.
func (p place) cutGuard(s *ir.Node) *ir.Node {
	cut := s.Kid(1)
	if !s.Is(ir.Assign) || s.Name != "=" && !s.Declares() || !s.Kid(0).Is(ir.Name) || !cut.Is(ir.Slice) || cut.Kid(1) != nil || !cut.Kid(2).Is(ir.Number, ir.Name) {
		return nil
	} else if p.file.lang == code.Go {
		return compared(lengthCall(s.Kid(0)), "==", cut.Kid(2))
	}
	return compared(lengthCall(s.Kid(0)), "<=", cut.Kid(2))
}

// namedErrGuard returns what `err := ctx.Err()` makes known of err below a [doneGuard], or nil.
func namedErrGuard(s *ir.Node, guards []guard) *ir.Node {
	if !s.Is(ir.Assign) || !s.Kid(0).Is(ir.Name) || !s.Kid(1).Is(ir.Call) || !strings.HasSuffix(s.Kid(1).Text, ".Err()") {
		return nil
	}
	for _, g := range guards {
		if g.holds && g.condition.Text == s.Kid(1).Text+" != nil" {
			return compared(s.Kid(0), "!=", g.condition.Kid(1))
		}
	}
	return nil
}

// storesDoneError reports whether a region holds such an assignment. A run would have that call succeed.
func (r *region) storesDoneError() bool {
	return ir.Any(ir.Own(slices.Concat(r.before.Statements(), r.after.Code)...), func(n *ir.Node) bool { return namedErrGuard(n, r.guards) != nil })
}

// endsEarly recognises an if whose first branch leaves.
func endsEarly(s *ir.Node) bool { return s.Is(ir.If) && s.Kid(2).Is(ir.Block) && endsInJump(s.Kid(2)) }

func endsInJump(block *ir.Node) bool {
	return block.Kid(max(0, len(block.Kids)-1)).Is(ir.Return, ir.Throw, ir.Break, ir.Continue)
}

// fillsIn recognises `if x == "" { x = … }`, after which its condition no longer holds.
func fillsIn(s *ir.Node) bool {
	test := s.Kid(1)
	if !s.Is(ir.If) || s.Kid(3) != nil || !s.Kid(2).Is(ir.Block) || !test.Kid(0).Is(ir.Name) {
		return false
	}
	isBlank := test.Is(ir.Binary) && (test.Name == "==" || test.Name == "===" || test.Name == "is") && test.Kid(1).Is(ir.Null, ir.String)
	return isBlank && assignsSurely(s.Kid(2), test.Kid(0).Name)
}

// assignsSurely reports whether every way through a block ends by assigning a variable.
func assignsSurely(block *ir.Node, name string) bool {
	last := block.Kid(max(0, len(block.Kids)-1))
	if last.Is(ir.If) {
		return last.Kid(3).Is(ir.Block) && assignsSurely(last.Kid(2), name) && assignsSurely(last.Kid(3), name)
	}
	return last.Is(ir.Assign) && last.Name == "=" && last.Kid(0).Is(ir.Name) && last.Kid(0).Name == name && !last.Kid(1).Is(ir.Call, ir.Index, ir.Member)
}

// conditionsAt returns the conditions that decide whether one of the block's statements
// is reached.
func (p place) conditionsAt(statement *ir.Node) []*ir.Node {
	conditions := slices.Clone(p.conditions)
	for _, g := range p.guardsAt(statement) {
		conditions = append(conditions, g.condition)
	}
	return conditions
}

// maxAbove is how many statements above a region are searched for what it reads.
const maxAbove = 16

// definitionsAt returns the source of what the few statements above one of the
// block's give to variables.
func (p place) definitionsAt(statement *ir.Node) map[string]string {
	i, definitions := slices.Index(p.block.Kids, statement), map[string]string{}
	maps.Copy(definitions, p.definitions)
	for _, s := range p.block.Kids[max(0, i-maxAbove):i] {
		if s.Is(ir.Assign) && s.Kid(0).Is(ir.Name) && s.Kid(1) != nil {
			definitions[s.Kid(0).Name] = s.Kid(1).Text
		}
	}
	return definitions
}

// fixedAt returns the variables that are sure to hold a literal when one of the block's
// statements is reached.
func (p place) fixedAt(statement *ir.Node) map[string]bool {
	fixed := map[string]bool{}
	i := slices.Index(p.block.Kids, statement)
	above := p.block.Kids[max(0, i-maxAbove):i]
	for j, s := range above {
		for name := range ir.Bindings(s) {
			v := s.Kid(1)
			if at := slices.Index(ir.Names(s.Kid(0)), name); v.Is(ir.Tuple) && s.Kid(0).Is(ir.Tuple) && at >= 0 {
				v = v.Kid(at)
			}
			fixed[name] = s.Is(ir.Assign) && (s.Name == "=" || s.Declares()) && (isLiteralChoice(v) || (ir.IsCollection(v) || ir.IsEmpty(v) || isBare(s)) && !anyMentions(above[j+1:], name))
		}
	}
	return fixed
}

// isFixed reports whether a fact speaks of such a variable, or of a part of it.
func (r *region) isFixed(f walk.Fact) bool {
	variable, _, _ := strings.Cut(f.Label, ".")
	return r.fixed[variable]
}

// isLiteralChoice recognises a literal, and a switch that gives one of some numbers or texts.
func isLiteralChoice(n *ir.Node) bool {
	if !n.Is(ir.Switch) {
		return n.Is(ir.Number, ir.String, ir.Bool, ir.Null)
	}
	return !slices.ContainsFunc(n.Kids[2:], func(c *ir.Node) bool { return !cmp.Or(c.Kid(2).Kid(0), c.Kid(2)).Is(ir.Number, ir.String) })
}
