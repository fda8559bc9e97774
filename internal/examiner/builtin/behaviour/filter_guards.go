package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pipeline"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// itemGuards returns the guards of the variable of a loop over a collection.
func (f *file) itemGuards(scope, loop *ir.Node) []guard {
	if !loop.Is(ir.Each) || loop.Name != "of" {
		return nil
	}
	if target, source := loop.Kid(0), loop.Kid(1); source.Is(ir.Call) && source.Kid(0).Text == "enumerate" && target.Is(ir.Tuple) && len(target.Kids) == 2 {
		return f.filterGuards(scope, source.Kid(1), target.Kid(1).Text)
	}
	return f.filterGuards(scope, loop.Kid(1), loop.Kid(0).Source())
}

// closureGuards returns those of the parameter of a closure, if a call gives it each item of a collection.
func (p place) closureGuards(call, closure *ir.Node) []guard {
	if callee := call.Kid(0); callee.Is(ir.Member) && walk.Mentions("map forEach filter flatMap for_each", callee.Name) && len(params(closure)) > 0 {
		return p.file.filterGuards(p.scope(), callee.Kid(0), params(closure)[0].Name)
	}
	return nil
}

// filterGuards returns what is known of a variable that holds the items of a collection in turn, because
// they were filtered: on the spot, or where a function gave them their name.
func (f *file) filterGuards(scope, collection *ir.Node, variable string) (guards []guard) {
	if collection.Is(ir.Name) {
		isGiven := func(n *ir.Node) bool { return n.Is(ir.Assign) && n.Kid(0).Text == collection.Text }
		given, _ := sole(slices.Collect(ir.Own(scope.Kid(1))), isGiven)
		collection = given.Kid(1)
	}
	if collection == nil || !plainIdentifier().MatchString(variable) {
		return nil
	}
	p := f.pipelineAt(collection)
	if p == nil || !slices.Equal(p.Variables, []string{pipeline.Item}) {
		return nil
	}
	item := map[string]*ir.Node{pipeline.Item: {Kind: ir.Name, Name: variable, Text: variable}}
	for _, s := range p.Steps {
		if s.Op == pipeline.Map {
			return nil
		} else if s.Test != nil && s.Op != pipeline.DropWhile {
			guards = append(guards, guard{ir.Substitute(s.Test, s.Test, item), s.Op != pipeline.Drop})
		}
	}
	return guards
}

// loopsOverFiltered reports whether a region has a loop whose tests read what a filter has read of its
// items. A premise about each item could deny that filter.
func (r *region) loopsOverFiltered() bool {
	return r.now.loopsOverFiltered(r.scope, r.after) || r.old.loopsOverFiltered(r.oldScope, r.before)
}

func (f *file) loopsOverFiltered(scope *ir.Node, side *walk.Side) bool {
	return ir.Any(ir.Own(side.Statements()...), func(loop *ir.Node) bool {
		return slices.ContainsFunc(f.itemGuards(scope, loop), func(g guard) bool {
			return ir.Any(ir.Own(testsIn(loop.Kids[2:3])...), func(n *ir.Node) bool {
				return n.Is(ir.Member) && walk.Mentions(loop.Kid(0).Text, n.Kid(0).Text) && walk.Mentions(g.condition.Text, n.Text)
			})
		})
	})
}
