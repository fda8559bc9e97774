package walk

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A Literal is a text that somebody wrote down for the code to meet, as a test does.
type Literal struct {
	// Name is the variable, field or function that it is given to, if it is plain which.
	Name, Text string
}

// longInput is the length past which a text is too much to read in a case.
const longInput = 32

// literals returns the texts of tests that could stand in a case: those that are given to an
// input's name, and the others.
func (s *Scene) literals(d *domain) (named, others []string) {
	if s.now == nil || s.now.Literals == nil {
		return nil, nil
	}
	if d.literals != nil {
		return slices.Clone(d.literals[0]), d.literals[1]
	}
	name := nameWords(d.label)
	for _, l := range s.now.Literals() {
		switch {
		case len(l.Text) > longInput || strings.ContainsAny(l.Text, `;"\`):
		case len(name) > 0 && slices.Equal(nameWords(l.Name), name):
			named = append(named, l.Text)
		default:
			others = append(others, l.Text)
		}
	}
	d.literals = &[2][]string{slices.Clone(named), others}
	return named, others
}

// realWords returns the plain texts that tests give to an input's name, and the code does not single out.
func (s *Scene) realWords(d *domain) []string {
	named, _ := s.literals(d)
	return slices.DeleteFunc(named, func(text string) bool {
		return len(text) > longInput/2 || strings.ContainsFunc(text, unicode.IsSpace) || s.spellsPartOf(text)
	})
}

// spellsPartOf reports whether the code has a text or a character that is found in another, in any case.
func (s *Scene) spellsPartOf(text string) bool {
	for n := range ir.Own(slices.Concat(s.old.Statements(), s.now.Statements())...) {
		if n.Is(ir.String, ir.Char) && n.Name != "" && strings.Contains(strings.ToLower(text), strings.ToLower(n.Name)) {
			return true
		}
	}
	return false
}

// realised puts a text from the tests in place of each made-up one that has some part in the same
// places. Any text may hold a short part, so then it has to be one that is given to the input's name.
func (s *Scene) realised(d *domain, part string, madeUp []string) []string {
	texts, others := s.literals(d)
	if len(part) >= tellingPart {
		texts = append(texts, others...)
	}
	for i, sample := range madeUp {
		at := slices.IndexFunc(texts, func(text string) bool {
			return strings.Count(text, part) == strings.Count(sample, part) &&
				strings.HasPrefix(text, part) == strings.HasPrefix(sample, part) && strings.HasSuffix(text, part) == strings.HasSuffix(sample, part)
		})
		if at >= 0 && part != "" && strings.Contains(sample, part) {
			madeUp[i] = texts[at]
		}
	}
	return madeUp
}

// tellingPart is the length from which a text that holds a part is most likely meant to.
const tellingPart = 4
