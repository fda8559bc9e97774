package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// commentLines above a pattern are searched for examples.
const commentLines = 6

var (
	// commentExample matches a text in quotes, or a run of characters between spaces, commas and brackets.
	commentExample = lazy.Regexp("\"[^\"]+\"|`[^`]+`|[^\\s,()\"`]+")
	// proseWord matches what a comment holds anyway: words, comment marks, wildcards and patterns.
	proseWord = lazy.Regexp(`^[A-Za-z]+(?:[-'.][a-z]+)?$|^\W*$|^@|[*\\^{|]`)
	longWord  = lazy.Regexp(`[a-z]{3,}`)
)

// realTexts returns what people wrote down for a pattern to meet: the literals of tests and the
// examples in comments that either side matches, and the literals that share a word with those.
func (e patternEdit) realTexts() []string {
	var tested []string
	if literals := e.change.now.literals; literals != nil {
		for _, l := range literals() {
			tested = append(tested, l.Text)
		}
	}
	examples := e.after.examplesIn(e.change.now)
	if e.before != nil {
		examples = append(examples, e.before.examplesIn(e.change.old)...)
	}
	p := e.sort(slices.Concat(tested, examples))
	fitting := slices.Concat(p.differing(), p.matched)
	words := longWord().FindAllString(strings.ToLower(strings.Join(fitting, " ")), -1)
	return append(fitting, slices.DeleteFunc(p.rejected, func(text string) bool {
		first := longWord().FindString(strings.ToLower(text))
		return !slices.Contains(tested, text) || !slices.Contains(words, first) || !slices.ContainsFunc(fitting, func(fit string) bool { return hasMarksOf(text, fit) })
	})...)
}

// hasMarksOf reports whether a text has the first mark of another, if that has any.
func hasMarksOf(text, other string) bool {
	marks := strings.Trim(shapeOfText(other), "aA1")
	return marks == "" || strings.Contains(text, marks[:1])
}

// examplesIn returns what could be examples in the comment above a pattern, and in the one after it.
func (s *patternSite) examplesIn(f *file) (examples []string) {
	lines, at := strings.Split(f.root.Text, "\n"), s.node.Line-f.root.Line
	if at < 0 || at >= len(lines) {
		return nil
	}
	_, comment, _ := strings.Cut(lines[at], s.node.Text)
	_, comment, _ = strings.Cut(strings.Replace(comment, " # ", " // ", 1), " // ")
	for i := at - 1; i >= max(0, at-commentLines) && (isComment(lines[i]) || strings.TrimSpace(lines[i]) == "*/"); i-- {
		comment += " " + lines[i]
	}
	for _, found := range commentExample().FindAllString(comment, -1) {
		isQuoted := found[0] == '"' || found[0] == '`'
		if found = strings.Trim(strings.TrimRight(found, ".:;"), "\"`'"); isUsable(found) && (isQuoted || !proseWord().MatchString(found)) {
			examples = append(examples, found)
		}
	}
	return examples
}
