package quiz

import "github.com/git-sphinx/git-sphinx/gate"

// Rehearse returns a session under a real check's rules, misses and cool-downs
// included, that stores nothing and brings no receipt. It is for measuring an
// examiner.
func Rehearse(c *gate.Check, options Options) *Session {
	return &Session{check: c, options: options, keeper: &memoryKeeper{book: book{edits: c.Scope.Edits(), most: c.Scope.Questions()}}}
}
