package behaviour

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// maxPieces bounds the ways to read one answer.
const maxPieces = 40

var numbering = lazy.Regexp(`(^|,?\s+)[123][.)]\s+`)

// gradeInTurn judges the values that are typed for some examples. A text may be typed without quotes, so if one
// has commas or spaces of its own, any reading of the answer will do.
func gradeInTurn(want []string, answer string) quiz.Grade {
	if answer = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'", "`", "").Replace(strings.TrimSpace(answer)); strings.HasPrefix(answer, "1. ") {
		answer = numbering().ReplaceAllString(answer, ", ")[len(", "):]
	}
	pieces := readValues(answer)
	isReadable := len(pieces) == len(want)
	if slices.ContainsFunc(want, hasParts) {
		pieces = itemsOf(answer)
		isReadable = len(pieces) >= len(want) && len(pieces) <= maxPieces
	}
	switch {
	case !isReadable && len(want) == 1:
		return quiz.Grade{Verdict: quiz.Ambiguous, Feedback: "Type just the value. Put a string in quotes."}
	case !isReadable:
		return quiz.Grade{Verdict: quiz.Ambiguous, Feedback: fmt.Sprintf("Type %d values with commas between them. Put strings in quotes.", len(want))}
	case readsAs(pieces, want):
		return quiz.Grade{Verdict: quiz.Correct}
	}
	return quiz.Grade{Verdict: quiz.Incorrect}
}

func hasParts(value string) bool {
	text, _ := unquote(value)
	return strings.ContainsAny(text, ` ,;"'{[(\`)
}

// readsAs reports whether the pieces between an answer's commas can be joined into some values.
func readsAs(pieces, want []string) bool {
	for n := 1; n <= len(pieces) && len(want) > 0; n++ {
		if sameOutcome(strings.Join(pieces[:n], ","), want[0]) && readsAs(pieces[n:], want[1:]) {
			return true
		}
	}
	return len(pieces)+len(want) == 0
}

// itemsOf cuts a list at the commas outside its quotes and brackets.
func itemsOf(list string) (items []string) {
	depth, start := 0, 0
	for _, at := range textOrBracket().FindAllStringIndex(list, -1) {
		switch mark := list[at[0]]; {
		case strings.IndexByte("([{", mark) >= 0:
			depth++
		case strings.IndexByte(")]}", mark) >= 0:
			depth = max(0, depth-1)
		case mark == ',' && depth == 0:
			items, start = append(items, list[start:at[0]]), at[1]
		}
	}
	if strings.TrimSpace(list[start:]) == "" {
		return items
	}
	return append(items, list[start:])
}

var (
	textOrBracket = lazy.Regexp(`"(?:[^"\\]|\\.)*"|\B'(?:[^'\\]|\\.)*'|[][(){},]`)
	// madeList matches a list as Rust, Java or Go writes it.
	madeList = lazy.Regexp(`(?s)^(?:(?:vec!|&)\[(.*)\]|(?:List\.of|Arrays\.asList)\((.*)\)|\[\]\w+\{(.*)\})$`)
	// bracketed matches a list, a tuple, an object or a call.
	bracketed = lazy.Regexp(`(?s)^(\w*[\[({])(.*)[\])}]$`)
)

// sameOutcome reports whether a typed value is the expected one. The fields of an object may be in any order.
func sameOutcome(typed, want string) bool {
	typed, want = madeList().ReplaceAllString(strings.TrimSuffix(strings.TrimSpace(typed), ".to_string()"), "[$1$2$3]"), strings.TrimSpace(want)
	if text, isText := unquote(want); isText {
		typed, _ = unquote(typed)
		return sameText(typed, text)
	}
	got, expected := bracketed().FindStringSubmatch(typed), bracketed().FindStringSubmatch(want)
	if got == nil || expected == nil {
		return expected == nil && sameValue(typed, want)
	}
	items, wanted := itemsOf(got[2]), itemsOf(expected[2])
	if !strings.EqualFold(got[1], expected[1]) || len(items) != len(wanted) {
		return false
	} else if expected[1] != "{" {
		return slices.EqualFunc(items, wanted, sameOutcome)
	}
	return !slices.ContainsFunc(wanted, func(field string) bool {
		return !slices.ContainsFunc(items, func(item string) bool { return sameField(item, field) })
	})
}

func sameField(typed, want string) bool {
	key, value, _ := strings.Cut(typed, ":")
	wantedKey, wantedValue, isPair := strings.Cut(want, ":")
	return spelling(key) == spelling(wantedKey) && (!isPair || sameOutcome(value, wantedValue))
}

// laidOut matches a text whose layout is not its point: markup, several lines, or a trail of words.
var laidOut = lazy.Regexp(`<\w.*>|\w.*\\n|\w;$`)

// sameText compares the insides of two strings. Any quotes will do in them, and in one that is laid out any spaces and separators.
func sameText(typed, want string) bool {
	if laidOut().MatchString(want) {
		return spelling(typed) == spelling(want)
	}
	plain := strings.NewReplacer(`\"`, `"`, `\'`, `"`, "'", `"`)
	return plain.Replace(typed) == plain.Replace(want)
}

// token matches an empty text, a word, or a mark other than a quote or a separator.
var token = lazy.Regexp(`""|''|\w+|[^\s"',;\\]`)

// spelling writes code or a value without its quotes, spaces and separators.
func spelling(source string) string {
	source = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ").Replace(source)
	return strings.ReplaceAll(strings.Join(token().FindAllString(source, -1), " "), "''", `""`)
}
