// Package secrets finds secrets in text, with the rules of betterleaks.
//
// It applies those rules itself. The library's detector imports readers for
// archives and code hosts, whose set-up every run of the hook would pay for.
// The tests hold this package to what that detector reports.
package secrets

import (
	"slices"
	"strings"
)

// A Secret is a value, and the text around it that gave it away.
type Secret struct{ Value, Match string }

// Find returns the secrets in text, those of the most specific rules first. A
// secret is never sent anywhere to be validated, and no comment in the text can
// excuse one. Encoded text is not decoded.
func Find(text string) []Secret {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	book, doc := rulebook(), newDocument(text)
	var found []Secret
	onLine := map[int][]hit{}
	for _, r := range book.triggeredBy(text) {
		hits := slices.DeleteFunc(r.search(doc), func(h hit) bool { return slices.ContainsFunc(onLine[h.first.line], h.yieldsTo) })
		for _, h := range r.withParts(doc, hits) {
			found = append(found, h.Secret)
			onLine[h.first.line] = append(onLine[h.first.line], h)
		}
	}
	return found
}

// A hit is a secret that one rule found at one place.
type hit struct {
	Secret
	specificity int
	// first is the place of the match's first byte, and past is the one after its last.
	first, past place
}

// yieldsTo reports whether a more specific rule took in all of the hit's value.
// To redact the piece as well could leave the rest of that secret standing.
func (h hit) yieldsTo(other hit) bool {
	return other.specificity > h.specificity && strings.Contains(other.Value, h.Value)
}

// search returns the rule's matches that no filter rejects.
func (r *rule) search(doc *document) []hit {
	var hits []hit
	for _, at := range r.Regex.FindAllStringIndex(doc.text, -1) {
		match := strings.Trim(doc.text[at[0]:at[1]], "\n")
		h := hit{Secret{r.valueIn(match), match}, r.Specificity, doc.place(at[0]), doc.place(at[0] + len(match))}
		facts := factsOf(doc, h, at[0], at[1])
		if !slices.ContainsFunc(r.filters, func(rejects filter) bool { return rejects(facts) }) {
			hits = append(hits, h)
		}
	}
	return hits
}

// valueIn returns the group that the rule names, or else the first that holds
// anything, or else the whole match.
func (r *rule) valueIn(match string) string {
	groups := r.Regex.FindStringSubmatch(match)
	for i := 1; i < len(groups); i++ {
		if i == r.SecretGroup || r.SecretGroup == 0 && groups[i] != "" {
			return groups[i]
		}
	}
	return match
}
