package pattern

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
)

// maxSample is the length of the longest text that is offered.
const maxSample = 64

// Samples returns up to n different texts of printable ASCII. Each is plain but
// for one place where it is on an edge of the pattern, and about half also go
// just off an edge. Only [Pattern.Match] tells which of them match.
func (p *Pattern) Samples(rng *rand.Rand, n int) []string {
	edges := p.edges()
	return p.collect(n, func() *writer {
		w := &writer{rng: rng, shown: pick(rng, edges)}
		if rng.IntN(2) == 0 {
			w.shown, w.spoilt = nil, w.shown
		}
		return w
	})
}

// SamplesAgainst is like [Pattern.Samples], but its texts try the part of the
// pattern that differs from another. Some of them go wrong elsewhere.
func (p *Pattern) SamplesAgainst(other *Pattern, rng *rand.Rand, n int) []string {
	novel := p.lacking(other)
	edges, edited := p.edges(), slices.Concat(p.edited(other), novel, novel, novel)
	if len(edited) == 0 {
		return p.Samples(rng, n)
	}
	here, there := charsOf(novel), charsOf(other.lacking(p))
	hints := here.or(there).and(here.and(there).not())
	return p.collect(n, func() *writer {
		w := &writer{rng: rng, hints: hints, shown: pick(rng, edited)}
		switch rng.IntN(5) {
		case 0, 1:
			w.shown, w.spoilt = nil, w.shown
		case 2:
			w.spoilt = pick(rng, edges)
		}
		return w
	})
}

func (p *Pattern) collect(n int, next func() *writer) (texts []string) {
	for try := 0; len(texts) < n && try < 2*n+8; try++ {
		if text, ok := next().text(p.root); ok && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// edges lists the places worth trying, the better ones more than once. The root
// stands for what may surround a match, and a word's first letter for the word.
func (p *Pattern) edges() []*node {
	edges := []*node{p.root}
	wordEnd := -1
	p.root.walk(func(n *node) {
		weight := 0
		switch {
		case n.op == repeat && n.most > 1:
			weight = 4
		case n.op == repeat, n.op == class:
			weight = 3
		case n.op == anchor, n.op == ahead, n.op == notAhead:
			weight = 2
		case n.isLetter():
			if n.from != wordEnd {
				weight = 1
			}
			wordEnd = n.to
		case n.op == literal:
			weight = 1
		}
		edges = append(edges, slices.Repeat([]*node{n}, weight)...)
	})
	return edges
}

// Near returns texts that are one slip away from a given one, and keep its words whole: a
// word or a mark is dropped, a word has another case, a number another length, or a mark is
// doubled, moved, or put in from among those that the pattern names.
func (p *Pattern) Near(text string, rng *rand.Rand, n int) (texts []string) {
	parts, marks := partsOf(text), p.marks()
	for try := 0; try < n && text != ""; try++ {
		at := rng.IntN(len(parts))
		part, others := parts[at], slices.Delete(slices.Clone(parts), at, at+1)
		switch slip := rng.IntN(4); {
		case slip == 0:
			part = ""
		case slip == 1:
			part = pick(rng, []string{pick(rng, marks) + part, part + pick(rng, marks)})
		case letters.has(part[0]):
			part = pick(rng, []string{strings.ToUpper(part), strings.ToLower(part)})
		case slip == 2:
			part += part[len(part)-1:]
		case digits.has(part[0]):
			part = part[:len(part)-1]
		default:
			at = pick(rng, []int{0, len(others)})
		}
		if near := strings.Join(slices.Insert(others, at, part), ""); near != text && near != "" && len(near) <= maxSample {
			texts = append(texts, near)
		}
	}
	return texts
}

// partsOf cuts a text into words, numbers and single marks.
func partsOf(text string) (parts []string) {
	for i := range len(text) {
		if i > 0 && (letters.has(text[i]) && letters.has(text[i-1]) || digits.has(text[i]) && digits.has(text[i-1])) {
			parts[len(parts)-1] += text[i : i+1]
		} else {
			parts = append(parts, text[i:i+1])
		}
	}
	return parts
}

// marks lists the punctuation that a pattern singles out, or else a dash.
func (p *Pattern) marks() []string {
	const few = 4
	var named charset
	p.root.walk(func(n *node) {
		for _, s := range []charset{n.chars, n.chars.not()} {
			if marks := s.and(alnums.not()); marks.size() <= few {
				named = named.or(marks)
			}
		}
	})
	return strings.Split(cmp.Or(named.members(), "-"), "")
}

func pick[T any](rng *rand.Rand, items []T) T { return items[rng.IntN(len(items))] }
