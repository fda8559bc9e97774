package pattern

import "slices"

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

// lacking lists the classes, counts and anchors that another pattern has fewer
// of. Unlike the source, they show edits that lie far apart, and new flags.
func (p *Pattern) lacking(other *Pattern) (nodes []*node) {
	type kind struct {
		op          op
		chars       charset
		text        string
		least, most int
	}
	kindOf := func(n *node) kind { return kind{n.op, n.chars, n.text, n.least, n.most} }
	surplus := map[kind]int{}
	p.root.walk(func(n *node) { surplus[kindOf(n)]++ })
	other.root.walk(func(n *node) { surplus[kindOf(n)]-- })
	p.root.walk(func(n *node) {
		if surplus[kindOf(n)] > 0 && n.op != sequence && n.op != choice && !n.isLetter() {
			nodes = append(nodes, n)
		}
	})
	return nodes
}

func charsOf(nodes []*node) (s charset) {
	for _, n := range nodes {
		s = s.or(n.chars)
	}
	return s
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
