// Package say puts numbers, sizes and times into words.
package say

import (
	"fmt"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
)

// Count returns a number with its noun, as in "1 file" or "2 misses".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case noun[len(noun)-1] == 's':
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Size describes a scope, as in "2 files, +10 -3".
func Size(scope *gate.Scope) string {
	added, deleted := scope.Lines()
	return fmt.Sprintf("%s, +%d -%d", Count(len(scope.Files), "file"), added, deleted)
}

// Length rounds a length of time to one unit, as in "3 hours".
func Length(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = d.Abs(); {
	case d < 90*time.Second:
		return Count(int(d.Round(time.Second)/time.Second), "second")
	case d < 90*time.Minute:
		return Count(int(d.Round(time.Minute)/time.Minute), "minute")
	case d < 36*time.Hour:
		return Count(int(d.Round(time.Hour)/time.Hour), "hour")
	}
	return Count(int(d.Round(day)/day), "day")
}

// When places a time, as in "3 hours ago" or "in 6 days".
func When(t, now time.Time) string {
	if t.After(now) {
		return "in " + Length(t.Sub(now))
	}
	return Length(now.Sub(t)) + " ago"
}
