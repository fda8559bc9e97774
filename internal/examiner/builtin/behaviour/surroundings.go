package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// surround tells a side how the rest of its function bears on what its lines do.
func surround(lang code.Language, s *walk.Side, fn *ir.Node) {
	first, last := s.Code[0].Line, s.Code[len(s.Code)-1].End
	lines, defers := sourceOf(s), slices.ContainsFunc(s.Code, func(n *ir.Node) bool { return n.Has(ir.Defer) })
	head, _, _ := strings.Cut(fn.Text, "{")
	mayYield := walk.Mentions(fn.Text, "yield")
	s.IsPlain = fn.Type == "" && fn.Name != "constructor" && !fn.IsAsync() && !strings.Contains(head, "*") && !mayYield
	s.Overridden = mayYield && (lang == code.Python || lang.IsScript()) && yields(fn)
	s.Unchecked = lang == code.Java && !walk.Mentions(head, "throws")
	for n := range ir.Own(fn.Kid(1)) {
		switch isApart := n.Line < first || n.End > last; {
		case n.Is(ir.Try) && isApart:
			s.Overridden, s.Unchecked = s.Overridden || n.Kid(2).Has(ir.Return), false
			s.IsHandled = s.IsHandled || n.Kid(3) != nil && n.Kid(0).Holds(s.Code[len(s.Code)-1])
		case n.Is(ir.Defer) && isApart && slices.ContainsFunc(s.Results, func(name string) bool { return ir.Bindings(n)[name] > 0 }):
			s.Overridden = true
		case n.Is(ir.Func) && n.Name != "" && walk.Mentions(lines, n.Name):
			s.Shared = append(s.Shared, sharedBy(lang, n, s)...)
		case n.Is(ir.Block) && defers && slices.Contains(n.Kids, s.Code[0]):
			s.Declared = declaredAbove(s, n, fn)
		}
	}
}

// yields reports whether a function is a generator, whose caller never gets what it returns.
func yields(fn *ir.Node) bool {
	return ir.Any(ir.Own(fn.Kid(1)), func(n *ir.Node) bool {
		return strings.HasPrefix(n.Text, "yield") && walk.Mentions(n.Text[:min(len(n.Text), 6)], "yield")
	})
}

// sharedBy returns the variables that both a side and a named closure write.
func sharedBy(lang code.Language, closure *ir.Node, s *walk.Side) (names []string) {
	if lang == code.Python && !walk.Mentions(closure.Text, "nonlocal") {
		return nil
	}
	assigned := assignedIn(slices.Collect(ir.Own(s.Code...)))
	for n := range ir.Own(closure.Kid(1)) {
		if n.Is(ir.Assign) && !n.Declares() && n.Kid(0).Is(ir.Name) && assigned[n.Kid(0).Name] {
			names = append(names, n.Kid(0).Name)
		}
	}
	return names
}

// declaredAbove returns the variables that a side's block has declared before it.
func declaredAbove(s *walk.Side, block, fn *ir.Node) (names []string) {
	if block == fn.Kid(1) {
		names = slices.Concat(s.Parameters, s.Results)
	}
	for _, statement := range block.Kids[:slices.Index(block.Kids, s.Code[0])] {
		for _, n := range append([]*ir.Node{statement}, statement.Kids...) {
			if n.Declares() && (n == statement || statement.Is(ir.Group)) {
				names = append(names, ir.Names(n.Kid(0))...)
			}
		}
	}
	return names
}
