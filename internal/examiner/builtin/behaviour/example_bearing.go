package behaviour

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A test asserts much that held before the edit too. The tests are not run, so which assertions
// the edit is for is told from their words and their place.

// A theme is the words of an edit.
type theme struct {
	Focus
	// changed has the stems of the lines that it wrote, and said those of its summary.
	changed, said map[string]bool
}

func themeOf(focus Focus) theme {
	return theme{focus, stemsOf(focus.Changed), stemsOf(focus.Summary)}
}

var wordInName = lazy.Regexp(`[A-Z]?[a-z]{2,}|[A-Z]{3,}`)

// fillers are in any test, code or message.
const fillers = "the and for not with when from that are has its into does dont test fix feat add new get set const let var " +
	"this self return true false null none nil undefined string value int parse safe use can"

// stemsOf returns how the words of some names or sentences start, so that their endings do not matter.
func stemsOf(text string) map[string]bool {
	const stem = 5
	stems := map[string]bool{}
	for _, word := range wordInName().FindAllString(text, -1) {
		if word = strings.ToLower(word); !isWord(word, fillers) {
			word = strings.TrimSuffix(word, "s")
			stems[word[:min(stem, len(word))]] = true
		}
	}
	return stems
}

func shared(a, b map[string]bool) (n int) {
	for stem := range a {
		n += count(b[stem])
	}
	return n
}

// rowBearing is that of a row in a table, which has few words to go by.
const rowBearing = 4

// bearingOf rates how much an example seems to be about the edit, from 0 to about 12.
func (t theme) bearingOf(e example) int {
	if !e.isNew {
		return 0
	}
	title, code := stemsOf(e.title), stemsOf(e.source())
	return 5*count(e.isAltered) + count(e.isLast) + min(3, shared(title, t.said)) + min(2, shared(title, t.changed)) +
		min(3, 2*shared(code, t.said)) + min(1, shared(stemsOf(e.Subject.Text), t.changed))
}
