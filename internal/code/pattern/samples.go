package pattern

import (
	"math/rand/v2"
	"slices"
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
	edges, edited := p.edges(), p.edited(other)
	if len(edited) == 0 {
		return p.Samples(rng, n)
	}
	here, there := Difference(p, other)
	hints := setOf(here + there)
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

func (n *node) isLetter() bool { return n.op == literal && letters.has(n.text[0]) }

// Difference returns what is left of two patterns' sources without the start
// and the end that they share.
func Difference(a, b *Pattern) (inA, inB string) {
	head, tail := shared(a.Source, b.Source)
	return a.Source[head : len(a.Source)-tail], b.Source[head : len(b.Source)-tail]
}

func shared(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// edited lists the edges in or beside what differs from another pattern.
func (p *Pattern) edited(other *Pattern) []*node {
	if p.Source == other.Source {
		return nil
	}
	from, tail := shared(p.Source, other.Source)
	to := len(p.Source) - tail
	if from == to {
		from, to = from-1, to+1
	}
	touched := func(n *node) bool { return n.from < to && from < n.to }
	edited := slices.DeleteFunc(p.edges(), func(n *node) bool { return !touched(n) })
	p.root.walk(func(n *node) {
		if n.isLetter() && touched(n) && (n.from <= from || to <= n.to) {
			edited = append(edited, n)
		}
	})
	return edited
}

// Rewords reports whether two patterns differ in nothing but the words that they
// spell out.
func Rewords(a, b *Pattern) bool {
	head, tail := shared(a.Source, b.Source)
	for _, p := range []*Pattern{a, b} {
		spelt := 0
		p.root.walk(func(n *node) {
			if n.op == literal && alnums.has(n.text[0]) && head <= n.from && n.to <= len(p.Source)-tail {
				spelt += n.to - n.from
			}
		})
		if spelt != len(p.Source)-head-tail {
			return false
		}
	}
	return a.Source != b.Source
}

func pick[T any](rng *rand.Rand, items []T) T { return items[rng.IntN(len(items))] }
