package hold

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

var (
	// lockMethod matches what a lock can be told to do, and consumer the methods that use a Rust guard up.
	lockMethod = lazy.Regexp(`(?i)^\.(\w*lock\w*|acquire|release|wait\w*|(try_)?(read|write)\w*)\b`)
	consumer   = lazy.Regexp(`^\.(unwrap\w*|expect|ok|map\w*|into\w*|downgrade|unlock\w*)\b`)
	lender     = lazy.Regexp(`([*&]|&mut )$`)
)

// isNamedIn reports whether some code may take the hold or give it up. A struct may embed its lock, so
// its other fields and methods are no matter. Only a block does either to Java's this.
func (f *flow) isNamedIn(n *ir.Node) bool {
	if f.Name == "this" {
		return walk.Mentions(n.Text, "synchronized") || walk.Mentions(n.Text, "wait")
	}
	return anyMention(n, f.Name, func(_, after string) bool { return !strings.HasPrefix(after, ".") || lockMethod().MatchString(after) })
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
