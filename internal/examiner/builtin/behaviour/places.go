package behaviour

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A place is a block, and how it is reached.
type place struct {
	file  *file
	block *ir.Node
	// funcs are the functions around it, outermost first.
	funcs  []*ir.Node
	guards []guard
	// given are the guards of a closure that is about to be entered.
	given []guard
	// conditions are those of the branches and loops around it, within its function.
	conditions []*ir.Node
	// definitions are those that [place.definitionsAt] gives for the block's statement.
	definitions map[string]string
	// ends is set if nothing of the function comes after the block.
	ends bool
	// listed is set within a loop over a written list, whose items a question
	// about the block alone would have to make up.
	listed bool
	// looped is set within the body of a loop of its function.
	looped bool
	// role says what the block is to its statement, and header tells it from
	// others in that role.
	role, header string
	// taker is the name of the function that is given its closure, if any.
	taker string
	// cell is the index of its statement's cell in the enclosing block.
	cell int
}

func (p place) statements() []*ir.Node {
	if p.block == nil {
		return nil
	}
	return p.block.Kids
}

// scope returns the innermost function, or the block if it is in none.
func (p place) scope() *ir.Node {
	if len(p.funcs) == 0 {
		return p.block
	}
	return p.funcs[len(p.funcs)-1]
}

// function returns the name of the innermost function that has one.
func (p place) function() string {
	for _, fn := range slices.Backward(p.funcs) {
		if fn.Name != "" {
			return ir.OneLine(fn.Name)
		}
	}
	return ""
}

// closureAt returns the innermost function, if it has no name and starts on the
// line of a node. A line number would not tell that node from what is around it.
func (p place) closureAt(n *ir.Node) *ir.Node {
	if last := len(p.funcs) - 1; last >= 0 && p.funcs[last].Name == "" && p.funcs[last].Line == n.Line {
		return p.funcs[last]
	}
	return nil
}

// below returns the blocks that lie directly within one of p's statements.
func (p place) below(statement *ir.Node, cell int) []place {
	inner := place{file: p.file, funcs: p.funcs, conditions: p.conditions, cell: cell, listed: p.listed, looped: p.looped, ends: p.ends && statement == p.block.Kids[len(p.block.Kids)-1]}
	if len(p.funcs) > 0 {
		inner.guards, inner.definitions = p.guardsAt(statement), p.definitionsAt(statement)
		inner.listed = inner.listed || statement.Is(ir.Each) && statement.Kid(1).Is(ir.Name) && p.fixedAt(statement)[statement.Kid(1).Name]
	}
	return inner.collect(nil, statement)
}

func (p place) collect(found []place, n *ir.Node) []place {
	if n == nil || n.Promised() != nil && n.Promised().End == n.End {
		return found // a handler on its call's line could not be cited alone
	}
	if n.Kind == ir.Block {
		p.block = n
		return append(found, p)
	}
	for i, k := range n.Kids {
		inner := p
		inner.role, inner.ends = strconv.Itoa(int(n.Kind))+"."+strconv.Itoa(i), p.ends && n.Is(ir.If)
		if n.Is(ir.If, ir.Loop) {
			inner.conditions = append(slices.Clip(p.conditions), n.Condition())
		}
		inner.looped = n.Is(ir.Loop, ir.Each) || p.looped && !n.Is(ir.Func)
		if n.Is(ir.Call) && k.Is(ir.Func) {
			inner.taker = code.LastName(n.Kid(0).Text)
			inner.given = p.closureGuards(n, k)
		}
		switch n.Kind {
		case ir.Func:
			inner.funcs, inner.guards, inner.conditions, inner.ends = append(slices.Clip(p.funcs), n), p.given, nil, true
			inner.given = nil
			inner.role, inner.header = "func "+n.Name, p.header+firstLine(n.Text)
		case ir.If:
			inner.guards, inner.header = append(slices.Clip(p.guards), guard{n.Kid(1), i == 2}), n.Kid(1).Text
			if init := n.Kid(0); init.Is(ir.Assign) && init.Kid(0).Is(ir.Name) && init.Kid(1) != nil && p.definitions != nil {
				inner.definitions = maps.Clone(p.definitions)
				inner.definitions[init.Kid(0).Name] = init.Kid(1).Text
			}
		case ir.Loop, ir.Each:
			inner.listed = p.listed || n.Is(ir.Each) && n.Kid(1).Is(ir.List, ir.Tuple)
			if k.Is(ir.Block) && !slices.ContainsFunc(n.Kids[:i], func(earlier *ir.Node) bool { return earlier.Is(ir.Block) }) {
				inner.guards = slices.Concat(p.guards, loopGuards(n), p.file.itemGuards(p.scope(), n))
			}
		case ir.Case, ir.Catch, ir.Other, ir.Select, ir.Call:
			inner.header += firstLine(n.Text)
			if failed := doneGuard(n); failed != nil {
				inner.guards = append(slices.Clip(p.guards), guard{failed, true})
			}
		}
		found = inner.collect(found, k)
	}
	return found
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line[:min(len(line), 80)]
}

