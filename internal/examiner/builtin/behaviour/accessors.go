package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A run takes a property for a plain field. That is wrong once the lines write to it, or to what it is worked out from.

// accessorsOf returns the getters and the setters of a file.
func accessorsOf(root *ir.Node) (accessors []*ir.Node) {
	root.Walk(func(n *ir.Node) bool {
		if n.Is(ir.Func) && n.Name != "" && (isSetter(n) || isDeclaredAs(n, "get") || n.Name == "__len__" || walk.Mentions(n.Type, "property")) {
			accessors = append(accessors, n)
		}
		return true
	})
	return accessors
}

func isSetter(fn *ir.Node) bool {
	return isDeclaredAs(fn, "set") || strings.Contains(fn.Type, "@"+fn.Name+".setter")
}

// isDeclaredAs reports whether a keyword stands before a JavaScript method's name.
func isDeclaredAs(fn *ir.Node, keyword string) bool {
	head, _, _ := strings.Cut(fn.Text, "(")
	return strings.HasSuffix(" "+head, " "+keyword+" "+fn.Name)
}

// writesThroughAccessor reports whether a region's key could turn on what one of its file's accessors does.
func (r *region) writesThroughAccessor() bool {
	return r.now.writesThroughAccessor(r.after) || r.old.writesThroughAccessor(r.before)
}

func (f *file) writesThroughAccessor(side *walk.Side) bool {
	return side != nil && len(f.accessors) > 0 && slices.ContainsFunc(storesOf(side), func(s store) bool {
		path, field := s.target.Text, code.LastName(s.target.Text)
		return field != path && slices.ContainsFunc(f.accessors, func(fn *ir.Node) bool {
			if isSetter(fn) {
				return fn.Name == field && !onlyStores(fn)
			}
			return fn.Name != field && readsAfter(side, useOf(fn, strings.TrimSuffix(path, "."+field)), path) &&
				ir.Any(ir.Own(fn.Kid(1)), func(n *ir.Node) bool { return n.Is(ir.Member) && n.Name == field })
		})
	})
}

// useOf returns the code that runs a getter of an object.
func useOf(getter *ir.Node, object string) string {
	if getter.Name == "__len__" {
		return "len(" + object + ")"
	}
	return object + "." + getter.Name
}

// onlyStores recognises a setter that puts its argument in a field as it is.
func onlyStores(setter *ir.Node) bool {
	body := setter.Kid(1)
	return body != nil && len(body.Kids) == 1 && body.Kid(0).Is(ir.Assign) && body.Kid(0).Name == "=" && body.Kid(0).Kid(1).Is(ir.Name)
}

// readsAfter reports whether a side may come to one expression once it has had another: further down, or in a loop.
func readsAfter(side *walk.Side, read, written string) bool {
	hasPassed := false
	return ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
		hasPassed = hasPassed || n.Text == written || n.Is(ir.Loop, ir.Each)
		return hasPassed && n.Is(ir.Member, ir.Call) && n.Text == read
	})
}
