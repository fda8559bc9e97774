package pattern

import (
	"fmt"
	"slices"
	"strings"
)

// An op says what a node is.
type op uint8

const (
	literal  op = iota // one character, as written
	class              // one of a set of characters
	anchor             // ^, $, \b or \B
	sequence           // its kids in turn
	choice             // one of its kids
	repeat             // its kid, from least to most times
	ahead              // (?=kid)
	notAhead           // (?!kid)
)

// unbounded is the most of a repeat such as * or +.
const unbounded = -1

// A node is part of a parsed pattern.
type node struct {
	op   op
	kids []*node
	// chars is what a literal or a class matches.
	chars charset
	// text is a literal's character, or an anchor as Go spells it.
	text        string
	least, most int
	// captures is set for a group that has a number, and lazy for a repeat that takes as little as it can.
	captures, lazy bool
	// from and to are the node's place in the source.
	from, to int
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, k := range n.kids {
		k.walk(visit)
	}
}

func (n *node) isAnchor(text string) bool { return n.op == anchor && n.text == text }

func (n *node) isLetter() bool { return n.op == literal && letters.has(n.text[0]) }

// holds reports whether other is the node or lies within it.
func (n *node) holds(other *node) bool {
	return other != nil && n.from <= other.from && other.to <= n.to
}

func (n *node) count(ops ...op) (count int) {
	n.walk(func(d *node) {
		if slices.Contains(ops, d.op) {
			count++
		}
	})
	return count
}

// size is how many nodes there are once the repeats are written out, up to a limit.
func (n *node) size(limit int) int {
	size := 1
	for _, k := range n.kids {
		size += k.size(limit) * max(1, n.least, n.most)
	}
	return min(size, limit)
}

func (n *node) canBeEmpty() bool {
	switch n.op {
	case literal, class:
		return false
	case sequence:
		return !slices.ContainsFunc(n.kids, func(k *node) bool { return !k.canBeEmpty() })
	case choice:
		return slices.ContainsFunc(n.kids, (*node).canBeEmpty)
	case repeat:
		return n.least == 0 || n.kids[0].canBeEmpty()
	}
	return true
}

// String spells the node in Go's syntax, without its lookaheads.
func (n *node) String() string {
	var b strings.Builder
	n.spell(&b, nil)
	return b.String()
}

// spell makes one node, if it is given, the only group that captures.
func (n *node) spell(b *strings.Builder, group *node) {
	if n == group {
		b.WriteByte('(')
		defer b.WriteByte(')')
	}
	switch n.op {
	case literal, class:
		n.chars.spell(b)
	case anchor:
		b.WriteString(n.text)
	case sequence:
		for _, k := range n.kids {
			k.spell(b, group)
		}
	case choice, repeat:
		b.WriteString("(?:")
		for i, k := range n.kids {
			if i > 0 {
				b.WriteByte('|')
			}
			k.spell(b, group)
		}
		b.WriteByte(')')
	}
	if n.op == repeat && n.most == unbounded {
		fmt.Fprintf(b, "{%d,}", n.least)
	} else if n.op == repeat {
		fmt.Fprintf(b, "{%d,%d}", n.least, n.most)
	}
}
