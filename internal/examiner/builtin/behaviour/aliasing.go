package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// Lines further up may give one thing a second name. A run that starts below them would take it for two things.

// writesThroughAlias reports whether a region goes by both names, and writes by either.
func (r *region) writesThroughAlias() bool {
	return r.writesThroughPointer() || sharesWrittenObject(r.scope, r.after) || sharesWrittenObject(r.oldScope, r.before)
}

// writesThroughPointer does so for a variable and a pointer to it.
func (r *region) writesThroughPointer() bool {
	if r.lang != code.Go && r.lang != code.Rust {
		return false
	}
	statements := slices.Concat(r.before.Statements(), r.after.Code)
	names := func(name string) bool {
		return slices.ContainsFunc(statements, func(n *ir.Node) bool { return walk.Mentions(n.Text, name) })
	}
	for n := range ir.Own(r.scope.Kid(1), r.oldScope.Kid(1)) {
		if !n.Is(ir.Assign) || !n.Kid(1).Is(ir.Borrow) || !n.Kid(1).Kid(0).Is(ir.Name, ir.Member, ir.Index) {
			continue
		}
		pointer, target := n.Kid(0).Text, n.Kid(1).Kid(0).Text
		isInside := slices.ContainsFunc(statements, func(s *ir.Node) bool { return s.Holds(n) })
		writes := func(s *ir.Node) bool {
			return s.Is(ir.Assign) && !s.Declares() && s.Kid(0).Text != pointer && (walk.Mentions(s.Kid(0).Text, pointer) || walk.Mentions(s.Kid(0).Text, target))
		}
		if !isInside && names(pointer) && names(target) && ir.Any(ir.Own(statements...), writes) {
			return true
		}
	}
	return false
}

// sharesWrittenObject reports whether a side alters an object by one name of `b = a`, and looks into it by the other.
func sharesWrittenObject(scope *ir.Node, side *walk.Side) bool {
	return side != nil && ir.Any(ir.Own(scope.Kid(1)), func(n *ir.Node) bool {
		if !n.Is(ir.Assign) || !n.Kid(0).Is(ir.Name, ir.Member) || !n.Kid(1).Is(ir.Name, ir.Member) || n.End >= side.Body()[0].Line || side.Holds(n) {
			return false
		}
		a, b := n.Kid(0).Text, n.Kid(1).Text
		return altersAndReads(side, a, b) || altersAndReads(side, b, a)
	})
}

// altersAndReads reports whether a side stores in a part of one object, or calls a method that changes it, and reads what that
// would change of another.
func altersAndReads(side *walk.Side, altered, read string) bool {
	return ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
		target := n.Kid(0)
		if !target.Is(ir.Member, ir.Index) || !n.Is(ir.Assign) && (!n.Is(ir.Call) || !walk.ChangesState(target)) {
			return false
		}
		part, isIn := strings.CutPrefix(target.Text, altered)
		if !isIn || part == "" || !strings.ContainsAny(part[:1], ".[") {
			return false
		} else if n.Is(ir.Call) || target.Is(ir.Index) {
			part = strings.TrimPrefix(target.Kid(0).Text, altered)
		}
		return ir.Any(ir.Own(side.Code...), func(use *ir.Node) bool {
			return use.Is(ir.Name, ir.Member, ir.Index) && use.Text == read+part && !target.Holds(use)
		})
	})
}
