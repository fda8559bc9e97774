package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A number is given a negative value only if something shows that it could have one.

// partsAtZero reports whether an edited test orders an input against 0, where the other side asks if it equals that.
// Few would make such an edit if it could not be negative, but in Rust, where most numbers have no sign.
func (m *machine) partsAtZero(a, b value) bool {
	if m.heat < 2 || m.dialect.errors == byResult || a.in == nil || b.kind != number || b.num != 0 || m.isCount(a.in.label) {
		return false
	}
	return slices.ContainsFunc(m.scene.sides(), func(side *Side) bool {
		return side != m.side && ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
			return m.scene.changed[n] && n.Is(ir.Binary) && strings.Contains("=== !==", n.Name) && n.Kid(0).Text == a.in.label && n.Kid(1).Text == "0"
		})
	})
}

// isCount reports whether an input is named as a count or a position, or is a variable that starts at 0.
func (m *machine) isCount(label string) bool {
	path, _, _ := strings.Cut(label, "(")
	return Mentions("count size len length n i index", strings.ToLower(code.LastName(path))) ||
		ir.Any(ir.Own(m.side.Function.Kid(1)), func(n *ir.Node) bool { return n.Is(ir.Assign) && n.Kid(0).Text == label && n.Kid(1).Is(ir.Number) })
}

// startsSearchAt reports whether a list's items are ordered against a 0 that the edit took away, or brought in.
func (d *domain) startsSearchAt(v value) bool {
	return d.isItem && v.num == 0 && d.isEdited(v) && d.typ.kind == number && !d.typ.num.unsigned
}
