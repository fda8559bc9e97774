package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// Lines further up may give one thing a second name. A run that starts below them would take it for two things.

// writesThroughAlias reports whether a region goes by both names, and writes by either.
func (r *region) writesThroughAlias() bool {
	return r.writesThroughPointer() || sharesWrittenObject(r.lang, r.scope, r.after) || sharesWrittenObject(r.lang, r.oldScope, r.before)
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

// sharesWrittenObject reports whether a side alters an object by one of its names, and looks into it by another.
func sharesWrittenObject(lang code.Language, scope *ir.Node, side *walk.Side) bool {
	return side != nil && slices.ContainsFunc(storesOf(side), func(s store) bool {
		paths := pathsAt(s.target.Line, lang, scope, side)
		pathOf := paths.ofObject
		if s.replaces {
			pathOf = paths.ofPlace
		}
		altered := pathOf(s.target)
		return ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
			return n.Is(ir.Name, ir.Member, ir.Index) && paths.spelling(n) != paths.spelling(s.target) && pathOf(n) == altered
		})
	})
}

// A store replaces what a field holds, or else changes the entries of its target.
type store struct {
	target   *ir.Node
	replaces bool
}

// storesOf returns what a side stores in or adds to.
func storesOf(side *walk.Side) (stores []store) {
	for n := range ir.Own(side.Code...) {
		target := n.Kid(0)
		if target == nil {
			continue
		}
		_, isLocal := side.Locals[target.Text]
		switch writes := n.Is(ir.Assign) && !n.Declares() || n.Is(ir.Effect) && n.Name == "delete"; {
		case writes && target.Is(ir.Index), n.Is(ir.Call) && target.Is(ir.Member) && walk.ChangesState(target):
			stores = append(stores, store{target.Kid(0), false})
		case n.Is(ir.Call) && target.Is(ir.Name) && walk.Mentions("delete clear", target.Name) && n.Kid(1) != nil:
			stores = append(stores, store{n.Kid(1), false})
		case writes && n.Name == "+=" && n.Kid(1).Is(ir.List):
			stores = append(stores, store{target, false})
		case writes && (target.Is(ir.Member) || target.Is(ir.Name) && !isLocal):
			stores = append(stores, store{target, true})
		}
	}
	return stores
}
