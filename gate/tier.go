package gate

import (
	"slices"
	"strings"
	"unicode"
)

// Tier is the size of a scope.
type Tier string

// The tiers.
const (
	Small  Tier = "small"
	Medium Tier = "medium"
	Large  Tier = "large"
)

func tierOf(s *Scope) Tier {
	added, deleted := s.Lines()
	risky := slices.ContainsFunc(s.Files, func(f File) bool { return f.Added+f.Deleted > 0 && RiskPath(f.Edit.Path) })
	switch lines := added + deleted; {
	case lines >= 400 || len(s.Files) >= 12 || risky:
		return Large
	case lines <= 80 && len(s.Files) <= 3:
		return Small
	}
	return Medium
}

// Questions returns the most questions that a check of the scope starts with.
func (s *Scope) Questions() int {
	byLevel := map[Tier][3]int{Small: {1, 1, 1}, Medium: {2, 2, 3}, Large: {2, 3, 5}}[s.Tier]
	return byLevel[max(slices.Index(levels, s.Level), 0)]
}

// RiskPath reports whether a path holds a word such as "auth" or "billing".
func RiskPath(path string) bool { return slices.ContainsFunc(words(path), isRiskWord) }

func isRiskWord(word string) bool {
	switch word {
	case "auth", "auths", "authn", "authz", "oauth":
		return true
	}
	for _, stem := range []string{
		"authenticat", "authoriz", "authoris", "unauthoriz", "permission", "migrat", "billing", "payment",
		"crypto", "encrypt", "decrypt", "security", "terraform",
	} {
		if strings.HasPrefix(word, stem) {
			return true
		}
	}
	return false
}

// words splits a path at everything but letters, and at the humps of camelCase.
func words(path string) []string {
	var spaced strings.Builder
	runes := []rune(path)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
