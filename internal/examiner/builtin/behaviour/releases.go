package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// An edit often trades a written close for a block that closes by itself: Python's with, or Java's try with
// resources. The two differ once a call fails, so such a block is given the statement that it stands for.

// spellReleases does that for the blocks of each function whose other self has the statement written out.
func (f *file) spellReleases(other *file) {
	isSpelt := false
	f.root.Walk(func(block *ir.Node) bool {
		name, method := resourceOf(block)
		if name == nil || !strings.Contains(other.root.Text, name.Text+"."+method) {
			return true
		}
		fn := f.functionAround(block)
		if release := releaseIn(other.twinOf(fn), name, method); release != nil && leavesToBlock(fn, block, name, method) {
			block.Release(release)
			isSpelt = true
		}
		return true
	})
	if isSpelt {
		f.root.Salt(nil)
	}
}

// resourceOf returns the one thing that a block is sure to give up at its end, and the method by which it does.
func resourceOf(block *ir.Node) (name *ir.Node, method string) {
	if !block.Is(ir.With, ir.Try) || block.Is(ir.With) && block.Kid(2) != nil {
		return nil, ""
	}
	switch resources := block.Resources(); {
	case len(resources) != 1:
	case resources[0].Declares(), resources[0].Is(ir.Assign) && resources[0].Kid(0).Is(ir.Name) && strings.HasPrefix(resources[0].Text, "open("):
		return resources[0].Kid(0), "close"
	case resources[0].Is(ir.Name, ir.Member) && strings.HasSuffix(resources[0].Text, "lock") && strings.HasPrefix(block.Text, "with"):
		return resources[0], "release"
	}
	return nil, ""
}

// leavesToBlock reports whether a function leaves a resource to one block, which neither replaces it nor reckons with a null.
func leavesToBlock(fn, block, name *ir.Node, method string) bool {
	return !strings.Contains(fn.Text, name.Text+"."+method) && ir.Bindings(fn)[name.Text] <= 1 &&
		!slices.ContainsFunc(testsIn([]*ir.Node{block}), func(test *ir.Node) bool { return test.Has(ir.Null) && walk.Mentions(test.Text, name.Text) })
}

// releaseIn returns a function's statement that only calls a method of a resource, or nil.
func releaseIn(fn, name *ir.Node, method string) *ir.Node {
	for n := range ir.Own(fn.Kid(1)) {
		if n.Is(ir.Call) && n.Whole == name.Text+"."+method+"()" {
			return n
		}
	}
	return nil
}

// functionAround returns the innermost function that holds a node, or nil.
func (f *file) functionAround(inner *ir.Node) (fn *ir.Node) {
	f.root.Walk(func(n *ir.Node) bool {
		isAround := n == f.root || n.Line <= inner.Line && inner.End <= n.End
		if isAround && n.Is(ir.Func) && n.Holds(inner) {
			fn = n
		}
		return isAround
	})
	return fn
}

// twinOf returns the file's one function with the name of another file's, or nil.
func (f *file) twinOf(fn *ir.Node) *ir.Node {
	if fn == nil || fn.Name == "" {
		return nil
	}
	if twin, isOne := sole(slices.Collect(ir.Own(f.root)), func(n *ir.Node) bool { return n.Is(ir.Func) && n.Name == fn.Name }); isOne {
		return twin
	}
	return nil
}
