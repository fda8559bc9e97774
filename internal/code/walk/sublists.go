package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// rowLength is that of the list which an input is given so that a part of it can be taken.
const rowLength = 6

// row returns that list. Its items are counted from 1.
func row() value {
	items := make([]value, rowLength)
	for i := range items {
		items[i] = integer(i + 1)
	}
	return compound(list, "", items...)
}

// takesRow reports whether the value of a slice is needed, in Python or JavaScript, and it is that of a
// parameter which may as well be a row of numbers.
func (m *machine) takesRow(object value) bool {
	isNeeded := m.probe.asksForValue() || m.conduct != nil
	if !m.dialect.dynamic || !isNeeded || object.in == nil || object.in.origin != "‹"+object.in.label+"›" {
		return false
	}
	d := m.domain(object.in)
	mayHoldNumbers := d.typ == (declared{}) && natureOf(d.label) == list || d.typ.kind == list && (parseType(d.typ.item).kind == number || d.typ.item == "T")
	return mayHoldNumbers && d.uses&^(asRow|asSize|asEmptiness|asTruth|asNull) == 0 &&
		!slices.ContainsFunc(m.scene.sides(), func(side *Side) bool { return !side.LeavesAlone(d.label) || side.handsOver(d.label) })
}

// handsOver reports whether a statement of the function only passes a variable to a call, which may well be there to alter it.
func (s *Side) handsOver(name string) bool {
	return ir.Any(ir.Own(s.Function.Kid(1)), func(block *ir.Node) bool {
		return block.Is(ir.Block) && slices.ContainsFunc(block.Kids, func(n *ir.Node) bool {
			return n.Is(ir.Call) && slices.ContainsFunc(n.Kids[1:], func(argument *ir.Node) bool { return argument.Text == name })
		})
	})
}

// sublist takes the part of such an input that lies between two bounds, of which either may be absent.
func (m *machine) sublist(object value, from, to *ir.Node, ends []value) value {
	if object = m.read(object, asRow); object.kind != list {
		m.refuse()
	}
	bounds := m.boundsWithin(object, len(object.items()), from, to, ends)
	return derived(compound(list, "", slices.Clone(object.items()[bounds[0]:bounds[1]])...))
}

// partOfSized takes a part of an input of which only the length is known. So is that of the part.
func (m *machine) partOfSized(n *ir.Node, object value, from, to *ir.Node, ends []value) value {
	if !m.dialect.floors {
		written := []int{0, int(object.num), int(object.num)}
		for i, end := range []*ir.Node{from, to} {
			if end != nil {
				written[i] = m.whole(ends[i])
			}
		}
		if written[0] < 0 || !slices.IsSorted(written) {
			m.refuse() // it fails, unless Go's has room past its end
		}
	}
	return onlyMeasurable(m.fresh(n.Source(), beyond), func() value {
		bounds := m.boundsWithin(object, int(object.num), from, to, ends)
		return integer(bounds[1] - bounds[0])
	})
}

// boundsWithin returns where a slice starts and ends. A bound may count from the end, or lie outside.
func (m *machine) boundsWithin(object value, length int, from, to *ir.Node, ends []value) [2]int {
	bounds := [2]int{0, length}
	for i, end := range []*ir.Node{from, to} {
		if end == nil {
			continue
		}
		if d := m.source(m.settle(ends[i], asNumber)); d != nil && d != object.from {
			d.add(integer(1))
			d.add(integer(2))
		}
		if bounds[i] = m.whole(ends[i]); bounds[i] < 0 {
			bounds[i] += length
		}
		bounds[i] = min(max(bounds[i], 0), length)
	}
	return [2]int{bounds[0], max(bounds[0], bounds[1])}
}
