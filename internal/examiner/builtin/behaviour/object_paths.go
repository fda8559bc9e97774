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

// objectPaths gives one path to an object, by whichever of its names a side reaches it. A class and its instances
// count as one object, since they share the class's fields.
type objectPaths struct {
	lang code.Language
	side *walk.Side
	// holds maps a place to the object that earlier lines put there.
	holds map[string]string
}

// lendingMethods are those of Rust that hand on the object that they are called on.
const lendingMethods = "as_mut as_ref as_deref as_deref_mut borrow borrow_mut unwrap expect"

// pathsAt reads the assignments above one of a side's lines. It leaves out a place that they set twice, and a
// second name that a run of the side sees being given.
func pathsAt(line int, lang code.Language, scope *ir.Node, side *walk.Side) objectPaths {
	paths, isSet := objectPaths{lang, side, map[string]string{}}, map[string]bool{}
	set := func(place, object string) {
		maps.DeleteFunc(paths.holds, func(other, held string) bool { return other == place || held == place })
		if object != "" && !isSet[place] {
			paths.holds[place] = object
		}
		isSet[place] = true
	}
	for _, n := range assignmentsInOrder(line, scope) {
		target, v := n.Kid(0), n.Kid(1)
		if v.Is(ir.Assign) {
			v = v.Kid(0)
		} else if target.Is(ir.Tuple) && v.Is(ir.Index) && lang == code.Go {
			target = target.Kid(0) // the other is ok
		}
		switch {
		case side.Holds(n) && (paths.unwrapped(v) == v || v.Is(ir.Borrow)):
			set(paths.ofPlace(target), "")
		case strings.HasPrefix(target.Text, "{"):
			for _, name := range ir.Names(target) {
				set(name, paths.ofObject(v)+"."+name)
			}
		case paths.unwrapped(v).Is(ir.Name, ir.Member, ir.Index):
			set(paths.ofPlace(target), paths.ofObject(v))
		default:
			set(paths.ofPlace(target), "")
		}
	}
	return paths
}

// assignmentsInOrder returns what a function assigns or declares above a line. Of `a = b = c`, the one to b comes first.
func assignmentsInOrder(line int, fn *ir.Node) (all []*ir.Node) {
	latest := 0
	for n := range ir.Own(fn.Kid(1)) {
		if !n.Is(ir.Assign) || n.Kid(1) == nil || n.Name != "=" && !n.Declares() || n.Line >= line {
			continue
		}
		if len(all) == 0 || all[latest].Kid(1) != n {
			latest = len(all)
		}
		all = slices.Insert(all, latest, n)
	}
	return all
}

// ofObject returns the path of what an expression gives.
func (p objectPaths) ofObject(n *ir.Node) string {
	n = p.unwrapped(n)
	if n.Is(ir.Name) && (walk.Mentions("this self cls that", n.Text) || p.side.Lineage.Declares(n.Text)) || strings.HasSuffix(n.Text, ".this") {
		return "this"
	}
	place := p.ofPlace(n)
	return cmp.Or(p.holds[place], place)
}

// ofPlace returns the path of a variable, a field or an entry, whatever it holds.
func (p objectPaths) ofPlace(n *ir.Node) string {
	switch _, isLocal := p.side.Locals[n.Text]; {
	case n.Is(ir.Member):
		return p.ofObject(n.Kid(0)) + "." + n.Name
	case n.Is(ir.Index) && n.Kid(1) != nil:
		return p.ofObject(n.Kid(0)) + "[" + n.Kid(1).Text + "]"
	case n.Is(ir.Name) && p.lang == code.Java && !isLocal:
		return "this." + n.Text
	}
	return n.Text
}

// unwrapped goes past Rust's loans and Go's cuts, which make no copy.
func (p objectPaths) unwrapped(n *ir.Node) *ir.Node {
	switch {
	case n.Is(ir.Borrow), n.Is(ir.Slice) && p.lang == code.Go:
		return p.unwrapped(n.Kid(0))
	case n.Is(ir.Call) && p.lang == code.Rust && n.Kid(0).Is(ir.Member) && walk.Mentions(lendingMethods, n.Kid(0).Name):
		return p.unwrapped(n.Kid(0).Kid(0))
	}
	return n
}

// spelling is equal for expressions that a run knows to be one.
func (p objectPaths) spelling(n *ir.Node) string {
	if p.lang == code.Java {
		return strings.TrimPrefix(n.Text, "this.")
	}
	return n.Text
}
