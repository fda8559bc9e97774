// Package chain follows passed edits of one file, end to end.
package chain

import (
	"math"

	"github.com/git-sphinx/git-sphinx/gitx"
)

// A Link is a passed edit, with the record that vouches for it.
type Link[T any] struct {
	Edit gitx.Edit
	By   T
	// Rank chooses between chains that stop short: the higher, the likelier
	// that the edit was built on it. A time serves well.
	Rank int64
}

// Follow returns the chain of links that starts at the edit's old side and ends
// at its new side or, if there is none, at the link of highest rank. It returns
// nil if no link starts there, or if that link leads back there. From lists the
// links of a path that start at a side.
func Follow[T any](edit gitx.Edit, from func(path string, side gitx.Side) []Link[T]) []Link[T] {
	var best []Link[T]
	highest, undone := int64(math.MinInt64), false
	seen := map[gitx.Side]bool{edit.Old: true}
	for queue := [][]Link[T]{nil}; len(queue) > 0; queue = queue[1:] {
		chain := queue[0]
		for _, link := range from(edit.Path, End(edit, chain)) {
			if link.Edit.New == edit.Old && link.Rank >= highest {
				highest, undone = link.Rank, true
			}
			if seen[link.Edit.New] {
				continue
			}
			seen[link.Edit.New] = true
			longer := append(chain[:len(chain):len(chain)], link)
			if link.Edit.New == edit.New {
				return longer
			}
			if link.Rank >= highest {
				best, highest, undone = longer, link.Rank, false
			}
			queue = append(queue, longer)
		}
	}
	if undone {
		return nil
	}
	return best
}

// End returns the side that a chain for the edit reaches.
func End[T any](edit gitx.Edit, chain []Link[T]) gitx.Side {
	if len(chain) == 0 {
		return edit.Old
	}
	return chain[len(chain)-1].Edit.New
}
