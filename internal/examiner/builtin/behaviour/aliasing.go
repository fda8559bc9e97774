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

// sharesWrittenObject reports whether a side alters an object by one of its names, and looks into it by the other.
func sharesWrittenObject(scope *ir.Node, side *walk.Side) bool {
	if side == nil {
		return false
	}
	altered := alteredPaths(side)
	return len(altered) > 0 && slices.ContainsFunc(namesakes(scope, side), func(names [2]string) bool {
		return slices.ContainsFunc(altered, func(path string) bool {
			return hasBothWays(side, path, names[0], names[1]) || hasBothWays(side, path, names[1], names[0])
		})
	})
}

// namesakes returns the pairs of names that the lines above a side make one, and that its function assigns nowhere else.
// A field of a class goes by the class's name, by that of an instance, and in Java by none.
func namesakes(scope *ir.Node, side *walk.Side) (pairs [][2]string) {
	for _, name := range []string{"self", "that"} {
		if _, isLocal := side.Locals[name]; isLocal && walk.Mentions(side.File.Text, name+" = this") {
			pairs = append(pairs, [2]string{name, "this"}) // a function further out may have said so
		}
	}
	for _, path := range alteredPaths(side) {
		if class, _, _ := strings.Cut(path, "."); side.Lineage.Declares(class) {
			pairs = append(pairs, [2]string{class, "self"}, [2]string{class, "cls"}, [2]string{class, "this"}, [2]string{class, ""})
		}
	}
	assigned := map[string]int{}
	for n := range ir.Own(scope.Kid(1)) {
		target, v := n.Kid(0), n.Kid(1)
		if !n.Is(ir.Assign) || n.Name != "=" && !n.Declares() {
			continue
		}
		if assigned[target.Text]++; n.End >= side.Body()[0].Line || side.Holds(n) {
			continue
		}
		switch {
		case v.Is(ir.Assign):
			pairs, assigned[v.Kid(0).Text] = append(pairs, [2]string{target.Text, v.Kid(0).Text}), -1 // that one is yet to be counted
		case !v.Is(ir.Name, ir.Member, ir.Index):
		case strings.HasPrefix(target.Text, "{"):
			for _, name := range ir.Names(target) {
				pairs = append(pairs, [2]string{name, v.Text + "." + name})
			}
		default:
			pairs = append(pairs, [2]string{target.Text, v.Text})
		}
	}
	return slices.DeleteFunc(pairs, func(names [2]string) bool { return assigned[names[0]] > 1 || assigned[names[1]] > 0 })
}

// alteredPaths returns what a side stores in or adds to, and the objects whose entries it changes.
func alteredPaths(side *walk.Side) (paths []string) {
	for n := range ir.Own(side.Code...) {
		target := n.Kid(0)
		switch writes := n.Is(ir.Assign) || n.Is(ir.Effect) && n.Name == "delete"; {
		case writes && target.Is(ir.Index), n.Is(ir.Call) && target.Is(ir.Member) && walk.ChangesState(target):
			paths = append(paths, target.Kid(0).Text)
		case writes && (target.Is(ir.Member) || n.Name == "+=" && n.Kid(1).Is(ir.List)):
			paths = append(paths, target.Text)
		}
	}
	return paths
}

// hasBothWays reports whether a path starts with one name, and a side has it under another too.
func hasBothWays(side *walk.Side, path, name, other string) bool {
	part, isIn := strings.CutPrefix(path, name)
	return isIn && (part == "" || strings.ContainsAny(part[:1], ".[")) && ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
		return n.Is(ir.Name, ir.Member, ir.Index) && n.Text == strings.TrimPrefix(other+part, ".")
	})
}
