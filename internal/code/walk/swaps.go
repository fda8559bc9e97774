package walk

import (
	"slices"
	"strings"
)

// A swap puts one text in place of another.
type swap struct{ from, to string }

// maxSwaps bounds the pairs that are tried in either order.
const maxSwaps = 4

func (d *domain) addSwap(s swap) {
	if d != nil && s.from != "" && len(d.swaps) < maxSwaps && !slices.Contains(d.swaps, s) {
		d.swaps = append(d.swaps, s)
	}
}

// traps returns texts on which the order of two of an input's replacements matters, since one
// writes some or all of what the other looks for.
func (d *domain) traps() (texts []string) {
	for _, x := range d.swaps {
		for _, y := range d.swaps {
			switch rest, begins := strings.CutPrefix(y.from, x.to); {
			case x.from == y.from || x.to == "":
			case strings.Contains(x.to, y.from):
				texts = append(texts, "a"+x.from+"b"+y.from, y.from+"a"+x.from, x.from+y.from+"a")
			case begins:
				texts = append(texts, "a"+x.from+rest+"b"+y.from, y.from+"a"+x.from+rest, x.from+rest+y.from+"a")
			}
		}
	}
	return texts
}
