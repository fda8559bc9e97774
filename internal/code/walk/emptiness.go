package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Python's max and min, and JavaScript's reduce, fail on an empty list unless they are given a value for that.

// A fold is such a call.
type fold struct {
	list       *ir.Node
	hasDefault bool
}

// foldOf returns the fold that a node is, or one without a list.
func foldOf(lang code.Language, n *ir.Node) fold {
	callee, last := n.Kid(0), n.Kid(max(len(n.Kids), 1)-1)
	switch {
	case !n.Is(ir.Call) || len(n.Kids) < 2:
	case lang == code.Python && (callee.Text == "max" || callee.Text == "min") && isPath(n.Kid(1)) && (len(n.Kids) == 2 || n.Kid(2).Is(ir.Keyword)):
		return fold{n.Kid(1), slices.ContainsFunc(n.Kids[2:], func(k *ir.Node) bool { return k.Name == "default" })}
	case lang.IsScript() && callee.Is(ir.Member) && Mentions("reduce reduceRight", callee.Name) && isPath(callee.Kid(0)) && !last.Is(ir.Other):
		return fold{callee.Kid(0), len(n.Kids) > 2}
	}
	return fold{}
}

// NeedsItems recognises a fold that has no value for an empty list.
func NeedsItems(lang code.Language, n *ir.Node) bool {
	f := foldOf(lang, n)
	return f.list != nil && !f.hasDefault
}

// checkFold crashes if a call is such a fold, and its list is empty. That is only asked if the edit gave it a default, or took that away.
func (m *machine) checkFold(call *ir.Node) {
	f := foldOf(m.scene.lang, call)
	if f.list == nil || f.hasDefault || m.shadowed(call.Kid(0).Text) && m.dialect.floors {
		return
	}
	items := m.peek(m.eval(f.list))
	if items.kind == unread && m.scene.changed[call] && m.scene.foldsWithDefault(f.list) && m.side.mayBeEmpty(f.list) {
		items = m.length(items, map[bool]string{true: "len(_)", false: "_.length"}[m.dialect.floors])
		items.kind = sized
	}
	if items.in != nil && m.epoch[items.in.origin] > 0 {
		return // it may have been filled since
	} else if items.kind == falsy {
		m.note("`" + f.list.Text + "` is " + m.dialect.aList)
	}
	if items.kind == falsy || items.kind == sized && items.num == 0 || items.kind == list && len(items.items()) == 0 && !items.seq.lost {
		m.crash(call, "an empty list")
	}
}

func (s *Scene) foldsWithDefault(list *ir.Node) bool {
	return ir.Any(ir.Own(slices.Concat(s.old.Statements(), s.now.Statements())...), func(n *ir.Node) bool {
		f := foldOf(s.lang, n)
		return f.hasDefault && s.changed[n] && f.list.Sum == list.Sum
	})
}

// neverEmpty matches some of the values that always have an item.
var neverEmpty = lazy.Regexp(`\.r?split\(.|\bor\b|\|\||\?\?|\+|\.concat\(`)

// mayBeEmpty reports whether a function has no word of a list before it is folded, but for making it in a way that may give it no items.
func (s *Side) mayBeEmpty(list *ir.Node) bool {
	made := map[*ir.Node]bool{}
	return !ir.Any(ir.Own(s.Function.Kid(1)), func(n *ir.Node) bool {
		if v := n.Kid(1); n.Is(ir.Assign) && v != nil && !v.Is(ir.List, ir.Tuple, ir.If) && !neverEmpty().MatchString(v.Text) {
			made[n.Kid(0)] = true
		}
		return n.Sum == list.Sum && n.Line < list.Line && !made[n]
	})
}
