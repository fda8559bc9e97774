package hint

import "strings"

// Nearest returns the known word that takes the fewest edits to reach from
// word, ignoring case, or "" if there are none.
func Nearest(word string, known []string) string {
	const longest = 64 // bounds the work on a word that is no typo
	from := []rune(strings.ToLower(word))
	from = from[:min(len(from), longest)]
	best, least := "", 0
	for _, candidate := range known {
		if d := distance(from, []rune(strings.ToLower(candidate))); best == "" || d < least {
			best, least = candidate, d
		}
	}
	return best
}

// distance is the Levenshtein distance.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
