package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A cell holds old statements and the new ones that took their place.
type cell struct{ old, now []*ir.Node }

func (c cell) clean() bool {
	return len(c.old) == 1 && len(c.now) == 1 && c.old[0].Sum == c.now[0].Sum
}

// acts reports whether the new statements give something to a call, other than one that allocates.
func (c cell) acts() bool {
	return ir.Any(ir.Own(c.now...), func(n *ir.Node) bool {
		return n.Is(ir.Call) && len(n.Kids) > 1 && n.Kid(0).Text != "new" && n.Kid(0).Text != "make"
	})
}

// align lines up two lists of statements: first the equal ones, then among the
// rest those that look alike.
func align(old, now []*ir.Node) []cell {
	var cells []cell
	for _, c := range split(cell{old, now}, func(n *ir.Node) uint64 { return n.Sum }) {
		if c.clean() {
			cells = append(cells, c)
			continue
		}
		for _, c := range split(c, likeness) {
			if len(c.old) > 0 && len(c.now) > 0 && (len(c.old)+len(c.now) == 2 || max(lines(c.old), lines(c.now)) <= longRegion) {
				cells = append(cells, c)
				continue
			}
			cells = append(cells, c.apart()...)
		}
	}
	return cells
}

// apart gives each statement a cell of its own, but for two that end the sides with one branch.
func (c cell) apart() (cells []cell) {
	var last []cell
	if o, n := len(c.old)-1, len(c.now)-1; o >= 0 && n >= 0 && c.old[o].Is(ir.If) && c.now[n].Is(ir.If) && c.old[o].Kid(2).Sum == c.now[n].Kid(2).Sum {
		last, c = []cell{{c.old[o:], c.now[n:]}}, cell{c.old[:o], c.now[:n]}
	}
	for i := range c.old {
		cells = append(cells, cell{old: c.old[i : i+1]})
	}
	for i := range c.now {
		cells = append(cells, cell{now: c.now[i : i+1]})
	}
	return append(cells, last...)
}

// likeness is equal for a statement and, most often, its edited self.
func likeness(n *ir.Node) uint64 {
	var part *ir.Node
	switch {
	case n.Is(ir.Assign, ir.Call):
		part = n.Kid(0)
	case n.Is(ir.If):
		part = n.Kid(1)
	}
	sum := uint64(n.Kind)
	if part != nil {
		return sum + part.Sum
	}
	for _, b := range []byte(n.Name) {
		sum = sum*131 + uint64(b)
	}
	return sum
}

// maxAlignment bounds the table of split. Past it, what is left is one cell.
const maxAlignment = 1 << 18

// split cuts a cell at a longest common subsequence of its statements' keys.
func split(c cell, key func(*ir.Node) uint64) []cell {
	var head, tail []cell
	for len(c.old) > 0 && len(c.now) > 0 && key(c.old[0]) == key(c.now[0]) {
		head, c = append(head, cell{c.old[:1], c.now[:1]}), cell{c.old[1:], c.now[1:]}
	}
	for o, n := len(c.old)-1, len(c.now)-1; o >= 0 && n >= 0 && key(c.old[o]) == key(c.now[n]); o, n = o-1, n-1 {
		tail, c = append(tail, cell{c.old[o:], c.now[n:]}), cell{c.old[:o], c.now[:n]}
	}
	slices.Reverse(tail)
	if len(c.old)*len(c.now) > maxAlignment {
		return slices.Concat(head, []cell{c}, tail)
	}
	return slices.Concat(head, splitMiddle(c, key), tail)
}

func splitMiddle(c cell, key func(*ir.Node) uint64) []cell {
	width := len(c.now) + 1
	best := make([]int, (len(c.old)+1)*width)
	for i, o := range slices.Backward(c.old) {
		for j, n := range slices.Backward(c.now) {
			if best[i*width+j] = max(best[(i+1)*width+j], best[i*width+j+1]); key(o) == key(n) {
				best[i*width+j] = best[(i+1)*width+j+1] + 1
			}
		}
	}
	var cells []cell
	var i, j, fromOld, fromNew int
	flush := func(i, j int) {
		if i > fromOld || j > fromNew {
			cells = append(cells, cell{c.old[fromOld:i], c.now[fromNew:j]})
		}
		fromOld, fromNew = i, j
	}
	for i < len(c.old) && j < len(c.now) {
		switch {
		case key(c.old[i]) == key(c.now[j]):
			flush(i, j)
			i, j = i+1, j+1
			flush(i, j)
		case best[(i+1)*width+j] >= best[i*width+j+1]:
			i++
		default:
			j++
		}
	}
	flush(len(c.old), len(c.now))
	return cells
}

func lines(statements []*ir.Node) int {
	if len(statements) == 0 {
		return 0
	}
	return statements[len(statements)-1].End - statements[0].Line + 1
}
