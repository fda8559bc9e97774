package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// wrapsInput reports whether one side reads an input itself, where the other only
// hands it to an opaque call, as when a test moves into a helper. Assuming a result
// for that call would make up a difference between the sides.
func (s *study) wrapsInput() bool {
	before, after := map[string]bool{}, map[string]bool{}
	for _, one := range s.runs {
		addLabels(before, one.old)
		addLabels(after, one.now)
	}
	return s.wraps(s.before, before, after) || s.wraps(s.after, after, before)
}

func addLabels(labels map[string]bool, t *walk.Trace) {
	if t != nil {
		for _, f := range t.Facts {
			labels[f.Label] = true
		}
	}
}

// wraps reports whether a side has a changed call whose result is among its own
// inputs alone, and one of whose arguments is among the other side's alone.
func (s *study) wraps(side *walk.Side, own, other map[string]bool) bool {
	isOthers := func(argument *ir.Node) bool {
		return argument != nil && other[argument.Source()] && !own[argument.Source()]
	}
	for n := range ir.Own(side.Code...) {
		if !n.Is(ir.Call) || !s.changed[n] || !slices.ContainsFunc(n.Kids[1:], isOthers) {
			continue
		}
		for label := range own {
			if !other[label] && strings.HasPrefix(label, n.Kid(0).Source()+"(") {
				return true
			}
		}
	}
	return false
}