// pairPlaces calls visit for every new block that differs from its old self,
// or has none.
func pairPlaces(old, now []place, visit func(old, now place)) {
	partners := make([]place, len(now))
	for _, alike := range []func(a, b place) bool{
		func(a, b place) bool { return a.block.Sum == b.block.Sum && a.header == b.header },
		func(a, b place) bool { return a.header == b.header && a.sharesBodyWith(b) },
		func(a, b place) bool { return a.sharesBodyWith(b) && a.receiver() == b.receiver() },
		func(a, b place) bool {
			return a.header == b.header && (a.cell == b.cell || strings.HasPrefix(a.role, "func "))
		},
		func(a, b place) bool { return a.block.Sum == b.block.Sum },
		func(a, b place) bool {
			return a.cell == b.cell || len(a.role) > len("func ") && strings.HasPrefix(a.role, "func ")
		},
	} {
		for j, n := range now {
			if partners[j].block != nil {
				continue
			}
			if i := slices.IndexFunc(old, func(o place) bool { return o.role == n.role && alike(o, n) }); i >= 0 {
				partners[j] = old[i]
				old = slices.Delete(old, i, i+1)
			}
		}
	}
	for j, n := range now {
		if o := partners[j]; o.block != nil && (o.isStrangerTo(n) || o.answersOtherThan(n)) {
			visit(place{}, n)
		} else if o.block == nil || o.block.Sum != n.block.Sum {
			visit(o, n)
		}
	}
}

// isStrangerTo reports whether two branches only stand in the same spot: they are
// taken on other conditions, and share no statement.
func (p place) isStrangerTo(other place) bool {
	return p.header != other.header && len(p.guards) > 0 && !strings.HasPrefix(p.role, "func ") &&
		!slices.ContainsFunc(p.block.Kids, func(n *ir.Node) bool {
			return slices.ContainsFunc(other.block.Kids, func(o *ir.Node) bool { return likeness(n) == likeness(o) })
		})
}

// answersOtherThan reports whether two closures that are one test each are given to different
// functions, as to some and to every. Their answers need not mean the same.
func (p place) answersOtherThan(other place) bool {
	isTest := func(p place) bool { return p.taker != "" && len(p.block.Kids) == 1 && p.block.Kid(0).Kid(0).IsTest() }
	return p.taker != other.taker && isTest(p) && isTest(other)
}

// sharesBodyWith reports whether two functions have most of their statements in common. That
// tells an overload that took over a body from the one that kept the signature.
func (p place) sharesBodyWith(other place) bool {
	if len(p.role) <= len("func ") || !strings.HasPrefix(p.role, "func ") {
		return false
	}
	was, is := p.statements(), other.statements()
	kept := len(is) - len(surplus(is, was))
	return kept > 2 && 2*kept > max(len(was), len(is))
}

// receiver returns the type of the Go method whose body a place is, or "". Methods of one name
// on two types are no overloads.
func (p place) receiver() string {
	rest, isMethod := strings.CutPrefix(p.funcs[len(p.funcs)-1].Text, "func (")
	if !isMethod {
		return ""
	}
	receiver, _, _ := strings.Cut(rest, ")")
	return receiver[strings.LastIndexAny(receiver, " *")+1:]
}
