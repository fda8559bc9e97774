package secrets

import (
	"slices"
	"strings"
)

// A keywordIndex files lower-case keywords under their first bytes, so that one
// pass over a text finds them all.
type keywordIndex map[[stem]byte][]string

const stem = 2

func (index keywordIndex) add(keywords []string) {
	for _, keyword := range keywords {
		if len(keyword) < stem {
			continue
		}
		if key := [stem]byte{keyword[0], keyword[1]}; !slices.Contains(index[key], keyword) {
			index[key] = append(index[key], keyword)
		}
	}
}

// in returns a test of whether text holds a keyword, in any letter case.
func (index keywordIndex) in(text string) func(keyword string) bool {
	// The long s is in lower case already, but a rule that ignores case takes it for an s.
	text = strings.ReplaceAll(strings.ToLower(text), "ſ", "s")
	seen := map[string]bool{}
	for i := 0; i+stem <= len(text); i++ {
		for _, keyword := range index[[stem]byte{text[i], text[i+1]}] {
			if strings.HasPrefix(text[i:], keyword) {
				seen[keyword] = true
			}
		}
	}
	return func(keyword string) bool {
		return seen[keyword] || len(keyword) < stem && strings.Contains(text, keyword)
	}
}
