package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// An edit often trades a written close for a block that closes by itself: Python's with, or Java's try with
// resources. The two differ once a call fails, so such a block is given the statement that it stands for.

// A holder is a block that is sure to give up a resource at its end.
type holder struct {
	block, resource *ir.Node
	// release is the source of the call by which it does.
	release string
	// isPlain is set if it holds no other, and neither replaces this one nor reckons with a null.
	isPlain bool
}

// spellReleases does that on both sides of each edited function that has the statement written out on either.
func (c *change) spellReleases() {
	if c.lang != code.Python && c.lang != code.Java {
		return
	}
	old, isSpelt := functionsByName(c.old.root), false
	for name, is := range functionsByName(c.now.root) {
		if was := old[name]; len(was) == 1 && len(is) == 1 && was[0].Sum != is[0].Sum {
			isSpelt = spellReleasesIn(was[0].Kid(1), is[0].Kid(1)) || isSpelt
		}
	}
	if isSpelt {
		c.old.root.Salt(nil)
		c.now.root.Salt(nil)
	}
}

// spellReleasesIn reports whether it has spelt any. Of one resource it spells all or none.
func spellReleasesIn(bodies ...*ir.Node) (isSpelt bool) {
	var holders []holder
	written := map[string]*ir.Node{}
	for n := range ir.Own(bodies...) {
		if holders = append(holders, holdersOf(n)...); n.Is(ir.Call) {
			written[n.Whole] = n
		}
	}
	for _, h := range holders {
		if written[h.release] != nil && !slices.ContainsFunc(holders, func(other holder) bool { return other.release == h.release && !other.isPlain }) {
			h.block.Release(written[h.release])
			isSpelt = true
		}
	}
	return isSpelt
}

func holdersOf(block *ir.Node) (holders []holder) {
	if !block.Is(ir.With, ir.Try) {
		return nil
	}
	for _, r := range block.Resources() {
		h := holder{block: block}
		switch {
		case r.Declares(), r.Is(ir.Assign) && r.Kid(0).Is(ir.Name) && strings.HasPrefix(r.Text, "open("):
			h.resource, h.release = r.Kid(0), r.Kid(0).Text+".close()"
		case r.Is(ir.Name, ir.Member) && strings.HasSuffix(r.Text, "lock") && strings.HasPrefix(block.Text, "with"):
			h.resource, h.release = r, r.Text+".release()"
		default:
			continue
		}
		isOfNull := func(test *ir.Node) bool { return test.Has(ir.Null) && walk.Mentions(test.Text, h.resource.Text) }
		h.isPlain = len(block.Resources()) == 1 && ir.Bindings(block)[h.resource.Text] <= 1 && !slices.ContainsFunc(testsIn([]*ir.Node{block}), isOfNull)
		holders = append(holders, h)
	}
	return holders
}
