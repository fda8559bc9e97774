package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A function often has a rewrite in one place and a real edit in another. To see what the one
// does, the new function is set beside itself with just that undone.

// undoneIn returns a new block in which the region, and the edits that go with it, are as in the old block.
func (r *region) undoneIn(old, now *ir.Node) *ir.Node {
	cells, undone := align(old.Kids, now.Kids), *now
	joined := r.cellsOfEdit(cells)
	undone.Kids = nil
	for i, c := range cells {
		switch {
		case !c.clean() && !slices.Contains(joined, i):
			undone.Kids = append(undone.Kids, c.now...)
		case !c.clean() && len(joined) == 1 && len(c.old) == 1 && len(c.now) == 1:
			undone.Kids = append(undone.Kids, r.undoneWithin(c.old[0], c.now[0]))
		default:
			undone.Kids = append(undone.Kids, c.old...)
		}
	}
	return &undone
}

// undoneWithin returns an old statement, or if the region lies in one of its blocks, the new one with that undone.
func (r *region) undoneWithin(old, now *ir.Node) *ir.Node {
	holdsAll := func(block *ir.Node, side *walk.Side) bool {
		return block.Is(ir.Block) && !slices.ContainsFunc(side.Code, func(n *ir.Node) bool { return !block.Holds(n) })
	}
	for i, block := range now.Kids {
		if old.Kind == now.Kind && holdsAll(block, r.after) && holdsAll(old.Kid(i), r.before) {
			undone := *now
			undone.Kids = slices.Clone(now.Kids)
			if undone.Kids[i] = r.undoneIn(old.Kid(i), block); slices.Equal(undone.Kids[i].Kids, old.Kid(i).Kids) {
				break // it has no other edit
			}
			return &undone
		}
	}
	return old
}

// cellsOfEdit returns the indexes of the cells that hold the region, and of the edited ones
// that stand next to those or share an assigned variable with them.
func (r *region) cellsOfEdit(cells []cell) (joined []int) {
	own := slices.Concat(r.before.Code, r.after.Code)
	for i, c := range cells {
		if slices.ContainsFunc(slices.Concat(c.old, c.now), func(s *ir.Node) bool { return slices.ContainsFunc(own, s.Holds) }) {
			joined = append(joined, i)
		}
	}
	for at := 0; at < len(joined); at++ {
		i := joined[at]
		for j, c := range cells {
			if !c.clean() && !cells[i].clean() && !slices.Contains(joined, j) && (j == i-1 || j == i+1 || c.feeds(cells[i]) || cells[i].feeds(c)) {
				joined = append(joined, j)
			}
		}
	}
	return joined
}

// feeds reports whether another cell names a variable that this one assigns.
func (c cell) feeds(other cell) bool {
	for name := range assignedIn(slices.Collect(ir.Own(slices.Concat(c.old, c.now)...))) {
		if !walk.IsError(name) && anyMentions(slices.Concat(other.old, other.now), name) {
			return true
		}
	}
	return false
}
