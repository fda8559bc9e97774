// Package lazy puts off work that would otherwise be done at every start of the hook.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a regular expression that is compiled on first need.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
