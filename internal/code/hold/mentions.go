package hold

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

var (
	// lockMethod matches what a lock of Go's can be told to do, and consumer the methods that use a Rust guard up.
	lockMethod = lazy.Regexp(`(?i)^\.\w*(lock|wait)`)
	consumer   = lazy.Regexp(`^\.(unwrap\w*|expect|ok|map\w*|into\w*|downgrade|unlock\w*)\b`)
	lender     = lazy.Regexp(`([*&]|&mut )$`)
)

// isNamedIn reports whether some code may take the hold or give it up. A Go struct may embed its lock, so
// its other fields and methods are no matter. Only a block does either to Java's this.
func (f *flow) isNamedIn(n *ir.Node) bool {
	if f.Name == "this" {
		return walk.Mentions(n.Text, "synchronized") || walk.Mentions(n.Text, "wait")
	}
	return anyMention(n, f.Name, func(_, after string) bool {
		return f.lang != code.Go || !strings.HasPrefix(after, ".") || lockMethod().MatchString(after)
	})
}

// movesGuard reports whether some code uses Rust's guard other than to look into it.
func (f *flow) movesGuard(n *ir.Node) bool {
	return f.guard != "" && anyMention(n, f.guard, func(before, after string) bool {
		isLent := lender().MatchString(before) || strings.HasPrefix(after, ".") || strings.HasPrefix(after, "[")
		return !isLent || consumer().MatchString(after) || walk.Mentions(before, "move")
	})
}

// anyMention reports whether some code has a name as a whole word, between two texts that pass a test.
func anyMention(n *ir.Node, name string, passes func(before, after string) bool) bool {
	source := n.Source()
	for from := 0; ; {
		i := strings.Index(source[from:], name)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(name)
		if from = end; walk.Mentions(source[max(0, start-1):min(end+1, len(source))], name) && passes(source[:start], source[end:]) {
			return true
		}
	}
}

// MayHandOver reports whether a function names the hold less often than another version of it, and has a call or
// a resource that the other lacks. That may take the hold or give it up in its stead.
func (h Hold) MayHandOver(fn, other *ir.Node) bool {
	word := h.Name
	if word == "this" {
		word = "synchronized"
	}
	if strings.Count(fn.Source(), word) >= strings.Count(other.Source(), word) {
		return false
	}
	known := map[uint64]bool{}
	for n := range ir.Own(other.Kid(1)) {
		known[n.Sum] = true
	}
	isOwn := func(n *ir.Node) bool {
		return !known[n.Sum] && !strings.HasPrefix(n.Text, h.Name+".") && n.Text != h.Name
	}
	return ir.Any(ir.Own(fn.Kid(1)), func(n *ir.Node) bool {
		return n.Is(ir.Call) && isOwn(n) || n.Is(ir.With) && slices.ContainsFunc(n.Resources(), isOwn)
	})
}
