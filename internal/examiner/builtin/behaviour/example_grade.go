package behaviour

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// gradeInTurn judges the values that are typed for some examples. If one of them has spaces, commas or quotes
// of its own, nobody can tell where a typed one ends, and the answer is read as a whole.
func gradeInTurn(want []string, answer string) quiz.Grade {
	values := readValues(answer)
	isRight := slices.EqualFunc(values, want, func(typed, value string) bool { return sameValue(typed, value) || spelling(typed) == spelling(value) })
	isReadable := len(values) == len(want)
	if slices.ContainsFunc(want, hasParts) && !isRight {
		isRight, isReadable = isSpeltAs(answer, want), len(values) >= len(want)
	}
	switch {
	case !isReadable && len(want) == 1:
		return quiz.Grade{Verdict: quiz.Ambiguous, Feedback: "Type just the value. Put a string in quotes."}
	case !isReadable:
		return quiz.Grade{Verdict: quiz.Ambiguous, Feedback: fmt.Sprintf("Type %d values with commas between them. Put strings in quotes.", len(want))}
	case isRight:
		return quiz.Grade{Verdict: quiz.Correct}
	}
	return quiz.Grade{Verdict: quiz.Incorrect}
}

// isSpeltAs reports whether an answer has the tokens of some values in turn. Only the words for no value, true and false may be in another case.
func isSpeltAs(answer string, want []string) bool {
	return slices.EqualFunc(strings.Fields(spelling(answer)), strings.Fields(spelling(strings.Join(want, ", "))), func(typed, token string) bool {
		return typed == token || isWord(token, "true false null nil none undefined") && sameValue(typed, token)
	})
}

func hasParts(value string) bool {
	text, _ := unquote(value)
	return strings.ContainsAny(text, ` ,;"'{\`)
}

var (
	// token matches an empty text, a word, or a mark other than a quote or a separator.
	token      = lazy.Regexp(`""|''|\w+|[^\s"'\x60,;\\“”‘’]`)
	flatObject = lazy.Regexp(`\{[^{}\[\]]*\}`)
)

// spelling writes values without what a person may type in several ways: quotes, spaces, separators
// and the order of an object's fields.
func spelling(values string) string {
	values = flatObject().ReplaceAllStringFunc(values, func(object string) string {
		fields := strings.Split(object[1:len(object)-1], ",")
		for i, field := range fields {
			fields[i] = spelling(field)
		}
		slices.Sort(fields)
		return "{" + strings.Join(fields, ",") + "}"
	})
	values = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ").Replace(values)
	return strings.ReplaceAll(strings.Join(token().FindAllString(values, -1), " "), "''", `""`)
}
