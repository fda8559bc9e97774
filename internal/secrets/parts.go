package secrets

import (
	"fmt"
	"math"
)

// A part is another rule, for something that belongs to a secret: the id beside
// a key, or the user beside a password.
type part struct {
	rule     *rule
	optional bool
	reach    reach
}

// withParts follows each hit with its parts, if all that it needs are near. One
// that lacks a part is dropped, unless its rule is sure of it alone.
func (r *rule) withParts(doc *document, hits []hit) []hit {
	if len(hits) == 0 || len(r.parts) == 0 {
		return hits
	}
	candidates := make([][]hit, len(r.parts))
	for i, p := range r.parts {
		candidates[i] = p.rule.search(doc)
	}
	var out []hit
	taken := map[hit]bool{}
	for _, h := range hits {
		near, whole := r.partsNear(h, candidates)
		if whole || r.Confidence == "high" {
			out = append(out, h)
		}
		for _, p := range near {
			if !taken[p] {
				taken[p], out = true, append(out, p)
			}
		}
	}
	return out
}

func (r *rule) partsNear(h hit, candidates [][]hit) (near []hit, whole bool) {
	for i, p := range r.parts {
		had := len(near)
		for _, c := range candidates[i] {
			if p.reach.spans(h, c.first) {
				near = append(near, c)
			}
		}
		if len(near) == had && !p.optional {
			return nil, false
		}
	}
	return near, true
}

// A reach is how far from a secret a part may start, in either direction.
type reach struct{ lines, columns int }

const unbounded = math.MaxInt32 / 2

// parseReach reads "", "5L" or "7L,200C", where the lines include the secret's
// own. Any other form is not known, and reaches everywhere.
func parseReach(within string) (r reach, known bool) {
	var lines, columns int
	_, _ = fmt.Sscanf(within, "%dL,%dC", &lines, &columns) // it may stop early; the cases check what it read
	switch {
	case lines > 0 && within == fmt.Sprintf("%dL", lines):
		return reach{lines - 1, unbounded}, true
	case lines > 0 && columns > 0 && within == fmt.Sprintf("%dL,%dC", lines, columns):
		return reach{lines - 1, columns}, true
	}
	return reach{unbounded, unbounded}, within == ""
}

// spans counts columns only for a secret that is on one line.
func (r reach) spans(from hit, to place) bool {
	if to.line < from.first.line-r.lines || to.line > from.past.line+r.lines {
		return false
	}
	return from.first.line != from.past.line || from.first.column-r.columns <= to.column && to.column < from.past.column+r.columns
}
