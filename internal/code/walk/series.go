package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A loop may go through several items of which nothing is known. What the code
// reads of each is an input of its own, and their facts make up a series.

// maxItems is the most that such a list holds.
const maxItems = 3

// itemMark goes into the origin of an item, and so of whatever is read from it.
func itemMark(i int) string { return "⟨" + strconv.Itoa(i+1) + "⟩" }

// itemOf returns the number, from 1, of the item that an input is read from, or 0.
func (m *machine) itemOf(in *input) int {
	item := 0
	for i := 0; i < max(maxItems, maxPolls) && strings.Contains(in.origin, "⟨"); i++ {
		if !strings.Contains(in.origin, itemMark(i)) {
			continue
		} else if item != 0 {
			m.refuse()
		}
		item = i + 1
	}
	return item
}

// labelOf returns the label of the fact about an input.
func labelOf(in *input, item int) string {
	if item == 0 {
		return in.label
	}
	return in.label + itemMark(item-1)
}

// walksThrough records which list's items are being told apart. One question has
// room for one such list.
func (m *machine) walksThrough(collection value) {
	if m.series != "" && m.series != collection.in.origin || collection.num > maxItems || m.epoch[collection.in.origin] > 0 {
		m.refuse()
	}
	m.series = collection.in.origin
}

// Merge joins the facts about the items of a list into one for each thing that
// is read of them. It reports false if an item is left out before the last, or
// one thing is given both for each item and once.
func Merge(facts []Fact) (merged []Fact, whole bool) {
	whole = true
	for _, f := range facts {
		if f.Item == 0 {
			merged = append(merged, f)
			whole = whole && !slices.ContainsFunc(facts, func(other Fact) bool { return other.Item > 0 && other.Subject == f.Subject })
			continue
		}
		series := slices.DeleteFunc(slices.Clone(facts), func(other Fact) bool { return other.Item == 0 || other.dom != f.dom })
		if slices.SortFunc(series, func(a, b Fact) int { return a.Item - b.Item }); series[0].Item != f.Item {
			continue
		}
		var claims []string
		for i, item := range series {
			verb, claim, _ := strings.Cut(item.Claim, " ")
			whole = whole && item.Item == i+1 && item.Subject == f.Subject && (verb == "=" || verb == "is")
			claims = append(claims, claim)
		}
		each, first := "per item = ", " for the first item"
		if f.IsOfRound() {
			each, first = "per round = ", " in the first round"
		}
		if f.Claim = each + strings.Join(claims, ", "); len(series) == 1 {
			f.Claim = series[0].Claim + first
		}
		merged = append(merged, f)
	}
	return merged, whole
}

// quantify evaluates any or all, item by item. One that the edit left alone is
// simpler taken as an input, unless something is known of the collection.
func (m *machine) quantify(n *ir.Node) value {
	isKnown := n.Kid(1).Is(ir.Name) && m.peek(m.variable(n.Kid(1).Name)).known() ||
		n.Kid(1).Is(ir.Member) && slices.ContainsFunc(m.world.Facts, func(f Fact) bool { return f.Label == n.Kid(1).Text && f.IsLength() })
	if !m.scene.changed[n] && !isKnown || m.dialect.floors && m.shadowed(n.Name) {
		return m.unknown(n)
	}
	all, depth := n.Name == "all", len(m.variables)
	loop := &ir.Node{Kind: ir.Each, Name: "of", Kids: n.Kids}
	for _, item := range m.itemsOf(loop, m.settle(m.eval(n.Kid(1)), asItems)) {
		m.bind(n.Kid(0).Name, item, true)
		holds := m.test(n.Kid(2))
		if m.variables = m.variables[:depth]; holds != all {
			return derived(truth(holds))
		}
	}
	return derived(truth(all))
}
