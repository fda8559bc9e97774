package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// What escapes, cleans or writes back a text gives results that anyone could match to their inputs. So
// the question is which inputs it leaves as they are.

// unchangedSet returns the set that asks that, of the examples that are given one text and expect another like it.
func unchangedSet(base exampleSet, all []example) exampleSet {
	var found []example
	for _, e := range all {
		result, isText := e.Result.Text()
		if !isText {
			continue
		}
		if given, isSole := e.soleText(); isSole && given != "" && resembles(result, given) {
			e.Outcome, e.telling = map[bool]string{false: "no", true: "yes"}[result == given], -usualPart/2
			found = append(found, e)
		}
	}
	return base.asking(found, "a letter for whether it gives its text back unchanged")
}

// soleText returns the one text that an example's code holds, if it hands that on as it is.
func (e example) soleText() (text string, isSole bool) {
	for n := range ir.Own(append(slices.Clip(e.steps), e.Subject)...) {
		if n.Is(ir.Binary, ir.Slice, ir.Template) || n.Is(ir.Member, ir.Index) && n.Kid(0).Is(ir.String) {
			return "", false
		} else if n.Is(ir.String) {
			text, isSole = n.Name, len(quotedText().FindAllString(strings.Replace(e.source(), n.Text, "", 1), -1)) == 0
		}
	}
	return text, isSole
}

// resembles reports whether a result has the longest word of a text, and is not several times as long or as short.
func resembles(result, given string) bool {
	words := append(plainWord().FindAllString(given, -1), "")
	longest := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
	return strings.Contains(strings.ToLower(result), strings.ToLower(longest)) && len(given) <= 3*len(result) && len(result) <= 3*len(given)+3
}
